"""A small neural network with named inputs, which gives the log odds of one or more events."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from linkwalk.types.arrays import Array, Floats


class Inputs(NamedTuple):
    """A row for each thing, and a column for each name."""

    names: tuple[str, ...]
    values: Floats


def inputs_of(columns: Mapping[str, Array | float], count: int) -> Inputs:
    values = np.empty((len(columns), count), np.float32)
    for row, column in zip(values, columns.values(), strict=True):
        row[:] = column
    return Inputs(tuple(columns), values.T)


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer. An input with no weights counts for nothing, so a file stays valid when more are added."""

    names: tuple[str, ...]
    inner: Floats
    inner_bias: Floats
    outer: Floats
    outer_bias: Floats
    _aligned: dict[tuple[str, ...], Floats] = field(default_factory=dict, repr=False)

    def __call__(self, inputs: Inputs) -> Floats:
        hidden = np.maximum(inputs.values @ self.weights_for(inputs.names) + self.inner_bias, 0)
        return np.asarray(hidden @ self.outer + self.outer_bias)

    def slopes(self, inputs: Inputs) -> Floats:
        """How the first output moves with each input. With no biases, it is the sum of each input times its slope."""
        inner = self.weights_for(inputs.names)
        return np.asarray(((inputs.values @ inner + self.inner_bias > 0) * self.outer[:, 0]) @ inner.T)

    def weights_for(self, names: tuple[str, ...]) -> Floats:
        if names not in self._aligned:
            rows, none = dict(zip(self.names, self.inner, strict=True)), np.zeros_like(self.inner_bias)
            self._aligned[names] = np.array([rows.get(name, none) for name in names])
        return self._aligned[names]

    def stored(self) -> dict[str, Any]:
        def listed(values: Array) -> str:
            return " ".join(f"{value:.3g}" for value in values.tolist())

        return {
            "inputs": dict(zip(self.names, map(listed, self.inner), strict=True)),
            "hidden_bias": listed(self.inner_bias),
            "outputs": list(map(listed, self.outer.T)),
            "output_bias": listed(self.outer_bias),
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], outputs: int) -> Self:
        """Raises ValueError where the parts do not fit together."""

        def numbers(*rows: str) -> Floats:
            values = np.array([row.split() for row in rows], np.float32)
            if not np.isfinite(values).all():
                raise ValueError("a weight is not a number")
            return values

        bias = numbers(stored["hidden_bias"])[0]
        return cls(
            tuple(stored["inputs"]),
            numbers(*stored["inputs"].values()).reshape(len(stored["inputs"]), len(bias)),
            bias,
            numbers(*stored["outputs"]).reshape(outputs, len(bias)).T,
            numbers(stored["output_bias"]).reshape(outputs),
        )


def probability(log_odds: Array) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-30, 30))), np.float32)


def log_odds(probabilities: Array, least: float = 0.002) -> Floats:
    clipped = probabilities.clip(least, 1 - least)
    return np.asarray(np.log(clipped / (1 - clipped)), np.float32)
