"""Reads a list of names, or of edges between their ids, as facts."""

from collections.abc import Iterator, Mapping

from linkwalk.files import graphrag_output, parquet
from linkwalk.files.name_lists import COLUMNS, NEW_NAME_PREFIX, several
from linkwalk.files.own_tables import REVIEW_COLUMNS
from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import Column, Table, has_header, open_table, title_of
from linkwalk.kb.cells import MOST_CHARACTERS, Cell, statable
from linkwalk.runtime.terminal import printable
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import Fact, Role, tables_of
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.popularity import Popularities
from linkwalk_loader.sources.reading import Piece, Reading

SAMPLED_ROWS = 1000  # from which the summary tells which columns a text may state
_OPTIONAL = ("aliases", "type", "description", "popularity", "parents", "same_as")


def read_list(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Yield the facts of a table of names or of edges. One that has the columns of both is a table of names."""
    path, titles = content.path, reading.columns
    if not titles and graphrag_output.is_entities(path):
        titles = graphrag_output.ENTITY_COLUMNS
        reading.report.notes.append(
            "Recognised the output of Microsoft's GraphRAG: each entity's title is its id"
        )
    columns = COLUMNS | {name: (title,) for name, title in titles.items()}
    names, edges = [columns["id"], columns["name"]], [columns["source"], columns["target"]]
    is_edges = has_header(path, edges) and not has_header(path, names)
    # A program's output folder has other tables too, and Parquet's columns cannot have been misread.
    if (
        path.suffix.lower() in parquet.SUFFIXES
        and reading.has_others
        and not (is_edges or has_header(path, names))
    ):
        reading.report.warnings.append(f"{path.name} has neither ids with names nor edges, and was not read")
        return
    with open_table(path, edges if is_edges else names) as table:
        if is_edges:
            for title in _others(table, edges):
                reading.report.leave_unused(f"the column {title!r} of {path.name}", 0)
            yield from tables_of(
                (Role.LINK, source, target, None) for _, (source, target) in table.select(edges)
            )
            return
        for name in set(reading.columns).intersection(_OPTIONAL):
            if table.position(columns[name]) is None:
                raise InvalidInput(
                    f"{path}: --columns names {columns[name][0]!r}, and the titles are {', '.join(table.header)}"
                )
        yield from tables_of(_facts(table, columns, reading.report))


def _others(table: Table, used: list[Column]) -> dict[str, int]:
    taken = set(map(table.position, used))
    return {
        title.strip(): place
        for place, title in enumerate(table.header)
        if place not in taken and title.strip()
    }


def _facts(table: Table, columns: Mapping[str, Column], report: Report) -> Iterator[Fact]:
    used = [columns[name] for name in ("id", "name", *_OPTIONAL)]
    review_titles = set(map(title_of, table.header)).intersection(REVIEW_COLUMNS)
    is_own = len(review_titles) >= len(REVIEW_COLUMNS) - 1  # --new-names wrote it, and a column may have gone
    others = _others(table, used + [(title,) for title in REVIEW_COLUMNS if is_own])
    seen = set()
    stated = set()
    popularities = Popularities(table.path)
    for line, values, cells in table.select_with_rest(used[:2], used[2:]):
        given = map(as_written, values) if is_own else values
        key, name, aliases, types, description, popularity, parents, same_as = given
        yield Role.ALIAS if key in seen else Role.LABEL, key, name, ""
        seen.add(key)
        yield from ((Role.ALIAS, key, alias, "") for alias in several(aliases))
        yield from ((Role.TYPE, key, kind, None) for kind in several(types))
        yield from ((Role.BROADER, key, parent, None) for parent in several(parents))
        yield from ((Role.SAME_AS, key, other, "") for other in several(same_as))
        if description:
            yield Role.DEFINITION, key, description, ""
        if popularity:
            yield from popularities.of(key, popularity, line)
        for title, place in others.items():
            if key.startswith(NEW_NAME_PREFIX) and title_of(title) in REVIEW_COLUMNS:
                continue
            if 0 < len(value := cells[place].strip()) <= MOST_CHARACTERS:
                yield Role.ATTRIBUTE, key, Cell(title_of(title), value).stored(), ""
                if title not in stated and len(seen) < SAMPLED_ROWS and statable(value):
                    stated.add(title)
    if read := [title for title in others if title in stated]:
        report.notes.append(f"Linking reads these columns of {table.path.name}: {printable(', '.join(read))}")
    for title in (title for title in others if title not in stated):
        report.leave_unused(
            f"the column {title!r} of {table.path.name} (kept for `where` and `match --on`)", 0
        )
    yield from popularities.rest()
