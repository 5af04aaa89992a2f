"""Picks other names from a text, which are linked as context for the mentions that were asked about."""

from collections.abc import Sequence

import numpy as np

from linkwalk.linking.pieces import Piece
from linkwalk.linking.spans.runs import continues
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.text import english
from linkwalk.text.language import CALENDAR, FUNCTION, HONORIFIC, marked
from linkwalk.text.passage import Passage
from linkwalk_client.documents import Mention

LONGEST = 6  # words
OF_CONTEXT = 10  # names that are taken from a document's context, where the preset takes none from its text
LOOKED_AT = 2000  # the nearest runs


def context_mentions(passage: Passage, pieces: Sequence[Piece], limit: int) -> list[list[Mention]]:
    """Return for each piece some runs of capitalised words: in its context, and in its text if that is not searched."""
    reaches = [
        len(piece.text) if limit and piece.mentions and not piece.detect else piece.context
        for piece in pieces
    ]
    if not any(reaches):
        return [[] for _ in pieces]
    starts, ends = _runs(passage)
    firsts, stops = starts.searchsorted([passage.offsets, passage.offsets + reaches]).tolist()
    return [
        _chosen(piece, starts[first:stop] - offset, ends[first:stop] - offset)[: limit or OF_CONTEXT]
        if first < stop
        else []
        for piece, offset, first, stop in zip(pieces, passage.offsets, firsts, stops, strict=True)
    ]


def _chosen(piece: Piece, starts: Ints, ends: Ints) -> list[Mention]:
    """Return the runs that spell a mention out, and then the others from the nearest to any mention."""
    given_spans = ((mention.start or 0, mention.end or 0) for mention in piece.mentions)
    text_start = [(piece.context, piece.context)] if piece.context > 0 else []
    spans = np.array(sorted([(-len(piece.text), -1), *text_start, *given_spans]))
    before = spans[:, 0].searchsorted(starts, "right") - 1
    distances = np.minimum(starts - spans[before, 0], abs(spans[:, 0].take(before + 1, mode="clip") - starts))
    free = (spans[before, 1] < ends).nonzero()[0]
    nearest = free[np.argsort(distances[free], kind="stable")[:LOOKED_AT]]
    given = {mention.text for mention in piece.mentions}
    found: dict[str, int] = {}
    for start, end in zip(starts[nearest].tolist(), ends[nearest].tolist(), strict=True):
        found.setdefault(piece.text[start:end], start)

    def spells_nothing_out(name: str) -> bool:
        parts = name.split()
        return given.isdisjoint((parts[0], parts[-1], english.initials(name.lower()).upper()))

    chosen = sorted((name for name in found if name not in given and len(name) > 1), key=spells_nothing_out)
    return [Mention(name, found[name], found[name] + len(name)) for name in chosen]


def _runs(passage: Passage) -> tuple[Ints, Ints]:
    """Return the start and end of each run of capitalised words.

    "John Bonham of Led Zeppelin" is two names, and "Bank of America" one.
    """
    tokens = passage.words.tokens
    parts = (
        passage.table.high
        & ~marked(passage.words.codes, FUNCTION | CALENDAR | HONORIFIC)
        & ~passage.table.is_outside
    )
    goes_on = continues(passage.table, parts)
    pairs = np.pad(parts[1:] & parts[:-1] & goes_on[1:], 2)  # pairs[i] is of the two words before word i
    between: Flags = ~parts & pairs[: len(parts)] & pairs[3:]
    goes_on &= ~between
    runs = (~goes_on).cumsum()[parts]
    words = parts.nonzero()[0]
    firsts = words[np.diff(runs, prepend=-1) > 0]
    lasts = words[np.diff(runs, append=len(parts) + 1) > 0]
    # A lone word that opens a sentence may owe its capital to that.
    opens_text = firsts == passage.firsts[passage.text_of[firsts]]
    is_name = (lasts > firsts) | ~passage.table.opens[firsts] | opens_text
    kept = is_name & (lasts - firsts < LONGEST)
    return tokens.starts[firsts[kept]], tokens.ends[lasts[kept]]
