"""Finds the pages whose names are one letter off a phrase. Detection and candidates both ask here."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import ANCHOR
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import numbered
from linkwalk.text.language import Words

FEWEST_LETTERS = 4
PAGES = 10  # of one spelling


class NearNames(NamedTuple):
    """Pairs of a phrase and a page, sorted by phrase, and the word that differs in each."""

    phrases: Ints
    pages: Ints
    words: Ints


def near_names(kb: KnowledgeBase, words: Words, firsts: Ints, stops: Ints, is_doubted: Flags) -> NearNames:
    """Look phrases up with one doubted word respelt as a word of the lexicon. The other words must be in it.

    So the work grows with the text's distinct words, and not with the number of names.
    """
    lexicon, tokens = kb.pages.lexicon, words.tokens
    asked, read = _doubted(tokens.starts, tokens.ends, firsts, stops, is_doubted)
    if not len(asked):
        return NearNames(asked, asked, asked)
    is_new = np.zeros(len(words), np.bool_)
    is_new[read] = ~lexicon.has(tokens.hashes[read])
    phrases, places = _suspects(asked, firsts, stops, is_doubted, is_new)
    distinct, numbers = numbered(words.spellings[places])
    others = lexicon.one_letter_off(words.language, words.plain(places[distinct])).take(numbers)
    phrases, places = phrases[others.owners], places[others.owners]
    replacements = lexicon.key(others.values), lexicon.power(others.values)
    keys = _keys_with(tokens.hashes, tokens.powers, firsts[phrases], stops[phrases], places, *replacements)
    which, pages = kb.pages.by_key(keys, PAGES)
    is_name = kb.pages.kind(pages) != ANCHOR
    which = which[is_name]
    return NearNames(phrases[which], pages[is_name], places[which])


@kernel
def _doubted(starts: Ints, ends: Ints, firsts: Ints, stops: Ints, is_doubted: Flags) -> tuple[Ints, Flags]:
    """Return the phrases that have a doubted word and enough letters, and whether each word is in one of those."""
    asked = np.empty(len(firsts), np.int64)
    count = 0
    is_read = np.zeros(len(starts), np.bool_)
    for phrase, first in enumerate(firsts):
        letters, has_doubt = 0, False
        for word in range(first, stops[phrase]):
            letters += ends[word] - starts[word]
            has_doubt |= is_doubted[word]
        if has_doubt and letters >= FEWEST_LETTERS:
            is_read[first : stops[phrase]] = True
            asked[count] = phrase
            count += 1
    return asked[:count], is_read


@kernel
def _suspects(asked: Ints, firsts: Ints, stops: Ints, is_doubted: Flags, is_new: Flags) -> tuple[Ints, Ints]:
    """Return pairs of a phrase and a doubted word of it, where all its other words are known."""
    most = count = 0
    for phrase in asked:
        most += stops[phrase] - firsts[phrase]
    pairs = np.empty((2, most), np.int64)
    for phrase in asked:
        new_words = 0
        for word in range(firsts[phrase], stops[phrase]):
            new_words += is_new[word]
        for word in range(firsts[phrase], stops[phrase]):
            pairs[0, count], pairs[1, count] = phrase, word
            count += is_doubted[word] and new_words == is_new[word]
    return pairs[0, :count], pairs[1, :count]


@kernel
def _keys_with(
    hashes: Ints, powers: Ints, firsts: Ints, stops: Ints, places: Ints, new_hashes: Ints, new_powers: Ints
) -> Ints:
    """Return the key of each phrase, with a new word at one of its places."""
    keys = np.zeros(len(firsts), np.int64)
    for number in range(len(firsts)):
        for word in range(firsts[number], stops[number]):
            if word == places[number]:
                keys[number] = keys[number] * new_powers[number] + new_hashes[number]
            else:
                keys[number] = keys[number] * powers[word] + hashes[word]
    return keys
