"""Picks other names from a text, which are linked as context for the mentions that were asked about."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

from linkwalk.text import english
from linkwalk.types.documents import Mention

_WORD = r"[A-ZÀ-ÖØ-ÞΑ-ΩА-Я][\w&-]{0,30}(?:['’](?!s\b)\w{1,30})?"
_RUN = re.compile(rf"(?<![\w'’-]){_WORD}(?:(?:(?<=\b\w)\. ?| (?:(?:of|de|&) )?){_WORD}){{0,5}}")
_OPENING = re.compile(r"(?:\A|[.!?:\n\"“])\W*\Z")
_ORDINARY = english.FUNCTION_WORDS | english.CALENDAR | english.HONORIFICS


def bystanders(text: str, mentions: Sequence[Mention], limit: int) -> list[Mention]:
    """Runs of capitalised words: first those that spell a mention out, then the nearest to any mention."""
    if not limit or not mentions:
        return []
    given = {mention.text for mention in mentions}
    starts = sorted(mention.start or 0 for mention in mentions)
    spans = sorted((mention.start, mention.end or 0) for mention in mentions if mention.start is not None)
    ranked: dict[str, tuple[bool, int, int]] = {}
    for start, name in _names(text):
        end, place = start + len(name), bisect(spans, (start, len(text)))
        if name in given or (place and spans[place - 1][1] >= end):
            continue
        after = bisect(starts, start)
        distance = min(abs(start - other) for other in starts[max(after - 1, 0) : after + 1])
        parts = name.split()
        rank = (
            given.isdisjoint((parts[0], parts[-1], english.initials(name.lower()).upper())),
            distance,
            start,
        )
        ranked[name] = min(rank, ranked.get(name, rank))
    chosen = sorted(ranked, key=ranked.__getitem__)[:limit]
    return [Mention(name, ranked[name][2], ranked[name][2] + len(name)) for name in chosen]


def _names(text: str) -> Iterator[tuple[int, str]]:
    for end, name in _runs(text):
        while name and name.partition(" ")[0].lower() in _ORDINARY:
            name = name.partition(" ")[2]
        start = end - len(name)
        # A lone word that opens a sentence may owe its capital to that.
        if len(name) > 1 and (
            " " in name or not _OPENING.search(text[max(start - 4, 0) : start] if start > 4 else ".")
        ):
            yield start, name


def _runs(text: str) -> Iterator[tuple[int, str]]:
    """Each with its end. "John Bonham of Led Zeppelin" is two names, and "Bank of America" one."""
    for run in _RUN.finditer(text):
        left, _, right = run[0].partition(" of ")
        if " " in left and " " in right:
            yield from ((run.start() + len(left), left), (run.end(), right))
        else:
            yield run.end(), run[0]
