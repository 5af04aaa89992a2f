"""A list's other columns, such as a country, as evidence for or against a match."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from linkwalk.files.table import title_of
from linkwalk.matching.agreement import BLANK, DIFFERENT, EQUAL, Comparison, fitted_m
from linkwalk.matching.calibration import chances
from linkwalk.models.network import log_odds
from linkwalk.runtime.arrays import Doubles, Flags, Ints
from linkwalk.runtime.ragged import Ragged, ranked
from linkwalk.text.names import normalise
from linkwalk_client.errors import InvalidInput

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Column:
    holders: dict[str, Ints]  # for each value, the sorted places of its formal names
    filled: Flags


@dataclass(frozen=True)
class Columns:
    by_title: dict[str, Column]

    @classmethod
    def of(cls, cells: Mapping[str, Iterable[Sequence[object]]], count: int) -> Self:
        """Make a column.

        `cells` has pairs of a formal name's place and a value. A cell may hold several, parted by `|`.
        """
        columns = {}
        for title, pairs in cells.items():
            holders, filled = defaultdict(list), np.zeros(count, np.bool_)
            for place, cell in pairs:
                for value in values_of(str(cell)):
                    holders[value].append(place)
            unique = {value: np.unique(np.array(places, np.int64)) for value, places in holders.items()}
            for places in unique.values():
                filled[places] = True
            columns[title] = Column(unique, filled)
        return cls(columns)

    def cells(self) -> dict[str, list[tuple[int, str]]]:
        return {
            title: [(place, value) for value, places in column.holders.items() for place in places.tolist()]
            for title, column in self.by_title.items()
        }

    def groups(self, on: Sequence[Cells]) -> Iterator[tuple[str, Ints, Ints]]:
        """Yield for each cell that some queries share: its title, those queries, and the formal names that agree."""
        sharing = defaultdict(list)
        for number, cells in enumerate(on):
            for title, cell in cells.items():
                if title_of(title) not in self.by_title:
                    raise InvalidInput(
                        f"on: the list has no column {title!r}; it has {', '.join(self.by_title) or 'none'}"
                    )
                if values := values_of(cell):  # a blank says nothing
                    sharing[title_of(title), values].append(number)
        for (title, values), queries in sharing.items():
            holders = [self.by_title[title].holders.get(value, np.zeros(0, np.int64)) for value in values]
            yield title, np.array(queries), np.unique(np.concatenate(holders))

    def evidence(
        self, on: Sequence[Cells], queries: Ints, owners: Ints, odds: Doubles
    ) -> tuple[Doubles, dict[int, str]]:
        """Return the log odds that the cells add to each pair, and a title in which it differs, if any.

        What each column is worth is estimated from these queries' best names, by the `odds` of the names alone.
        """
        compared: dict[str, Comparison] = {}
        differing: dict[int, str] = {}
        by_query = Ragged.grouped(queries, np.arange(len(queries)), len(on))
        for title, asked, holders in self.groups(on):
            filled = self.by_title[title].filled
            levels, log_u = compared.setdefault(
                title, Comparison(np.full(len(owners), BLANK), np.zeros(len(owners)))
            )
            pairs = by_query.take(asked).values
            pairs = pairs[filled[owners[pairs]]]
            agrees = np.isin(owners[pairs], holders)
            share = (len(holders) + 0.5) / (np.count_nonzero(filled) + 1)
            levels[pairs] = np.where(agrees, EQUAL, DIFFERENT)
            log_u[pairs] = np.log(np.where(agrees, share, 1 - share))
            differing |= dict.fromkeys(pairs[~agrees].tolist(), title)
        if not compared:
            return np.zeros(len(owners)), differing
        # A tie says nothing: the column that breaks it agrees with one of the namesakes, however little it is worth.
        order, places = ranked(queries, odds)
        best = order[places == 0]
        shares = chances(queries, owners, odds)[best]
        is_alone = (
            np.bincount(queries, (odds == odds[best][queries[best].searchsorted(queries)]))[queries[best]]
            == 1
        )
        anchors = [
            Comparison(levels[best[is_alone]], log_u[best[is_alone]]) for levels, log_u in compared.values()
        ]
        found = fitted_m(anchors, log_odds(shares[is_alone], 1e-4))
        return np.sum(
            [one.odds(m) for one, m in zip(compared.values(), found, strict=True)], axis=0
        ), differing


def values_of(cell: str) -> tuple[str, ...]:
    """Return the values in a cell, in the form in which they are compared."""
    return tuple(normalise(part).replace(" ", "") for part in cell.split("|") if any(map(str.isalnum, part)))
