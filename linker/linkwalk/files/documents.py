"""Reads documents from a file in any of the formats. Each format's parser is imported when it is needed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader
from pathlib import Path

from linkwalk.files.records import Record
from linkwalk_client import limits
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput

FORMAT_OF = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".ttl": "nif",
    ".nif": "nif",
    ".nt": "nif",
    ".txt": "text",
    ".text": "text",
    ".md": "text",
}
_JSON = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{(\s*["\'}]|\s*\Z)')
_TURTLE = re.compile(rb"(\xef\xbb\xbf)?(\s|#.*\n)*(@prefix |PREFIX \w*:|<\w+:\S+>\s)")
NIF_BYTES = 256 * 2**20  # a NIF file is held whole, since its triples come in any order


def format_of(stream: BufferedReader, name: str) -> str:
    """Tell the format by the file's ending. A pipe has none, so there its first characters decide."""
    if by_ending := FORMAT_OF.get(Path(name).suffix.lower()):
        return by_ending
    head = stream.peek(4096)[:4096]
    if not head or _JSON.match(head):
        return "jsonl"
    return "nif" if _TURTLE.match(head) else "text"


def read_documents(stream: BufferedReader, form: str) -> Iterator[Record]:
    """Yield the documents of a stream whose form is `jsonl`, `nif` or `text`."""
    if form == "jsonl":
        from linkwalk.files.jsonl import read_records

        yield from read_records(stream)
    elif form == "nif":
        from linkwalk.files.nif import read_nif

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


def whole(stream: BufferedReader, limit: int) -> bytes:
    """Return all of a stream, or refuse it if it has more than `limit` bytes."""
    content = stream.read(limit + 1)
    if len(content) > limit:
        raise InvalidInput(f"the input is over {limit // 10**6} MB; split it, or use JSON Lines")
    return content
