"""Reads CSV, TSV, Excel and Parquet files as people save them.

The header is the first row that holds the wanted columns. Finding it settles the separator (or the
sheet) and skips any title above it.
"""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from linkwalk.files import parquet, workbooks
from linkwalk.files.archives import DAMAGED
from linkwalk.files.delimited import SEPARATORS, BadRow, Row, fault_in, lines_of, rough_cells, rows_of
from linkwalk_client.errors import InvalidInput

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab"}) | workbooks.SUFFIXES | parquet.SUFFIXES
HEADER_WITHIN_LINES = 50
_COMMENT_MARK = re.compile(r"^# +(?=\w.*\t)")  # some databases publish their header in a comment

# A column is given as its accepted titles, the preferred one first.
Column = tuple[str, ...]


class MissingHeader(InvalidInput):
    """No row near the top of a file has the wanted columns."""


@dataclass(frozen=True)
class Table:
    """A table is an open file whose rows each have a line number and as many cells as the header.

    `rows_and_faults` is for a reader that goes on after a bad row. `rivals` are other lines that could be the header.
    """

    path: Path
    header: list[str]
    rows_and_faults: Iterator[Row | BadRow]
    header_line: int
    rivals: Sequence[int]

    @property
    def rows(self) -> Iterator[Row]:
        """Yield the remaining rows, and raise at the first bad one."""
        return map(_sound, self.rows_and_faults)

    def position(self, column: Column) -> int | None:
        """Return where a column stands in the header, or None if it is absent."""
        titles = [title_of(cell) for cell in self.header]
        for title in map(title_of, column):
            if titles.count(title) > 1:
                raise InvalidInput(f"{self.path}: two columns are called {title!r}; rename or remove one")
            if title in titles:
                return titles.index(title)
        return None

    def require(self, titles: Iterable[str]) -> None:
        """Refuse the table unless it has a column with each of the titles."""
        for title in titles:
            if self.position((title,)) is None:
                raise InvalidInput(
                    f"{self.path}: no column is called {title!r}; the titles are {', '.join(self.header)}"
                )

    def select(self, required: Sequence[Column], optional: Sequence[Column] = ()) -> Iterator[Row]:
        """Return the given columns of each row, trimmed. An optional column that is absent reads as empty."""
        return ((line, values) for line, values, _ in self.select_with_rest(required, optional))

    def select_with_rest(
        self, required: Sequence[Column], optional: Sequence[Column] = ()
    ) -> Iterator[tuple[int, list[str], list[str]]]:
        """Do as `select`, and yield all the row's cells too."""
        positions = [self.position(column) for column in (*required, *optional)]
        for line, cells in self.rows:
            values = ["" if position is None else cells[position].strip() for position in positions]
            self.refuse_errors(line, values)
            if not all(values[: len(required)]):
                title = required[values.index("")][0]
                raise InvalidInput(
                    f"{self.path}, line {line}: the {title} is empty; fill it in or remove the row"
                )
            yield line, values, cells

    def refuse_errors(self, line: int, cells: Iterable[str]) -> None:
        """Refuse a failed formula, which says neither that there is a value nor that there is none."""
        for cell in cells:
            if workbooks.ERROR_CELL.fullmatch(cell):
                raise BadRow(self.path, line, f"a cell holds the error {cell}; mend or clear it")


def _sound(row: Row | BadRow) -> Row:
    if isinstance(row, BadRow):
        raise row
    return row


@contextmanager
def open_table(path: Path, columns: Sequence[Column]) -> Iterator[Table]:
    """Open the table whose header holds all of `columns`."""
    rivals: list[int] = []
    with closing(_rows_from_header(path, columns, rivals)) as rows:
        first = next(rows, None)
        if first is None:
            wanted = " and ".join(map(_described, columns))
            raise MissingHeader(
                f"{path}: no header row with {wanted} in the first {HEADER_WITHIN_LINES} lines; "
                "add one, or rename the columns"
            )
        line, header = _sound(first)
        while not header[-1].strip():
            header.pop()
        yield Table(path, header, _body(path, header, rows), line, rivals)


def _described(column: Column) -> str:
    preferred, *others = map(repr, column)
    return f"{preferred} (or {', '.join(others)})" if others else preferred


def has_header(path: Path, columns: Sequence[Column]) -> bool:
    """Return whether a row near the top of the file holds all of `columns`."""
    return next(_rows_from_header(path, columns, []), None) is not None


def title_of(cell: str) -> str:
    """Return a column's title in the form in which titles are compared: `Same_As` gives `same as`."""
    return " ".join(cell.replace("\ufeff", "").replace("_", " ").split()).casefold()


def distinct_titles(titles: Iterable[str]) -> list[str]:
    """Number each title that repeats an earlier one, as `id`, `id_2`."""
    taken: dict[str, None] = {}
    for title in map(str.strip, titles):
        fresh = title
        number = 1
        while fresh in taken:
            number += 1
            fresh = f"{title}_{number}"
        taken[fresh] = None
    return list(taken)


def _is_header(cells: Iterable[str], columns: Sequence[Column]) -> bool:
    titles = set(map(title_of, cells))
    return all(titles.intersection(map(title_of, column)) for column in columns)


def _body(path: Path, header: list[str], rows: Iterator[Row | BadRow]) -> Iterator[Row | BadRow]:
    width = len(header)
    for row in rows:
        if isinstance(row, BadRow):
            yield row
            continue
        line, cells = row
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                cure = "put quotes round a value that holds the separator, or give the last column a title"
                yield BadRow(path, line, f"{len(cells)} cells under a header of {width}; {cure}")
                continue
            cells = cells[:width] + [""] * (width - len(cells))
        repeats_header = width > 1 and cells == header  # as where two exports were joined
        if "".join(cells).strip() and not repeats_header:
            yield line, cells


def _rows_from_header(path: Path, columns: Sequence[Column], rivals: list[int]) -> Generator[Row | BadRow]:
    """Yield the header and all below it, or nothing where there is no such header."""
    suffix = path.suffix.lower()
    try:
        if suffix in workbooks.SUFFIXES:
            yield from _workbook_rows(path, columns, rivals)
        elif suffix in parquet.SUFFIXES:
            yield from _parquet_rows(path, columns)
        else:
            yield from _text_rows(path, columns, rivals)
    except DAMAGED as error:
        raise InvalidInput(f"{path} is a truncated or damaged archive; download it again") from error
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be read ({error.strerror or error})") from error


def _text_rows(path: Path, columns: Sequence[Column], rivals: list[int]) -> Iterator[Row | BadRow]:
    with closing(lines_of(path)) as lines:
        head = list(islice(lines, HEADER_WITHIN_LINES))
        faults = [
            BadRow(path, number, fault) for number, line in enumerate(head, 1) if (fault := fault_in(line))
        ]
        readable = ["\n" if fault_in(line) else _COMMENT_MARK.sub("", line) for line in head]
        separators = [_separator_of(line, columns) for line in readable]
        rough = [(number + 1, rough_cells(line, separators[number])) for number, line in enumerate(readable)]
        first = next((line for line, cells in rough if _is_header(cells, columns)), None)
        if first is None:
            yield from map(_sound, faults)  # the header may be among the lines that cannot be read
            return
        inside = _inside_cells(path, readable, first, separators[first - 1])
        rough = [(line, ["…"] if line in inside else cells) for line, cells in rough]
        if line := _header_line(rough, columns, rivals):
            header = readable[line - 1]
            below: Iterator[str] = chain(head[line:], lines)
            if header != head[line - 1]:  # the header was in a comment, so there may be more comments
                below = ("\n" if text[0] == "#" and "\t" not in text else text for text in below)
            yield from rows_of(path, chain([header], below), line, separators[line - 1])


def _separator_of(line: str, columns: Sequence[Column]) -> str:
    """Return the separator that makes a header of the line, or a comma if none does."""
    fitting = (separator for separator in SEPARATORS if _is_header(rough_cells(line, separator), columns))
    return next(fitting, ",")


def _inside_cells(path: Path, head: Sequence[str], first: int, separator: str) -> set[int]:
    """Return the lines that continue a quoted cell of the table at `first`. Their words are no titles."""
    inside = set(range(first, len(head) + 1))
    closed = chain(head[first - 1 :], ['"'])  # the last cell may go on below the head
    for row in rows_of(path, closed, first, separator):
        if isinstance(row, BadRow):
            break
        inside.discard(row[0])
    return inside


def _parquet_rows(path: Path, columns: Sequence[Column]) -> Iterator[Row]:
    rows = parquet.parquet_rows(path)
    line, titles = next(rows)
    if _is_header(titles, columns):
        yield line, titles
        yield from rows


def _workbook_rows(path: Path, columns: Sequence[Column], rivals: list[int]) -> Iterator[Row]:
    found: dict[str, Iterator[Row]] = {}
    with workbooks.sheets(path) as sheets:
        for name, rows in sheets.items():
            head = list(islice(rows, HEADER_WITHIN_LINES))
            if line := _header_line(head, columns, rivals):
                found[name] = chain([row for row in head if row[0] >= line], rows)
        if len(found) > 1:
            raise InvalidInput(
                f"{path}: sheets {', '.join(map(repr, found))} all hold such a table; keep one"
            )
        yield from chain.from_iterable(found.values())


def _header_line(head: Sequence[Row], columns: Sequence[Column], rivals: list[int]) -> int | None:
    """Return the first line with the columns, unless it heads a title block: a later one is wider, or follows a gap."""
    filled = {
        line: [title for title in map(title_of, cells) if title.strip(SEPARATORS)] for line, cells in head
    }
    fitting = [line for line, titles in filled.items() if _is_header(titles, columns)]
    if not fitting:
        return None
    first, others = fitting[0], [line for line in fitting if filled[line] != filled[fitting[0]]]
    chosen = next(
        (
            line
            for line in others
            if (len(filled[line]) > len(filled[first]) == 1)
            or (len(filled[line]) > 1 and not filled.get(line - 1))
        ),
        first,
    )
    rivals += [line for line in (first, *others) if line != chosen]
    return chosen


def conditions_of(where: Sequence[str] | None) -> dict[str, list[str]]:
    """Return the values that some texts such as `city=Lyon` and `born>=1950` give each column."""
    conditions: dict[str, list[str]] = {}
    for condition in where or ():
        column, has_value, value = condition.partition("=")
        if not has_value:
            raise InvalidInput(f"where: {condition[:80]!r} is not COLUMN=VALUE, COLUMN>=FROM or COLUMN<=TO")
        if column.endswith(("<", ">")):
            column, value = column[:-1], f"{column[-1]}={value}"
        conditions.setdefault(title_of(column), []).append(value)
    return conditions
