"""The other cells of queries, as evidence for or against a match."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from linkwalk.files.table import title_of
from linkwalk.matching.agreement import BLANK, EQUAL, Comparison, fitted_m, weighed
from linkwalk.matching.calibration import chances
from linkwalk.matching.columns import Column
from linkwalk.models.network import log_odds
from linkwalk.runtime.arrays import Doubles, Ints
from linkwalk.runtime.ragged import best_of
from linkwalk_client.errors import InvalidInput

Cells = Mapping[str, str]  # of one query, by their titles


def agreeing_rows(columns: Mapping[str, Column], on: Sequence[Cells]) -> Iterator[tuple[Ints, Ints]]:
    """Yield for each cell that some queries share those queries, and the formal names that agree with it."""
    for title, cells in _by_title(columns, on).items():
        sharing = defaultdict(list)
        for query, values in enumerate(map(columns[title].values_of, cells)):
            if values:  # a blank says nothing
                sharing[values].append(query)
        for values, queries in sharing.items():
            yield np.array(queries), columns[title].rows_with(values)


def evidence(
    columns: Mapping[str, Column], on: Sequence[Cells], queries: Ints, owners: Ints, odds: Doubles
) -> tuple[Doubles, dict[int, str]]:
    """Return the log odds that the cells add to each pair, and a title in which it differs, if any.

    What each column is worth is estimated from these queries' best names, by the `odds` of the names alone.
    """
    comparisons = []
    differing: dict[int, str] = {}
    for title, cells in _by_title(columns, on).items():
        comparison = columns[title].compare(queries, owners, columns[title].read(cells))
        comparisons.append(comparison)
        differs = (comparison.levels != EQUAL) & (comparison.levels != BLANK)
        differing |= dict.fromkeys(differs.nonzero()[0].tolist(), title)
    added = np.zeros(len(owners))
    if not comparisons:
        return added, differing
    # A tie says nothing: the column that breaks it agrees with one of the namesakes, however little it is worth.
    best = best_of(queries, odds, 1)
    is_best = odds == odds[best][queries[best].searchsorted(queries)]
    best = best[np.bincount(queries, is_best)[queries[best]] == 1]
    anchors = [Comparison(levels[best], log_u[best], kind) for levels, log_u, kind in comparisons]
    shares = chances(queries, owners, odds)[best]
    return added + weighed(comparisons, fitted_m(anchors, log_odds(shares, 1e-4))).same, differing


def _by_title(columns: Mapping[str, Column], on: Sequence[Cells]) -> dict[str, list[str]]:
    """Return a cell for each query under each title that any of them has."""
    found: defaultdict[str, list[str]] = defaultdict(lambda: [""] * len(on))
    for query, cells in enumerate(on):
        for title, cell in cells.items():
            if title_of(title) not in columns:
                raise InvalidInput(
                    f"on: the list has no column {title!r}; it has {', '.join(columns) or 'none'}"
                )
            found[title_of(title)][query] = cell
    return found
