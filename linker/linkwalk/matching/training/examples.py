"""Aliases with their right answers, and how well a scoring of their windows ranks those answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from linkwalk.matching.catalogue import MAX_NAME_LENGTH, Catalogue
from linkwalk.matching.index import Pairs
from linkwalk.matching.spellings import Spellings, spell
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk_client.errors import InvalidInput

RANKS_COUNTED = 20


@dataclass(frozen=True)
class Examples:
    """Distinct aliases. One may have no answer or several, each the row of a formal name."""

    spellings: Spellings
    answers: Pairs
    owners: Ints

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str]], catalogue: Catalogue, label: str) -> Self:
        """Return the examples that some pairs of an alias and an id give."""
        places = catalogue.places
        aliases: dict[str, int] = {}
        answers = set()
        for alias, identifier in rows:
            if identifier and identifier not in places:
                raise InvalidInput(
                    f"{label} alias {alias!r} has the id {identifier!r}, which is not among the names; "
                    "add it there or remove the row"
                )
            if len(alias) > MAX_NAME_LENGTH:
                raise InvalidInput(
                    f"a {label} alias of the id {identifier!r} is longer than {MAX_NAME_LENGTH:,} "
                    "characters; shorten it"
                )
            number = aliases.setdefault(alias, len(aliases))
            if identifier:
                answers.add((number, places[identifier]))
        if not answers:
            raise InvalidInput(f"there are no {label} examples; give rows of alias and id")
        return cls(spell(aliases), Pairs(*np.array(sorted(answers)).T.copy()), catalogue.owners)

    def __len__(self) -> int:
        return len(self.spellings.word_offsets) - 1

    def are_right(self, pairs: Pairs) -> Flags:
        """Return whether each pair's name is one that its query means."""
        size = len(self.owners)
        known = self.answers.query_rows * size + self.answers.rows
        return np.isin(pairs.query_rows * size + self.owners[pairs.rows], known)


def mean_reciprocal_rank(query_rows: Ints, right: Flags, scores: Floats, queries: int) -> float:
    """Return the mean reciprocal rank in per cent, cut at 20. With one answer a query, it is the paper's MAP."""
    order = np.lexsort((-scores, query_rows))
    ranks = np.arange(len(order)) - np.searchsorted(query_rows, query_rows) + 1
    best = np.zeros(queries)
    np.maximum.at(best, query_rows, right[order] * (ranks <= RANKS_COUNTED) / ranks)
    return float(100 * best.mean())
