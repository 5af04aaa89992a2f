"""Many strings in two arrays, the form in which compiled code reads them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.compiled import inlined, kernel, non_allocating
from linkwalk.runtime.ragged import Ragged

Characters = NDArray[np.uint16]
SPACE = 32


class Texts(NamedTuple):
    """Text `i` is the UTF-16 units `characters[offsets[i] : offsets[i + 1]]`."""

    characters: Characters
    offsets: Ints

    def take(self, rows: Ints) -> "Texts":
        """Return some of the texts."""
        taken = Ragged(self.offsets, self.characters).take(rows)
        return Texts(taken.values, taken.starts)


def pack(texts: Sequence[str]) -> Texts:
    """Return texts end to end, as kernels read them."""
    units = (len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2 for text in texts)
    offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(units, np.int64, len(texts)), out=offsets[1:])
    return Texts(np.frombuffer("".join(texts).encode("utf-16-le"), "<u2").copy(), offsets)


@inlined
def text_at(texts: Texts, row: int) -> Characters:
    """Return the characters of one text."""
    return texts.characters[texts.offsets[row] : texts.offsets[row + 1]]


@non_allocating
def fingerprint(characters: Characters, start: int, end: int) -> np.int64:
    """Return a 64-bit FNV-1a hash that skips spaces, so that `Zu Tao` and `Zutao` share one."""
    state = np.uint64(0xCBF29CE484222325)
    for position in range(start, end):
        if characters[position] != SPACE:
            state = (state ^ np.uint64(characters[position])) * np.uint64(0x100000001B3)
    return np.int64(state ^ (state >> np.uint64(32)))


@kernel
def fingerprints(texts: Texts) -> Ints:
    """Return a hash of each text."""
    found = np.empty(len(texts.offsets) - 1, np.int64)
    for row in range(len(found)):
        found[row] = fingerprint(texts.characters, texts.offsets[row], texts.offsets[row + 1])
    return found


@kernel
def are_equal(left: Texts, left_rows: Ints, right: Texts, right_rows: Ints) -> NDArray[np.bool_]:
    """Return whether the two texts of each pair are the same."""
    equal = np.zeros(len(left_rows), np.bool_)
    for pair in range(len(equal)):
        text, other = text_at(left, left_rows[pair]), text_at(right, right_rows[pair])
        equal[pair] = len(text) == len(other) and common_prefix(text, other) == len(text)
    return equal


@non_allocating
def common_prefix(one: Characters, other: Characters) -> int:
    """Return how many characters two texts begin with alike."""
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return length
