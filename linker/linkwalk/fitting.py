"""Fits the ranking and its calibration to gold documents."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from linkwalk.arrays import Doubles
from linkwalk.documents import checked_mentions
from linkwalk.errors import InvalidInput
from linkwalk.formats.reading import Gold
from linkwalk.engine import Engine
from linkwalk.options import Options, settings_of
from linkwalk.ranking.answers import Outcome
from linkwalk.ranking.confidence import evidence
from linkwalk.ranking.contest import Features, softmax
from linkwalk.ranking.model import Model

ROUNDS = 3  # shortlists and coherence depend on the weights, so fitting and linking take turns
STIFFNESS = 1.0  # how strongly weights are held to where they start; little gold moves them little
WIDE_SHORTLIST = 30
MIN_EXAMPLES = 10


@dataclass(frozen=True)
class Example:
    """A solved slot, and which of its entrants is right: None if the name has no entity, or it is not there."""

    outcome: Outcome
    slot: int
    right: int | None
    weight: float

    def rows(self) -> list[Features]:
        entrants, gains = self.outcome.contest.entrants[self.slot], self.outcome.gains(self.slot).tolist()
        return [entrant.features | {"coherence": gain} for entrant, gain in zip(entrants, gains, strict=True)]


def fit(
    engines: Sequence[Engine],
    golds: Sequence[Gold],
    start: Model,
    without: Collection[str] = (),
    advance: Callable[[], object] = lambda: None,
) -> Model:
    """Weights are pulled towards `start`. Several engines fit one model to several knowledge bases."""
    model = Model({k: value for k, value in engines[0].model.weights.items() if k not in without}, {})
    for _ in range(ROUNDS):
        found = [one for engine in engines for one in examples(engine, golds, model, WIDE_SHORTLIST, advance)]
        model = Model(_fit_ranking(found, start.weights, without), {})
    found = [one for engine in engines for one in examples(engine, golds, model, 0, advance)]
    return Model(model.weights, _fit_calibration(found, start.calibration))


def examples(
    engine: Engine, golds: Sequence[Gold], model: Model, width: int = 0, advance: Callable[[], object] = lambda: None
) -> Iterator[Example]:
    settings = replace(settings_of(Options()), alternatives=width)
    for gold in golds:
        with engine.session() as session:
            outcome = session.solve(gold.document.text, checked_mentions(gold.document) or [], settings, model)
            uris = [uri for its in gold.uris for uri in its]
            entity_of = {uri: one.entity for uri, one in zip(uris, session.snapshot.entities_at(uris), strict=True) if one}
        for number, (slot, entrants) in enumerate(zip(outcome.contest.slots, outcome.contest.entrants, strict=True)):
            if slot.fixed or slot.bystander:
                continue
            wanted = {entity_of.get(uri) for uri in gold.uris[slot.places[0]]}
            right = next((place for place, one in enumerate(entrants) if one.found.entity in wanted), None)
            yield Example(outcome, number, right, len(slot.places) ** 0.5)
        advance()


def _fit_ranking(found: Sequence[Example], start: Mapping[str, float], without: Collection[str]) -> dict[str, float]:
    """Softmax regression over each slot's entrants."""
    usable = [one for one in found if one.right is not None]
    if len(usable) < MIN_EXAMPLES:
        raise InvalidInput(f"only {len(usable)} gold entities are among their mentions' candidates; check --kb")
    groups = [one.rows() for one in usable]
    names, matrix = _matrix([row for group in groups for row in group], start, without)
    sizes = np.array([len(group) for group in groups])
    starts = np.cumsum(sizes) - sizes
    right, weights = starts + np.array([one.right for one in usable]), np.array([one.weight for one in usable])

    def loss(values: Doubles) -> tuple[float, Doubles]:
        scores = matrix @ values
        shares = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes))
        shares /= np.add.reduceat(shares, starts).repeat(sizes)
        errors = shares * weights.repeat(sizes)
        errors[right] -= weights
        return -weights @ np.log(shares[right] + 1e-300), errors @ matrix

    return _minimise(loss, names, start)


def _fit_calibration(found: Sequence[Example], start: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression of whether the winner is right. Gold that the graph lacks teaches it to abstain."""
    rows = []
    for one in found:
        outcome, chosen = one.outcome, one.outcome.chosen(one.slot)
        share, gain = softmax(outcome.scores(one.slot))[chosen], outcome.gains(one.slot)[chosen]
        rows.append(evidence(outcome.contest.slots[one.slot], outcome.winner(one.slot), share, gain))
    names, matrix = _matrix(rows, start, ())
    right = np.array([one.right == one.outcome.chosen(one.slot) for one in found])
    weights = np.array([one.weight for one in found])

    def loss(values: Doubles) -> tuple[float, Doubles]:
        scores = matrix @ values
        return weights @ (np.logaddexp(0, scores) - right * scores), (weights * (expit(scores) - right)) @ matrix

    return _minimise(loss, names, start)


def _matrix(rows: list[Features], start: Mapping[str, float], without: Collection[str]) -> tuple[list[str], Doubles]:
    names = sorted(set(start).union(*rows).difference(without))
    return names, np.array([[row.get(name, 0.0) for name in names] for row in rows])


def _minimise(
    loss: Callable[[Doubles], tuple[float, Doubles]], names: list[str], start: Mapping[str, float]
) -> dict[str, float]:
    anchor = np.array([start.get(name, 0.0) for name in names])

    def held(values: Doubles) -> tuple[float, Doubles]:
        value, gradient = loss(values)
        drift = values - anchor
        return value + STIFFNESS * drift @ drift / 2, gradient + STIFFNESS * drift

    return dict(zip(names, minimize(held, anchor, jac=True, method="L-BFGS-B").x.tolist(), strict=True))
