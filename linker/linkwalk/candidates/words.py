"""Compares names by their stemmed words, the rare ones counting for more."""

from collections.abc import Sequence

import numpy as np

from linkwalk.store.extract.tables import Extract
from linkwalk.text.language import FILLER, marked
from linkwalk.types.arrays import Flags, Floats, Ints
from linkwalk.types.ragged import paired, ranked

POSTINGS = 5  # pages that are read for each word, as a multiple of K
VOCABULARY_POSTINGS = 20  # terms share their words far more than names do


class WordQuery:
    def __init__(self, extract: Extract, names: Sequence[str]) -> None:
        self._extract = extract
        words = extract.language.read(names)
        stems = words.by_text(words.stems).where(~marked(words.stems, FILLER))
        self._keys, distinct = np.unique(paired(stems.owners, stems.values), return_index=True)
        self._owners, self._stems = stems.owners[distinct], stems.values[distinct]
        self._weights = extract.rarity(self._stems)
        self._totals = np.bincount(self._owners, self._weights, len(names))

    @property
    def has_unseen(self) -> Flags:
        """Whether each name has a word that no page has, as a misspelt one does. So has a name with no words."""
        unseen = self._extract.pages.counts("stem", self._stems) == 0
        return np.asarray((np.bincount(self._owners, unseen, len(self._totals)) > 0) | (self._totals == 0))

    def coverage(self, names: Ints, pages: Ints) -> tuple[Floats, Floats]:
        """The share of each name that its page has, and of the page that the name has."""
        if not len(self._keys):
            return np.zeros(len(pages), np.float32), np.zeros(len(pages), np.float32)
        stems = self._extract.pages.lists("stems", pages)
        keys = paired(names.repeat(stems.sizes), stems.values)
        places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        shared = stems.totals(self._weights[places] * (self._keys[places] == keys))
        wholes = self._totals[names], self._extract.pages.column("weight", pages)
        covered, covering = (
            np.minimum(shared / np.maximum(whole, 1e-6), 1).astype(np.float32) for whole in wholes
        )
        return covered, covering

    def search(self, any_word: Flags, every_word: Flags, limit: int) -> tuple[Ints, Ints]:
        """Names and their best pages. For every word, only the pages of the rarest need be read."""
        order, places = ranked(self._owners, self._weights)
        owners = self._owners[order]
        asked = order[any_word[owners] | (every_word[owners] & (places == 0))]
        depth = limit * (VOCABULARY_POSTINGS if self._extract.holds == "terms" else POSTINGS)
        depths = np.where(any_word[self._owners[asked]], depth, depth // 2 + 1)
        which, pages = self._extract.pages.find("stem", self._stems[asked], depths)
        names = self._owners[asked][which]
        covered, covering = self.coverage(names, pages)
        kept = (any_word[names] | (covered > 0.99)).nonzero()[0]
        kept = kept[np.sort(np.unique(paired(names[kept], pages[kept]), return_index=True)[1])]
        order, places = ranked(
            names[kept], (covered * np.where(any_word[names], covering + 0.5, 1))[kept].round(3)
        )
        best = kept[order[places < limit]]
        return names[best], pages[best]
