"""Fits the ranking and its calibration to gold documents."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from linkwalk.formats.nif import NO_ENTITY
from linkwalk.formats.reading import Gold
from linkwalk.linking.engine import Engine
from linkwalk.ranking.contest import Features
from linkwalk.ranking.model import Model
from linkwalk.types.arrays import Doubles
from linkwalk.types.documents import checked_mentions
from linkwalk.types.errors import InvalidInput
from linkwalk.types.options import Options, settings_of

ROUNDS = 2  # shortlists and coherence depend on the weights, so fitting and linking take turns
STIFFNESS = 1.0  # how strongly weights are held to where they start; little gold moves them little
WIDE_SHORTLIST = 30
MIN_EXAMPLES = 10
# Of gold that the graph lacks. Many such names do have an entity there, under a title that the gold does not use.
ABSENT_WEIGHT = 0.25


@dataclass(frozen=True)
class Example:
    """A solved slot: each entrant's features, which of them is right if any is, and the winner's evidence.

    `absent` is for a gold entity that the graph lacks.
    """

    rows: list[Features]
    right: int | None
    chosen: int
    evidence: Features
    mentions: int
    absent: bool

    @property
    def weight(self) -> float:
        """A name's repeats are one decision, so they count for less than as many names."""
        return sqrt(self.mentions) * (ABSENT_WEIGHT if self.absent else 1)


def fit(examples_under: Callable[[Model, int], Sequence[Example]], first: Model, prior: Model) -> Model:
    """Links with `first`, then with each round's result. Weights are pulled towards `prior`."""
    model = first
    for _ in range(ROUNDS):
        model = Model(fit_ranking(examples_under(model, WIDE_SHORTLIST), prior.weights), {})
    return Model(model.weights, _fit_calibration(examples_under(model, 0), prior.calibration))


def examples(engine: Engine, golds: Iterable[Gold], model: Model, width: int = 0) -> Iterator[Example]:
    """`width` keeps that many candidates on the shortlist, however far behind."""
    settings = settings_of(Options())
    settings = replace(settings, shortlist=width, margin=inf) if width else settings
    for gold in golds:
        with engine.session() as session:
            outcome = session.solve(
                gold.document.text, checked_mentions(gold.document) or [], settings, model
            )
            uris = [uri for its in gold.uris for uri in its]
            reached = session.snapshot.entities_at(uris)
        entity_of = {uri: one.entity for uri, one in zip(uris, reached, strict=True) if one}
        for number, (slot, entrants) in enumerate(
            zip(outcome.contest.slots, outcome.contest.entrants, strict=True)
        ):
            if slot.fixed or slot.bystander:
                continue
            given = [uri for uri in gold.uris[slot.places[0]] if not uri.startswith(NO_ENTITY)]
            wanted = {entity_of[uri] for uri in given if uri in entity_of}
            gains = outcome.gains(number).tolist()
            yield Example(
                [
                    entrant.features | {"coherence": gain}
                    for entrant, gain in zip(entrants, gains, strict=True)
                ],
                next((place for place, one in enumerate(entrants) if one.found.entity in wanted), None),
                outcome.chosen(number),
                outcome.evidence(number),
                len(slot.places),
                bool(given) and not wanted,
            )


def fit_ranking(
    found: Sequence[Example], start: Mapping[str, float], without: Collection[str] = ()
) -> dict[str, float]:
    """Softmax regression over each slot's entrants."""
    usable = [one for one in found if one.right is not None]
    if len(usable) < MIN_EXAMPLES:
        raise InvalidInput(
            f"only {len(usable)} gold entities are among their mentions' candidates; check --kb"
        )
    groups = [one.rows for one in usable]
    names, matrix = _matrix([row for group in groups for row in group], start, without)
    sizes = np.array([len(group) for group in groups])
    starts = np.cumsum(sizes) - sizes
    right, weights = (
        starts + np.array([one.right for one in usable]),
        np.array([one.weight for one in usable]),
    )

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
    names, matrix = _matrix([one.evidence for one in found], start, ())
    right = np.array([one.right == one.chosen for one in found])
    weights = np.array([one.weight for one in found])

    def loss(values: Doubles) -> tuple[float, Doubles]:
        scores = matrix @ values
        return weights @ (np.logaddexp(0, scores) - right * scores), (
            weights * (expit(scores) - right)
        ) @ matrix

    return _minimise(loss, names, start)


def _matrix(
    rows: list[Features], start: Mapping[str, float], without: Collection[str]
) -> tuple[list[str], Any]:
    names = sorted(set(start).union(*rows).difference(without))
    column = {name: place for place, name in enumerate(names)}
    rows = (
        [{name: value for name, value in row.items() if name in column} for row in rows] if without else rows
    )
    values, columns = (
        [value for row in rows for value in row.values()],
        [column[name] for row in rows for name in row],
    )
    return names, csr_array(
        (values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), len(names)), np.float64
    )


def _minimise(
    loss: Callable[[Doubles], tuple[float, Doubles]], names: list[str], start: Mapping[str, float]
) -> dict[str, float]:
    anchor = np.array([start.get(name, 0.0) for name in names])

    def held(values: Doubles) -> tuple[float, Doubles]:
        value, gradient = loss(values)
        drift = values - anchor
        return value + STIFFNESS * drift @ drift / 2, gradient + STIFFNESS * drift

    return dict(
        zip(names, minimize(held, anchor, jac=True, method="L-BFGS-B", tol=1e-7).x.tolist(), strict=True)
    )
