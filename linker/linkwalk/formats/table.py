"""Reads CSV, TSV and Excel files as people save them.

The header is the first row that holds the wanted columns. Finding it settles the separator (or the
sheet) and skips any title above it.
"""

import re
import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from linkwalk.formats import workbooks
from linkwalk.formats.delimited import SEPARATORS, Row, lines_of, rough_cells, rows_of
from linkwalk.types.errors import InvalidInput

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab"}) | workbooks.SUFFIXES
HEADER_WITHIN_LINES = 50

# A column is given as its accepted titles, the preferred one first.
Column = tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """An open table. Each row is its line number and as many cells as the header has.

    `rivals` are other lines that could be taken for the header.
    """

    path: Path
    header: list[str]
    rows: Iterator[Row]
    header_line: int
    rivals: Sequence[int]

    def position(self, column: Column) -> int | None:
        titles = [title_of(cell) for cell in self.header]
        for title in map(title_of, column):
            if titles.count(title) > 1:
                raise InvalidInput(f"{self.path}: two columns are called {title!r}; rename or remove one")
            if title in titles:
                return titles.index(title)
        return None

    def require(self, titles: Iterable[str]) -> None:
        for title in titles:
            if self.position((title,)) is None:
                raise InvalidInput(
                    f"{self.path}: no column is called {title!r}; the titles are {', '.join(self.header)}"
                )

    def select(self, required: Sequence[Column], optional: Sequence[Column] = ()) -> Iterator[Row]:
        """The given columns of each row, trimmed. An optional column that is absent reads as empty."""
        return ((line, values) for line, values, _ in self.select_with_rest(required, optional))

    def select_with_rest(
        self, required: Sequence[Column], optional: Sequence[Column] = ()
    ) -> Iterator[tuple[int, list[str], list[str]]]:
        """As `select`, and all the row's cells too."""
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
        """A formula that failed says neither that there is a value nor that there is none."""
        for cell in cells:
            if workbooks.ERROR_CELL.fullmatch(cell):
                raise InvalidInput(
                    f"{self.path}, line {line}: a cell holds the error {cell}; mend or clear it"
                )


@contextmanager
def open_table(path: Path, columns: Sequence[Column]) -> Iterator[Table]:
    """Open the table whose header holds all of `columns`."""
    rivals: list[int] = []
    with closing(_rows_from_header(path, columns, rivals)) as rows:
        first = next(rows, None)
        if first is None:
            wanted = " and ".join(map(_described, columns))
            raise InvalidInput(
                f"{path}: no header row with {wanted} in the first {HEADER_WITHIN_LINES} lines; "
                "add one, or rename the columns"
            )
        header = first[1]
        while not header[-1].strip():
            header.pop()
        yield Table(path, header, _body(path, header, rows), first[0], rivals)


def _described(column: Column) -> str:
    preferred, *others = map(repr, column)
    return f"{preferred} (or {', '.join(others)})" if others else preferred


def has_header(path: Path, columns: Sequence[Column]) -> bool:
    return next(_rows_from_header(path, columns, []), None) is not None


def title_of(cell: str) -> str:
    return " ".join(cell.replace("\ufeff", "").replace("_", " ").split()).casefold()


def _is_header(cells: Iterable[str], columns: Sequence[Column]) -> bool:
    titles = set(map(title_of, cells))
    return all(titles.intersection(map(title_of, column)) for column in columns)


def _body(path: Path, header: list[str], rows: Iterator[Row]) -> Iterator[Row]:
    width = len(header)
    for line, cells in rows:
        if len(cells) != width:
            if "".join(cells[width:]).strip():
                raise InvalidInput(
                    f"{path}, line {line}: {len(cells)} cells under a header of {width}; put quotes round "
                    "a value that holds the separator, or give the last column a title"
                )
            cells = cells[:width] + [""] * (width - len(cells))
        repeats_header = width > 1 and cells == header  # as where two exports were joined
        if "".join(cells).strip() and not repeats_header:
            yield line, cells


def _rows_from_header(path: Path, columns: Sequence[Column], rivals: list[int]) -> Generator[Row]:
    """The header and all below it, or nothing where there is no such header."""
    read = _workbook_rows if path.suffix.lower() in workbooks.SUFFIXES else _text_rows
    try:
        yield from read(path, columns, rivals)
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{path}: not UTF-8 text; save the file as CSV UTF-8") from error
    except (EOFError, zlib.error) as error:
        raise InvalidInput(f"{path} is a truncated or damaged archive; download it again") from error
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be read ({error.strerror or error})") from error


def _text_rows(path: Path, columns: Sequence[Column], rivals: list[int]) -> Iterator[Row]:
    with closing(lines_of(path)) as lines:
        head = list(islice(lines, HEADER_WITHIN_LINES))
        commented = [line.startswith("#") for line in head]
        head = [
            re.sub(r"^# +(?=\w.*\t)|^#\s*$", lambda found: "\n" * found[0].endswith("\n"), line)
            for line in head
        ]
        separators = [
            next((one for one in SEPARATORS if _is_header(rough_cells(line, one), columns)), ",")
            for line in head
        ]
        rough = [(number + 1, rough_cells(line, separators[number])) for number, line in enumerate(head)]
        first = next((line for line, cells in rough if _is_header(cells, columns)), None)
        inside = _inside_cells(path, head, first, separators[first - 1]) if first else set()
        rough = [(line, ["…"] if line in inside else cells) for line, cells in rough]
        if line := _header_line(rough, columns, rivals):
            below: Iterator[str] = chain(head[line:], lines)
            if commented[line - 1] and not head[line - 1].startswith("#"):  # the header was in a comment
                below = ("\n" if one.startswith("# ") else one for one in below)
            yield from rows_of(path, chain(head[line - 1 : line], below), line, separators[line - 1])


def _inside_cells(path: Path, head: Sequence[str], first: int, separator: str) -> set[int]:
    """The lines that go on with a quoted cell of the table that begins at `first`. Their words are no titles."""
    inside = set(range(first, len(head) + 1))
    closed = chain(head[first - 1 :], ['"'])  # the last cell may go on below the head
    with suppress(InvalidInput):
        for line, _ in rows_of(path, closed, first, separator):
            inside.discard(line)
    return inside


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
    """The first line with the columns, unless it heads a title block: a later one is wider, or follows a gap."""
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
