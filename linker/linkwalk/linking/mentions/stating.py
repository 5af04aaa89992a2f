"""Finds where a text states something about a candidate, and how near that is to the mention."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.cells import MOST_WORDS
from linkwalk.linking.mentions.nearness import Phrases, nearest_of_each, phrases_of
from linkwalk.linking.mentions.tables import NONE, Batch
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.hashing import index_of
from linkwalk.runtime.ragged import Ragged, maxima, paired, ranges, sums
from linkwalk.text.language import FUNCTION, marked
from linkwalk.text.passage import STOP
from linkwalk.text.tokens import UPPER


def value_phrases(kb: KnowledgeBase, batch: Batch) -> tuple[Phrases, Phrases]:
    """Return the phrases that are the value of some entity's cell: by that value, and by its column."""
    passage, words = batch.passage, batch.passage.words
    starts = np.arange(len(passage))
    breaks = np.append((passage.table.gaps[:-1] & STOP > 0).nonzero()[0], len(passage))
    reach = breaks[breaks.searchsorted(starts, "right")] - starts
    stretches = ranges(starts + 1, reach.clip(max=MOST_WORDS) * ~passage.table.is_outside)
    keys = words.keys(stretches.owners, stretches.values)
    columns = kb.entities.column_of_value(keys)
    # "IN" may be a state, and "in" is not.
    says_something = ~marked(words.codes, FUNCTION) | (words.tokens.shapes == UPPER) & passage.table.in_cased
    rows = (columns != NONE).nonzero()[0]
    rows = rows[sums(says_something, stretches.owners[rows], stretches.values[rows]) > 0]
    # "West Virginia" does not state "Virginia".
    covered = ranges(stretches.owners[rows], (stretches.values - stretches.owners)[rows])
    longest = maxima(covered.values, covered.sizes[covered.owners], len(passage))
    rows = rows[maxima(covered.owners, longest[covered.values], len(rows)) <= covered.sizes]
    firsts, stops = stretches.owners[rows], stretches.values[rows]
    # Where no text was sent, the other mentions may be values.
    unplaced = (np.diff(batch.occurrence_starts) == 0).nonzero()[0]
    nowhere = np.full(len(unplaced), NONE)
    pieces = np.append(passage.text_of[firsts], batch.groups.pieces[unplaced])
    keys = np.append(keys[rows], batch.name_keys[unplaced])
    firsts, stops = np.append(firsts, nowhere), np.append(stops, nowhere)
    by_value = phrases_of(passage, paired(pieces, keys), firsts, stops)
    return by_value, by_value._replace(by_key=index_of(paired(pieces, kb.entities.column_of_value(keys))))


class Stated(NamedTuple):
    """The `values` of some candidates, and for each the nearest phrase that states it, its closeness and its rarity."""

    values: Ragged
    phrases: Ints
    closeness: Floats
    rarity: Floats


def stated_values(kb: KnowledgeBase, batch: Batch, phrases: Phrases, groups: Ints, entities: Ints) -> Stated:
    """Look for the values of some entities' cells round their groups' mentions."""
    values = kb.entities.values(entities)
    nearest, closeness = nearest_of_each(phrases, batch.placed, groups[values.owners], values.values)
    closeness *= values.values != batch.name_keys[groups[values.owners]]
    rarity = np.zeros(len(nearest), np.float32)
    rarity[closeness > 0] = kb.entities.value_rarity(values.values[closeness > 0])
    return Stated(values, nearest, closeness, rarity)
