"""A small network that turns a pair's features into the log odds of "this name" against "no name"."""

from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwalk.matching.features import FEATURES
from linkwalk.matching.storage import read_arrays
from linkwalk.models.network import forward
from linkwalk.runtime.arrays import Array, Floats, ShortInts
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.searching import place_of

_ALWAYS = 12  # log odds


class Ranker(NamedTuple):
    """Two hidden layers, each (inputs, outputs) with its bias as a last row, and weights for differences.

    `last` has a column for the name against no name, and one for the two names' agreeing against a contradiction.
    """

    first: Floats
    second: Floats
    last: Floats
    difference_keys: ShortInts  # sorted
    difference_weights: Floats

    @property
    def layers(self) -> tuple[Floats, ...]:
        """The layers, as a `Network` has them."""
        return tuple(map(np.ascontiguousarray, (self.first, self.second, self.last)))


def read_ranker(path: Path) -> Ranker:
    """Read a ranker and check its shapes, since compiled code checks no bounds."""
    ranker = read_arrays(path, Ranker)
    if ranker.last.shape[1] == 1:
        ranker = _from_format_1(ranker)
    first, second, last, keys, weights = (array.shape for array in ranker)
    expected = (FEATURES + 1, second[0] - 1), (second[0], last[0] - 1), (last[0], 2), weights
    if (first, second, last, keys) != expected:
        raise ValueError(f"the layers in {path.name} do not fit together")
    return ranker


def _from_format_1(old: Ranker) -> Ranker:
    """Give the later features no weight, and add a second output that never sees a contradiction."""
    agreeing = np.zeros_like(old.last)
    agreeing[-1] = _ALWAYS
    first = np.insert(old.first, [-1] * (FEATURES + 1 - len(old.first)), 0, axis=0)
    return old._replace(first=first, last=np.hstack([old.last, agreeing]))


@cache
def default_ranker() -> Ranker:
    """Return the ranker that ships with linkwalk, which `workshop.matcher` fits."""
    with as_file(files("linkwalk.matching") / "default_ranker.npz") as path:
        return read_ranker(path)


def log_odds(ranker: Ranker, features: Array, differences: ShortInts) -> Floats:
    """Return a row for each of the two outputs, with a column for each pair."""
    weights = np.append(np.float32(0), ranker.difference_weights)
    learned = weights[slots_of(differences, ranker.difference_keys)].sum(axis=1)
    return np.asarray(forward(ranker.layers, features).T + learned)


@kernel
def slots_of(differences: ShortInts, keys: ShortInts) -> ShortInts:
    """Return the place of each difference among the sorted keys, from 1. It is 0 for one that has no weight."""
    slots = np.zeros(differences.shape, np.int32)
    for pair in range(len(differences)):
        for column, key in enumerate(differences[pair]):
            if key and len(keys):
                place = place_of(keys, key)
                slots[pair, column] = (place + 1) * (keys[place] == key)
    return slots
