"""Columns and indexes over plain arrays. A small patch can be laid over a large base, without copying it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Self

import numpy as np

from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.compiled import kernel, prefetch
from linkwalk.runtime.ragged import Ragged, among, starts_of
from linkwalk.runtime.searching import first_places
from linkwalk.text.tokens import mixed, spread

# A layer holds arrays by name: "pages.kind" is a column, "pages.stems" and "pages.stems.starts" are a column of
# lists, and "pages.by_key.keys" and "pages.by_key.rows" are an index.
Layer = Mapping[str, Array]
FILTER_BYTES = 2  # for each key
_ALL = np.zeros(0, np.bool_)
_NO_FILTER = np.frombuffer(b"\xff", np.uint8)


class LayerWriter:
    """Gathers a layer in memory, a batch of rows at a time."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._parts: defaultdict[str, list[Array]] = defaultdict(list)

    def add(self, name: str, values: Array | Ragged) -> None:
        """Add rows to the end of a column."""
        if isinstance(values, Ragged):
            starts = values.starts[1:] + self._sizes[name] if name in self._sizes else values.starts
            self.add(f"{name}.starts", starts)
            values = values.values
        self._sizes[name] = self._sizes.get(name, 0) + len(values)
        self._append(name, values)

    def add_index(self, name: str, keys: Ints, rows: Array) -> None:
        """Add an index from keys to rows. The rows of one key keep the order that they come in."""
        order = np.argsort(keys, kind="stable")
        self.add(f"{name}.keys", keys[order])
        self.add(f"{name}.rows", rows[order].astype(np.int32))

    def add_filter(self, index: str, keys: Ints, size: int = FILTER_BYTES) -> None:
        """Add a bit for each key, which turns most absent keys away with one read of memory instead of twenty."""
        bits = np.zeros(size * len(keys) + 1, np.uint8)
        places = mixed(keys) % (8 * len(bits))
        np.bitwise_or.at(bits, places >> 3, (1 << (places & 7)).astype(np.uint8))
        self.add(f"{index}.filter", bits)

    def written(self) -> Layer:
        """Return the columns as they are so far. They are read-only, as mapped ones are, so kernels compile once."""
        layer = {name: np.concatenate(parts) for name, parts in self._parts.items()}
        for values in layer.values():
            values.flags.writeable = False
        return layer

    def _append(self, name: str, values: Array) -> None:
        self._parts[name].append(values)


def packed(texts: Sequence[str]) -> Ragged:
    """Return texts as UTF-8, each ended by a zero."""
    ended = [text.replace("\0", " ") + "\0" for text in texts]
    data = np.frombuffer("".join(ended).encode(), np.uint8)
    return Ragged(np.concatenate([[0], (data == 0).nonzero()[0] + 1]), data)


class Table:
    """The rows of a base, followed by those of a patch. The patch hides the base's rows for the nodes that changed."""

    def __init__(self, name: str, base: Layer, patch: Layer | None, *, has_nodes: bool = True) -> None:
        self.base = base
        self.patch = patch
        self.size = len(base[f"{name}.id"])  # of the base
        self.all_count = self.size + (len(patch[f"{name}.id"]) if patch else 0)
        self.kept: Flags | None = None
        self._name = name
        self._hidden = np.zeros(0, np.int64)
        if patch and has_nodes:
            self._hidden = np.sort(_found(base, f"{name}.by_id", patch["changed"], 1)[1])

    def only(self, kept: Flags | None) -> Self:
        """Return a view in which indexes and `rows_of` find only the rows that are `kept`."""
        view = type(self)(self.base, self.patch)  # type: ignore[call-arg,arg-type]
        view.kept = kept
        return view

    def shown(self, rows: Ints) -> Ints:
        """Return the rows, with -1 for each that this view leaves out."""
        return rows if self.kept is None else np.where(self.kept[rows], rows, -1)

    def rows_of(self, ids: Ints) -> Ints:
        """Return the row of each node, or -1."""
        if self.size and self.patch is None:
            rows, missed = _consecutive(self.base[f"{self._name}.id"], ids.astype(np.int64))
        else:
            rows = np.empty(len(ids), np.int64)
            missed = np.arange(len(ids))
        if len(missed):
            rows[missed] = -1
            which, found = self._find("id", ids[missed], 1)
            rows[missed[which]] = found
        return self.shown(rows)

    def all_rows(self) -> Ints:
        """Return the rows that no patch hides."""
        return np.delete(np.arange(self.all_count), self._hidden)

    def _column(self, column: str) -> Callable[[Ints], Array]:
        return partial(self._values, f"{self._name}.{column}")

    def _list_column(self, column: str) -> Callable[[Ints], Ragged]:
        return partial(self._lists, f"{self._name}.{column}")

    def _text_column(self, column: str) -> Callable[[Ints], list[str]]:
        lists = self._list_column(column)
        return lambda rows: lists(rows).values.tobytes().decode().split("\0")[:-1]

    def _index(self, index: str) -> Callable[[Ints, int | Ints], tuple[Ints, Ints]]:
        return partial(self._find, index)

    def _values(self, name: str, rows: Ints) -> Array:
        if self.patch is None:
            return self.base[name].take(rows, axis=0)
        patched = rows >= self.size
        found = np.empty((len(rows), *self.base[name].shape[1:]), self.base[name].dtype)
        found[~patched] = self.base[name][rows[~patched]]
        found[patched] = self.patch[name][rows[patched] - self.size]
        return found

    def _lists(self, name: str, rows: Ints) -> Ragged:
        base = Ragged(self.base[f"{name}.starts"], self.base[name])
        if self.patch is None:
            return base.take(rows)
        patched = rows >= self.size
        old = base.take(rows[~patched])
        new = Ragged(self.patch[f"{name}.starts"], self.patch[name]).take(rows[patched] - self.size)
        joined = Ragged(starts_of(np.append(old.sizes, new.sizes)), np.concatenate([old.values, new.values]))
        return joined.take(np.argsort(np.argsort(patched, kind="stable")))

    def _find(self, index: str, keys: Ints, limit: int | Ints) -> tuple[Ints, Ints]:
        """Return the first rows under each key, as the key's place in rising order, and the row."""
        name = f"{self._name}.by_{index}"
        kept = _ALL if self.kept is None else self.kept
        old_keys, old = _found(self.base, name, keys, limit, kept[: self.size])
        if self.patch is None:
            return old_keys, old
        new_keys, new = _found(self.patch, name, keys, limit, kept[self.size :])
        current = ~among(old, self._hidden)
        which = np.concatenate([new_keys, old_keys[current]])
        order = np.argsort(which, kind="stable")
        return which[order], np.concatenate([new + self.size, old[current]])[order]


@kernel
def _consecutive(known: Ints, ids: Ints) -> tuple[Ints, Ints]:
    """Return the rows that nodes have if their ids are consecutive, as an import's mostly are, and where that fails."""
    rows = np.empty(len(ids), np.int64)
    missed = np.empty(len(ids), np.int64)
    count = 0
    for number in range(len(ids)):
        rows[number], missed[count] = min(max(ids[number] - known[0], 0), len(known) - 1), number
        count += known[rows[number]] != ids[number]
    return rows, missed[:count]


def _found(layer: Layer, index: str, keys: Ints, limit: int | Ints, kept: Flags = _ALL) -> tuple[Ints, Ints]:
    known, rows = layer[f"{index}.keys"], layer[f"{index}.rows"]
    if not len(known) or not len(keys):
        return keys[:0], keys[:0]
    limits = np.array([limit]) if isinstance(limit, int) else limit
    return _search(known, rows, layer.get(f"{index}.filter", _NO_FILTER), keys, limits, kept)


@kernel
def _search(
    known: Ints, rows: Array, bits: Array, keys: Ints, limits: Ints, kept: Flags
) -> tuple[Ints, Ints]:
    """Find each key's first rows in a sorted index. One limit serves for all keys.

    Unless `kept` is empty, only those rows count.
    """
    key_bits = np.empty(len(keys), np.int64)
    for number in range(len(keys)):
        key_bits[number] = spread(keys[number]) % (8 * len(bits))
        prefetch(bits.ctypes.data + (key_bits[number] >> 3))
    asked = np.empty(len(keys), np.int64)
    passed = np.empty(len(keys), np.int64)
    count = 0
    for number, bit in enumerate(key_bits):
        asked[count], passed[count] = number, keys[number]
        count += bits[bit >> 3] >> (bit & 7) & 1
    firsts = first_places(known, passed[:count])
    sizes = np.zeros(count, np.int64)
    total = 0
    for turn in range(count):
        first, key = firsts[turn], passed[turn]
        room = limits[min(asked[turn], len(limits) - 1)]
        while room > 0 and first + sizes[turn] < len(known) and known[first + sizes[turn]] == key:
            is_kept = not len(kept) or kept[rows[first + sizes[turn]]]
            room -= is_kept
            total += is_kept
            sizes[turn] += 1
    which = np.empty(total, np.int64)
    found = np.empty(total, np.int64)
    filled = 0
    for turn in range(count):
        for row in rows[firsts[turn] : firsts[turn] + sizes[turn]]:
            if not len(kept) or kept[row]:
                which[filled], found[filled] = asked[turn], row
                filled += 1
    return which, found
