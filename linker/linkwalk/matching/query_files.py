"""Matches a table of queries batch by batch, and writes each row again beside its matches."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Self, TextIO

from rich.cells import cell_len

from linkwalk.files.name_lists import QUERY
from linkwalk.files.spreadsheets import write_rows
from linkwalk.files.table import Table, distinct_titles, open_table
from linkwalk.matching.catalogue import MAX_NAME_LENGTH
from linkwalk.matching.verdicts import NO_MATCH
from linkwalk.runtime.terminal import printable
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Match

_BATCH = 1000
_WORTH_NAMING = 0.1  # the score from which a refused name is shown


@dataclass(frozen=True)
class Answer:
    """One row of a file of queries, with its matches. `reason` says why there are no matches."""

    cells: list[str]
    matches: list[Match]
    reason: str = ""

    @classmethod
    def of(cls, cells: list[str], closest: list[Match], min_score: float) -> Self:
        """Return a row's answer: those of the closest names that reach the score, or why there is none."""
        if matches := [match for match in closest if match.score >= min_score]:
            return cls(cells, matches)
        if not closest or closest[0].score < _WORTH_NAMING:
            return cls(cells, [], "no name is alike")
        best = closest[0]
        return cls(cells, [], f"the closest is {best.name}, at {best.score:.2f}: {best.reason}")


@dataclass(frozen=True)
class Queries:
    """A table of queries that is being read."""

    table: Table
    column: int
    doubts: Sequence[str]

    def answers(
        self, match: Callable[..., list[list[Match]]], min_score: float, on: Sequence[str] = ()
    ) -> Iterator[Answer]:
        """Yield each row with its matches. `on` are the titles of other columns to match by."""
        places = {title: self.table.position((title,)) or 0 for title in on}
        while rows := list(islice(self.table.rows, _BATCH)):
            for line, cells in rows:
                self.table.refuse_errors(
                    line, [cells[place].strip() for place in (self.column, *places.values())]
                )
                if len(cells[self.column]) > MAX_NAME_LENGTH:
                    raise InvalidInput(
                        f"{self.table.path}, line {line}: the query is longer than {MAX_NAME_LENGTH:,} "
                        "characters; shorten it"
                    )
            others = [{title: cells[place] for title, place in places.items()} for _, cells in rows if places]
            found = match([cells[self.column] for _, cells in rows], min_score=0, on=others)
            yield from (
                Answer.of(cells, matches, min_score) for (_, cells), matches in zip(rows, found, strict=True)
            )


@contextmanager
def open_queries(path: Path, column: str | None = None) -> Iterator[Queries]:
    """Open a file of queries, and find the column that has them."""
    titles = (column,) if column else QUERY
    with open_table(path, [titles]) as table:
        first = list(islice(table.rows, _BATCH))
        present = [place for title in titles if (place := table.position((title,))) is not None]
        filled = {place: sum(bool(cells[place].strip()) for _, cells in first) for place in present}
        chosen = next((place for place in present if 2 * filled[place] > max(filled.values())), present[0])
        doubts = [
            f"{path} also has a column {table.header[place].strip()!r}; choose with --column"
            for place in present
            if place != chosen
        ]
        if 2 * filled[chosen] < len(first):
            doubts.append(
                f"that column is empty in {len(first) - filled[chosen]:,} of the first {len(first):,} rows"
            )
        if table.rivals:
            doubts.append(
                f"line {table.header_line} is taken for the header, though line {table.rivals[0]} could be one"
            )
        yield Queries(replace(table, rows_and_faults=chain(first, table.rows_and_faults)), chosen, doubts)


def write_jsonl(queries: Queries, answers: Iterable[Answer], out: TextIO) -> None:
    """Write the answers as JSON Lines."""
    titles = distinct_titles(queries.table.header)
    escaped = out.isatty()
    for answer in answers:
        columns = dict(zip(titles, answer.cells, strict=True))
        query = columns.pop(titles[queries.column]).strip()
        line = {"query": query, "matches": [asdict(match) for match in answer.matches]}
        line |= {"reason": answer.reason} if answer.reason else {}
        out.write(json.dumps({**line, "columns": columns} if columns else line, ensure_ascii=escaped) + "\n")


def write_csv(queries: Queries, answers: Iterable[Answer], out: TextIO) -> None:
    """Write the answers as CSV."""
    write_rows(_rows(queries, answers), out)


def write_table(queries: Queries, answers: Iterable[Answer], out: TextIO) -> None:
    """Aligned columns that cut nothing off. They widen from one batch to the next, if they must."""
    rows = ([printable(cell).strip() for cell in row] for row in _rows(queries, answers, "(no match)"))
    widths: dict[int, int] = {}
    while batch := list(islice(rows, _BATCH)):
        for place, column in enumerate(zip(*batch, strict=True)):
            widths[place] = max(widths.get(place, 0), *map(cell_len, column))
        for row in batch:
            padded = (cell + " " * (widths[place] - cell_len(cell)) for place, cell in enumerate(row))
            out.write("  ".join(padded).rstrip() + "\n")


WRITERS = {"table": write_table, "csv": write_csv, "jsonl": write_jsonl}


def _rows(queries: Queries, answers: Iterable[Answer], no_match: str = "") -> Iterator[list[str]]:
    header = queries.table.header
    added = ["match_id", "match_name", "match_score", "match_verdict", "match_reason"]
    yield header + distinct_titles([*header, *added])[len(header) :]
    for answer in answers:
        if not answer.matches:
            yield [*answer.cells, "", no_match, "", NO_MATCH, answer.reason]
        for match in answer.matches:
            yield [*answer.cells, match.id, match.name, f"{match.score:.4f}", match.verdict, match.reason]
