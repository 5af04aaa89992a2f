"""Reads CSV, TSV and Excel files as people save them: lists of names, edges, removals and queries.

The header is the first row that holds the wanted columns. Finding it settles the separator (or the
sheet) and skips any title above it.
"""

import csv
import datetime
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from linkwalk.types.errors import InvalidInput

_WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab"}) | _WORKBOOK_SUFFIXES

HEADER_WITHIN_LINES = 50
MAX_LINE_LENGTH = 1_000_000
_MAX_LINES_IN_TSV_CELL = 50

# A column is given as its accepted titles, the preferred one first.
Column = tuple[str, ...]
Row = tuple[int, list[str]]

QUERY = ("alias", "name", "query")
_ID, _NAME = ("id",), ("name",)
_ALIASES, _TYPES = ("aliases", "alias"), ("type", "types")
_SOURCE, _TARGET = ("source", "from"), ("target", "to")

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_ENDS_INSIDE_QUOTES = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+\Z')


@dataclass(frozen=True)
class FormalName:
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    """An open table. Each row is its line number and as many cells as the header has."""

    path: Path
    header: list[str]
    rows: Iterator[Row]

    def position(self, column: Column) -> int | None:
        titles = [_title(cell) for cell in self.header]
        for title in map(_title, column):
            if titles.count(title) > 1:
                raise InvalidInput(f"{self.path}: two columns are called {title!r}; rename or remove one")
            if title in titles:
                return titles.index(title)
        return None

    def select(self, required: Sequence[Column], optional: Sequence[Column] = ()) -> Iterator[Row]:
        """The given columns of each row, trimmed. An optional column that is absent reads as empty."""
        positions = [self.position(column) for column in (*required, *optional)]
        for line, cells in self.rows:
            values = ["" if position is None else cells[position].strip() for position in positions]
            if not all(values[: len(required)]):
                title = required[values.index("")][0]
                raise InvalidInput(
                    f"{self.path}, line {line}: the {title} is empty; fill it in or remove the row"
                )
            yield line, values


@contextmanager
def open_table(path: Path, columns: Sequence[Column]) -> Iterator[Table]:
    """Open the table whose header holds all of `columns`."""
    with closing(_rows_from_header(path, columns)) as rows:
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
        yield Table(path, header, _body(path, header, rows))


def read_names(path: Path) -> Iterator[FormalName]:
    with open_table(path, [_ID, _NAME]) as table:
        for _, (identifier, name, aliases, types) in table.select([_ID, _NAME], [_ALIASES, _TYPES]):
            yield FormalName(identifier, name, _several(aliases), _several(types))


def read_edges(path: Path) -> Iterator[tuple[str, str]]:
    with open_table(path, [_SOURCE, _TARGET]) as table:
        for _, (source, target) in table.select([_SOURCE, _TARGET]):
            yield source, target


def read_examples(path: Path) -> Iterator[tuple[str, str]]:
    """Rows of (alias, id), to train a matcher on."""
    with open_table(path, [QUERY, _ID]) as table:
        for _, (alias, identifier) in table.select([QUERY, _ID]):
            yield alias, identifier


def read_removals(path: Path) -> Iterator[tuple[str, str | None, str | None]]:
    """Rows of (id, alias, target). A cell with several aliases gives one row for each.

    Other columns are refused: under a mistyped title, a row meant for an alias would remove the whole page.
    """
    with open_table(path, [_ID]) as table:
        for cell in table.header:
            if cell.strip() and _title(cell) not in (*_ID, *_ALIASES, *_TARGET):
                raise InvalidInput(
                    f"{path}: the column {cell!r} is not id, alias or target; rename or remove it"
                )
        for _, (identifier, aliases, target) in table.select([_ID], [_ALIASES, _TARGET]):
            for alias in _several(aliases) or (aliases or None,):
                yield identifier, alias, target or None


def is_edge_list(path: Path) -> bool:
    """Whether the header is an edge list's. A list of names may well have `from` and `to` columns too."""
    return _has_header(path, [_SOURCE, _TARGET]) and not _has_header(path, [_ID, _NAME])


def _described(column: Column) -> str:
    preferred, *others = map(repr, column)
    return f"{preferred} (or {', '.join(others)})" if others else preferred


def _has_header(path: Path, columns: Sequence[Column]) -> bool:
    return next(_rows_from_header(path, columns), None) is not None


def _several(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, cell.split("|"))))) if cell else ()


def _title(cell: str) -> str:
    return " ".join(cell.replace("\ufeff", "").replace("_", " ").split()).casefold()


def _is_header(cells: Iterable[str], columns: Sequence[Column]) -> bool:
    titles = set(map(_title, cells))
    return all(titles.intersection(map(_title, column)) for column in columns)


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


def _rows_from_header(path: Path, columns: Sequence[Column]) -> Generator[Row]:
    """The header and all below it, or nothing where there is no such header."""
    read = _workbook_rows if path.suffix.lower() in _WORKBOOK_SUFFIXES else _text_rows
    try:
        yield from read(path, columns)
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{path}: not UTF-8 text; save the file as CSV UTF-8") from error
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be read ({error.strerror or error})") from error


def _text_rows(path: Path, columns: Sequence[Column]) -> Iterator[Row]:
    with closing(_lines(path)) as lines:
        for number, line in enumerate(islice(lines, HEADER_WITHIN_LINES), start=1):
            if _is_header(_tab_cells(line), columns):
                yield from _tab_rows(chain([line], lines), number)
                return
            for separator in ",;|":
                if _is_header((cell.strip().strip('"') for cell in line.split(separator)), columns):
                    yield from _csv_rows(path, chain([line], lines), number, separator)
                    return


def _lines(path: Path) -> Generator[str]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH + 1), ""), start=1):
            if "\0" in line:
                raise InvalidInput(
                    f"{path}, line {number}: holds a NUL character; remove it, or save the file as CSV UTF-8"
                )
            if len(line) > MAX_LINE_LENGTH:
                raise InvalidInput(f"{path}, line {number}: longer than {MAX_LINE_LENGTH:,} characters")
            yield line


def _csv_rows(path: Path, lines: Iterator[str], first_line: int, separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = first_line
    try:
        for cells in reader:
            yield number, cells
            number = first_line + reader.line_num
    except csv.Error as error:
        raise InvalidInput(
            f"{path}, line {number}: {error}; close the quotes, and double any quote inside a value"
        ) from error


def _tab_cells(record: str) -> list[str]:
    """Spreadsheets quote TSV cells and other programs do not, so only a wholly quoted cell is unquoted."""
    cells = record.removesuffix("\n").split("\t")
    if '"' not in record:
        return cells
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED_CELL.fullmatch(cell)) else cell for cell in cells
    ]


def _tab_rows(lines: Iterator[str], number: int) -> Iterator[Row]:
    """Rows split at tabs. A file with one column is read here too, so its commas need no quotes."""
    ahead = deque([next(lines)])
    tabs = ahead[0].count("\t")
    while record := ahead.popleft() if ahead else next(lines, ""):
        if '"' in record and _ENDS_INSIDE_QUOTES.search(record):
            ahead.extend(islice(lines, _MAX_LINES_IN_TSV_CELL - len(ahead)))
            for _ in range(_continuation_lines(record, ahead, tabs)):
                record += ahead.popleft()
        yield number, _tab_cells(record)
        number += record.count("\n")


def _continuation_lines(record: str, ahead: Iterable[str], tabs: int) -> int:
    """How many more lines complete a quoted cell that holds line breaks; 0 if its quote is just text."""
    for count, line in enumerate(ahead, start=1):
        record += line
        if not _ENDS_INSIDE_QUOTES.search(record):
            broken = [cell for cell in record.removesuffix("\n").split("\t") if "\n" in cell]
            return count if record.count("\t") <= tabs and all(map(_QUOTED_CELL.fullmatch, broken)) else 0
    return 0


def _workbook_rows(path: Path, columns: Sequence[Column]) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    found: dict[str, Iterator[Row]] = {}
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                sheet = workbook.get_sheet_by_name(about.name)
                if about.visible != SheetVisibleEnum.Visible or not sheet.height:
                    continue
                rows = enumerate(([*map(_cell_text, row)] for row in sheet.iter_rows()), start=1)
                for row in islice(rows, HEADER_WITHIN_LINES):
                    if _is_header(row[1], columns):
                        found[about.name] = chain([row], rows)
                        break
    except CalamineError as error:
        raise InvalidInput(f"{path}: not a readable workbook ({error}); save it again, or as CSV") from error
    if len(found) > 1:
        raise InvalidInput(f"{path}: sheets {', '.join(map(repr, found))} all hold such a table; keep one")
    yield from chain.from_iterable(found.values())


def _cell_text(value: object) -> str:
    """A cell as the spreadsheet shows it by default: the id 7 is not `7.0`."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
