"""What the text says of which person one occurrence of a name means."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from linkwalk.linking.mentions.names import Names
from linkwalk.linking.mentions.tables import NONE, Mentions
from linkwalk.linking.spans.detection import LIKELY
from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.hashing import looked_up
from linkwalk.runtime.ragged import numbered, paired
from linkwalk.text.language import HONORIFIC, language_of, marked
from linkwalk.text.passage import COMMA, DOT, SPACE, Passage
from linkwalk.text.word_lists import FEMALE_TITLES, GENERATIONS, MALE_TITLES

FEMALE, MALE = 1, 2  # 0 is neither
_HASH_BITS = 8  # a word's code has its marks below these, and those differ by language


class Persons(NamedTuple):
    """For each mention, the sex that a title gives it, its generation and its referent. 0 stands for none."""

    sexes: Ints
    generations: Ints
    referents: Ints


@cache
def word_values(*lists: frozenset[str]) -> Callable[[Ints], Array]:
    """Return a function that gives for each word's code which of the lists has it, from 1, or else 0."""
    words = language_of("en").read([" ".join(listed) for listed in lists])
    numbers = words.by_text(words.codes).owners + 1
    look_up = looked_up(words.codes >> _HASH_BITS, numbers, 0)
    return lambda codes: look_up(codes >> _HASH_BITS)


def generations_of(codes: Ints) -> Array:
    """Return a number for each word that is "Jr.", "Sr." or the like, and 0 for any other."""
    return word_values(*(frozenset([word]) for word in sorted(GENERATIONS)))(codes)


def persons(passage: Passage, mentions: Mentions, names: Names, rows: Ints) -> Persons:
    """Read the titles and suffixes that stand in each mention or beside it. `rows` are the mentions' names."""
    sex_of = word_values(FEMALE_TITLES, MALE_TITLES)
    own, firsts = np.append(names.written.codes, 0), names.written.firsts
    is_several = np.diff(firsts)[rows] > 1
    sexes = sex_of(own[firsts[rows]]) * is_several
    generations = generations_of(own[firsts[rows + 1] - 1]) * is_several

    lengths = np.fromiter(map(len, passage.texts), np.int64)[mentions.pieces]
    placed = ((mentions.starts != NONE) & (mentions.ends <= lengths)).nonzero()[0]
    offsets, starts = passage.offsets[mentions.pieces[placed]], passage.words.tokens.starts
    first_words = starts.searchsorted(mentions.starts[placed] + offsets)
    next_words = starts.searchsorted(mentions.ends[placed] + offsets)
    titles = sex_of(passage.words.codes[first_words - 1]) * (passage.gaps[first_words] | DOT == DOT | SPACE)
    may_be_suffix = passage.high[next_words] & (passage.gaps[next_words] | COMMA == COMMA | SPACE)
    suffixes = generations_of(passage.words.codes[next_words]) * may_be_suffix
    sexes[placed[titles > 0]] = titles[titles > 0]
    generations[placed[suffixes > 0]] = suffixes[suffixes > 0]
    return Persons(sexes, generations, _referents(mentions, names, rows))


def _referents(mentions: Mentions, names: Names, rows: Ints) -> Ints:
    """Return for a bare surname that several people in its text have, the key of the full name that came last before.

    Where none came before, it is the first that comes after.
    """
    referents = np.zeros(len(rows), np.int64)
    words = names.written.by_text(names.written.codes)
    is_placed = mentions.starts != NONE
    is_full = is_placed & (mentions.weights >= LIKELY) & (names.is_personal & ~names.is_lower)[rows]
    full = is_full.nonzero()[0]
    if len(full) < 2:
        return referents
    families = numbered(paired(mentions.pieces, np.append(words.values, 0)[words.starts[1:] - 1][rows]))[1]
    untitled = words.where(~marked(words.values, HONORIFIC))
    given_names = np.append(untitled.values, 0)[untitled.starts[rows[full]]]
    people = full[numbered(paired(families[full], given_names))[0]]
    is_shared = np.bincount(families[people], minlength=len(rows))[families] > 1
    full = full[is_shared[full]]
    short = (is_shared & is_placed & (untitled.sizes[rows] == 1)).nonzero()[0]
    if len(short):
        turns = families * len(rows) + np.sort(mentions.starts).searchsorted(mentions.starts)
        full = full[np.argsort(turns[full], kind="stable")]
        earliest = families[full].searchsorted(families[short])
        last = np.maximum(turns[full].searchsorted(turns[short]) - 1, earliest)
        referents[short] = names.words.name_keys[rows[full[last]]]
    return referents
