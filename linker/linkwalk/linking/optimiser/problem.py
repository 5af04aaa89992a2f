"""What the optimiser maximises: the chosen candidates' local scores plus a weighted global score."""

from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Array, Doubles, Floats, Ints
from linkwalk.runtime.compiled import add_scaled, dot, kernel
from linkwalk_client.options import GLOBAL_SCORES

MEAN, PAIRWISE, NEAREST = range(3)
NEIGHBOURS = 3  # `nearest` averages a mention's best cosines to this many others...
REACH = 25  # ...among this many on either side, which keeps long documents linear
TABULATED = 1500  # entities, up to which a table of all their cosines is quicker than working each out


class Problem(NamedTuple):
    """The choice that the optimiser makes for one piece of text.

    Mention `i` has candidates `starts[i]` to `starts[i + 1]`, at least one. Candidate `c` has the embedding
    `norms[rows[c]] * units[rows[c]]`. Both are zero where there is none. Under `nearest`, a cosine is scaled by the
    `trust` of its two candidates. `table` has the cosines between all rows, or is empty.
    """

    starts: Ints
    local: Doubles
    rows: Ints
    units: Floats
    norms: Floats
    trust: Floats
    table: Floats
    global_score: int
    global_weight: float


def problem_of(
    starts: Ints,
    local: Array,
    rows: Ints,
    vectors: Floats,
    global_score: str,
    weight: float,
    trust: Floats | None = None,
) -> Problem:
    """Return a problem whose candidates have the `vectors` at their `rows`."""
    units, norms = _as_units(np.ascontiguousarray(vectors, np.float32))
    local = np.ascontiguousarray(local, np.float64)
    rows = np.ascontiguousarray(rows, np.int64)
    trust = np.ones(len(local), np.float32) if trust is None else trust
    kind = GLOBAL_SCORES.index(global_score)
    tabled = units if kind == NEAREST and len(units) <= TABULATED else units[:0]
    return Problem(starts, local, rows, units, norms, trust, tabled @ tabled.T, kind, float(weight))


@kernel
def _as_units(vectors: Floats) -> tuple[Floats, Floats]:
    units = np.zeros(vectors.shape, np.float32)
    norms = np.empty(len(vectors), np.float32)
    for row, vector in enumerate(vectors):
        norms[row] = np.sqrt(dot(vector, vector))
        add_scaled(units[row], vector, np.float32(1 / max(norms[row], 1e-20)))
    return units, norms
