"""Trains a `Network` by Adam, held to where it starts, so that little gold moves it little."""

import numpy as np

from linkwalk.mentions.network import Inputs, Network, probability
from linkwalk.types.arrays import Floats

BATCH = 256
EPOCHS = 8
LEAST_STEPS = 1500
RATE = 4e-3
DROPPED = 0.15  # of the hidden units, at each step


def blank_network(hidden: int, outputs: int) -> Network:
    zeros = np.zeros((hidden, outputs), np.float32)
    return Network((), np.zeros((0, hidden), np.float32), zeros[:, 0], zeros, zeros[0])


def train(
    start: Network, inputs: Inputs, targets: Floats, weights: Floats, stiffness: float, seed: int = 0
) -> Network:
    """`targets` and `weights` have a column for each output. The loss is the weighted cross-entropy."""
    random, count = np.random.default_rng(seed), len(targets)
    anchors = [start.weights_for(inputs.names), start.inner_bias, start.outer, start.outer_bias]
    noise = 0.0 if start.names else 0.05
    values = [
        (anchor + noise * random.standard_normal(anchor.shape)).astype(np.float32) for anchor in anchors
    ]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    steps = max(EPOCHS * count // BATCH, LEAST_STEPS)
    for step in range(steps):
        rows = random.integers(count, size=BATCH)
        kept = (random.random((BATCH, len(start.inner_bias)), np.float32) > DROPPED) / np.float32(1 - DROPPED)
        given = inputs.values[rows]
        hidden = np.maximum(given @ values[0] + values[1], 0) * kept
        errors = (probability(hidden @ values[2] + values[3]) - targets[rows]) * weights[rows] / BATCH
        inner = (errors @ values[2].T) * kept * (hidden > 0)
        gradients = given.T @ inner, inner.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)
        rate = RATE * min((step + 1) / 100, 1) * (1 - step / steps)
        for value, anchor, gradient, mean, square in zip(
            values, anchors, gradients, means, squares, strict=True
        ):
            gradient += stiffness / count * (value - anchor)
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            value -= rate * mean / (np.sqrt(square) + 1e-7)
    return Network(inputs.names, values[0], values[1], values[2], values[3])
