"""The formal names of a list, and which of them each indexed spelling belongs to."""

import json
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.files.table import title_of
from linkwalk.matching.columns import Column
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk_client.errors import InvalidInput

MAX_NAME_LENGTH = 1000


@dataclass(frozen=True)
class Catalogue:
    """Spellings are numbered with the formal names first, then the aliases."""

    # Tuples of strings, unlike lists, are not walked again by each garbage collection.
    ids: tuple[str, ...]
    names: tuple[str, ...]
    aliases: tuple[str, ...]
    owners: Ints  # for each spelling, the place of its formal name
    members: dict[str, Ints]  # for each type, case-folded, the places of its formal names
    columns: dict[str, Column]  # by their titles

    @classmethod
    def of(cls, formal_names: Iterable[FormalName]) -> Self:
        """Make a catalogue of names.

        A repeated id is one entity: its first name is the formal one, and later ones are aliases.
        """
        places: dict[str, int] = {}
        names: list[str] = []
        aliases: list[str] = []
        alias_owners = array("q")
        members: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        cells: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for formal in formal_names:
            place = places.setdefault(formal.id, len(names))
            if place == len(names):
                names.append(formal.name)
            for spelling in (formal.name, *formal.aliases):
                if len(spelling) > MAX_NAME_LENGTH:
                    raise InvalidInput(
                        f"id {formal.id!r}: a name is longer than {MAX_NAME_LENGTH:,} characters; shorten it"
                    )
                if spelling != names[place]:
                    aliases.append(spelling)
                    alias_owners.append(place)
            for title, value in formal.columns:
                cells[title_of(title)].append((place, value))
            for name_type in formal.types:
                members[name_type.casefold()].append(place)
        owners = np.concatenate([np.arange(len(names)), np.array(alias_owners, np.int64)])
        by_type = {key: np.array(value) for key, value in members.items()}
        return cls(tuple(places), tuple(names), tuple(aliases), owners, by_type, _columns(cells, len(names)))

    def spellings(self) -> Iterator[str]:
        """Yield every name, and then every alias."""
        yield from self.names
        yield from self.aliases

    def spelling(self, row: int) -> str:
        """Return the name or the alias that has this place among the `spellings`."""
        return self.names[row] if row < len(self.names) else self.aliases[row - len(self.names)]

    @cached_property
    def places(self) -> dict[str, int]:
        """The place of each id among the formal names."""
        return {identifier: place for place, identifier in enumerate(self.ids)}

    def allowed(self, name_type: str | None, without: Collection[str] = ()) -> Flags:
        """Return for each spelling whether its formal name has the type, and an id that is not in `without`."""
        chosen = np.full(len(self.names), name_type is None)
        if name_type is not None:
            chosen[self.members.get(name_type.casefold(), [])] = True
        chosen[[self.places[identifier] for identifier in without if identifier in self.places]] = False
        return chosen[self.owners]

    def write(self, path: Path) -> None:
        """Write the list as JSON."""
        stored = {
            "ids": self.ids,
            "names": self.names,
            "aliases": self.aliases,
            "alias_owners": self.owners[len(self.names) :].tolist(),
            "members": {key: value.tolist() for key, value in self.members.items()},
            "columns": {title: list(column.pairs()) for title, column in self.columns.items()},
        }
        path.write_text(json.dumps(stored), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> Self:
        """Read what `write` wrote."""
        stored = json.loads(path.read_text(encoding="utf-8"))
        owners = np.concatenate([np.arange(len(stored["ids"])), np.array(stored["alias_owners"], np.int64)])
        members = {key: np.array(value, np.int64) for key, value in stored["members"].items()}
        return cls(
            tuple(stored["ids"]),
            tuple(stored["names"]),
            tuple(stored["aliases"]),
            owners,
            members,
            _columns(stored.get("columns", {}), len(stored["ids"])),
        )


def _columns(cells: Mapping[str, Iterable[tuple[int, str]]], rows: int) -> dict[str, Column]:
    return {title: Column(title, pairs, rows) for title, pairs in cells.items()}
