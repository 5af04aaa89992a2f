"""Trains a `Network` by Adam, held to where it starts, so that little gold moves it little."""

from collections.abc import Callable

import numpy as np

from linkwalk.mentions.network import Inputs, Network, probability
from linkwalk.types.arrays import Array, Flags, Floats, Ints
from linkwalk.types.ragged import Ragged, shares

BATCH, LISTS = 256, 128
EPOCHS = 8
LEAST_STEPS = 1500
RATE = 4e-3
DROPPED = 0.15  # of the hidden units, at each step


def blank_network(hidden: int, outputs: int) -> Network:
    zeros = np.zeros((hidden, outputs), np.float32)
    return Network((), np.zeros((0, hidden), np.float32), zeros[:, 0], zeros, zeros[0])


# Draws a batch: its rows of inputs, and what turns their outputs into the gradient of the mean loss.
Batches = Callable[[np.random.Generator], tuple[Ints, Callable[[Floats], Array]]]


def train(
    start: Network,
    inputs: Inputs,
    targets: Floats,
    weights: Floats,
    stiffness: float,
    offsets: Floats | None = None,
) -> Network:
    """By weighted cross-entropy, with a column for each output. `offsets` are log odds that the outputs add to."""

    def batches(random: np.random.Generator) -> tuple[Ints, Callable[[Floats], Array]]:
        rows = random.integers(len(targets), size=BATCH)
        offset = 0 if offsets is None else offsets[rows]
        return rows, lambda odds: (probability(odds + offset) - targets[rows]) * weights[rows] / BATCH

    return _descend(start, inputs, batches, len(targets), stiffness, biased=True)


def train_to_rank(
    start: Network,
    inputs: Inputs,
    lists: Ragged,
    right: Flags,
    weights: Floats,
    offsets: Floats,
    stiffness: float,
) -> Network:
    """By a softmax over each of the `lists` of rows. It has no biases, so that `slopes` explains its outputs whole."""

    def batches(random: np.random.Generator) -> tuple[Ints, Callable[[Floats], Array]]:
        drawn = random.integers(len(lists), size=LISTS)
        taken = lists.take(drawn)
        rows, owners = taken.values, taken.owners

        def errors(outputs: Floats) -> Array:
            scores = outputs[:, 0] + offsets[rows]
            wanted = shares(owners, np.where(right[rows], scores, -np.inf), LISTS)
            return np.asarray((shares(owners, scores, LISTS) - wanted) * weights[drawn][owners] / LISTS)[
                :, None
            ]

        return rows, errors

    return _descend(start, inputs, batches, len(lists), stiffness, biased=False)


def _descend(
    start: Network, inputs: Inputs, batches: Batches, count: int, stiffness: float, *, biased: bool
) -> Network:
    random = np.random.default_rng(0)
    anchors = [start.weights_for(inputs.names), start.inner_bias, start.outer, start.outer_bias]
    moving = np.array([1, biased, 1, biased])
    values = [
        (anchor + noise * random.standard_normal(anchor.shape)).astype(np.float32)
        for anchor, noise in zip(anchors, moving * (0.0 if start.names else 0.05), strict=True)
    ]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    steps = max(EPOCHS * count // BATCH, LEAST_STEPS)
    for step in range(steps):
        rows, errors_of = batches(random)
        kept = (random.random((len(rows), len(start.inner_bias)), np.float32) > DROPPED) / np.float32(
            1 - DROPPED
        )
        given = inputs.values[rows]
        hidden = np.maximum(given @ values[0] + values[1], 0) * kept
        errors = errors_of(hidden @ values[2] + values[3])
        inner = (errors @ values[2].T) * kept * (hidden > 0)
        gradients = given.T @ inner, inner.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)
        rates = moving * RATE * min((step + 1) / 100, 1) * (1 - step / steps)
        for value, anchor, gradient, mean, square, rate in zip(
            values, anchors, gradients, means, squares, rates.tolist(), strict=True
        ):
            gradient += stiffness / count * (value - anchor)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            value -= rate * mean / (np.sqrt(square) + 1e-7)
    return Network(inputs.names, values[0], values[1], values[2], values[3])
