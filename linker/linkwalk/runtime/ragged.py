"""Many short lists in two arrays, and the few operations on groups that the pipeline is written in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from linkwalk.runtime.arrays import Array, Doubles, Flags, Floats, Ints
from linkwalk.runtime.compiled import inlined, kernel, non_allocating
from linkwalk.runtime.hashing import EMPTY, new_table, slot_of
from linkwalk.runtime.properties import cached_property

_INT64 = np.dtype(np.int64)
_SORTED_RUN = 16  # rows that are sorted by insertion
HASHED = 8  # known values for each that is asked about, up to which a hash table repays making it


class Lists(NamedTuple):
    """A `Ragged` as a kernel takes it."""

    starts: Ints
    values: Array


@inlined
def list_of(lists: Lists, number: int) -> Array:
    """Return one of the lists, for kernels."""
    return lists.values[lists.starts[number] : lists.starts[number + 1]]


@non_allocating
def holds(values: Array, wanted: int) -> bool:
    """Return whether a short list has a value, for kernels."""
    is_held = False
    for value in values:
        is_held |= value == wanted
    return is_held


@dataclass(eq=False)
class Ragged:
    """List `i` is `values[starts[i] : starts[i + 1]]`."""

    starts: Ints
    values: Array

    @classmethod
    def of(cls, lists: Sequence[Sequence[Any]], dtype: type = np.int64) -> Self:
        """Return Python's lists in this form."""
        sizes = np.fromiter(map(len, lists), np.int64, len(lists))
        return cls(starts_of(sizes), np.array([value for values in lists for value in values], dtype))

    @classmethod
    def grouped(cls, owners: Ints, values: Array, count: int) -> Self:
        """Make lists of values. `owners` is sorted, and names each value's list."""
        return cls(owners.searchsorted(np.arange(count + 1)), values)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, number: int) -> Array:
        return self.values[self.starts[number] : self.starts[number + 1]]

    @cached_property
    def lists(self) -> Lists:
        """The same lists, for a kernel."""
        return Lists(self.starts, self.values)

    @cached_property
    def sizes(self) -> Ints:
        """The length of each list."""
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def owners(self) -> Ints:
        """The number of each value's list."""
        return _owners(_plain(self.starts))

    def take(self, numbers: Ints) -> "Ragged":
        """Return the lists with these numbers. -1, which stands for no row, gives an empty one."""
        starts, places = _places_of_lists(self.starts, _plain(numbers))
        return Ragged(starts, self.values.take(places, axis=0))

    def where(self, kept: Flags) -> "Ragged":
        """Return the lists with only the values that are `kept`."""
        return Ragged(starts_of(kept)[self.starts], self.values[kept])

    def totals(self, values: Array) -> Array:
        """Return the sum of each list's part of `values`. Whole numbers wrap around."""
        return _totals(
            _plain(self.starts), values.astype(np.float64 if values.dtype.kind == "f" else np.int64)
        )


@kernel
def _owners(starts: Ints) -> Ints:
    owners = np.empty(starts[-1] - starts[0], np.int64)
    for number in range(len(starts) - 1):
        for place in range(starts[number], starts[number + 1]):
            owners[place - starts[0]] = number
    return owners


@kernel
def _totals(starts: Ints, values: Array) -> Array:
    totals = np.zeros(len(starts) - 1, values.dtype)
    for number in range(len(totals)):
        for value in values[starts[number] : starts[number + 1]]:
            totals[number] += value
    return totals


def starts_of(sizes: Array) -> Ints:
    """Return 0, and then the running total of the sizes."""
    return _running(_plain(sizes))


@kernel
def _running(sizes: Ints) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int64)
    for number in range(len(sizes)):
        starts[number + 1] = starts[number] + sizes[number]
    return starts


def ranges(firsts: Ints, sizes: Ints) -> Ragged:
    """Return lists of consecutive numbers, each from its first."""
    return Ragged(*_places(_plain(firsts), _plain(sizes)))


def slices(values: Array, firsts: Ints, sizes: Ints) -> Ragged:
    """Return stretches of an array as lists."""
    starts, places = _places(_plain(firsts), _plain(sizes))
    return Ragged(starts, values.take(places, axis=0))


@kernel
def _places(firsts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    starts = np.zeros(len(sizes) + 1, np.int64)
    for number in range(len(sizes)):
        starts[number + 1] = starts[number] + max(sizes[number], 0)
    places = np.empty(starts[-1], np.int64)
    for number in range(len(sizes)):
        for step in range(sizes[number]):
            places[starts[number] + step] = firsts[number] + step
    return starts, places


@kernel
def _places_of_lists(starts: Ints, numbers: Ints) -> tuple[Ints, Ints]:
    firsts, sizes = np.empty(len(numbers), np.int64), np.empty(len(numbers), np.int64)
    for place, number in enumerate(numbers):
        if not -1 <= number < len(starts) - 1:
            raise IndexError
        firsts[place], sizes[place] = starts[number], starts[number + 1] - starts[number]
    return _places(firsts, sizes)


def _plain(numbers: Array) -> Ints:
    """Return the numbers as one type of array, so that a kernel is compiled once."""
    is_plain = numbers.dtype is _INT64 and numbers.flags.carray
    return numbers if is_plain else numbers.astype(np.int64)


def among(values: Ints, known: Ints) -> Flags:
    """Return which values are in `known`, which is sorted."""
    if not len(known):
        return np.zeros(len(values), np.bool_)
    if len(known) > HASHED * len(values):
        return np.asarray(known.take(known.searchsorted(values), mode="clip") == values)
    return _hashed(_plain(values), _plain(known))


@kernel
def _hashed(values: Ints, known: Ints) -> Flags:
    """Do as `among` with a hash table, which is quicker than a binary search and its unforeseeable branches."""
    table = new_table(2 * len(known))
    found = np.empty(len(values), np.bool_)
    for key in known:
        table[slot_of(table, key)] = key
    for number, key in enumerate(values):
        found[number] = table[slot_of(table, key)] == key if key != EMPTY else known[0] == EMPTY
    return found


def found_in(values: Ints, known: Ints) -> Flags:
    """Do as `among`, where `known` is in any order."""
    return _hashed(_plain(values), _plain(known)) if len(known) else np.zeros(len(values), np.bool_)


def numbered(keys: Array) -> tuple[Ints, Ints]:
    """Number the distinct keys in the order that they come. Return the first row of each, and each row's number."""
    return _numbered(_plain(keys))


@kernel
def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    table = new_table(len(keys))
    held = np.empty(len(table), np.int64)
    firsts, numbers = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64)
    count = 0
    for row, key in enumerate(keys):
        slot = slot_of(table, key)
        if table[slot] == EMPTY:
            table[slot] = key
            held[slot] = count
            firsts[count] = row
            count += 1
        numbers[row] = held[slot]
    return firsts[:count], numbers


def rows_with(keys: Ints, asked: Ints) -> Ragged:
    """Return for each of the `asked` keys the rows of `keys` that have it, in their order."""
    firsts, numbers = numbered(np.append(keys, asked))
    of_keys = numbers[: len(keys)]
    rows = Ragged(starts_of(np.bincount(of_keys, minlength=len(firsts))), np.argsort(of_keys, kind="stable"))
    return rows.take(numbers[len(keys) :])


def sums(values: Array, firsts: Ints, stops: Ints) -> Ints:
    """Return the sum of the whole numbers from each of `firsts` up to its stop."""
    running = starts_of(values)
    return running[stops] - running[firsts]


def places_in_runs(owners: Ints) -> Ints:
    """Number the items of each run of equal owners from 0. The owners are sorted."""
    return np.arange(len(owners)) - owners.searchsorted(owners)


@non_allocating
def paired(first: Any, second: Any) -> Any:
    """Return one key for two numbers, in which their order counts. Outside a kernel they may be arrays."""
    return first * 0x2545F4914F6CDD1D + second


def run_starts(keys: Ints) -> Ints:
    """Return where each run of equal keys begins."""
    changes = np.ones(len(keys), np.bool_)
    changes[1:] = keys[1:] != keys[:-1]
    return changes.nonzero()[0]


def ranked(groups: Ints, scores: Array) -> tuple[Ints, Ints]:
    """Return the rows by group, the best of each first, and for each of those its place in its group."""
    return _ranked(_plain(groups), scores.astype(np.float64))


@kernel
def _ranked(groups: Ints, scores: Doubles) -> tuple[Ints, Ints]:
    """Do a merge sort of short sorted runs, which has little to do where the groups are in order already."""
    order = np.empty(len(groups), np.int64)
    spare = np.empty(len(groups), np.int64)
    width = _SORTED_RUN
    for row in range(len(order)):
        place = row
        while place % _SORTED_RUN and _is_ahead(groups, scores, row, order[place - 1]):
            order[place] = order[place - 1]
            place -= 1
        order[place] = row
    while width < len(order):
        for start in range(0, len(order) - width, 2 * width):
            middle = start + width
            stop = min(start + 2 * width, len(order))
            while start < middle and groups[order[start]] < groups[order[middle]]:
                start += 1
            for place in range(start, middle):
                spare[place] = order[place]
            left, right = start, middle
            while left < middle:
                next_left, next_right = spare[left], order[min(right, stop - 1)]
                is_ahead = _is_ahead(groups, scores, next_right, next_left) & (right < stop)
                order[left + right - middle] = next_right if is_ahead else next_left
                left, right = left + (not is_ahead), right + is_ahead
        width *= 2
    for place in range(len(order)):
        spare[place] = (
            spare[place - 1] + 1 if place and groups[order[place]] == groups[order[place - 1]] else 0
        )
    return order, spare


@non_allocating
def _is_ahead(groups: Ints, scores: Doubles, row: int, other: int) -> bool:
    return bool(scores[row] > scores[other] if groups[row] == groups[other] else groups[row] < groups[other])


def best_of(groups: Ints, scores: Array, limit: int) -> Ints:
    """Return the first few rows of each group as `ranked` orders them, without sorting the others."""
    starts = starts_of(np.minimum(np.bincount(groups), limit))
    return _best_of(_plain(groups), scores.astype(np.float64), starts)


@kernel
def _best_of(groups: Ints, scores: Doubles, starts: Ints) -> Ints:
    """Insert each row among the best of its group so far. Where those fill their room, the last one drops out."""
    best = np.empty(starts[-1], np.int64)
    sizes = np.zeros(len(starts), np.int64)
    for row, group in enumerate(groups):
        first, stop = starts[group], starts[group + 1]
        place = first + sizes[group]
        sizes[group] += place < stop
        while place > first and scores[row] > scores[best[place - 1]]:
            if place < stop:
                best[place] = best[place - 1]
            place -= 1
        if place < stop:
            best[place] = row
    return best


def maxima(groups: Ints, values: Array, count: int, least: float = 0) -> Floats:
    """Return the highest value of each of `count` groups, or `least` if that is higher."""
    return _maxima(_plain(groups), values.astype(np.float32), int(count), float(least))


@kernel
def _maxima(groups: Ints, values: Floats, count: int, least: float) -> Floats:
    best = np.empty(count, np.float32)
    best[:] = least
    for row in range(len(groups)):
        best[groups[row]] = max(best[groups[row]], values[row])
    return best


def shares(groups: Ints, scores: Array, count: int) -> Floats:
    """Return the softmax within each group."""
    return _shares(_plain(groups), scores.astype(np.float32), int(count))


@kernel
def _shares(groups: Ints, scores: Floats, count: int) -> Floats:
    best = _maxima(groups, scores, count, -np.inf)
    totals = np.zeros(count)
    for row in range(len(groups)):
        scores[row] = np.exp(scores[row] - best[groups[row]])
        totals[groups[row]] += scores[row]
    for row in range(len(groups)):
        scores[row] /= totals[groups[row]]
    return scores


def distinct(texts: Sequence[Any]) -> tuple[list[Any], Ints]:
    """Return the distinct texts in the order that they come, and each text's place among those."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    return list(places), np.fromiter(map(places.__getitem__, texts), np.int64, len(texts))
