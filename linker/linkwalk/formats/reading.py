"""Reads documents, or gold, from a file in any of the formats."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path

from linkwalk.formats.jsonl import Record, read_records
from linkwalk.formats.nif import read_nif
from linkwalk.types import limits
from linkwalk.types.documents import Document, checked_mention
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
    """The right URIs of each mention: none for a name with no entity."""

    document: Document
    uris: list[list[str]]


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
        for document, _ in read_nif(_whole(stream, NIF_BYTES)):
            yield Record(
                0,
                replace(document, mentions=document.mentions or None),
                {"id": document.id, "text": document.text},
            )
    else:
        try:
            text = _whole(stream, 4 * limits.TEXT_CHARACTERS).decode("utf-8-sig")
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
                found = [(pair[0].id, Gold(*pair)) for pair in read_nif(_whole(stream, NIF_BYTES))]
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
    given = record.fields.get("mentions")
    if given is None or not all(
        isinstance(one, dict) and isinstance(one.get("uri", 0), str | None) for one in given
    ):
        return 'gold needs "mentions", each with a "uri" that is a string or null'
    return Gold(record.document, [[one["uri"]] if one["uri"] else [] for one in given])


def _usable(gold: Gold, where: str, skip: Callable[[str], object]) -> Gold:
    mentions, uris = [], []
    for number, (mention, its) in enumerate(zip(gold.document.mentions or (), gold.uris, strict=True)):
        try:
            mentions.append(checked_mention(mention, gold.document.text, number))
            uris.append(its)
        except InvalidInput as error:
            skip(f"{where}: {error}")
    return Gold(replace(gold.document, mentions=mentions), uris)


def _whole(stream: BufferedReader, limit: int) -> bytes:
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise InvalidInput(f"the input is over {limit // 10**6} MB; split it, or use JSON Lines")
    return content
