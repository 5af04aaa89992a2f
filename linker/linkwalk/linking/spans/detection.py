"""Decides which spans of a plain text are worth linking. `decision` chooses among them once they are linked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.corrections import Corrections
from linkwalk.linking.pieces import Piece
from linkwalk.linking.spans.features import span_features
from linkwalk.linking.spans.runs import Runs, runs_of
from linkwalk.linking.spans.spans import Spans, propose
from linkwalk.linking.spans.usage import usage
from linkwalk.models.network import probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Flags
from linkwalk.runtime.ragged import sums
from linkwalk.text.passage import Passage
from linkwalk.text.tokens import CASELESS

LIKELY = 0.5  # a span that has no link is a mention from here on


class Detector(Protocol):
    """The user's own way to find mentions."""

    def __call__(self, text: str, /) -> Iterable[tuple[int, int]]:
        """Return the start and end of each mention, in code points."""


def described_spans(
    kb: KnowledgeBase, passage: Passage, pieces: Sequence[Piece], corrections: Corrections
) -> Spans:
    """Return every span that is proposed, with its features."""
    words = passage.table
    used = usage(kb, words.hashes, words.shapes != CASELESS)  # a script with no capitals has no usage
    runs = Runs(*runs_of(words, used.name_share))
    spans = propose(kb, passage, used, runs, [piece.defined for piece in pieces], corrections)
    return replace(spans, features=span_features(kb, spans, used, runs))


def likely_spans(kb: KnowledgeBase, passage: Passage, pieces: Sequence[Piece], model: Model) -> Spans:
    """Return the spans that are worth linking, each with its chance of being a mention."""
    spans = described_spans(kb, passage, pieces, kb.corrections)
    chances = probability(model.spans(spans.features)[:, 0])
    for span in spans.pinned.nonzero()[0].tolist():
        piece = spans.pieces[span]
        text = passage.texts[piece][slice(*spans.offsets[span])]
        if kb.corrections.covers(text, passage.cased[piece] and text.islower()):
            chances[span] = max(chances[span], LIKELY)
    spans = replace(spans, chances=chances).take((chances >= model.constants.worth_linking).nonzero()[0])
    is_sought = _are_sought(spans, pieces)
    return spans if is_sought.all() else spans.take(is_sought.nonzero()[0])


def _are_sought(spans: Spans, pieces: Sequence[Piece]) -> Flags:
    """Return whether each span begins in its piece's own stretch, and overlaps no given mention."""
    passage, starts = spans.passage, spans.offsets[:, 0]
    taken, until = np.array([(piece.taken, piece.until * piece.detect) for piece in pieces])[spans.pieces].T
    is_sought = (taken <= starts) & (starts < until)
    if any(piece.mentions for piece in pieces):
        is_given = np.zeros(len(passage.text), np.bool_)
        for piece, offset in zip(pieces, passage.offsets.tolist(), strict=True):
            own = is_given[offset : offset + len(piece.text)]
            for mention in piece.mentions:
                own[mention.start or 0 : mention.end or 0] = True
        is_sought &= sums(is_given, *(spans.offsets + passage.offsets[spans.pieces, None]).T) == 0
    return np.asarray(is_sought)
