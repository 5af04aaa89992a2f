"""Fits detection: first which spans are mentions, then, with those linked, which to keep."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linkwalk.learning.lessons import Lesson, Lessons
from linkwalk.learning.networks import train
from linkwalk.learning.ranking import stacked
from linkwalk.learning.spans import core, is_judged
from linkwalk.linking.answering import linked_features
from linkwalk.linking.mentioning import find_mentions
from linkwalk.linking.pieces import Piece, pieces
from linkwalk.linking.pipeline import solve
from linkwalk.mentions.abbreviations import abbreviations
from linkwalk.mentions.detection import Detection
from linkwalk.mentions.features import span_features
from linkwalk.mentions.network import Inputs, Network
from linkwalk.mentions.proposals import Proposals, propose
from linkwalk.ranking.confidence import confidences, evidence
from linkwalk.ranking.model import Model
from linkwalk.text.passage import Passage
from linkwalk.types.arrays import Flags, Floats, Ints
from linkwalk.types.options import Options, settings_of

STIFFNESS = 15.0  # chosen on held-out tune documents


class Rows(NamedTuple):
    inputs: Inputs
    targets: Floats
    weights: Floats


def fit_detection(lessons: Lessons, model: Model, start: Detection, stiffness: float = STIFFNESS) -> Model:
    """The gold must mark every mention in its texts: what it leaves unmarked is learned as none."""
    spans = fitted(start.spans, list(span_rows(lessons())), stiffness)
    model = replace(model, detection=Detection(spans, start.links))
    return replace(
        model, detection=Detection(spans, fitted(start.links, list(link_rows(lessons(), model)), stiffness))
    )


def fitted(start: Network, rows: Sequence[Rows], stiffness: float) -> Network:
    if not sum(len(one.targets) for one in rows):
        return start
    targets, weights = (np.concatenate([one[part] for one in rows]) for part in (1, 2))
    return train(start, stacked([one.inputs for one in rows]), targets, weights, stiffness)


def span_rows(lessons: Iterable[Lesson]) -> Iterator[Rows]:
    for lesson, piece in _pieces(lessons):
        extract = lesson.session.snapshot.extract
        passage, defined = (
            Passage(extract.language.read([piece.text])),
            abbreviations(lesson.gold.document.text),
        )
        if len(passage) and len(spans := propose(extract, passage, defined, np.zeros(0, np.int64))):
            places, judged = _gold_places(lesson, piece, spans, np.arange(len(spans)))
            yield _rows(
                span_features(extract, spans), judged, [places >= 0], [np.full(len(places), lesson.weight)]
            )


def link_rows(lessons: Iterable[Lesson], model: Model) -> Iterator[Rows]:
    for lesson, piece in _pieces(lessons):
        job = lesson.session.job(lesson.gold.document.text, settings_of(Options()), model)
        mentioned = find_mentions(job, piece)
        if suspects := mentioned.suspects:
            outcome = solve(job, mentioned.context)
            sure = confidences(outcome, known := evidence(outcome), model)
            places, judged = _gold_places(lesson, piece, suspects.proposals, suspects.numbers)
            winners = np.append(outcome.view.candidates.entities, -1)[
                outcome.winners[mentioned.slots]
            ].tolist()
            right = [
                place >= 0 and won in lesson.wanted[place]
                for place, won in zip(places.tolist(), winners, strict=True)
            ]
            weights = [lesson.weight_of(place) if place >= 0 else lesson.weight for place in places.tolist()]
            features = linked_features(suspects, mentioned.slots, outcome, known, sure)
            yield _rows(
                features, judged, [places >= 0, right], [np.full(len(places), lesson.weight), weights]
            )


def _pieces(lessons: Iterable[Lesson]) -> Iterator[tuple[Lesson, Piece]]:
    for lesson in lessons:
        if all(mention.start is not None for mention in lesson.gold.mentions):
            yield from (
                (lesson, piece) for piece in pieces(lesson.gold.document.text, [], detect=True, whole=False)
            )


def _rows(inputs: Inputs, judged: Flags, targets: Sequence[object], weights: Sequence[object]) -> Rows:
    columns = (np.array(part, np.float32).T[judged] for part in (targets, weights))
    return Rows(Inputs(inputs.names, inputs.values[judged].astype(np.float16)), *columns)


def _gold_places(lesson: Lesson, piece: Piece, spans: Proposals, numbers: Ints) -> tuple[Ints, Flags]:
    """Which gold mention each span is, or -1, and whether the gold says.

    Of spans that differ by a "the" or an "'s", the mention is the one that its entity is called, or the shortest.
    """
    gold, entities, text = lesson.gold, lesson.session.snapshot.extract.entities, lesson.gold.document.text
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
        keys = (
            entities.column("keys", np.array(list(lesson.wanted[place]), np.int64))[:, 0] if its[1:] else ()
        )
        best = min(its, key=lambda n: (spans.keys[numbers[n]] not in keys, offsets[n][1] - offsets[n][0]))
        places[best], judged[best] = place, True
    return places, judged
