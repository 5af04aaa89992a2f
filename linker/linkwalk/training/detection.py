"""Fits detection: first which spans are mentions, then, with those linked, which to keep."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from linkwalk.kb.corrections import Corrections
from linkwalk.linking.decision.choosing import link_ceilings, linked_features
from linkwalk.linking.decision.confidence import confidences, evidence
from linkwalk.linking.methods import Fitted
from linkwalk.linking.pieces import Piece, pieces
from linkwalk.linking.pipeline import solve
from linkwalk.linking.settings import settings_of
from linkwalk.linking.spans.features import span_features
from linkwalk.linking.spans.spans import Spans, propose
from linkwalk.models.descent import Start, train
from linkwalk.models.network import Inputs, Network
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.clock import Clock
from linkwalk.text.passage import Passage
from linkwalk.training.examples import Example, Examples
from linkwalk.training.ranking import stacked
from linkwalk.training.spans import core, is_judged
from linkwalk_client.options import Options

L2_PENALTY = 15.0  # chosen on held-out tune documents


class Rows(NamedTuple):
    inputs: Inputs
    targets: Floats
    weights: Floats
    ceilings: Floats


def fit_detection(
    examples: Examples, model: Model, spans: Start, links: Start, penalty: float = L2_PENALTY
) -> Model:
    """Fit both networks from their starts. What the gold leaves unmarked is learned as no mention."""
    model = replace(model, spans=fitted(spans, examples(span_rows), penalty))
    return replace(model, links=fitted(links, examples(partial(link_rows, model=model)), penalty))


def fitted(start: Start, rows: Sequence[Rows], penalty: float) -> Network:
    if isinstance(start, Network) and not sum(len(one.targets) for one in rows):
        return start
    inputs, *columns = zip(*rows, strict=True)
    targets, weights, ceilings = map(np.concatenate, columns)
    return train(start, stacked(inputs), targets, weights, penalty, ceilings=ceilings)


def span_rows(examples: Iterable[Example]) -> Iterator[Rows]:
    for example, piece in _pieces(examples):
        kb = example.kb
        passage = Passage(kb.about.language.read([piece.text]))
        if len(passage) and len(spans := propose(kb, passage, piece.defined, Corrections(kb.about.language))):
            places, judged = _gold_places(example, piece, spans, np.arange(len(spans)))
            ones = np.ones(len(places))
            yield _rows(span_features(kb, spans), judged, [places >= 0], [example.weight * ones], [ones])


def link_rows(examples: Iterable[Example], model: Model) -> Iterator[Rows]:
    method = Fitted(settings_of(Options()), model)
    for example, piece in _pieces(examples):
        mentions = method.find_mentions(example.kb, piece)
        if likely := mentions.likely:
            outcome, _ = solve(mentions, example.kb, method, Clock())
            sure = confidences(outcome, known := evidence(outcome), model)
            places, judged = _gold_places(example, piece, likely.spans, likely.numbers)
            winners = np.append(outcome.table.candidates.entities, -1)[
                outcome.winners[mentions.groups_of_likely]
            ].tolist()
            right = [
                place >= 0 and won in example.wanted[place]
                for place, won in zip(places.tolist(), winners, strict=True)
            ]
            weights = [
                example.weight_of(place) if place >= 0 else example.weight for place in places.tolist()
            ]
            features = linked_features(likely, outcome, known, sure)
            ones = np.ones(len(places))
            ceilings = [ones, link_ceilings(outcome, model)]
            yield _rows(features, judged, [places >= 0, right], [example.weight * ones, weights], ceilings)


def _pieces(examples: Iterable[Example]) -> Iterator[tuple[Example, Piece]]:
    for example in examples:
        if all(mention.start is not None for mention in example.gold.mentions):
            yield from ((example, piece) for piece in pieces(example.gold.document.text, [], detect=True))


def _rows(inputs: Inputs, judged: Flags, *parts: Sequence[object]) -> Rows:
    """Return the judged rows. The `parts` are the targets, the weights and the ceilings, each by output."""
    columns = (np.array(part, np.float32).T[judged] for part in parts)
    return Rows(Inputs(inputs.names, inputs.values[judged].astype(np.float16)), *columns)


def _gold_places(example: Example, piece: Piece, spans: Spans, numbers: Ints) -> tuple[Ints, Flags]:
    """Return which gold mention each span is, or -1, and whether the gold says.

    Of spans that differ by a "the" or an "'s", the mention is the one that its entity is called, or the shortest.
    """
    gold, entities, text = example.gold, example.kb.entities, example.gold.document.text
    marked = {core(text, one.start or 0, one.end or 0): place for place, one in enumerate(gold.mentions)}
    offsets = (spans.offsets[numbers] + piece.start).tolist()
    alike: dict[int, list[int]] = {}
    for number, span in enumerate(offsets):
        if (place := marked.get(core(text, *span))) is not None:
            alike.setdefault(place, []).append(number)
    places, judged = (
        np.full(len(offsets), -1),
        np.array([is_judged(gold, *span) for span in offsets], np.bool_),
    )
    for place, its in alike.items():
        keys = entities.keys(np.array(list(example.wanted[place]), np.int64))[:, 0] if its[1:] else ()
        best = min(
            its,
            key=lambda n: (
                numbers[n] not in spans.in_full,
                spans.keys[numbers[n]] not in keys,
                offsets[n][1] - offsets[n][0],
            ),
        )
        places[best], judged[best] = place, True
    return places, judged
