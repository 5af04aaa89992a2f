"""A small neural network with named inputs, and how it is written in a model's file."""

import dis
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import dot, kernel

# The penalty drives an unused weight towards zero without reaching it, and many processors are slow on such numbers.
NEGLIGIBLE = 1e-6


class Inputs(NamedTuple):
    """A row for each thing, and a column for each name."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def zeros(cls, names: tuple[str, ...], count: int) -> "Inputs":
        """Return so many rows that are all zero."""
        return cls(names, np.zeros((count, len(names)), np.float32))

    def take(self, rows: Ints) -> "Inputs":
        """Return some of the rows."""
        return Inputs(self.names, self.values.take(rows, axis=0))

    def columns(self, names: tuple[str, ...]) -> "Inputs":
        """Return some of the columns."""
        return Inputs(names, self.values.take(_places(self.names, names), axis=1))

    def records(self) -> Array:
        """Return the rows as records, whose fields are the columns. Kernels read and write those by name."""
        return np.ndarray(len(self.values), _record_type(self.names), self.values)

    def beside(self, *others: "Inputs") -> "Inputs":
        """Return these columns followed by others for the same rows."""
        names = sum([other.names for other in others], self.names)
        return Inputs(names, np.concatenate([self.values, *[other.values for other in others]], axis=1))


@cache
def _record_type(names: tuple[str, ...]) -> np.dtype[np.void]:
    return np.dtype([(name, np.float32) for name in names])


@cache
def _places(names: tuple[str, ...], wanted: tuple[str, ...]) -> Ints:
    return np.array(list(map(names.index, wanted)))


def inputs_of(columns: Mapping[str, Array | float], count: int) -> Inputs:
    """Stack some columns, each of which has `count` values or is one number."""
    values = np.empty((len(columns), count), np.float32)
    for number, column in enumerate(columns.values()):
        values[number] = column
    return Inputs(tuple(columns), values.T.copy())


def feature_kernel(function: Callable[..., None]) -> Callable[..., Inputs]:
    """Compile a function that fills in a record for each row. The features are the fields that it assigns to.

    The result is called with the number of rows in place of the records, and a field that is not set is 0.
    """
    assigned = (step.argval for step in dis.get_instructions(function) if step.opname == "STORE_ATTR")
    names = tuple(dict.fromkeys(assigned))
    record_type = _record_type(names)
    fill = kernel(function)

    def described(count: int, *arguments: Any) -> Inputs:
        values = np.zeros((count, len(names)), np.float32)
        fill(np.ndarray(count, record_type, values), *arguments)
        return Inputs(names, values)

    return described


def bits_of(numbers: Ints, bits: Mapping[str, int]) -> Inputs:
    """Return for each number whether it has each of some named bits."""
    has_bit = numbers[:, None] & np.fromiter(bits.values(), np.int64) != 0
    return Inputs(tuple(bits), has_bit.astype(np.float32))


@dataclass(frozen=True, eq=False)
class Network:
    """Layers with ReLU between them. Each has a row for each of its inputs, and its bias as a last row."""

    names: tuple[str, ...]
    layers: tuple[Floats, ...]
    _first_layers: dict[tuple[str, ...], Floats] = field(default_factory=dict, repr=False)

    @classmethod
    def untrained(
        cls, names: tuple[str, ...], sizes: Sequence[int], *, biased: bool = True, seed: int = 0
    ) -> Self:
        """Return a network with small random weights. `sizes` are those of the hidden layers and the output."""
        random = np.random.default_rng(seed)
        layers = []
        for inputs, outputs in pairwise([len(names), *sizes]):
            scale = np.float32(np.sqrt(2 * inputs))
            layer = random.standard_normal((inputs + 1, outputs), np.float32) / scale
            layer[-1] *= biased
            layers.append(layer)
        return cls(names, tuple(layers))

    @classmethod
    def linear(cls, weights: Mapping[str, float]) -> Self:
        """Return the network whose output is a weighted sum of its inputs."""
        return cls(tuple(weights), (np.array([*weights.values(), 0], np.float32)[:, None],))

    def __call__(self, inputs: Inputs) -> Floats:
        """Return a row of outputs for each row of inputs. An input that it does not know counts for nothing."""
        return forward((self.first_layer(inputs.names), *self.layers[1:]), inputs.values)

    def slopes(self, inputs: Inputs) -> Floats:
        """Return how the first output moves with each input. With no biases, it is the sum of input times slope."""
        hidden = self.first_layer(inputs.names), *self.layers[1:-1]
        values = inputs.values
        active = []
        for layer in hidden:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
            active.append(values > 0)
        slopes = self.layers[-1][:-1, 0]
        for layer, on in zip(reversed(hidden), reversed(active), strict=True):
            slopes = (slopes * on) @ layer[:-1].T
        return np.asarray(slopes)

    def with_inputs(self, names: tuple[str, ...]) -> "Network":
        """Return the network for other inputs. A new one counts for nothing until it is trained."""
        first = self.layers[0]
        rows = dict(zip(self.names, first, strict=False))
        taken = np.array([*(rows.get(name, np.zeros_like(first[0])) for name in names), first[-1]])
        return Network(names, (taken, *self.layers[1:]))

    def pruned(self) -> "Network":
        """Return the network with negligible weights set to zero, and less the hidden units that then do nothing."""
        layers = [np.where(abs(layer) < NEGLIGIBLE, 0, layer) for layer in self.layers]
        for depth in reversed(range(len(layers) - 1)):
            is_used = np.asarray(layers[depth].any(axis=0) & layers[depth + 1][:-1].any(axis=1))
            is_used[is_used.argmax()] = True  # a layer cannot be empty
            layers[depth] = layers[depth][:, is_used]
            layers[depth + 1] = layers[depth + 1][np.append(is_used, True)]
        return Network(self.names, tuple(map(np.ascontiguousarray, layers)))

    def first_layer(self, names: tuple[str, ...]) -> Floats:
        """Return the first layer with a row for each of some inputs."""
        if names not in self._first_layers:
            self._first_layers[names] = self.with_inputs(names).layers[0]
        return self._first_layers[names]

    def stored(self, digits: int = 3) -> dict[str, Any]:
        """Return the weights as JSON's values, rounded to so many `digits`."""

        def written(values: Array) -> str:
            return " ".join(f"{value:.{digits}g}" for value in values.tolist())

        layers = self.pruned().layers
        return {
            "inputs": dict(zip(self.names, map(written, layers[0]), strict=False)),
            "later_layers": [list(map(written, layer[:-1].T)) for layer in layers[1:]],
            "biases": [written(layer[-1]) for layer in layers],
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], outputs: int) -> "Network":
        """Read what `stored` wrote. Raise ValueError where the parts do not fit together."""
        weights = [
            _numbers(stored["inputs"].values()),
            *(_numbers(rows).T for rows in stored["later_layers"]),
        ]
        layers = tuple(
            np.vstack([layer, _numbers([bias])])
            for layer, bias in zip(weights, stored["biases"], strict=True)
        )
        if [layer.shape[1] for layer in layers] != [*(len(layer) - 1 for layer in layers[1:]), outputs]:
            raise ValueError("the layers do not fit together")
        return cls(tuple(stored["inputs"]), layers).pruned()


def forward(layers: Sequence[Floats], values: Array) -> Floats:
    """Run rows of inputs through layers with ReLU between them."""
    for depth, layer in enumerate(layers, 1):
        values = _layer(np.ascontiguousarray(values, np.float32), layer, depth < len(layers))
    return values


@kernel
def _layer(values: Floats, weights: Floats, is_hidden: bool) -> Floats:
    """Work row by row, since a matrix library's rounding would depend on the other rows. Most inputs are zero."""
    inputs, units = weights.shape[0] - 1, weights.shape[1]
    outputs = np.empty((len(values), units), np.float32)
    sources = np.empty(inputs + 4, np.int64)
    scales = np.empty(inputs + 4, np.float32)
    only_unit = weights.reshape(-1)[:inputs]
    for row in range(len(values)):
        if units == 1 and not is_hidden:
            outputs[row, 0] = weights[inputs, 0] + dot(values[row], only_unit)
            continue
        count = 0
        for source in range(inputs):
            sources[count] = source
            scales[count] = values[row, source]
            count += values[row, source] != 0
        for spare in range(count, count + 4):
            sources[spare] = 0
            scales[spare] = 0
        for unit in range(units):
            outputs[row, unit] = weights[inputs, unit]
        for first in range(0, count, 4):  # four inputs at a time save loads and stores
            a = sources[first]
            b = sources[first + 1]
            c = sources[first + 2]
            d = sources[first + 3]
            by_a = scales[first]
            by_b = scales[first + 1]
            by_c = scales[first + 2]
            by_d = scales[first + 3]
            for unit in range(units):
                outputs[row, unit] += (
                    by_a * weights[a, unit]
                    + by_b * weights[b, unit]
                    + by_c * weights[c, unit]
                    + by_d * weights[d, unit]
                )
        if is_hidden:
            for unit in range(units):
                outputs[row, unit] = max(outputs[row, unit], np.float32(0))
    return outputs


def _numbers(rows: Iterable[str]) -> Floats:
    values = np.array([row.split() for row in rows], np.float32)
    if not np.isfinite(values).all():
        raise ValueError("a weight is not a number")
    return values


def probability(log_odds: Array) -> Floats:
    """Return the probabilities that some log odds stand for."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(log_odds, -30))), np.float32)


def log_odds(probabilities: Array, least: float = 0.002) -> Floats:
    """Return the log odds of some probabilities, which are first kept `least` away from 0 and 1."""
    clipped = np.minimum(np.maximum(probabilities, least), 1 - least)
    return np.asarray(np.log(clipped / (1 - clipped)), np.float32)
