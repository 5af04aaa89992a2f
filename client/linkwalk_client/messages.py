"""Converts between the library's types and protobuf's. Their fields have the same names."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from google.protobuf.message import Message

from linkwalk_client.documents import Document, Mention, checked_mentions
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import Alternative, Explanation, Link, LinkedDocument, Support
from linkwalk_client.v1 import linkwalk_pb2 as pb


def plain(message: Message) -> dict[str, Any]:
    """Return a message's fields as dictionaries, tuples and values. An optional field that is not set is None."""
    return {
        field.name: None
        if field.has_presence and not message.HasField(field.name)
        else _plain_value(getattr(message, field.name))
        for field in message.DESCRIPTOR.fields
    }


def _plain_value(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Message):
        return plain(value)
    if isinstance(value, Mapping):  # maps arrive in no order; ours are parts of a whole, largest first
        return dict(sorted(value.items(), key=lambda part: -abs(part[1])))
    return tuple(map(_plain_value, value))


def document_message(document: Document) -> pb.Document:
    """Return a document as a message. It is checked first, since protobuf cannot carry every bad one."""
    mentions = checked_mentions(document)
    return pb.Document(
        id=document.id,
        text=document.text,
        mentions=[pb.Mention(**vars(mention)) for mention in mentions or ()],
        mentions_given=mentions is not None,
        detect=document.detect,
        context=document.context,
    )


def document_from(message: pb.Document) -> Document:
    """Return the document that a message holds."""
    mentions = [
        Mention(mention.text, *_offsets(mention), mention.type or None, mention.entity or None)
        for mention in message.mentions
    ]
    return Document(
        message.text,
        mentions if mentions or message.mentions_given else None,
        message.id,
        message.detect,
        message.context,
    )


def _offsets(message: pb.Mention | pb.Link) -> tuple[int | None, int | None]:
    start = message.start if message.HasField("start") else None
    end = message.end if message.HasField("end") else None
    return start, end


def options_message(options: Options | None) -> pb.Options:
    """Return the options as a message. It asks for code points, since this client converts offsets itself."""
    options = options or Options()
    where = [pb.Condition(column=column, values=values) for column, values in options.where.items()]
    fields: dict[str, Any] = vars(options) | {"where": where}
    message = pb.Options(**fields)
    message.ClearField("offsets")
    return message


def options_from(message: pb.Options) -> Options:
    """Return the options that a message holds."""
    return Options(**option_fields(message))


def option_fields(message: pb.Options) -> dict[str, Any]:
    """Return the arguments of `Options` that a message holds."""
    fields = plain(message)
    fields["preset"] = message.preset or Options.preset
    fields["offsets"] = message.offsets or Options.offsets
    fields["where"] = {condition.column: list(condition.values) for condition in message.where}
    if len(fields["where"]) < len(message.where):
        raise InvalidInput("where: names a column twice; give its values in one condition")
    return fields


def linked_message(linked: LinkedDocument) -> pb.LinkedDocument:
    """Return a linked document as a message, less its text."""
    message = pb.LinkedDocument(
        id=linked.id, kb=linked.kb, generation=linked.generation, timings=linked.timings
    )
    for link in linked.mentions:
        fields = asdict(link) if link.alternatives or link.explanation else vars(link)
        message.mentions.add(**{name: value for name, value in fields.items() if value or value == 0})
    return message


def linked_from(message: pb.LinkedDocument, text: str) -> LinkedDocument:
    """Return a message as a linked document. The text is not sent back, so the caller supplies it."""
    links = tuple(map(_link, message.mentions))
    return LinkedDocument(
        message.id, text, links, message.kb, message.generation, _plain_value(message.timings)
    )


def _link(message: pb.Link) -> Link:
    explanation = None
    if message.HasField("explanation"):
        why = plain(message.explanation)
        why["supported_by"] = tuple(Support(**support) for support in why["supported_by"])
        explanation = Explanation(**why)
    return Link(
        message.text,
        *_offsets(message),
        message.uri or None,
        message.label if message.uri else None,
        message.confidence,
        message.local_score,
        message.global_score,
        tuple([Alternative(**plain(other)) for other in message.alternatives])
        if message.alternatives
        else (),
        explanation,
        tuple(message.types) if message.types else (),
        message.description,
        tuple(message.same_as) if message.same_as else (),
    )
