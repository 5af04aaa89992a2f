"""Lists of names and removals, from CSV, TSV and Excel files. `read_names` is public."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from linkwalk.files.delimited import fault_in, lines_of
from linkwalk.files.pipes import rereadable
from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import Column, has_header, open_table, title_of
from linkwalk_client.errors import InvalidInput

COLUMNS: dict[str, Column] = {
    "id": ("id",),
    "name": ("name",),
    "aliases": ("aliases", "alias"),
    "type": ("type", "types"),
    "description": ("description", "definition"),
    "popularity": ("popularity", "population"),
    "parents": ("parents", "parent"),
    "same_as": ("same_as",),
    "source": ("source", "from"),
    "target": ("target", "to"),
}
NEW_NAME_PREFIX = "new:"  # of the ids that --new-names makes
QUERY = ("alias", "name", "query")
_ID, _ALIASES, _TARGET = (COLUMNS[name] for name in ("id", "aliases", "target"))


@dataclass(frozen=True)
class FormalName:
    """One entry of a list of names. `columns` pairs titles with values."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()  # other cells, each with its title


def columns_of(given: str) -> dict[str, str]:
    """Read column titles given as `name=TITLE,aliases=TITLE`."""
    known = {title_of(title): name for name, titles in COLUMNS.items() for title in titles}
    mapped = {}
    for pair in filter(None, map(str.strip, given.split(","))):
        name, _, title = (part.strip() for part in pair.partition("="))
        if title_of(name) not in known or not title:
            raise InvalidInput(f"--columns {pair}: give NAME=TITLE, with one of {', '.join(COLUMNS)}")
        mapped[known[title_of(name)]] = title
    return mapped


def read_names(
    path: Path, columns: Sequence[str] = (), titles: Mapping[str, str] | None = None
) -> Iterator[FormalName]:
    """Read a list of names. `columns` are the titles of others to keep, and `titles` its own for the usual ones."""
    titles = titles or {}
    usual = [
        (titles[name],) if name in titles else COLUMNS[name] for name in ("id", "name", "aliases", "type")
    ]
    with open_table(path, usual[:2]) as table:
        table.require([*columns, *titles.values()])
        for _, (identifier, name, aliases, types, *cells) in table.select(
            usual[:2], [*usual[2:], *zip(columns)]
        ):
            kept = tuple((title, cell) for title, cell in zip(columns, cells, strict=True) if cell)
            yield FormalName(identifier, name, several(aliases), several(types), kept)


def read_removals(path: Path) -> Iterator[tuple[str, str | None, str | None]]:
    """Yield rows of (id, alias, target). A cell with several aliases gives one row for each.

    Other columns are refused: under a mistyped title, a row meant for an alias would remove the whole page.
    """
    with open_table(path, [_ID]) as table:
        for cell in table.header:
            if cell.strip() and title_of(cell) not in (*_ID, *_ALIASES, *_TARGET):
                raise InvalidInput(
                    f"{path}: the column {cell!r} is not id, alias or target; rename or remove it"
                )
        if not all(cell.strip() for cell in table.header):
            raise InvalidInput(f"{path}: a column has no title; call it alias or target, or remove it")
        for _, (identifier, aliases, target) in table.select([_ID], [_ALIASES, _TARGET]):
            for alias in several(aliases) or (aliases or None,):
                yield identifier, alias, target or None


def read_uris(path: Path) -> list[str]:
    """Return a table's `uri`, `entity` or `id` column, or else a URI on each line."""
    column = ("uri", "entity", "id")
    with rereadable(path) as file:
        if has_header(file, [column]):
            with open_table(file, [column]) as table:
                uris = [uri for _, (uri,) in table.select([], [column]) if uri]
        else:
            uris = list(filter(None, map(str.strip, lines_of(file))))
    if fault := next(filter(None, map(fault_in, uris)), None):
        raise InvalidInput(f"{path}: {fault}")
    if not uris:
        raise InvalidInput(f"{path} lists no entity; put a URI on each line")
    return list(dict.fromkeys(map(as_written, uris)))


def several(cell: str) -> tuple[str, ...]:
    """Return the distinct values that `|` parts in a cell."""
    if not cell:
        return ()
    parts = map(str.strip, cell.split("|"))
    return tuple(dict.fromkeys(filter(None, parts)))
