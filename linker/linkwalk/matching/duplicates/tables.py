"""The files of `linkwalk duplicates`: the list, its edges, and the answers that a person reviews."""

import csv
import io
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from linkwalk.files import graphrag_output
from linkwalk.files.name_lists import COLUMNS, FormalName, several
from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import Column, has_header, open_table, title_of
from linkwalk.kb.base import KnowledgeBase
from linkwalk.matching.column_kinds import DESCRIPTION
from linkwalk.matching.duplicates.answers import Duplicate
from linkwalk_client.errors import InvalidInput

ANSWER_COLUMNS = tuple(field.name for field in fields(Duplicate))
_NAME_PARTS: list[Column] = [
    ("first name", "firstname", "given name", "forename", "first"),
    ("last name", "lastname", "surname", "family name", "last"),
]
LONGEST_VALUE = 100  # characters; a longer cell is prose
# Titles of columns that describe the row, and not the thing that it names.
_OF_THE_ROW = re.compile(
    r"(.* )?(degree|frequency|count|weight|rank|score|ids|readable id|created|updated|modified|timestamp)( at)?|x|y"
)


def read_rows(
    path: Path, titles: Mapping[str, str], on: Sequence[str] = (), same: str = ""
) -> list[FormalName]:
    """Read a list with the columns in `on`, or by default with all that could tell its things apart.

    `titles` are its own for the usual columns. Rows with no `id` column are known by their lines. The column `same`
    is always read.
    """
    columns = _columns(titles or ({"name": "title"} if graphrag_output.is_entities(path) else {}))
    is_split = not has_header(path, [columns["name"]]) and has_header(path, _NAME_PARTS)
    naming = _NAME_PARTS if is_split else [columns["name"]]
    with open_table(path, naming) as table:
        table.require(
            [
                *on,
                *filter(None, [same]),
                *(title for name, title in titles.items() if name in ("id", "aliases", "type")),
            ]
        )
        known = set(map(table.position, [*columns.values(), *naming]))
        chosen = [table.position((title,)) for title in on] or [
            table.position(columns["description"]),
            *(place for place, title in enumerate(table.header) if place not in known and title.strip()),
        ]
        shown = {
            place: table.header[place].strip()
            for place in (*chosen, table.position((same,)) if same else None)
            if place is not None
        }
        if (described := table.position(columns["description"])) in shown:
            shown[described] = DESCRIPTION.name
        ids = [] if table.position(columns["id"]) is None else [columns["id"]]
        rows = []
        for line, values, cells in table.select_with_rest(
            ids, [columns["aliases"], columns["type"], *naming]
        ):
            key, aliases, types, *parts = values if ids else [str(line), *values]
            own = tuple(zip(shown.values(), map(str.strip, map(cells.__getitem__, shown)), strict=True))
            rows.append(FormalName(key, " ".join(filter(None, parts)), several(aliases), several(types), own))
    if not rows:
        raise InvalidInput(f"{path}: holds no names; add some below the header")
    return rows if on else with_telling_columns(rows, same)


def with_telling_columns(rows: Sequence[FormalName], same: str) -> list[FormalName]:
    """Return the rows less their prose, their counts and their row numbers, in which two duplicates differ anyway."""
    cells: dict[str, list[str]] = {}
    for row in rows:
        for title, value in row.columns:
            cells.setdefault(title, []).append(value)
    kept = {
        title
        for title, values in cells.items()
        if title_of(title) == title_of(same) or not _is_of_the_row(title, values)
    }
    return [_with_columns(row, kept) if len(kept) < len(cells) else row for row in rows]


def _with_columns(row: FormalName, titles: Container[str]) -> FormalName:
    return replace(row, columns=tuple(column for column in row.columns if column[0] in titles))


def _is_of_the_row(title: str, values: Sequence[str]) -> bool:
    count = len(values)
    distinct = set(values)
    numberings = (map(str, range(first, first + count)) for first in (0, 1))
    is_numbering = len(distinct) == count and any(map(distinct.issuperset, numberings))
    is_prose = sum(length > LONGEST_VALUE for length in map(len, values)) > count / 10
    is_prose &= title != DESCRIPTION.name
    return is_numbering or is_prose or bool(_OF_THE_ROW.fullmatch(title_of(title)))


def rows_of(
    kb: KnowledgeBase, on: Sequence[str] = (), same: str = ""
) -> tuple[list[FormalName], list[tuple[str, str]]]:
    """Return a knowledge base's entities with the columns that `read_rows` would give them, and its links."""
    if unknown := [title for title in filter(None, (*on, same)) if title_of(title) not in kb.about.columns]:
        raise InvalidInput(
            f"{kb.about.name!r} has no column {unknown[0]!r}; import a table that has it, or give --column-property"
        )
    rows, entities = sorted(kb.formal_names(), key=lambda key: key.id), kb.entities
    every = entities.all_rows()
    uris = dict(zip(entities.link_key(every).tolist(), entities.uri(every), strict=True))
    neighbours = entities.neighbours(every)
    ends = zip(entities.link_key(every)[neighbours.owners].tolist(), neighbours.values.tolist(), strict=True)
    links = [(uris[end], uris[other]) for end, other in ends if end < other and other in uris]
    if on:
        return [_with_columns(row, set(map(title_of, (*on, same)))) for row in rows], links
    described = {
        uri: text for uri, text in zip(entities.uri(every), entities.abstract(every), strict=True) if text
    }
    rows = [
        replace(row, columns=(*row.columns, (DESCRIPTION.name, described[row.id])))
        if row.id in described
        else row
        for row in rows
    ]
    return with_telling_columns(rows, same), links


def read_edges(
    path: Path, titles: Mapping[str, str], rows: Sequence[FormalName]
) -> tuple[list[tuple[str, str]], int]:
    """Return edges as pairs of ids, and how many more name no row. An end that is no id may be the name of one row."""
    named: dict[str, str | None] = {}
    for row in rows:
        named[row.name] = row.id if named.get(row.name, row.id) == row.id else None
    ids = named | {row.id: row.id for row in rows}
    ends = [_columns(titles)[name] for name in ("source", "target")]
    with open_table(path, ends) as table:
        found = [(ids.get(source), ids.get(target)) for _, (source, target) in table.select(ends)]
    edges = [(source, target) for source, target in found if source and target]
    if found and not edges:
        raise InvalidInput(f"{path}: no edge joins two ids or names of the list")
    return edges, len(found) - len(edges)


def read_reviewed(path: Path) -> list[Duplicate]:
    """Read answers that `answer_rows` wrote, and that a person may have filled in."""
    required = ["id", "cluster"]
    optional = [title for title in ANSWER_COLUMNS if title not in required]
    found = []
    with open_table(path, list(zip(required))) as table:
        for _, values in table.select(list(zip(required)), list(zip(optional))):
            cells: dict[str, Any] = dict(zip(required + optional, map(as_written, values), strict=True))
            is_number = re.fullmatch(r"[01]([.,]\d+)?", cells["score"])
            cells["score"] = float(cells["score"].replace(",", ".")) if is_number else 0.0
            cells["decision"] = cells["decision"].lower()
            cells["different_from"] = _ids_in(cells["different_from"])
            found.append(Duplicate(**cells))
    return found


def answer_rows(found: Iterable[Duplicate]) -> Iterator[Sequence[str]]:
    """Yield the header of an answer's table, and then its rows."""
    yield ANSWER_COLUMNS
    for answer in found:
        parted = _in_one_cell(answer.different_from) if answer.different_from else ""
        shown = {"score": f"{answer.score:.3f}", "different_from": parted}
        yield tuple((vars(answer) | shown).values())


def _in_one_cell(ids: Sequence[str]) -> str:
    """Join ids with `|`. One that holds that sign is quoted, as in CSV."""
    cell = io.StringIO()
    csv.writer(cell, delimiter="|").writerow(ids)
    return cell.getvalue().removesuffix("\r\n")


def _ids_in(cell: str) -> tuple[str, ...]:
    rows = csv.reader(io.StringIO(cell, newline=""), delimiter="|", skipinitialspace=True)
    return tuple(row_id.strip() for row in rows for row_id in row if row_id.strip())


def _columns(titles: Mapping[str, str]) -> dict[str, Column]:
    return COLUMNS | {name: (title,) for name, title in titles.items()}
