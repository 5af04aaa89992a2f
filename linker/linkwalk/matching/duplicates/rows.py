"""A list that is searched for duplicates, as arrays: its distinct names, its columns and its graph."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.files.table import title_of
from linkwalk.matching.column_kinds import DESCRIPTION, TYPE
from linkwalk.matching.columns import Column
from linkwalk.matching.contrasts import contrasts_of
from linkwalk.matching.differences import is_placeholder
from linkwalk.matching.index import build_index
from linkwalk.matching.lists import heaviest, sorted_lists
from linkwalk.matching.spellings import KEY, as_typed
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Ragged, among, best_of, distinct, numbered
from linkwalk.text.names import normalise, words
from linkwalk.text.writing import signs_of

DESCRIPTION_CHARACTERS = 500
MOST_NEIGHBOURS = 200  # of a row, that are compared
MOST_READ = 300  # names that are read for each name, to find those that hold all its words
_POSSESSIVE = re.compile(r"['’]s |s' ", re.IGNORECASE)
_PARTNERSHIP = re.compile(r"\band\b|&", re.IGNORECASE)


class Rows:
    """The rows of a list in which duplicates are looked for.

    Rows that are the same once normalised share a name, and `name_of` numbers those. `edges` are pairs of rows.
    """

    def __init__(self, rows: Sequence[FormalName], edges: Iterable[tuple[int, int]]) -> None:
        self.size = len(rows)
        owners = np.arange(self.size).repeat([1 + len(row.aliases) for row in rows])
        spellings, spelling_of = distinct([name for row in rows for name in (row.name, *row.aliases)])
        numbers = distinct([(normalise(as_typed(name)), signs_of(name)) for name in spellings])[1]
        self.names: list[str] = [spellings[first] for first in numbered(numbers)[0].tolist()]
        names = numbers[spelling_of]
        self.name_of: Ints = names[owners.searchsorted(np.arange(self.size))]
        self.is_blank = np.array(list(map(is_placeholder, self.names)))
        self.spellings = sorted_lists(owners, names, self.size)  # each row's name and aliases
        self._spelt = self.spellings.owners << 32 | self.spellings.values
        self.holders = sorted_lists(names, owners, len(self.names))
        self.index = build_index(self.names)
        self.contrasts = contrasts_of(self.index.spellings, np.arange(len(self.names)))
        self.columns = list(_columns(rows))

        offsets, table = self.index.spellings.word_offsets, self.index.spellings.words
        vocabulary, word_of = np.unique(table[:, KEY], return_inverse=True)
        name_of_word = Ragged(offsets, word_of).owners
        self.first_words = np.append(word_of, -1)[offsets[:-1]]
        self.last_words = np.append(word_of, -1)[offsets[1:] - 1]
        self.words = sorted_lists(name_of_word, word_of, len(self.names))
        self.word_names = sorted_lists(word_of, name_of_word, len(vocabulary))
        self.longer_names = self._longer_names()
        self.is_possessive = np.array([bool(_POSSESSIVE.search(name)) for name in self.names])
        self.is_partnership = np.array([bool(_PARTNERSHIP.search(name)) for name in self.names])
        # "Quill" may be short for "Ada Quill", and not for "Quill's house" or "Holm and Quill".
        is_plain = ~(self.is_possessive | self.is_partnership)
        self.full_forms = self.longer_names.where(is_plain[self.longer_names.values])

        ends = np.array([edge for edge in edges if edge[0] != edge[1]], np.int64).reshape(-1, 2)
        self.linked = sorted_lists(ends.ravel(), ends[:, ::-1].ravel(), self.size)
        self.degrees = self.linked.sizes
        self.neighbour_weights = (1 / np.log(2 + self.degrees)).astype(np.float32)
        self.neighbours = heaviest(self.linked, self.neighbour_weights, MOST_NEIGHBOURS)
        self.context, self.context_weights = self._context()

    def are_called_alike(self, left: Ints, right: Ints) -> Flags:
        """Return for pairs of rows whether the name of one is the name or an alias of the other.

        An alias that both have is not enough, since two people may both be called "John".
        """
        found = np.zeros(len(left), np.bool_)
        for row, names in ((left, self.name_of[right]), (right, self.name_of[left])):
            found |= among(row << 32 | names, self._spelt) & ~self.is_blank[names]
        return found

    def _longer_names(self) -> Ragged:
        """Return for each name the longer ones that hold all its words, as "Ada Quill" does for "Quill"."""
        best = best_of(self.words.owners, -self.word_names.sizes[self.words.values], 1)
        rarest = np.full(len(self.names), -1)
        rarest[self.words.owners[best]] = self.words.values[best]
        found = _holding_all(
            self.words.starts, self.words.values, rarest, self.word_names.starts, self.word_names.values
        )
        return Ragged(*found)

    def _context(self) -> tuple[Ragged, Floats]:
        """Return the words of each row's neighbours, which two rows share even where the neighbours are duplicates."""
        words = self.words.take(self.name_of[self.neighbours.values])
        context = sorted_lists(self.neighbours.owners[words.owners], words.values, self.size)
        uses = np.bincount(context.values, minlength=len(self.word_names))
        weights = (np.log1p(self.size / (1 + uses)) / np.log1p(self.size)).astype(np.float32) ** 2
        return heaviest(context, weights, MOST_NEIGHBOURS), weights


def _columns(rows: Sequence[FormalName]) -> Iterable[Column]:
    cells: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    compared_title = cache(title_of)
    for number, row in enumerate(rows):
        for kind in row.types:
            cells[TYPE.name].append((number, kind))
        for title, value in row.columns:
            if (title := compared_title(title)) == DESCRIPTION.name:
                value = _without_name(value, row.name)
            cells[title].append((number, value))
    return (Column(title, column, len(rows)) for title, column in cells.items())


def _without_name(description: str, name: str) -> str:
    """Return a description's opening less the words of its own name, which namesakes would share."""
    own = set(words(name))
    return " ".join(word for word in words(description[:DESCRIPTION_CHARACTERS]) if word not in own)


@kernel
def _holding_all(
    starts: Ints, words: Ints, rarest: Ints, name_starts: Ints, names: Ints
) -> tuple[Ints, Ints]:
    found_starts = np.zeros(len(starts), np.int64)
    found = np.empty(len(starts) + MOST_READ, np.int64)
    for name in range(len(rarest)):
        count = found_starts[name]
        if count + MOST_READ > len(found):
            found = np.concatenate((found, found))
        first, stop = (
            (name_starts[rarest[name]], name_starts[rarest[name] + 1]) if rarest[name] >= 0 else (0, 0)
        )
        for other in names[first : min(stop, first + MOST_READ)]:
            own = starts[name]
            for word in words[starts[other] : starts[other + 1]]:
                own += own < starts[name + 1] and words[own] == word
            if own == starts[name + 1] and starts[other + 1] - starts[other] > own - starts[name]:
                found[count] = other
                count += 1
        found_starts[name + 1] = count
    return found_starts, found[: found_starts[-1]].copy()
