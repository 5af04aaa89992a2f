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


def other_longer_names(rows: Rows, groups: Ints, heads: Ints) -> Ints:
    """Return for each row whose name is short for its group's, a row outside that it is short for too, or -1."""
    longer_names = rows.longer_names.take(rows.name_of)
    is_short = longer_names.totals(longer_names.values == rows.name_of[heads][longer_names.owners]) > 0
    longer_names = longer_names.where(is_short[longer_names.owners])
    own, first = longer_names.owners, rows.holders.values[rows.holders.starts[longer_names.values]]
    found, is_outside = np.full(rows.size, -1), groups[first] != groups[own]
    found[own[is_outside]] = first[is_outside]
    return found
