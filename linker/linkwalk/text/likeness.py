"""How alike two wordings are whose words have the same roots."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.language import FILLER, Language, Words, marked
from linkwalk.text.tokens import mixed
from linkwalk.text.word_lists import NUMERALS


class Likeness(NamedTuple):
    """The ways in which phrases differ from names with the same roots.

    Each field has a value for each pair of a phrase and a name.
    """

    inflected: Flags  # the words differ at most in number and spelling
    derived: Flags  # they differ in more, and have the same stems
    reordered: Flags
    # Another order is explained: by an "of" that one lacks, or by a name that ends in "type II".
    rephrased: Flags


def likeness(words: Words, phrases: Ragged, names: Words) -> Likeness:
    """Compare phrases, each given as places among `words`, with as many `names`."""

    def both(key: str) -> tuple[Ragged, Ragged]:
        own = getattr(words, key)[phrases.values]
        other = getattr(names, key)
        return (
            Ragged(phrases.starts, own).where(~marked(own, FILLER)),
            names.by_text(other).where(~marked(other, FILLER)),
        )

    def are_equal(own: Ragged, other: Ragged) -> Flags:
        return np.asarray(own.totals(own.values) == other.totals(other.values))

    own, other = both("roots")
    inflected = are_equal(*both("forms"))
    ends_in_number = np.isin(np.append(names.roots, 0)[names.firsts[1:] - 1], _numbers(words.language))
    return Likeness(
        inflected,
        ~inflected & are_equal(*both("stems")),
        _in_order(own) != _in_order(other),
        ((phrases.sizes > own.sizes) != (names.sizes > other.sizes)) | ends_in_number,
    )


def add_endings(phrases: Sequence[str], names: Sequence[str]) -> Flags:
    """Return whether each normalised phrase is its name with endings on some words."""
    is_extended = [
        len(phrase) > len(name) and all(map(str.startswith, phrase.split(), name.split()))
        for phrase, name in zip(phrases, names, strict=True)
    ]
    return np.array(is_extended, np.bool_)


@cache
def _numbers(language: Language) -> Ints:
    return language.read(sorted(set(NUMERALS.values()))).roots


def _in_order(keys: Ragged) -> Ints:
    """Return a key for each list, in which the order of its values counts."""
    places = np.arange(len(keys.values)) - keys.starts[keys.owners]
    return keys.totals(mixed(keys.values + places))
