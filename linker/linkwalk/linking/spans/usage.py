"""How words are used elsewhere: the knowledge base's own counts, with shipped ones for English."""

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.text.casing import ACRONYM, IN_LOWER, OPENING, PART, WHOLE, english_casing
from linkwalk.text.passage import Passage
from linkwalk.text.tokens import CASELESS

_LEAST_WORDS = 100_000
_COMMON, _RARE = 5.0, 13.0  # the log of how many words there are for each use of one


def usage(kb: KnowledgeBase, keys: Ints) -> Floats:
    """Return the columns of `linkwalk.text.casing` for each key. Of the two sources, the one that has seen it more."""
    counts = kb.about.casing.of(keys)
    if kb.about.language.is_english:
        shipped = english_casing().of(keys)
        counts = np.where((counts.sum(axis=1) >= shipped.sum(axis=1))[:, None], counts, shipped)
    return counts.astype(np.float32)


def total(counts: Floats) -> Floats:
    """Return how often each word or phrase was used in all."""
    return np.asarray(counts[:, [IN_LOWER, WHOLE, PART, OPENING, ACRONYM]].sum(axis=1))


def name_share(counts: Floats) -> Floats:
    """Return how often it is capitalised in the middle of a sentence. What was never seen is more likely a name."""
    higher = counts[:, WHOLE] + counts[:, PART] + counts[:, ACRONYM]
    return np.asarray((higher + 0.7) / (higher + counts[:, IN_LOWER] + 1))


def usage_of_words(kb: KnowledgeBase, passage: Passage) -> Floats:
    """Return the `usage` of each word. A script with no capitals has none."""
    tokens = passage.words.tokens
    counts = usage(kb, tokens.hashes)
    counts[tokens.shapes == CASELESS] = 0
    return counts


def word_rarity(kb: KnowledgeBase, hashes: Ints) -> Floats:
    """Return from 0 to 1 how seldom each word is used."""
    words = max(kb.about.casing.words, english_casing().words * kb.about.language.is_english, _LEAST_WORDS)
    surprise = np.log(words / (total(usage(kb, hashes)) + 1))
    return np.asarray(((surprise - _COMMON) / (_RARE - _COMMON)).clip(0, 1) ** 2, np.float32)
