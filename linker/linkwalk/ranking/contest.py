"""A document's scored candidates, ready for the optimiser."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from operator import mul
from typing import NamedTuple

import numpy as np

from linkwalk.candidates.finder import Found
from linkwalk.candidates.slots import Slot
from linkwalk.optimiser.problem import Problem, problem_of
from linkwalk.store.snapshot import Details
from linkwalk.types.arrays import Doubles, Floats

Features = dict[str, float]


class Entrant(NamedTuple):
    """A candidate with its local score, which is the weighted sum of its features.

    `trust` is under 1 for a loose match, which neither gains much from its neighbours nor lends them much.
    """

    found: Found
    features: Features
    local: float
    trust: float = 1.0


@dataclass(frozen=True)
class Contest:
    """Only slots with a candidate take part. Their entrants are the problem's candidates, in order.

    `also_ran` holds, by a slot's first place, candidates that take no part and may be listed as alternatives.
    """

    slots: Sequence[Slot]
    entrants: Sequence[Sequence[Entrant]]
    weights: Mapping[str, float]
    details: Mapping[int, Details]
    problem: Problem
    also_ran: Mapping[int, Sequence[Entrant]] = field(default_factory=dict)


def weigh(features: Features, weights: Mapping[str, float]) -> float:
    return sum(map(mul, map(weights.get, features, repeat(0.0)), features.values()), 0.0)


def softmax(scores: Doubles) -> Doubles:
    shares = np.exp(scores - scores.max())
    return np.asarray(shares / shares.sum())


def vectors_of(details: Mapping[int, Details], dimensions: int) -> Floats:
    """A row for each entity, in the mapping's order. An entity with no links has no embedding, and gets zeros."""
    blank = bytes(4 * dimensions)
    packed = b"".join([one.embedding or blank for one in details.values()])
    return np.frombuffer(packed, "<f4").reshape(len(details), dimensions)


def contest_of(
    slots: Sequence[Slot],
    entrants: Sequence[Sequence[Entrant]],
    weights: Mapping[str, float],
    details: Mapping[int, Details],
    vectors: Floats,
    global_score: str,
) -> Contest:
    taking_part = [(slot, its) for slot, its in zip(slots, entrants, strict=True) if its]
    row_of = {entity: row for row, entity in enumerate(details)}
    everyone = [entrant for its in entrants for entrant in its]
    problem = problem_of(
        [len(its) for _, its in taking_part],
        np.array([entrant.local for entrant in everyone]),
        np.array([row_of[entrant.found.entity] for entrant in everyone]),
        vectors,
        global_score,
        weights.get("coherence", 0.0),
        np.array([entrant.trust for entrant in everyone], np.float32),
    )
    return Contest(
        [slot for slot, _ in taking_part], [its for _, its in taking_part], weights, details, problem
    )
