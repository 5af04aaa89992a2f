"""Fits the ranking's weights and its calibration."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from linkwalk.linking.decision.confidence import ceilings, evidence
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.signals import SIGNALS, Stage
from linkwalk.linking.methods import Fitted
from linkwalk.linking.pipeline import solve
from linkwalk.linking.settings import settings_of
from linkwalk.models.descent import cross_entropy_slopes, train, train_to_rank
from linkwalk.models.network import Inputs, Network
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Doubles, Flags, Floats, Ints
from linkwalk.runtime.clock import Clock
from linkwalk.runtime.ragged import Ragged, maxima, starts_of
from linkwalk.training.examples import Example, Examples, in_batches
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options

ROUNDS = 2  # shortlists and coherence depend on the weights, so fitting and linking take turns
L2_PENALTY = 1.0  # how strongly weights are held to where they start; little gold moves them little
WIDE_SHORTLIST, WIDE_MARGIN = 24, 12.0
EARLY_STAGE_WEIGHT = 0.3
MIN_EXAMPLES = 10
# Chosen on held-out tune documents.
REFINING_UNITS, REFINING_PENALTY = (64, 32, 1), 5.0
RECALIBRATING_UNITS, RECALIBRATING_PENALTY = 32, 10.0
REFINED_MARGIN = 10.0  # log odds; a candidate that is further behind teaches nothing
# The network does not read these. The optimiser adds the first, and the rest are too rare to learn much about.
_LINEAR_ONLY = frozenset(
    """
    coherence related headless clipped bare form_listed whole_label same acronym last_namesake stranger other_sign
    symbol_lost derived reordered capitals_differ name_in_lower_case not_a_firm same_person other_sex same_generation
    other_generation no_generation person_at_place_cue person_after_the name_meaning closest_meaning
    mention_meaning nearby_meaning text_meaning described_mention_meaning described_nearby_meaning
    described_text_meaning lagging_meaning
    """.split()
)


@dataclass(frozen=True)
class Solved:
    """A linked batch: the candidates of each judged group, which of them are right, and its winner's evidence."""

    features: Inputs
    stages: Mapping[str, Stage]
    right: Flags
    sizes: Ints
    weights: Floats
    evidence: Inputs
    won: Flags
    ceilings: Floats


def fit_scores(
    examples: Examples, first: Model, prior: Model, rounds: int = ROUNDS, members: int = 1
) -> Model:
    """Link with `first`, and then with each round's result. The weights are pulled towards `prior`."""
    model = first
    for _ in range(rounds):
        found = examples(partial(solved, model=model, width=WIDE_SHORTLIST))
        model = replace(model, weights=fit_weights(found, prior.weights))
    return replace(model, refinement=fit_refinement(found, model.weights, prior.refinement, members))


def fit_confidence(examples: Examples, model: Model, prior: Model, members: int = 1) -> Model:
    """Fit how sure each link is, pulled towards `prior`."""
    found = examples(partial(solved, model=model))
    calibration = _fit_calibration(found, prior.calibration)
    return replace(
        model,
        calibration=calibration,
        recalibration=fit_recalibration(found, calibration, prior.recalibration, members),
    )


def solved(examples: Iterable[Example], model: Model, width: int = 0) -> Iterator[Solved]:
    """Link each example. `width` keeps that many candidates on the shortlist, even if they are far behind."""
    settings = settings_of(Options())
    settings = replace(settings, shortlist=width, margin=WIDE_MARGIN) if width else settings
    method = Fitted(settings, model)
    for owners, pieces in in_batches(examples, detect=False):
        kb = owners[0].kb
        outcome, _ = solve(method.find_mentions(kb, pieces), kb, method, Clock())
        yield _judged(outcome, owners)


def _judged(outcome: Outcome, owners: Sequence[Example]) -> Solved:
    """Compare a batch's outcome with the gold. `owners` has the example of each piece."""
    batch, table, groups = outcome.batch, outcome.table, outcome.batch.groups
    is_judged = ~groups.fixed & ~groups.is_context & (outcome.winners >= 0)
    wanted, weights = [], []
    for group in is_judged.nonzero()[0].tolist():
        piece = groups.pieces[group]
        place = batch.pieces[piece].places[batch.mentions.sources[groups.firsts[group]]]
        wanted += [group << 32 | entity for entity in owners[piece].wanted[place]]
        # A name's repeats are one decision, so they count for less than as many names.
        weights.append(sqrt(groups.sizes[group]) * owners[piece].weight_of(place))
    right = np.isin(table.candidates.keys, wanted)
    rows, winners = is_judged[table.groups], is_judged[outcome.won.groups]
    names, values = table.inputs
    features: Array = np.column_stack([values[rows], outcome.gains[rows]]).astype(np.float16)
    return Solved(
        Inputs((*names, "coherence"), features),
        {name: SIGNALS[source].stage for name, source in table.sources.items()},
        right[rows],
        np.bincount(table.groups, minlength=len(batch))[is_judged],
        np.array(weights, np.float32),
        evidence(outcome).take(winners.nonzero()[0]),
        right[outcome.winners[is_judged]],
        ceilings(outcome)[winners],
    )


def fit_weights(found: Sequence[Solved], start: Mapping[str, float]) -> dict[str, float]:
    """Fit a softmax regression over each group's candidates. Any of several right ones will do.

    The partial score after each earlier stage is judged too, since the shortlist and the messages rest on it.
    """
    right, sizes, weights = (_joined(found, name) for name in ("right", "sizes", "weights"))
    usable = np.bincount(np.arange(len(sizes)).repeat(sizes.astype(np.int64)), right, len(sizes)) > 0
    if usable.sum() < MIN_EXAMPLES:
        raise InvalidInput(
            f"only {usable.sum()} gold entities are among their mentions' candidates; check --kb"
        )
    names, matrix = stacked([item.features for item in found])
    rows = usable.repeat(sizes)
    matrix, right, sizes, weights = matrix[rows], right[rows], sizes[usable], weights[usable]
    starts = np.cumsum(sizes) - sizes

    matrix = matrix.astype(np.float32)
    own_stages = np.array([found[0].stages.get(name, Stage.SHORTLIST).value for name in names])
    known = own_stages <= np.arange(len(Stage))[:, None]
    counted = np.array([[1 if stage is Stage.SHORTLIST else EARLY_STAGE_WEIGHT] for stage in Stage]) * weights

    def loss(values: Doubles) -> tuple[Any, Array]:
        scores = ((known * values).astype(np.float32) @ matrix.T).astype(np.float64)
        raised = np.exp(scores - np.maximum.reduceat(scores, starts, 1).repeat(sizes, 1)) + 1e-300
        every = np.add.reduceat(raised, starts, 1)
        good = np.add.reduceat(raised * right, starts, 1)
        errors = raised * ((counted / every).repeat(sizes, 1) - right * (counted / good).repeat(sizes, 1))
        gradient = (known * (errors.astype(np.float32) @ matrix)).sum(axis=0)
        return (counted * np.log(every / good)).sum(), gradient

    return _minimise(loss, names, start)


def fit_refinement(
    found: Sequence[Solved], weights: Mapping[str, float], start: Network | None, members: int
) -> Network | None:
    """Fit the network that corrects the linear scores, on groups with a right and a wrong candidate near the lead."""
    right, sizes = _joined(found, "right"), _joined(found, "sizes")
    names, matrix = stacked([item.features for item in found])
    scores = matrix @ np.array([weights.get(name, 0) for name in names], np.float32)
    lists = Ragged(starts_of(sizes), np.arange(len(right)))
    near = scores > maxima(lists.owners, scores, len(lists), -np.inf)[lists.owners] - REFINED_MARGIN
    usable = ((lists.totals(near & right) > 0) & (lists.totals(near & ~right) > 0)).nonzero()[0]
    if not len(usable):
        return start
    return train_to_rank(
        start or REFINING_UNITS,
        Inputs(names, matrix).columns(tuple(name for name in names if name not in _LINEAR_ONLY)),
        lists.where(near).take(usable),
        right,
        _joined(found, "weights")[usable],
        scores,
        REFINING_PENALTY,
        members,
    )


def fit_recalibration(
    found: Sequence[Solved], calibration: Mapping[str, float], start: Network | None, members: int
) -> Network:
    """Fit the network that corrects the linear odds of a winner being right."""
    right, weights, most = (
        _joined(found, name).astype(np.float32)[:, None] for name in ("won", "weights", "ceilings")
    )
    inputs = stacked([item.evidence for item in found])
    return train(
        start or (RECALIBRATING_UNITS, 1),
        inputs,
        right,
        weights,
        RECALIBRATING_PENALTY,
        Network.linear(calibration)(inputs),
        most,
        members,
    )


def _fit_calibration(found: Sequence[Solved], start: Mapping[str, float]) -> dict[str, float]:
    """Logistic regression of whether the winner is right. Gold that the graph lacks teaches it to abstain."""
    names, matrix = stacked([item.evidence for item in found])
    right, weights, most = (
        _joined(found, name).astype(np.float64) for name in ("won", "weights", "ceilings")
    )

    def loss(values: Doubles) -> tuple[Any, Array]:
        odds = matrix @ values
        likelihoods = np.where(right, most * expit(odds), 1 - most + most * expit(-odds))
        gradient = (weights * cross_entropy_slopes(odds, most, right)) @ matrix
        return -weights @ np.log(likelihoods + 1e-300), gradient

    return _minimise(loss, names, start)


def stacked(parts: Sequence[Inputs]) -> Inputs:
    """Join the rows of tables that have the same columns."""
    return Inputs(parts[0].names, np.concatenate([part.values for part in parts]))


def _joined(found: Sequence[Solved], name: str) -> Array:
    return np.concatenate([getattr(item, name) for item in found] or [np.zeros(0)])


def _minimise(
    loss: Callable[[Doubles], tuple[Any, Array]], names: Sequence[str], start: Mapping[str, float]
) -> dict[str, float]:
    anchor = np.array([start.get(name, 0.0) for name in names])

    def held(values: Doubles) -> tuple[float, Doubles]:
        value, gradient = loss(values)
        drift = values - anchor
        return value + L2_PENALTY * drift @ drift / 2, gradient + L2_PENALTY * drift

    return dict(
        zip(names, minimize(held, anchor, jac=True, method="L-BFGS-B", tol=1e-6).x.tolist(), strict=True)
    )
