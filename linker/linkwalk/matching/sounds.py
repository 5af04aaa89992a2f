"""Tells whether two names sound alike, as two transliterations of one name do, once a title is set aside."""

from typing import NamedTuple

import numpy as np

from linkwalk.matching.spellings import KEY, LENGTH, Spellings, keys_of
from linkwalk.matching.texts import Texts, text_at
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import among, numbered
from linkwalk.text.tokens import BASE
from linkwalk.text.word_lists import FEMALE_TITLES, HONORIFICS, MALE_TITLES

# Soundex's groups of consonants, with the sibilants apart from the hard ones. The first group is silent.
_GROUPS = " aeiouyhwj", "bp", "fv", "cgkq", "sxz", "dt", "l", "m", "n", "r"
_SOUNDS = np.arange(1 << 16)
for _number, _letters in enumerate(_GROUPS):
    _SOUNDS[list(map(ord, _letters))] = _number
_TITLES, _FEMALE_TITLES, _MALE_TITLES = map(keys_of, (HONORIFICS, FEMALE_TITLES, MALE_TITLES))


class Sounds(NamedTuple):
    """For each name: whether it opens with a title, and a hash and the number of the sounds after that.

    `sexes` is 1 for a title such as "Mrs.", -1 for one such as "Mr.", and otherwise 0.
    """

    titled: Flags
    sexes: Ints
    keys: Ints
    counts: Ints


def sounds_of(names: Spellings, rows: Ints) -> Sounds:
    """Return the sounds of some names. A digit, or a letter of another script, stands for itself."""
    firsts, numbers = numbered(rows)
    rows = rows[firsts]
    starts, sexes = np.zeros((2, len(rows)), np.int64)
    long = np.flatnonzero(names.word_offsets[rows + 1] - names.word_offsets[rows] > 1)
    openings = names.words[names.word_offsets[rows[long]]].astype(np.int64)
    starts[long] = openings[:, LENGTH] * among(openings[:, KEY], _TITLES)
    sexes[long[among(openings[:, KEY], _FEMALE_TITLES)]] = 1
    sexes[long[among(openings[:, KEY], _MALE_TITLES)]] = -1
    keys, counts = _hashed(names.spaced, rows, starts, _SOUNDS)
    return Sounds(starts[numbers] > 0, sexes[numbers], keys[numbers], counts[numbers])


@kernel
def _hashed(texts: Texts, rows: Ints, starts: Ints, sounds: Ints) -> tuple[Ints, Ints]:
    keys, counts = np.zeros(len(rows), np.int64), np.zeros(len(rows), np.int64)
    for place in range(len(rows)):
        last = 0
        for character in text_at(texts, rows[place])[starts[place] :]:
            sound = sounds[character]
            is_doubled = sound == last and sound < len(_GROUPS)
            if sound and not is_doubled:
                keys[place] = keys[place] * BASE + sound
                counts[place] += 1
            last = sound
    return keys, counts
