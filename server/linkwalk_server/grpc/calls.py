"""Each gRPC call, from its request to its reply."""

from typing import Any

from google.protobuf.message import Message

from linkwalk.linker.request import Request
from linkwalk.runtime.clock import Deadline
from linkwalk_client import messages
from linkwalk_client.results import LinkedDocument
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_server.questions import ANY_VALUE, Question
from linkwalk_server.service import Service


def link(service: Service, message: pb.LinkRequest, deadline: Deadline) -> pb.LinkResponse:
    """Answer `Link`."""
    document = messages.document_from(message.document)
    options = messages.options_from(message.options)
    reply = service.link(message.kb, document, options, deadline, serialised)
    return pb.LinkResponse(document=pb.LinkedDocument.FromString(reply))


def serialised(_: Request, linked: LinkedDocument) -> bytes:
    """Return a linked document as a message."""
    return messages.linked_message(linked).SerializeToString()


def answer(kind: type[Question], service: Service, message: Any, deadline: Deadline) -> Message:
    """Answer the call that has a question's name."""
    given = {field.name: value for field, value in message.ListFields()}
    if "options" in given:
        given["options"] = messages.option_fields(message.options)
    reply_type: type[Message] = getattr(pb, f"{kind.__name__}Response")
    reply = kind.of(given).ask(service, deadline)
    return reply_type(**ANY_VALUE.dump_python(reply, mode="json"))
