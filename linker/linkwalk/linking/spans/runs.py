"""Runs of words that look like parts of a name."""

from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Flags, Floats
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.searching import place_of
from linkwalk.text.language import DIGITS, FUNCTION
from linkwalk.text.passage import APOSTROPHE, COLON, COMMA, HYPHEN, SLASH, SPACE, WordTable
from linkwalk.text.tokens import CASELESS, code_points, tokens_of
from linkwalk.text.word_lists import CONNECTORS

NAME_LIKE = 0.3  # a word that is capitalised this often may be part of a name in any case
MOST_LINKING = 2  # words such as "of the" between two parts of a name
_LINKING_WORDS = CONNECTORS - {"in", "on", "at", "to", "with", "by", "from", "an"} | {"al", "bin"}
_LINKING = np.sort(tokens_of(code_points(" ".join(_LINKING_WORDS))).hashes)


class Runs(NamedTuple):
    """Flags for each word of a passage."""

    parts: Flags  # it looks like part of a name: by its capital, or else by how it is usually written
    goes_on: Flags  # it goes on with the run of such words before it
    may_close: Flags  # it is a part, or a number after one, as in "Apollo 20"
    goes_on_with_numbers: Flags


@kernel
def runs_of(words: WordTable, name_shares: Floats) -> tuple[Flags, Flags, Flags, Flags]:
    """Return the columns of `Runs`."""
    parts = np.zeros(len(words.codes), np.bool_)
    may_close = np.zeros(len(words.codes), np.bool_)
    for word, code in enumerate(words.codes):
        if words.tells_case[word]:
            is_part = words.high[word] and not (code & FUNCTION and words.opens[word])
        else:
            is_part = (
                name_shares[word] > NAME_LIKE
                and not code & (FUNCTION | DIGITS)
                and words.shapes[word] != CASELESS
            )
        parts[word] = is_part and not words.is_outside[word]
        is_number = code & DIGITS != 0 and not words.gaps[word] & ~(SPACE | HYPHEN)
        may_close[word] = parts[word] or (is_number and parts[word - 1])
    return parts, continues(words, parts), may_close, continues(words, may_close)


@kernel
def continues(words: WordTable, parts: Flags) -> Flags:
    """Return whether each word goes on with the run before it. "of the" and "'s" may stand between two `parts`."""
    goes_on = np.zeros(len(parts), np.bool_)
    last_part = -1  # of the run that is open
    for word in range(len(parts)):
        if not words.joins[word] or words.gaps[word] & (COMMA | COLON | SLASH):
            last_part = -1
        if parts[word]:
            for inner in range(last_part + 1, word + 1 if last_part >= 0 else 0):
                goes_on[inner] = True
            last_part = word
        elif word - last_part > MOST_LINKING or not _is_linking(words, word):
            last_part = -1
    return goes_on


@non_allocating
def _is_linking(words: WordTable, word: int) -> bool:
    key = words.hashes[word]
    return bool(words.gaps[word] == APOSTROPHE or _LINKING[place_of(_LINKING, key)] == key)
