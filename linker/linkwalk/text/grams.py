"""Character n-grams of normalised names, as the full-text index holds them."""

from collections.abc import Sequence

import numpy as np

from linkwalk.runtime.arrays import Array
from linkwalk.runtime.compiled import kernel
from linkwalk.text.tokens import code_points

_SPACE = ord(" ")


def grams(name: str, size: int) -> list[str]:
    """Return the n-grams of a name that has a space at each end."""
    padded = _padded(name)
    return [padded[start : start + size] for start in range(len(padded) - size + 1)]


def indexed_grams(names: Sequence[str]) -> list[str]:
    """Return each name's `grams` property. Neo4j has no n-gram analyzer, so a whitespace analyzer reads this."""
    padded = code_points("".join([f"_{name}_\0" for name in names]).replace(" ", "_"))
    return _spelled_out(padded).tobytes().decode("utf-32-le").split("\0")[:-1]


@kernel
def _spelled_out(points: Array) -> Array:
    """Write the 2-grams and then the 3-grams of each text, with spaces between them. Texts end in a zero."""
    written = np.empty(7 * len(points), np.uint32)
    filled = start = 0
    for end in range(len(points)):
        if points[end] == 0:
            for size in (2, 3):
                for first in range(start, end - size + 1):
                    for place in range(first, first + size):
                        written[filled] = points[place]
                        filled += 1
                    written[filled] = _SPACE
                    filled += 1
            written[filled - 1] = 0
            start = end + 1
    return written[:filled]


def _padded(name: str) -> str:
    """Pad a name. Underscores mark the ends and the spaces, so that even a one-letter name has grams."""
    return f"_{name.replace(' ', '_')}_"


def halves(name: str) -> tuple[list[str], list[str]]:
    """Return the 3-grams of each half of a name, of which one wrong letter leaves one whole. A short name has none."""
    trigrams = grams(name, 3)
    middle = len(trigrams) // 2
    return (trigrams[: middle - 1], trigrams[middle + 1 :]) if len(trigrams) >= 4 else ([], [])
