"""The lexicon: the distinct words of a knowledge base's names, found by a wrong letter or by their beginning."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

import numpy as np

from linkwalk.kb.columns import Layer, LayerWriter, Table, packed
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import Ragged, run_starts
from linkwalk.text.language import Language, Words
from linkwalk.text.tokens import are_letters, one_edit_keys_of_each

FILTER_BYTES = 8  # for each word. Hundreds of wrong spellings are tried for each right one.
RESPELT_AT_ONCE = 500  # words, since their spellings take memory
LONGEST_RESPELT = 40  # letters


def write_lexicon(writer: LayerWriter, names: Iterable[Words]) -> None:
    """Write the words in alphabetical order. `names` has the best-known first, which gives each word its `place`."""
    keys = np.zeros(0, np.int64)
    powers = [np.zeros(0, np.int64)]
    spellings = []
    for words in names:
        firsts = np.sort(np.unique(words.tokens.hashes, return_index=True)[1])
        keys = np.append(keys, words.tokens.hashes[firsts])
        powers.append(words.tokens.powers[firsts])
        spellings += words.written(firsts)
    firsts = np.unique(keys, return_index=True)[1].tolist()
    order = np.array(sorted(firsts, key=spellings.__getitem__), np.int64)
    writer.add("words.id", keys[order])
    writer.add("words.power", np.concatenate(powers)[order])
    writer.add("words.place", order.astype(np.int32))
    writer.add("words.spelling", packed([spellings[word] for word in order.tolist()]))
    writer.add_index("words.by_id", keys[order], np.arange(len(order)))
    writer.add_filter("words.by_id", keys[order], FILTER_BYTES)


class Lexicon(Table):
    """A row for each word. A word stays when its last page goes, since it only leads to a lookup of pages."""

    def __init__(self, base: Layer, patch: Layer | None = None) -> None:
        super().__init__("words", base, patch, has_nodes=False)
        self.key = self._column("id")  # the hash of its letters
        self.power = self._column("power")  # by which that is joined to other words' hashes
        self.spelling = self._text_column("spelling")

    def has(self, keys: Ints) -> Flags:
        """Return whether some name has each word."""
        return np.bincount(self._find("id", keys, 1)[0], minlength=len(keys)) > 0

    def one_letter_off(self, language: Language, spellings: Sequence[str]) -> Ragged:
        """Return for each plain spelling the words that have a letter changed, added or dropped, or two swapped."""
        found = [np.zeros(0, np.int64)]
        for start in range(0, len(spellings), RESPELT_AT_ONCE):
            some = spellings[start : start + RESPELT_AT_ONCE]
            words = language.split([word if len(word) <= LONGEST_RESPELT else "" for word in some])
            starts, keys = one_edit_keys_of_each(words.points, words.offsets, are_letters(words.points))
            which, rows = self._find("id", keys, 1)
            owners = starts.searchsorted(which, "right") - 1
            found.append((start + owners << 32 | rows)[keys[which] != words.name_keys[owners]])
        pairs = np.sort(np.concatenate(found))
        pairs = pairs[run_starts(pairs)]
        return Ragged.grouped(pairs >> 32, pairs & 0xFFFFFFFF, len(spellings))

    def beginning_with(self, prefix: str, limit: int) -> Ints:
        """Return the words that begin with a normalised prefix, those of the best-known names first."""
        rows = _beginning_with(self.base, prefix.encode(), limit)
        if self.patch is None:
            return rows
        return np.append(self.size + _beginning_with(self.patch, prefix.encode(), limit), rows)


def _beginning_with(layer: Layer, prefix: bytes, limit: int) -> Ints:
    spellings = Ragged(layer["words.spelling.starts"], layer["words.spelling"])
    first, stop = (
        bisect_left(range(len(spellings)), bound, key=lambda row: spellings[row].tobytes())
        for bound in (prefix, prefix + b"\xff")
    )
    places = layer["words.place"][first:stop]
    best = np.argpartition(places, limit)[:limit] if len(places) > limit else np.arange(len(places))
    return first + best[np.argsort(places[best])]
