"""Says why a person should look at a row, although its group is likely."""

import numpy as np

from linkwalk.matching.agreement import BLANK, EQUAL
from linkwalk.matching.differences import WORD_DIFFERS, difference
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.runtime.arrays import Flags, Ints


def differ(rows: Rows, own: Ints, others: Ints) -> Flags:
    """Return for pairs of rows whether a word or a cell differs, if only by a letter: Daniel is not Daniela."""
    found = np.zeros(len(own), np.bool_)
    for column in rows.columns:
        found |= ~np.isin(column.compare(own, others).levels, (EQUAL, BLANK))
    for pair in (~found & ~rows.are_called_alike(own, others)).nonzero()[0].tolist():
        names = (rows.names[rows.name_of[row]] for row in (own[pair], others[pair]))
        found[pair] = difference(*names, among_firms=True) == WORD_DIFFERS
    return found


def other_bearers(rows: Rows, groups: Ints, heads: Ints) -> Ints:
    """Return for each row whose name is short for its group's, a row outside that it is short for too, or -1."""
    bearers = rows.bearers.take(rows.name_of)
    is_short = bearers.totals(bearers.values == rows.name_of[heads][bearers.owners]) > 0
    bearers = bearers.where(is_short[bearers.owners])
    own, first = bearers.owners, rows.holders.values[rows.holders.starts[bearers.values]]
    found, is_outside = np.full(rows.size, -1), groups[first] != groups[own]
    found[own[is_outside]] = first[is_outside]
    return found
