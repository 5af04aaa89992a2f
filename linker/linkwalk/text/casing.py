"""How running text writes words and names: in lower case, or with capitals that no rule of layout explains."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain

import numpy as np

from linkwalk.runtime.arrays import Array, Flags, Ints, ShortInts
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import among
from linkwalk.runtime.searching import first_places
from linkwalk.text.language import Words
from linkwalk.text.tokens import LOWER, MIXED, TITLE, UPPER

# The columns of counts. A capitalised phrase is WHOLE, or a PART of a longer run of capitalised words.
# A word is also counted where it stands next to a capitalised one, and where it begins or ends a person's name.
IN_LOWER, WHOLE, PART, OPENING, ACRONYM, BEFORE_NAME, AFTER_NAME, GIVEN_NAME, FAMILY_NAME = range(9)
COLUMNS = 9
LONGEST_PHRASE = 5
_STOPS = np.array(sorted(map(ord, '\0\n.!?:"“')))


@dataclass(frozen=True)
class Casing:
    """Counts by the key of a word or phrase, over a text of so many `words`."""

    keys: Ints
    counts: ShortInts
    words: int

    def of(self, keys: Ints) -> ShortInts:
        """Return a row of counts for each key."""
        return _counts_of(self.keys, self.counts, keys.astype(np.int64))


@kernel
def _counts_of(known: Ints, counts: ShortInts, keys: Ints) -> ShortInts:
    found = np.zeros((len(keys), COLUMNS), np.int32)
    for number, place in enumerate(first_places(known, keys)):
        if len(known) and known[place] == keys[number]:
            for column in range(COLUMNS):
                found[number, column] = counts[place, column]
    return found


@cache
def english_casing() -> Casing:
    """Return the shipped counts, which `workshop.english_casing` makes."""
    with files("linkwalk.text").joinpath("english_casing.npz").open("rb") as file, np.load(file) as stored:
        keys, counts = stored["keys"], stored["counts"].astype(np.int32, order="C")
        # A knowledge base's counts are read-only too, so one compiled kernel serves both.
        keys.flags.writeable = counts.flags.writeable = False
        return Casing(keys, counts, int(stored["words"]))


def count_casing(texts: Iterable[Words], names: Ints, people: Words) -> Casing:
    """Count how each word is cased, and each longer phrase whose key is among the sorted `names`."""
    keys = np.zeros(0, np.int64)
    counts = np.zeros((0, COLUMNS), np.int32)
    total = 0
    for words in chain([people], texts):
        total += 0 if words is people else len(words)
        phrase_counts = _name_parts(people) if words is people else _phrase_counts(words, names)
        seen, columns = map(np.concatenate, zip(*phrase_counts, strict=True))
        merged, back = np.unique(np.concatenate([keys, seen]), return_inverse=True)
        grown = np.bincount(back[len(keys) :] * COLUMNS + columns, minlength=len(merged) * COLUMNS)
        grown = grown.reshape(-1, COLUMNS)
        grown[back[: len(keys)]] += counts
        keys, counts = merged, grown.astype(np.int32)
    return Casing(keys, counts, total)


def gaps_holding(words: Words, signs: Array) -> Flags:
    """Return whether any of the sorted code points stands between each word and the one before."""
    places = among(words.points.astype(np.int64), signs).nonzero()[0]
    found = np.zeros(len(words) + 1, np.bool_)
    following = words.tokens.starts.searchsorted(places)
    found[following[places >= np.concatenate([[0], words.tokens.ends])[following]]] = True
    return found[:-1]


def _name_parts(people: Words) -> Iterator[tuple[Ints, Ints]]:
    full = people.sizes > 1
    for places, column in ((people.firsts[:-1], GIVEN_NAME), (people.firsts[1:] - 1, FAMILY_NAME)):
        yield people.tokens.hashes[places[full]], np.full(full.sum(), column)


def _phrase_counts(words: Words, names: Ints) -> Iterator[tuple[Ints, Ints]]:
    shapes, opens = words.tokens.shapes, gaps_holding(words, _STOPS)
    opens[:1] = True
    high = (shapes == TITLE) | (shapes == UPPER) | (shapes == MIXED)
    touching = np.zeros(len(words) + 1, np.bool_)  # both this word and the one before are capitalised
    touching[1:-1] = high[1:] & high[:-1] & (words.tokens.starts[1:] - words.tokens.ends[:-1] == 1)
    touching[1:-1] &= ~opens[1:] & ~(opens[:-1] & (words.codes[:-1] & 1 > 0))
    for beside, column in (
        (words.tokens.hashes[:-1][(high & ~opens)[1:]], BEFORE_NAME),
        (words.tokens.hashes[1:][high[:-1] & ~opens[1:]], AFTER_NAME),
    ):
        yield beside, np.full(len(beside), column)
    sentences = opens.cumsum()
    for size in range(1, LONGEST_PHRASE + 1):
        firsts = np.arange(max(len(words) - size + 1, 0))
        firsts = firsts[sentences[firsts] == sentences[firsts + size - 1]]
        keys = words.keys(firsts, firsts + size)
        if size > 1:
            order = np.argsort(keys)  # a search in order is several times as fast
            known = order[among(keys[order], names)]
            firsts, keys = firsts[known], keys[known]
        lasts = firsts + size - 1
        capitalised = high[firsts] & (shapes[lasts] != LOWER)
        columns = np.where(
            capitalised, np.where(touching[firsts] | touching[lasts + 1], PART, WHOLE), IN_LOWER
        )
        if size == 1:
            columns[capitalised & opens[firsts]] = OPENING
            columns[shapes[firsts] == UPPER] = ACRONYM
        yield keys, columns
