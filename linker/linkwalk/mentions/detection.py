"""Finds mentions in plain text, from the knowledge base's own names and with no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from linkwalk.candidates import lucene
from linkwalk.store.snapshot import Snapshot
from linkwalk.text import english
from linkwalk.text.names import normalise

MAX_WORDS = 7
MAX_CHARACTERS = 120

_IDEOGRAPH = "\u3040-\u30ff\u3400-\u9fff"  # written without spaces, so each is a token
_MARK = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_TOKEN = re.compile(rf"[{_IDEOGRAPH}]|(?:[^\W_{_IDEOGRAPH}]|[{_MARK}])+(?:\+\+|#)?")
_JOINS = re.compile(r"[ \t\xa0]{0,3}|[ \t]*\r?\n[ \t]*|[-–/&'’.]| & |,? ")
_SENTENCE_END = re.compile(r"[.!?:\n\"“]")
_INITIALS = re.compile(r"(?:\w\.)+\w$")
_OPENERS = english.FUNCTION_WORDS - {"de", "may", "under", "will"}  # those often begin names

Span = tuple[int, int]


class Detector(Protocol):
    def __call__(self, text: str, /) -> Iterable[Span]:
        """The start and end of each mention, in code points."""


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    joined: bool  # could continue a name begun by the token before
    opens_sentence: bool
    adjacent: bool  # one sign from the token before, and on its line

    @property
    def is_proper(self) -> bool:
        """Capitalised, as in `Page` and `eBay`, or in a script with no case."""
        return not self.text.islower() and not self.text.isdigit()


def detect(snapshot: Snapshot, text: str) -> list[Span]:
    """The longest known names from left to right, then other capitalised runs that are part of some name."""
    tokens = list(_tokens(text))
    common = {token.text for token in tokens if token.text.islower()}
    options = {
        (first, last): normalise(text[tokens[first].start : tokens[last].end])
        for first, last in _possible_names(tokens, common)
    }
    names = list(set(options.values()))
    known = {name for name, pages in zip(names, snapshot.named(names, 1), strict=True) if pages}
    chosen = _longest_first(
        {
            (first, last)
            for (first, last), name in options.items()
            if name in known and not (_only_opens(tokens[first]) and options.get((first + 1, last)) in known)
        }
    )
    taken = {place for first, last in chosen for place in range(first, last + 1)}
    runs = [run for run in _runs(tokens, chosen, taken, options) if run in options]
    queries = list({options[run]: lucene.every_word(options[run].split()) for run in runs}.items())
    hits = snapshot.search([query for _, query in queries], 1)
    partial = {name for (name, _), found in zip(queries, hits, strict=True) if found}
    spans = _longest_first({*chosen, *(run for run in runs if options[run] in partial or run[1] > run[0])})
    return [_offsets(text, tokens[first].start, tokens[last].end) for first, last in spans]


def _tokens(text: str) -> Iterator[_Token]:
    end, before = 0, ""
    for match in _TOKEN.finditer(text):
        gap = text[end : match.start()]
        abbreviated = gap == ". " and (
            len(before) == 1 or before.lower() in ("st", "mt", *english.HONORIFICS)
        )
        joined = bool(before) and (abbreviated or _JOINS.fullmatch(gap) is not None)
        opens = not before or (not joined and _SENTENCE_END.search(gap) is not None)
        yield _Token(
            match[0], match.start(), match.end(), joined, opens, joined and len(gap) == 1 and gap != "\n"
        )
        end, before = match.end(), match[0]


def _possible_names(tokens: Sequence[_Token], common: set[str]) -> Iterator[Span]:
    for first, opening in enumerate(tokens):
        if not opening.is_proper:
            continue
        lower = opening.text.lower()
        is_word = lower in english.FUNCTION_WORDS and not (opening.text.isupper() and len(lower) > 1)
        ordinary = is_word or lower in english.CALENDAR or lower in english.HONORIFICS or len(lower) == 1
        if not ordinary and not (opening.opens_sentence and lower in common) and len(lower) <= MAX_CHARACTERS:
            yield first, first
        for last in range(first + 1, min(first + MAX_WORDS, len(tokens))):
            closing = tokens[last]
            if not closing.joined or closing.end - opening.start > MAX_CHARACTERS:
                break
            if _only_opens(opening) and not tokens[first + 1].text.istitle():
                break
            if _only_opens(opening) and closing.text.lower() in english.CALENDAR:
                continue
            if closing.is_proper or (closing.text.isdigit() and lower not in english.CALENDAR):
                yield first, last


def _only_opens(token: _Token) -> bool:
    """Though "In Paris" and "The Hindenburg" are titles too, at the start of a sentence they seldom mean those."""
    word = token.text.lower()
    return token.opens_sentence and word in _OPENERS and token.text.istitle()


def _longest_first(spans: set[Span]) -> list[Span]:
    chosen: list[Span] = []
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not chosen or first > chosen[-1][1]:
            chosen.append((first, last))
    return chosen


def _runs(
    tokens: Sequence[_Token], chosen: list[Span], taken: set[int], options: dict[Span, str]
) -> Iterator[Span]:
    """Capitalised words side by side, one of them unknown: "Dorrit Vantongel" is one name, and no Dorrit's."""
    single = {first for first, last in chosen if first == last}
    run: list[int] = []
    for place in range(len(tokens) + 1):
        free = (place, place) in options and tokens[place].text.lower() != tokens[place].text
        free = free and (place not in taken or place in single)
        if run and not (free and tokens[place].adjacent):
            if not taken.issuperset(run):
                yield run[0], run[-1]
            run = []
        if free:
            run.append(place)


def _offsets(text: str, start: int, end: int) -> Span:
    """`U.S.` keeps its last full stop."""
    return start, end + (text[end : end + 1] == "." and _INITIALS.search(text, start, end) is not None)
