"""Reads documents from JSON Lines or JSON, and writes answers as JSON Lines."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import chain, repeat
from typing import IO, Any

from pydantic import BaseModel, StrictInt, ValidationError, field_validator, model_validator

from linkwalk.files.records import Record
from linkwalk_client import limits
from linkwalk_client.documents import Document, Mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Failure, Link, LinkedDocument

WHOLE_BYTES = 64 * 2**20  # JSON that is not in lines is held whole
_PYDANTIC_TERMS = re.compile(r"^Value error, | or instance of .*")
_OPENS_WHOLE = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*(\{|$)|\{\s*$|\{.*[,\[{]\s*$)")


@dataclass(frozen=True)
class _Number:
    """A number with a fraction or an exponent, kept as it was written since a float would round it."""

    written: str

    def __str__(self) -> str:
        return self.written


class JsonMention(BaseModel):
    """A mention as JSON has it: an object, or its text alone."""

    text: str | None = None
    start: int | None = None
    end: int | None = None
    type: str | None = None
    entity: str | None = None

    def mention(self) -> Mention:
        """Return it as the linker takes it."""
        return Mention(self.text or "", self.start, self.end, self.type, self.entity)

    @model_validator(mode="before")
    @classmethod
    def _bare_string(cls, value: object) -> object:
        if not isinstance(value, str | dict):
            raise ValueError("must be an object or a string")
        return {"text": value} if isinstance(value, str) else value

    @field_validator("start", "end", mode="before")
    @classmethod
    def _number(cls, value: Any) -> Any:
        return float(value.written) if isinstance(value, _Number) else value


class _Document(BaseModel):
    id: str | StrictInt | None = None
    text: str | None = None
    mentions: list[JsonMention] | None = None


def read_records(stream: IO[bytes]) -> Iterator[Record]:
    """Yield a record for each line, or for each document of an array or of one object that has several lines."""
    number, is_first = 0, True
    while line := stream.readline(limits.MESSAGE_BYTES):
        number += 1
        if is_first and _OPENS_WHOLE.match(line):
            yield from _of_whole(line + stream.read(WHOLE_BYTES), number)
            return
        is_first = is_first and not line.strip()
        if len(line) == limits.MESSAGE_BYTES and not line.endswith(b"\n"):
            while (rest := stream.readline(limits.MESSAGE_BYTES)) and not rest.endswith(b"\n"):
                pass
            yield Record(number, Failure("", f"the line is over {limits.MESSAGE_BYTES // 2**20} MB"))
        elif line.strip():
            yield _record(number, line)


def _of_whole(content: bytes, first_line: int) -> Iterator[Record]:
    """Yield the documents of one JSON value, numbered from 1. If it is none, each line is taken on its own."""
    if len(content) > WHOLE_BYTES:
        raise InvalidInput(f"the JSON is over {WHOLE_BYTES // 2**20} MB; put one document on each line")
    try:
        value = json.loads(content.decode("utf-8-sig"), parse_float=_Number)
    except (ValueError, RecursionError) as error:
        lines = content.split(b"\n")
        if any(line[:1].isspace() and line.lstrip().startswith(b'"') for line in lines):  # it is indented
            raise InvalidInput(
                f"not JSON in UTF-8 ({error}); mend it, or put one document on each line"
            ) from error
        yield from (_record(number, line) for number, line in enumerate(lines, first_line) if line.strip())
        return
    for number, fields in enumerate(value if isinstance(value, list) else [value], 1):
        yield _checked(number, {"text": fields} if isinstance(fields, str) else fields, may_be_deep=True)


def _record(number: int, line: bytes) -> Record:
    if b"\0" in line:
        return Record(number, Failure("", "holds a NUL character, as UTF-16 does; save the file as UTF-8"))
    try:
        fields = json.loads(line.decode("utf-8-sig"), parse_float=_Number)
    except UnicodeDecodeError:
        return Record(number, Failure("", "not UTF-8; save the file as UTF-8"))
    except (ValueError, RecursionError) as error:
        return Record(
            number, Failure("", f"not JSON ({getattr(error, 'msg', error)}); put one document on each line")
        )
    return _checked(number, fields, may_be_deep=line.count(b"[") + line.count(b"{") > limits.JSON_DEPTH)


def _checked(number: int, fields: object, *, may_be_deep: bool) -> Record:
    if not isinstance(fields, dict):
        return Record(number, Failure("", 'not a JSON object such as {"text": "..."}; put one on each line'))
    if may_be_deep and _depth(fields) > limits.JSON_DEPTH:
        return Record(number, Failure("", f"is nested over {limits.JSON_DEPTH} levels deep; flatten it"))
    return Record(number, document_of(fields), fields)


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    return depth


def document_of(fields: dict[str, Any]) -> Document | Failure:
    """Return the document that a JSON object describes, or a failure that names the wrong field."""
    name = "" if fields.get("id") is None else str(fields["id"])
    try:
        given = _Document.model_validate(fields)
    except ValidationError as error:
        return Failure(name, refusal_of(error))
    if given.text is None and given.mentions is None:
        return Failure(
            name, f'has neither "text" nor "mentions", only {", ".join(map(repr, list(fields)[:5]))}'
        )
    # A `context` that is no string is the user's own field.
    context = fields["context"] if isinstance(fields.get("context"), str) else ""
    if given.mentions is None:
        return Document(given.text or "", None, name, context=context)
    mentions = [mention.mention() for mention in given.mentions]
    return Document(given.text or "", mentions, name, fields.get("detect") is True, context)


def refusal_of(error: ValidationError, causes: Mapping[str, str] = {}) -> str:
    """Return which field of some JSON is at fault, and why. `causes` has other words for some of pydantic's errors."""
    first = error.errors()[0]
    where = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in first["loc"])
    cause = causes.get(first["type"]) or _PYDANTIC_TERMS.sub("", first["msg"])
    return f"{where[1:]}: {cause}"


def answered(fields: dict[str, Any], result: LinkedDocument | Failure) -> dict[str, Any]:
    """Return the input's fields, with the answers written into its mentions."""
    if isinstance(result, Failure):
        return _refused(fields, result.error)
    given = chain(fields.get("mentions") or (), repeat(""))
    mentions = [_with_answer(mention, link) for mention, link in zip(given, result.mentions, strict=False)]
    return fields | {"mentions": mentions}


def _refused(fields: dict[str, Any], cause: str) -> dict[str, Any]:
    mentions = fields.get("mentions")
    if mentions is None:
        mentions = []
    elif isinstance(mentions, list):
        mentions = [_without_answer(mention) for mention in mentions]
    error_field = "linkwalk_error" if "error" in fields else "error"
    return fields | {"mentions": mentions, error_field: cause}


def _with_answer(mention: object, link: Link) -> dict[str, Any]:
    answer = asdict(link) if link.alternatives or link.explanation else vars(link).copy()
    for name in ("types", "description", "same_as"):
        if not answer[name]:
            del answer[name]
    given = mention if isinstance(mention, dict) else {}
    kept = {name: value for name, value in given.items() if name not in answer}
    for name in ("start", "end", "alternatives", "explanation"):
        if answer[name] in (None, ()):
            del answer[name]
    return kept | answer


def _without_answer(mention: object) -> object:
    if not isinstance(mention, dict):
        return mention
    return {name: value for name, value in mention.items() if name not in ("uri", "label", "confidence")}


def dump(fields: dict[str, Any]) -> str:
    """Return one line of JSON. It escapes no text but lone surrogates and the signs that some readers split at."""
    line = _encoded(fields).encode(errors="backslashreplace").decode()
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _encoded(value: object) -> str:
    """Return a value as JSON. The standard encoder cannot write a `_Number`, so what holds one is taken apart."""
    if isinstance(value, _Number):
        return value.written
    try:
        return json.dumps(value, ensure_ascii=False)
    except TypeError:
        if isinstance(value, dict):
            return (
                "{" + ", ".join(f"{_encoded(name)}: {_encoded(item)}" for name, item in value.items()) + "}"
            )
        if isinstance(value, list):
            return "[" + ", ".join(map(_encoded, value)) + "]"
        raise
