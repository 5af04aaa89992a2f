"""What the text says of which person one occurrence of a name means."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from linkwalk.linking.mentions.names import Names
from linkwalk.linking.mentions.tables import NONE, Mentions
from linkwalk.linking.spans.detection import LIKELY
from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.hashing import looked_up
from linkwalk.runtime.ragged import numbered, paired
from linkwalk.runtime.searching import place_of
from linkwalk.text.language import HONORIFIC, language_of, marked
from linkwalk.text.passage import COMMA, DOT, SPACE, Passage, WordTable
from linkwalk.text.word_lists import FEMALE_TITLES, GENERATIONS, MALE_TITLES

FEMALE = 1  # among the sexes, in which 2 is male and 0 is neither
_HASH_BITS = 8  # a word's code has its marks below these, and those differ by language
_EACH_GENERATION = [frozenset([word]) for word in sorted(GENERATIONS)]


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
    return word_values(*_EACH_GENERATION)(codes)


def persons(passage: Passage, mentions: Mentions, names: Names, rows: Ints) -> Persons:
    """Read the titles and suffixes that stand in each mention or beside it. `rows` are the mentions' names."""
    words, written = passage.table, names.written
    codes = np.concatenate([words.codes, written.codes])
    titles = word_values(FEMALE_TITLES, MALE_TITLES)(codes), generations_of(codes)
    stretches = (
        mentions.pieces,
        mentions.starts,
        mentions.ends,
        written.firsts[rows],
        written.firsts[rows + 1],
    )
    sexes, generations = _beside(words, passage.offsets, passage.lengths, stretches, *titles)
    return Persons(sexes, generations, _referents(mentions, names, rows))


@kernel
def _beside(
    words: WordTable,
    offsets: Ints,
    lengths: Ints,
    stretches: tuple[Ints, ...],
    sexes: Ints,
    generations: Ints,
) -> tuple[Ints, Ints]:
    """`sexes` and `generations` have a value for each word of the passage, and then for each word of the names."""
    pieces, starts, ends, name_firsts, name_stops = stretches
    found = np.zeros((2, len(pieces)), np.int64)
    for mention, piece in enumerate(pieces):
        if name_stops[mention] - name_firsts[mention] > 1:
            found[0, mention] = sexes[len(words.codes) + name_firsts[mention]]
            found[1, mention] = generations[len(words.codes) + name_stops[mention] - 1]
        if starts[mention] != NONE and ends[mention] <= lengths[piece]:
            before = place_of(words.starts, offsets[piece] + starts[mention] - 1)
            after = place_of(words.starts, offsets[piece] + ends[mention] - 1) + 1
            if sexes[before] and words.gaps[before + 1] | DOT == DOT | SPACE:
                found[0, mention] = sexes[before]
            if generations[after] and words.high[after] and words.gaps[after] | COMMA == COMMA | SPACE:
                found[1, mention] = generations[after]
    return found[0], found[1]


def _referents(mentions: Mentions, names: Names, rows: Ints) -> Ints:
    """Return for a bare surname that several people in its text have, the key of the full name that came last before.

    Where none came before, it is the first that comes after.
    """
    referents = np.zeros(len(rows), np.int64)
    is_placed = mentions.starts != NONE
    is_full = is_placed & (mentions.weights >= LIKELY) & (names.is_personal & ~names.is_lower)[rows]
    full = is_full.nonzero()[0]
    if len(full) < 2:
        return referents
    words = names.written.by_text(names.written.codes)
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
