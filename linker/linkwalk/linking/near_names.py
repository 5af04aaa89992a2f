"""Finds the pages whose names are one letter off a phrase. Detection and candidates both ask here."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import ANCHOR
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import numbered, paired, ranges, sums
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
    is_asked = (sums(is_doubted, firsts, stops) > 0) & (
        sums(tokens.ends - tokens.starts, firsts, stops) >= FEWEST_LETTERS
    )
    asked = is_asked.nonzero()[0]
    if not len(asked):
        return NearNames(asked, asked, asked)
    is_new = ~lexicon.has(tokens.hashes)
    new_words = sums(is_new, firsts, stops)
    covered = ranges(firsts[asked], (stops - firsts)[asked])
    phrases, places = asked[covered.owners], covered.values
    may_be_wrong = is_doubted[places] & (new_words[phrases] == is_new[places])
    phrases, places = phrases[may_be_wrong], places[may_be_wrong]

    distinct, numbers = numbered(paired(tokens.hashes[places], (tokens.ends - tokens.starts)[places]))
    others = lexicon.one_letter_off(words.language, words.plain(places[distinct])).take(numbers)
    phrases, places = phrases[others.owners], places[others.owners]
    replacements = lexicon.key(others.values), lexicon.power(others.values)
    keys = _keys_with(tokens.hashes, tokens.powers, firsts[phrases], stops[phrases], places, *replacements)
    which, pages = kb.pages.by_key(keys, PAGES)
    is_name = kb.pages.kind(pages) != ANCHOR
    return NearNames(phrases[which[is_name]], pages[is_name], places[which[is_name]])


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
