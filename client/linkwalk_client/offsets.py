"""Converts offsets between code points, which linkwalk counts, and the units that other languages slice text by."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate

from linkwalk_client import limits
from linkwalk_client.documents import Document, check_text
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import LinkedDocument

CODE_POINTS = "code_points"
UNITS = (CODE_POINTS, "utf8", "utf16")


def in_code_points(document: Document, unit: str) -> Document:
    """Return the document with its mentions' offsets turned from `unit` into code points."""
    if (
        unit == CODE_POINTS
        or not document.text
        or not document.mentions
        or isinstance(document.mentions, str)
    ):
        return document
    check_text("text", document.text, limits.TEXT_CHARACTERS)
    starts = _starts(document.text, unit)

    def converted(offset: int | None, number: int) -> int | None:
        if offset is None:
            return None
        place = bisect_left(starts, offset)
        if place == len(starts) or starts[place] != offset:
            raise InvalidInput(
                f"mentions[{number}]: the {unit} offset {offset} is inside a character, or outside the text"
            )
        return place

    mentions = [
        mention
        if isinstance(mention, str)
        else replace(mention, start=converted(mention.start, n), end=converted(mention.end, n))
        for n, mention in enumerate(document.mentions)
    ]
    return replace(document, mentions=mentions)


def in_unit(linked: LinkedDocument, unit: str) -> LinkedDocument:
    """Return the answers with their offsets turned from code points into `unit`."""
    if unit == CODE_POINTS or not linked.text:
        return linked
    starts = _starts(linked.text, unit)
    links = (
        mention
        if mention.start is None or mention.end is None
        else replace(mention, start=starts[mention.start], end=starts[mention.end])
        for mention in linked.mentions
    )
    return replace(linked, mentions=tuple(links))


def _starts(text: str, unit: str) -> list[int]:
    """Return where each code point begins, and where the last ends."""
    sizes = (
        map(len, map(str.encode, text))
        if unit == "utf8"
        else (1 + (character > "\uffff") for character in text)
    )
    return list(accumulate(sizes, initial=0))
