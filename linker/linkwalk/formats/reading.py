"""Reads documents, or gold, from a file in any of the formats."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from linkwalk.formats.jsonl import Record, read_records
from linkwalk.formats.nif import read_nif
from linkwalk.types import limits
from linkwalk.types.documents import Document, Mention, checked_mention
from linkwalk.types.errors import InvalidInput
from linkwalk.types.results import Failure

_FORMAT_OF = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".ttl": "nif",
    ".nif": "nif",
    ".nt": "nif",
}
_JSON = re.compile(
    rb"(\xef\xbb\xbf)?\s*(\[\s*\{|\{\s*[\r\n]|\{[^\n]*\s*\Z)"
)  # an array, indented, or one line
_JSON_LINE = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*["\'}]')
_TURTLE = re.compile(rb"(\xef\xbb\xbf)?(\s|#.*\n)*(@prefix |PREFIX \w*:|<\w+:\S+>\s)")
NIF_BYTES = 256 * 2**20  # a NIF file is held whole, since its triples come in any order


@dataclass(frozen=True)
class Gold:
    """The right URIs of each mention: none for a name with no entity.

    Links that touch an `unscored` span, or lie outside the `scored` range, are neither right nor wrong.
    """

    document: Document
    uris: list[list[str]]
    unscored: Sequence[tuple[int, int]] = ()
    scored: tuple[int, int] | None = None

    @property
    def mentions(self) -> list[Mention]:
        return [Mention(one) if isinstance(one, str) else one for one in self.document.mentions or ()]


class _Mark(BaseModel):
    uri: str | None = None
    others: list[str] = Field([], alias="or")
    same_as: str | list[str] | None = None
    unscored: bool = False


class _Marks(BaseModel):
    mentions: list[_Mark]
    scored: tuple[int, int] | None = None


def format_of(stream: BufferedReader, name: str) -> str:
    """By the file's ending, or else by how it begins."""
    head = stream.peek(4096)[:4096]
    return _FORMAT_OF.get(Path(name).suffix.lower()) or (
        "nif" if _TURTLE.match(head) else "jsonl" if _is_json(head) else "text"
    )


def _is_json(head: bytes) -> bool:
    """Most lines decide, so that prose may quote a line of JSON, and JSON Lines may have a broken one."""
    objects = [bool(_JSON_LINE.match(line)) for line in head.splitlines() if line.strip()]
    return not head or bool(_JSON.match(head)) or 2 * sum(objects) + sum(objects[:1]) > len(objects)


def read_documents(stream: BufferedReader, form: str) -> Iterator[Record]:
    if form == "jsonl":
        yield from read_records(stream)
    elif form == "nif":
        for document, _ in read_nif(whole(stream, NIF_BYTES)):
            yield Record(
                0,
                replace(document, mentions=document.mentions or None),
                {"id": document.id, "text": document.text},
            )
    else:
        try:
            text = whole(stream, 4 * limits.TEXT_CHARACTERS).decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise InvalidInput(f"the text is not UTF-8 at byte {error.start}; save it as UTF-8") from error
        if "\0" in text:
            raise InvalidInput("the text holds a NUL character, as UTF-16 does; save it as UTF-8")
        yield Record(0, Document(text), {"text": text})


def read_gold(path: Path, skip: Callable[[str], object]) -> list[Gold]:
    """A bad document or mention is left out, and `skip` is told where it is and why."""
    golds = []
    found: list[tuple[str, Gold | str]]
    with path.open("rb") as stream:
        try:
            if format_of(stream, path.name) == "nif":
                found = [(pair[0].id, Gold(*pair)) for pair in read_nif(whole(stream, NIF_BYTES))]
            else:
                found = [(f"line {record.line}", _gold(record)) for record in read_records(stream)]
        except InvalidInput as error:
            raise InvalidInput(f"{path}: {error}") from error
    for where, gold in found:
        if isinstance(gold, str):
            skip(f"{path}: {where}: {gold}")
        else:
            golds.append(_usable(gold, f"{path}: {where}", skip))
    if not any(any(gold.uris) for gold in golds):
        raise InvalidInput(f'{path}: no usable mention has a "uri", so this is not gold')
    return golds


def _gold(record: Record) -> Gold | str:
    if isinstance(record.document, Failure):
        return record.document.error
    try:
        marks = _Marks.model_validate(record.fields)
    except ValidationError:
        marks = None
    if not marks or not all(one.unscored or "uri" in one.model_fields_set for one in marks.mentions):
        return 'gold needs "mentions", each with a "uri" that is a string or null'
    pairs = list(zip(Gold(record.document, []).mentions, marks.mentions, strict=True))
    judged = [(mention, mark) for mention, mark in pairs if mark.uri or not mark.unscored]
    return Gold(
        replace(record.document, mentions=[mention for mention, _ in judged]),
        [[mark.uri, *mark.others, *_as_list(mark.same_as)] if mark.uri else [] for _, mark in judged],
        [(mention.start or 0, mention.end or 0) for mention, mark in pairs if mark.unscored],
        marks.scored,
    )


def _as_list(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []


def _usable(gold: Gold, where: str, skip: Callable[[str], object]) -> Gold:
    mentions, uris = [], []
    for number, (mention, its) in enumerate(zip(gold.document.mentions or (), gold.uris, strict=True)):
        try:
            mentions.append(checked_mention(mention, gold.document.text, number))
            uris.append(its)
        except InvalidInput as error:
            skip(f"{where}: {error}")
    return replace(gold, document=replace(gold.document, mentions=mentions), uris=uris)


def whole(stream: BufferedReader, limit: int) -> bytes:
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise InvalidInput(f"the input is over {limit // 10**6} MB; split it, or use JSON Lines")
    return content
