"""The longest common subsequence, bit-parallel, against the first 64 characters of a prepared pattern."""

import numpy as np
from numpy.typing import NDArray

from linkwalk.matching.texts import Characters
from linkwalk.runtime.compiled import non_allocating

Patterns = NDArray[np.uint64]
PATTERN_SLOTS = 256
PATTERN_LENGTH = 64


@non_allocating
def prepare(patterns: Patterns, row: int, text: Characters, start: int, length: int) -> None:
    """Make `patterns[row]` say where in a stretch of text each character stands."""
    patterns[row, :] = 0
    for place in range(min(length, PATTERN_LENGTH)):
        character = text[start + place]
        patterns[row, (character ^ character >> 8) & (PATTERN_SLOTS - 1)] |= np.uint64(1) << np.uint64(place)


@non_allocating
def common_length(patterns: Patterns, row: int, text: Characters, start: int, length: int) -> int:
    """Return the length of the longest subsequence that a pattern and a stretch of text share."""
    unused = ~np.uint64(0)
    pattern = patterns[row]
    for place in range(start, start + min(length, PATTERN_LENGTH)):
        character = text[np.uint64(place)]
        matches = unused & pattern[(character ^ character >> 8) & (PATTERN_SLOTS - 1)]
        unused = (unused + matches) | (unused - matches)
    used, count = ~unused, 0
    while used:
        used &= used - np.uint64(1)
        count += 1
    return count
