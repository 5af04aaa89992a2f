"""Takes an affiliation apart, so that "Department of Physics, Quill College, Leeds" can find its institution."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Floats, Ints

MOST_PARTS = 8
LEAST_WORDS = 5  # a shorter query with a comma is one name, such as "Quill, Ada M."
_SEPARATOR = re.compile(r"[,;](?= )")


class Asked(NamedTuple):
    """The texts that are looked up: each query, and then its parts, alone and in pairs.

    `places` is 0 for a whole query, and rises from above 0 to 1 over its parts.
    """

    texts: list[str]
    queries: Ints
    places: Floats


def with_parts(queries: Sequence[str], most: int) -> Asked:
    """Return the queries together with the parts of each that may be a name."""
    rows = []
    for number, query in enumerate(queries):
        rows.append((query, number, 0.0))
        parts = _SEPARATOR.split(query)[:most] if query.count(" ") + 1 >= LEAST_WORDS else []
        for size in range(1, min(len(parts), 3)):
            for first in range(len(parts) - size + 1):
                text = ",".join(parts[first : first + size]).strip()
                rows += [(text, number, (first + size) / len(parts))] if " " in text else []
    texts, numbers, places = zip(*rows, strict=True)
    return Asked(list(texts), np.array(numbers), np.array(places, np.float32))
