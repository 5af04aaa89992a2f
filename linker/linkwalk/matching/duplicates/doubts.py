"""Says why a person should look at a row, although its group, or its having none, is likely."""

import numpy as np

from linkwalk.matching.agreement import BLANK, DIFFERENT, EQUAL
from linkwalk.matching.column_kinds import DESCRIPTION
from linkwalk.matching.differences import NUMBER_DIFFERS, SIGN_DIFFERS, WORD_DIFFERS, difference
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints

CLEAN_ROWS = 100  # as how many rows the guess counts that a list hides no duplicate


def differ(rows: Rows, own: Ints, others: Ints, is_certain: Flags) -> Flags:
    """Return for pairs of rows whether a word or a cell differs, if only by a letter: Daniel is not Daniela.

    A certain pair may have moved, or have a slip in a cell or in a later word. Twins differ in the first.
    """
    found = np.zeros(len(own), np.bool_)
    for column in rows.columns:
        levels = column.compare(own, others).levels
        if column.kind == DESCRIPTION:  # two of one thing are seldom equal
            found |= levels == DIFFERENT
        else:
            found |= (levels == DIFFERENT) & (not column.kind.moves)
            found |= ~is_certain & ~np.isin(levels, (EQUAL, BLANK))
    firsts = rows.first_words[rows.name_of]
    is_excused = rows.are_called_alike(own, others) | is_certain & (firsts[own] == firsts[others])
    for pair in (~found & ~is_excused).nonzero()[0].tolist():
        names = (rows.names[rows.name_of[row]] for row in (own[pair], others[pair]))
        found[pair] = difference(*names, among_firms=True) in (WORD_DIFFERS, NUMBER_DIFFERS, SIGN_DIFFERS)
    return found


def risks_alone(left: Ints, right: Ints, chances: Floats, is_alone: Flags) -> Array:
    """Return each row's probability of having a duplicate outside its group, given the pairs that were not joined.

    Where many rows nearly have one, others have one that is too unlike them to be paired at all. That holds as far as
    the list has duplicates: in a clean one, the near misses are namesakes.
    """
    own = -np.expm1(-np.bincount(np.append(left, right), np.tile(chances, 2), len(is_alone)))
    nearly = own[is_alone].sum() / (np.count_nonzero(is_alone) + CLEAN_ROWS)
    unseen = nearly * np.where(is_alone, own, 1).mean()
    return np.asarray(1 - (1 - own) * np.exp(-unseen))


def other_longer_names(rows: Rows, groups: Ints, heads: Ints) -> Ints:
    """Return for each row whose name is short for its group's, a row outside that it is short for too, or -1."""
    longer_names = rows.full_forms.take(rows.name_of)
    is_short = longer_names.totals(longer_names.values == rows.name_of[heads][longer_names.owners]) > 0
    longer_names = longer_names.where(is_short[longer_names.owners])
    own, first = longer_names.owners, rows.holders.values[rows.holders.starts[longer_names.values]]
    found = np.full(rows.size, -1)
    is_outside = groups[first] != groups[own]
    found[own[is_outside]] = first[is_outside]
    return found
