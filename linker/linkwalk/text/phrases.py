"""Counts known phrases in running text."""

import numpy as np

from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.ragged import run_starts
from linkwalk.text.casing import gaps_holding
from linkwalk.text.language import Words

LONGEST = 8  # words
_BREAKS = np.array([0, 10])


def texts_holding(words: Words, keys: Ints) -> Ints:
    """Return places among the sorted keys, each once for every text that holds its phrase within one line."""
    lines = gaps_holding(words, _BREAKS).cumsum()
    texts = words.by_text(words.codes).owners
    found = [np.zeros(0, np.int64)]
    for size in range(1, LONGEST + 1 if len(keys) else 0):
        firsts = np.arange(max(len(words) - size + 1, 0))
        firsts = firsts[lines[firsts] == lines[firsts + size - 1]]
        phrases = words.keys(firsts, firsts + size)
        order = np.argsort(phrases)  # a search in order is several times as fast
        places = keys.searchsorted(phrases[order]).clip(max=len(keys) - 1)
        found.append((places << 32 | texts[firsts[order]])[keys[places] == phrases[order]])
    pairs = np.sort(np.concatenate(found))
    return np.asarray(pairs[run_starts(pairs)] >> 32)
