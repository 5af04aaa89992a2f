"""How words are used elsewhere: the knowledge base's own counts, with shipped ones for English."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.runtime.arrays import Flags, Floats, Ints, ShortInts
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import numbered
from linkwalk.text.casing import ACRONYM, COLUMNS, IN_LOWER, OPENING, PART, WHOLE, english_casing

_LEAST_WORDS = 100_000
_COMMON, _RARE = 5.0, 13.0  # the log of how many words there are for each use of one


class Usage(NamedTuple):
    """A row for each word or phrase. `counts` has the columns of `linkwalk.text.casing`."""

    counts: Floats
    total: Floats  # how often it was used in all
    # How often it is capitalised in mid-sentence. What was never seen is more likely a name.
    name_share: Floats
    own_total: Floats  # how often the knowledge base's descriptions use it


def usage(kb: KnowledgeBase, keys: Ints, is_counted: Flags | None = None) -> Usage:
    """Return how each key is used, by the source that has seen it more. One that is not counted is never used."""
    firsts, numbers = numbered(keys)
    own = kb.about.casing.of(keys[firsts])
    shipped = english_casing().of(keys[firsts]) if kb.about.language.is_english else own
    is_counted = np.ones(len(keys), np.bool_) if is_counted is None else is_counted
    return Usage(*_merged(own.take(numbers, axis=0), shipped.take(numbers, axis=0), is_counted))


@kernel
def _merged(own: ShortInts, shipped: ShortInts, is_counted: Flags) -> tuple[Floats, Floats, Floats, Floats]:
    counts = np.zeros(own.shape, np.float32)
    sums = np.zeros((3, len(own)), np.float32)
    totals, name_shares, own_totals = sums[0], sums[1], sums[2]
    for row in range(len(own)):
        lead = 0
        for column in range(COLUMNS):
            lead += own[row, column] - shipped[row, column]
        for column in range(COLUMNS * is_counted[row]):
            counts[row, column] = own[row, column] if lead >= 0 else shipped[row, column]
        for column in (IN_LOWER, WHOLE, PART, OPENING, ACRONYM):
            totals[row] += counts[row, column]
            own_totals[row] += own[row, column]
        capitalised = counts[row, WHOLE] + counts[row, PART] + counts[row, ACRONYM]
        name_shares[row] = (capitalised + 0.7) / (capitalised + counts[row, IN_LOWER] + 1)
    return counts, totals, name_shares, own_totals


def word_rarity(kb: KnowledgeBase, hashes: Ints) -> Floats:
    """Return from 0 to 1 how seldom each word is used."""
    words = max(kb.about.casing.words, english_casing().words * kb.about.language.is_english, _LEAST_WORDS)
    return _rarity(usage(kb, hashes).total, words)


@kernel
def _rarity(uses: Floats, words: int) -> Floats:
    rarity = np.zeros(len(uses), np.float32)
    for word in range(len(uses)):
        surprise = np.log(words / (uses[word] + 1))
        rarity[word] = min(max((surprise - _COMMON) / (_RARE - _COMMON), 0), 1) ** 2
    return rarity
