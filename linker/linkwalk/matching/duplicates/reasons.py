"""Says in words what two rows have in common, and what they do not."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.agreement import ALIKE, CLOSE, DIFFERENT, EQUAL
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.lists import shared
from linkwalk.runtime.arrays import Ints

_OF_LEVELS = {"the same": (EQUAL,), "nearly the same": (CLOSE, ALIKE), "another": (DIFFERENT,)}


def reasons(given: Sequence[FormalName], rows: Rows, others: Ints) -> Iterator[str]:
    """Yield for each row how it compares with another row, or nothing where that is -1."""
    own = np.arange(rows.size)
    partners = np.where(others >= 0, others, own)
    neighbours = shared(rows.neighbours, np.ones(rows.size, np.float32), own, partners).astype(int).tolist()
    levels = [column.compare(own, partners).levels.tolist() for column in rows.columns]

    @cache
    def of_cells_and_graph(shared_neighbours: int, *own_levels: int) -> str:
        said = ""
        for phrase, wanted in _OF_LEVELS.items():
            compared = zip(rows.columns, own_levels, strict=True)
            if titles := [column.title for column, level in compared if level in wanted]:
                said += f"; {phrase} {', '.join(titles)}"
        if shared_neighbours:
            said += f"; {shared_neighbours} shared neighbour{'s' if shared_neighbours > 1 else ''}"
        return said

    endings = map(of_cells_and_graph, neighbours, *levels)
    for other, likeness, ending in zip(others.tolist(), _of_names(rows, partners), endings, strict=True):
        yield f"{likeness} {given[other].name!r} ({given[other].id}){ending}" if other >= 0 else ""


def _of_names(rows: Rows, partners: Ints) -> list[str]:
    """Return how each row's name is like its partner's."""
    own, other = rows.name_of, rows.name_of[partners]
    in_common = shared(rows.words, np.ones(len(rows.word_names), np.float32), own, other)
    aliases = shared(rows.spellings, np.ones(len(rows.names), np.float32), np.arange(rows.size), partners)
    is_held = in_common == rows.words.sizes[own]
    holds = in_common == rows.words.sizes[other]
    phrases = {
        "the same name as": own == other,
        "shares an alias with": aliases > 0,
        "the same words as": is_held & holds,
        "a shorter form of": is_held,
        "a longer form of": holds,
        "like": np.ones(rows.size, np.bool_),
    }
    strongest = np.argmax(list(phrases.values()), axis=0)
    texts = list(phrases)
    return [texts[place] for place in strongest.tolist()]
