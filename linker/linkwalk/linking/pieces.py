"""Cuts a long document into pieces, so that a request's memory does not grow with it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from linkwalk.linking.spans.abbreviations import abbreviations
from linkwalk_client import limits
from linkwalk_client.documents import Mention
from linkwalk_client.results import Link

CHARACTERS = 20_000  # of a text that is searched for mentions
MENTIONS = 1_000
REMEMBERED = 30  # names that a piece hands on to the next
SURE = 0.7
SURROUNDINGS = 2_000  # characters that are kept on either side of a piece's given mentions
OVERLAP = 200  # characters that a piece reads on into the next, so that a name across the cut is whole
_BREAKS = [
    re.compile(rf"(?s).*(?:{sign})") for sign in (r"\n\s*\n", r"[\w)]{4}[.!?]\s|[。！？]", r"\n", r"\s")
]


@dataclass(frozen=True)
class Piece:
    """Offsets count from `start`, and `places` are the given mentions' in the document's list.

    `known` are names that earlier pieces have linked, which are context here. `defined` has the long form of
    each abbreviation that the whole document defines. A name is found here only if it starts from `taken`, where
    the last one of the piece before ends, and before `until`, where the next piece starts.
    """

    text: str
    mentions: Sequence[Mention] = ()
    places: Sequence[int] = ()
    detect: bool = False
    start: int = 0
    known: Sequence[Mention] = ()
    defined: Mapping[str, str] = field(default_factory=dict)
    taken: int = 0
    until: int = limits.OFFSET
    context: int = 0  # characters at the start of the text that are the document's context
    first_found: int = 0  # the place in the document's reply of the first mention that is found here


def pieces(text: str, mentions: Sequence[Mention], *, detect: bool, whole: bool = False) -> Iterator[Piece]:
    """Cut a document into pieces. With `whole`, given mentions stay together however many they are."""
    defined = abbreviations(text)
    return (
        replace(piece, defined=defined) if defined else piece for piece in _cut(text, mentions, detect, whole)
    )


def with_context(piece: Piece, context: str) -> Piece:
    """Return a piece whose text opens with some context, in which no mention is looked for."""
    if not context:
        return piece
    opening = f"{context}\u2029"
    return replace(
        piece,
        text=opening + piece.text,
        mentions=[shifted(mention, len(opening)) for mention in piece.mentions],
        start=piece.start - len(opening),
        defined={**abbreviations(context), **piece.defined},
        taken=max(piece.taken, 0) + len(opening),
        until=piece.until + len(opening),
        context=len(opening),
    )


def _cut(text: str, mentions: Sequence[Mention], detect: bool, whole: bool) -> Iterator[Piece]:
    order = sorted(range(len(mentions)), key=lambda place: mentions[place].start or 0)
    is_small = len(text) <= CHARACTERS if detect else whole or len(mentions) <= MENTIONS
    if is_small:
        yield Piece(text, mentions, range(len(mentions)), detect)
    elif detect:
        for start, end in _stretches(text, mentions):
            inside = [place for place in order if start <= (mentions[place].start or 0) < end]
            stop = min(
                [end + OVERLAP, *(mention.start or 0 for mention in mentions if (mention.start or 0) >= end)]
            )
            yield replace(_piece(text, start, stop, mentions, sorted(inside), detect=True), until=end - start)
    else:
        for first in range(0, len(order), MENTIONS):
            places = sorted(order[first : first + MENTIONS])
            start = max(min(mentions[place].start or 0 for place in places) - SURROUNDINGS, 0)
            end = max(mentions[place].end or len(text) for place in places) + SURROUNDINGS
            yield _piece(text, start, end, mentions, places, detect=False)


def _stretches(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    """Cut a text into stretches.

    Each ends at the last paragraph, sentence, line or word of its second half, or after a mention that holds it.

    The last has no end, since mentions may have offsets into a text that was not sent.
    """
    start = 0
    while len(text) - start > CHARACTERS:
        found = (sign.match(text, start + CHARACTERS // 2, start + CHARACTERS) for sign in _BREAKS)
        end = next((item.end() for item in found if item), start + CHARACTERS)
        end = max([end, *(mention.end or 0 for mention in mentions if (mention.start or 0) < end)])
        yield start, end
        start = end
    yield start, limits.OFFSET


def _piece(
    text: str, start: int, end: int, mentions: Sequence[Mention], places: list[int], *, detect: bool
) -> Piece:
    moved = [shifted(mentions[place], -start) for place in places]
    return Piece(text[start:end], moved, places, detect, start)


def shifted(mention: Mention, by: int) -> Mention:
    """Return a mention whose offsets are moved."""
    if not by or mention.start is None or mention.end is None:
        return mention
    return replace(mention, start=mention.start + by, end=mention.end + by)


def remembered(known: Sequence[Mention], links: Sequence[Link]) -> list[Mention]:
    """Return the latest full names that were linked with confidence."""
    names = {mention.text: mention.entity for mention in known}
    for link in links:
        if link.uri and link.confidence >= SURE and " " in link.text:
            names.pop(link.text, None)
            names[link.text] = link.uri
    return [Mention(text, entity=uri) for text, uri in list(names.items())[-REMEMBERED:]]
