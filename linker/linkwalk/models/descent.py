"""Trains a `Network` by Adam, with an L2 penalty that holds it near its start, so that little gold moves it little."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.linalg import block_diag

from linkwalk.models.network import Inputs, Network, probability
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.ragged import Ragged, shares

BATCH = 256
LISTS = 128
EPOCHS, RANKING_EPOCHS = 8, 12
LEAST_STEPS = 1500
WARM_UP_STEPS = 100
RATE = 4e-3
DROPPED = 0.15  # of the hidden units, at each step

ErrorsOf = Callable[[Floats], Array]  # turns a batch's outputs into the gradient of the loss


class Adam:
    """Moves one array down its gradients, and back towards `anchor` with the strength `penalty`."""

    def __init__(self, values: Floats, anchor: Floats, penalty: float) -> None:
        self.values = values.copy()
        self._anchor = anchor
        self._penalty = penalty
        self._mean = np.zeros_like(values)
        self._square = np.zeros_like(values)

    def step(self, gradient: Array, rate: float) -> None:
        """Make one step."""
        gradient = gradient + self._penalty * (self.values - self._anchor)
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        self.values -= rate * self._mean / (np.sqrt(self._square) + 1e-7)


class Descent:
    """A network in training. With `is_new` the penalty pulls its weights towards zero, and not towards their start."""

    def __init__(
        self,
        start: Network,
        penalty: float,
        *,
        is_new: bool = False,
        biased: bool = True,
        dropped: float = DROPPED,
    ) -> None:
        self._names = start.names
        self._layers = [
            Adam(layer, np.zeros_like(layer) if is_new else layer, penalty) for layer in start.layers
        ]
        self._biased = biased
        self._dropped = dropped

    def network(self) -> Network:
        """Return the network as it is now."""
        return Network(self._names, tuple(layer.values.copy() for layer in self._layers))

    def step(self, inputs: Array, errors_of: ErrorsOf, rate: float, random: np.random.Generator) -> None:
        """Learn from one batch."""
        scale = np.float32(1 / (1 - self._dropped))
        seen = [inputs.astype(np.float32, copy=False)]
        for layer in self._layers[:-1]:
            hidden = np.maximum(seen[-1] @ layer.values[:-1] + layer.values[-1], 0)
            seen.append(hidden * (random.random(hidden.shape, np.float32) >= self._dropped) * scale)
        last = self._layers[-1].values
        errors = errors_of(seen[-1] @ last[:-1] + last[-1]).astype(np.float32)
        for depth, layer in reversed(list(enumerate(self._layers))):
            gradient = np.vstack([seen[depth].T @ errors, errors.sum(axis=0) * self._biased])
            if depth:
                errors = (errors @ layer.values[:-1].T) * (seen[depth] > 0) * scale
            layer.step(gradient, rate)


# A network to go on from, or the sizes of a new one's layers.
Start = Network | Sequence[int]


def train(
    start: Start,
    inputs: Inputs,
    targets: Floats,
    weights: Floats,
    penalty: float,
    offsets: Floats | None = None,
    ceilings: Floats | None = None,
    members: int = 1,
) -> Network:
    """Minimise the weighted cross-entropy, with a column for each output.

    The outputs add to `offsets`, and their probabilities are multiplied by `ceilings`. The result is the mean of
    several `members`, each from its own seed, which steadies the close calls.
    """
    offsets = np.zeros_like(targets) if offsets is None else offsets
    ceilings = np.ones_like(targets) if ceilings is None else ceilings

    def draw(random: np.random.Generator) -> tuple[Ints, ErrorsOf]:
        rows = _drawn(len(targets), BATCH, random)
        wanted = offsets[rows], ceilings[rows], targets[rows], weights[rows]
        return rows, partial(_cross_entropy_errors, *wanted)

    steps = EPOCHS * len(targets) // BATCH
    return _trained(start, inputs, draw, steps, penalty / len(targets), members, biased=True)


def train_to_rank(
    start: Start,
    inputs: Inputs,
    lists: Ragged,
    right: Flags,
    weights: Floats,
    offsets: Floats,
    penalty: float,
    members: int = 1,
) -> Network:
    """Fit a softmax over each of the `lists` of rows. It has no biases, so that `slopes` explains its outputs whole."""

    def draw(random: np.random.Generator) -> tuple[Ints, ErrorsOf]:
        drawn = _drawn(len(lists), LISTS, random)
        taken = lists.take(drawn)
        rows = taken.values
        return rows, partial(_softmax_errors, offsets[rows], taken.owners, right[rows], weights[drawn])

    steps = RANKING_EPOCHS * len(lists) // LISTS
    return _trained(start, inputs, draw, steps, penalty / len(lists), members, biased=False)


def _trained(
    start: Start,
    inputs: Inputs,
    draw: Callable[[np.random.Generator], tuple[Ints, ErrorsOf]],
    steps: int,
    penalty: float,
    members: int,
    *,
    biased: bool,
) -> Network:
    """Train each member on the batches of rows that `draw` gives, and return their mean."""
    networks = []
    for seed in range(members):
        if isinstance(start, Network):
            descent = Descent(start.with_inputs(inputs.names), penalty, biased=biased)
        else:
            untrained = Network.untrained(inputs.names, start, biased=biased, seed=seed)
            descent = Descent(untrained, penalty, is_new=True, biased=biased)
        random = np.random.default_rng(seed)
        for rate in _rates(max(steps, LEAST_STEPS)):
            rows, errors_of = draw(random)
            descent.step(inputs.values[rows], errors_of, rate, random)
        networks.append(descent.network())
    return averaged(networks)


def averaged(members: Sequence[Network]) -> Network:
    """Return one network whose outputs are the mean of several's. Their hidden units stand side by side in it."""
    firsts, *middles, lasts = zip(*(member.layers for member in members), strict=True)
    layers = [np.hstack(firsts)]
    for alike in middles:
        biases = np.hstack([layer[-1] for layer in alike])
        layers.append(np.vstack([block_diag(*(layer[:-1] for layer in alike)), biases]))
    last = np.vstack([*(layer[:-1] for layer in lasts), sum(layer[-1] for layer in lasts)])
    return Network(members[0].names, (*layers, last / len(members)))


def _drawn(count: int, size: int, random: np.random.Generator) -> Ints:
    """Return a random batch of rows, or all of them where they are fewer."""
    return np.arange(count) if count <= size else random.integers(count, size=size)


def _rates(steps: int) -> Iterator[float]:
    return (RATE * min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / steps) for step in range(steps))


def cross_entropy_slopes(odds: Array, ceilings: Array, targets: Array) -> Array:
    """Return how the cross-entropy of `ceilings * probability(odds)` moves with the log odds."""
    rest = probability(-odds)
    return np.asarray((ceilings * probability(odds) - targets) * rest / (1 - ceilings + ceilings * rest))


def _cross_entropy_errors(
    offsets: Floats, ceilings: Floats, targets: Floats, weights: Floats, outputs: Floats
) -> Array:
    return np.asarray(cross_entropy_slopes(outputs + offsets, ceilings, targets) * weights / len(targets))


def _softmax_errors(offsets: Floats, owners: Ints, right: Flags, weights: Floats, outputs: Floats) -> Array:
    scores = outputs[:, 0] + offsets
    wanted = shares(owners, np.where(right, scores, -np.inf), len(weights))
    errors = (shares(owners, scores, len(weights)) - wanted) * weights[owners] / len(weights)
    return np.asarray(errors)[:, None]
