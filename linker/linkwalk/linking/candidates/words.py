"""Compares names by their stemmed words, the rare ones counting for more."""

from collections.abc import Sequence

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import rarity
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Lists, Ragged, best_of, numbered, paired, ranked
from linkwalk.text.language import FILLER, marked

POSTINGS = 5  # pages that are read for each word, as a multiple of K
VOCABULARY_POSTINGS = 20  # terms share their words far more than names do


class WordQuery:
    """The distinct stems of some names, each with its rarity."""

    def __init__(self, kb: KnowledgeBase, names: Sequence[str]) -> None:
        self._kb = kb
        words = kb.about.language.read(names)
        stems = words.by_text(words.stems).where(~marked(words.stems, FILLER))
        distinct = numbered(paired(stems.owners, stems.values))[0]
        self._owners, self._stems = stems.owners[distinct], stems.values[distinct]
        self._counts = kb.pages.stem_counts(self._stems)
        self._weights = rarity(self._counts, kb.pages.size)
        self._starts = self._owners.searchsorted(np.arange(len(names) + 1))
        self._totals = Ragged(self._starts, self._stems).totals(self._weights)

    @property
    def has_unseen(self) -> Flags:
        """Whether each name has a word that no page has, as a misspelt one does. So has a name with no words."""
        unseen = self._counts == 0
        return np.asarray((np.bincount(self._owners, unseen, len(self._totals)) > 0) | (self._totals == 0))

    def coverage(self, names: Ints, pages: Ints) -> tuple[Floats, Floats]:
        """Return the share of each name that its page has, and of the page that the name has."""
        stems = self._kb.pages.stems(pages)
        own = Lists(self._starts, self._stems)
        return _coverage(own, self._weights, self._totals, names, stems.lists, self._kb.pages.weight(pages))

    def search(self, any_word: Flags, every_word: Flags, limit: int) -> tuple[Ints, Ints]:
        """Return names and their best pages. To find all of a name's words, only the rarest one's pages are read."""
        order, places = ranked(self._owners, self._weights)
        owners = self._owners[order]
        asked = order[any_word[owners] | (every_word[owners] & (places == 0))]
        depth = limit * (VOCABULARY_POSTINGS if self._kb.about.holds.has_terms else POSTINGS)
        depths = np.where(any_word[self._owners[asked]], depth, depth // 2 + 1)
        which, pages = self._kb.pages.by_stem(self._stems[asked], depths)
        names = self._owners[asked][which]
        covered, covering = self.coverage(names, pages)
        kept = (any_word[names] | (covered > 0.99)).nonzero()[0]
        kept = kept[numbered(paired(names[kept], pages[kept]))[0]]
        fits = covered * np.where(any_word[names], covering + 0.5, 1)
        best = kept[best_of(names[kept], fits[kept].round(3), limit)]
        return names[best], pages[best]


@kernel
def _coverage(
    stems: Lists, weights: Floats, totals: Array, names: Ints, page_stems: Lists, page_totals: Array
) -> tuple[Floats, Floats]:
    found = np.zeros((2, len(names)), np.float32)
    for pair, name in enumerate(names):
        shared = 0.0
        for page_stem in range(page_stems.starts[pair], page_stems.starts[pair + 1]):
            for stem in range(stems.starts[name], stems.starts[name + 1]):
                shared += weights[stem] * (stems.values[stem] == page_stems.values[page_stem])
        found[0, pair] = min(shared / max(totals[name], 1e-6), 1)
        found[1, pair] = min(shared / max(page_totals[pair], 1e-6), 1)
    return found[0], found[1]
