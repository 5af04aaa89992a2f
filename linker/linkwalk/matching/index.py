"""Indexes the spellings of a list, and picks for each query the window of those worth scoring."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from linkwalk.matching.features import describe
from linkwalk.matching.spellings import KEY, LEGAL_FORM, TRAITS, Spellings, spell
from linkwalk.matching.texts import Texts, fingerprints
from linkwalk.matching.tfidf import ALL_POSTINGS, TfidfIndex, build_tfidf, closest, cosines
from linkwalk.runtime.arrays import Flags, Floats, Ints, ShortInts
from linkwalk.runtime.compiled import kernel

WINDOW = 30
_ACRONYM_WINDOW = 20
_NAMESAKES = 8
_POSTINGS_READ = 16_000


class Pairs(NamedTuple):
    """Query `query_rows[i]` and spelling `rows[i]`, in the order of the queries and then of the list."""

    query_rows: Ints
    rows: Ints


class NameIndex(NamedTuple):
    """All that is worked out once about the names of a list."""

    spellings: Spellings
    grams: TfidfIndex
    initials: TfidfIndex
    fingerprints: Ints  # sorted
    fingerprint_rows: Ints
    word_keys: ShortInts  # sorted, and closed by one that no word exceeds
    word_counts: Ints
    word_weights: Floats  # one for each of `spellings.words`
    end_keys: Ints  # sorted
    end_rows: Ints

    @property
    def size(self) -> int:
        """The number of spellings."""
        return len(self.fingerprints)

    def paper_window(self, queries: Spellings, allowed: Flags, width: int) -> Pairs:
        """Return the paper's window: the `width` highest tf-idf cosines, exactly."""
        return _pairs(closest(self.grams, queries.cores, allowed, width, ALL_POSTINGS))

    def wide_window(self, queries: Spellings, allowed: Flags, width: int = WINDOW) -> Pairs:
        """Return names that share rare grams with the query, equal it, spell it out, are its acronym, or end alike."""
        budget = max(_POSTINGS_READ, self.size // 16)
        return _pairs(
            closest(self.grams, queries.cores, allowed, width, budget),
            self._namesakes(queries.normalised, allowed, width),
            closest(self.initials, queries.acronyms, allowed, _ACRONYM_WINDOW, budget),
            self._namesakes(queries.initials, allowed, _NAMESAKES),
            *(self._with_ends(keys, allowed) for keys in _ends(queries)),
        )

    def own_window(self, asked: Ints, width: int, budget: int) -> Pairs:
        """Do as `wide_window` for some of the list's own spellings, reading only `budget` postings for each."""
        own, allowed = self.spellings, np.ones(self.size, np.bool_)
        found = _pairs(
            closest(self.grams, own.cores.take(asked), allowed, width + 1, budget),
            self._namesakes(own.initials.take(asked), allowed, _NAMESAKES),
            closest(self.initials, own.acronyms.take(asked), allowed, width // 2, budget),
            *(self._with_ends(keys[asked], allowed) for keys in _ends(own)),
        )
        return Pairs(asked[found.query_rows], found.rows)

    def counting(self, allowed: Flags) -> "NameIndex":
        """Return the index with words as rare as they would be if the list had these spellings alone."""
        places = np.searchsorted(self.word_keys, self.spellings.words[:, KEY])
        counted = allowed.repeat(np.diff(self.spellings.word_offsets))
        counts = np.bincount(places[counted], minlength=len(self.word_keys))
        return self._replace(word_counts=counts, word_weights=_rarity(counts, self.size)[places])

    def cosines(self, queries: Spellings, pairs: Pairs) -> Floats:
        """Return each pair's cosine over n-grams."""
        return cosines(self.grams, self.spellings.cores, queries.cores, *pairs)

    def describe(self, queries: Spellings, pairs: Pairs) -> tuple[Floats, ShortInts]:
        """Return the ranker's features of each pair."""
        weights = self.word_weights if queries is self.spellings else self.rarities(queries.words[:, KEY])
        return describe(
            queries, weights, pairs.query_rows,
            self.spellings, self.word_weights, pairs.rows, self.cosines(queries, pairs),
        )  # fmt: skip

    def rarities(self, keys: ShortInts) -> Floats:
        """Return how rare each word is in the list."""
        return _rarity(self.counts_of(keys), self.size)

    def counts_of(self, keys: ShortInts) -> Ints:
        """Return how often the list has each of these words."""
        places = np.searchsorted(self.word_keys, keys)
        return np.where(self.word_keys[places] == keys, self.word_counts[places], 0)

    def _namesakes(self, texts: Texts, allowed: Flags, width: int) -> Ints:
        wanted = fingerprints(texts)
        starts, ends = (np.searchsorted(self.fingerprints, wanted, side) for side in ("left", "right"))
        ends[np.diff(texts.offsets) == 0] = 0  # nothing is no one's name
        return _first_allowed(self.fingerprint_rows, starts, ends, allowed, width)

    def _with_ends(self, keys: Ints, allowed: Flags) -> Ints:
        starts, ends = (np.searchsorted(self.end_keys, keys, side) for side in ("left", "right"))
        ends[(keys == 0) | (ends - starts > _NAMESAKES)] = 0  # ends that many names have tell nothing
        return _first_allowed(self.end_rows, starts, ends, allowed, _NAMESAKES)


def _ends(names: Spellings) -> tuple[Ints, Ints]:
    """Return keys of each name's last word with its first, and with its first letter. A single word has 0 for both.

    They find a name whose middle is spelt out, cut to initials or missing, and so shares few grams.
    """
    firsts, lasts = names.word_offsets[:-1], names.word_offsets[1:] - 1
    several = (lasts > firsts).nonzero()[0]
    keys = np.zeros((2, len(firsts)), np.int64)
    last = lasts[several] - (names.words[lasts[several], TRAITS] & LEGAL_FORM > 0)
    openings = names.words[firsts[several], KEY], names.spaced.characters[names.spaced.offsets[several]]
    keys[:, several] = np.stack(openings).astype(np.int64) << 32 | names.words[last, KEY]
    return keys[0], keys[1]


def build_index(names: Iterable[str]) -> NameIndex:
    """Index some names."""
    spellings = spell(names)
    prints = fingerprints(spellings.normalised)
    order = np.argsort(prints, kind="stable")
    keys, places, counts = np.unique(spellings.words[:, KEY], return_inverse=True, return_counts=True)
    weights = _rarity(counts, len(prints))[places]
    ends = np.concatenate(_ends(spellings))
    by_ends = np.argsort(ends, kind="stable")
    return NameIndex(
        spellings,
        build_tfidf(spellings.cores),
        build_tfidf(spellings.initials),
        prints[order],
        order,
        np.append(keys, np.int32(0x7FFFFFFF)),
        np.append(counts, 0),
        weights,
        ends[by_ends],
        by_ends % max(len(prints), 1),
    )


def _rarity(counts: Ints, size: int) -> Floats:
    """Return an idf from near 0 to 1, whatever the list's size. In a short list no word has proved itself common."""
    size = max(size, 1000)
    surprise = np.log(size / np.maximum(counts, 1))
    return np.asarray(np.maximum(surprise / np.log(size), 0.05), np.float32)


def _pairs(*windows: Ints) -> Pairs:
    rows = np.sort(np.hstack(windows), axis=1)
    kept = rows >= 0
    kept[:, 1:] &= rows[:, 1:] != rows[:, :-1]
    return Pairs(np.ascontiguousarray(np.nonzero(kept)[0]), rows[kept])


@kernel
def _first_allowed(rows: Ints, starts: Ints, ends: Ints, allowed: Flags, width: int) -> Ints:
    found = np.full((len(starts), width), -1, np.int64)
    for query in range(len(starts)):
        count = 0
        for row in rows[starts[query] : ends[query]]:
            if count == width:
                break
            if allowed[row]:
                found[query, count] = row
                count += 1
    return found
