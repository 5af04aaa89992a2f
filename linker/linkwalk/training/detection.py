"""Fits detection: first which spans are mentions, then, with those linked, which to keep."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linkwalk.kb.corrections import Corrections
from linkwalk.linking.decision.confidence import confidences, evidence
from linkwalk.linking.decision.selection import linked_spans
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.mentions.finding import passage_of
from linkwalk.linking.methods import Fitted
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.linking.settings import settings_of
from linkwalk.linking.spans.detection import described_spans
from linkwalk.linking.spans.spans import Spans
from linkwalk.models.descent import Start, train
from linkwalk.models.network import Inputs, Network
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.clock import Clock
from linkwalk.training.examples import Example, Examples, in_batches
from linkwalk.training.ranking import stacked
from linkwalk.training.spans import core, is_judged
from linkwalk_client.options import Options

SPANS_PENALTY, LINKS_PENALTY = 15.0, 60.0  # chosen on held-out tune documents


class Rows(NamedTuple):
    """What a network is trained on. All but the inputs have a column for each output."""

    inputs: Inputs
    targets: Floats
    weights: Floats
    offsets: Floats
    ceilings: Floats


def fit_spans(examples: Examples, model: Model, start: Start, members: int = 1) -> Model:
    """Fit which spans are mentions. What the gold leaves unmarked is learned as no mention."""
    return replace(model, spans=_fitted(start, examples(span_rows), SPANS_PENALTY, members))


def fit_selection(examples: Examples, model: Model, start: Start, members: int = 1) -> Model:
    """Fit which spans to keep once the model has linked them."""
    rows = examples(partial(link_rows, model=model))
    return replace(model, links=_fitted(start, rows, LINKS_PENALTY, members))


def _fitted(start: Start, rows: Sequence[Rows], penalty: float, members: int) -> Network:
    """Train a network on some rows. With none, one that has weights keeps them."""
    if isinstance(start, Network) and not sum(len(row.targets) for row in rows):
        return start
    inputs, *columns = zip(*rows, strict=True)
    targets, weights, offsets, ceilings = map(np.concatenate, columns)
    return train(start, stacked(inputs), targets, weights, penalty, offsets, ceilings, members)


def span_rows(examples: Iterable[Example]) -> Iterator[Rows]:
    """Yield every proposed span that the gold judges."""
    for owners, pieces in in_batches(examples, detect=True):
        kb = owners[0].kb
        passage = passage_of(kb, pieces)
        spans = described_spans(kb, passage, pieces, Corrections(kb.about.language))
        places, judged = _gold_places(owners, pieces, spans)
        weights = np.array([example.weight for example in owners])[spans.pieces, None]
        targets = places[:, None] >= 0
        yield _rows(spans.features, judged, targets, weights, np.zeros_like(weights), np.ones_like(weights))


def solved_spans(examples: Iterable[Example], model: Model) -> Iterator[tuple[list[Example], Outcome]]:
    """Link the likely spans. Yield for each batch that has some the example of each piece, and the outcome."""
    method = Fitted(settings_of(Options()), model)
    for owners, pieces in in_batches(examples, detect=True):
        kb = owners[0].kb
        batch = method.find_mentions(kb, pieces)
        if batch.spans:
            outcome, _ = solve(batch, kb, method, Clock())
            yield owners, outcome


def link_rows(examples: Iterable[Example], model: Model) -> Iterator[Rows]:
    """Link the likely spans, and yield those that the gold judges."""
    for owners, outcome in solved_spans(examples, model):
        batch, spans = outcome.batch, outcome.batch.spans
        assert spans
        known = evidence(outcome)
        linked = linked_spans(spans, outcome, known, confidences(outcome, known, model))
        places, judged = _gold_places(owners, batch.pieces, spans)
        winners = np.append(outcome.table.entities, -1)[outcome.winners[batch.group_of[batch.detected]]]
        weights = np.array([(example.weight, example.weight) for example in owners])[spans.pieces]
        targets = np.zeros((len(spans), 2), np.bool_)
        for span in (places >= 0).nonzero()[0].tolist():
            example = owners[spans.pieces[span]]
            targets[span] = True, winners[span] in example.wanted[places[span]]
            weights[span] = example.weight, example.weight_of(places[span])
        yield _rows(linked.features, judged, targets, weights, linked.odds, linked.ceilings)


def _rows(inputs: Inputs, judged: Flags, *parts: Array) -> Rows:
    """Return the judged rows. The `parts` are the other fields of `Rows`."""
    columns = (part[judged].astype(np.float32) for part in parts)
    return Rows(Inputs(inputs.names, inputs.values[judged].astype(np.float16)), *columns)


def _gold_places(owners: Sequence[Example], pieces: Sequence[Piece], spans: Spans) -> tuple[Ints, Flags]:
    """Return which gold mention of its document each span is, or -1, and whether the gold says."""
    places = np.full(len(spans), -1)
    judged = np.zeros(len(spans), np.bool_)
    starts = spans.pieces.searchsorted(np.arange(len(pieces) + 1))
    bounds = pairwise(starts.tolist())
    for example, piece, (first, stop) in zip(owners, pieces, bounds, strict=True):
        gold, text = example.gold, example.gold.document.text
        offsets = (spans.offsets[first:stop] + piece.start).tolist()
        judged[first:stop] = [is_judged(gold, *span) for span in offsets]
        marked = {
            core(text, mention.start or 0, mention.end or 0): place
            for place, mention in enumerate(gold.mentions)
        }
        alike = defaultdict(list)
        for row, span in enumerate(offsets if marked else (), first):
            if (place := marked.get(core(text, *span))) is not None:
                alike[place].append(row)
        for place, rows in alike.items():
            best = _best_of(example, place, spans, rows) if rows[1:] else rows[0]
            places[best], judged[best] = place, True
    return places, judged


def _best_of(example: Example, place: int, spans: Spans, rows: Sequence[int]) -> int:
    """Of spans that differ by a "the" or an "'s", return the one that the gold entity is called, or the shortest."""
    keys = example.kb.entities.keys(np.array(list(example.wanted[place]), np.int64))[:, 0]

    def order(row: int) -> tuple[bool, bool, int]:
        start, end = spans.offsets[row]
        return spans.in_full[row] is None, spans.keys[row] not in keys, end - start

    return min(rows, key=order)
