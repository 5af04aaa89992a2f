"""Splits CSV and TSV files into rows, and keeps every cell exactly as it was saved."""

import csv
import re
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from io import TextIOWrapper
from pathlib import Path

from linkwalk.files.archives import unpacked
from linkwalk_client.errors import InvalidInput

MAX_LINE_LENGTH = 1_000_000
PIPED_TABLE = Path("<stdin>")  # stands for standard input, which has no path on Windows
SEPARATORS = "\t,;|"
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))

Row = tuple[int, list[str]]

_LINE_END = re.compile(r"\r\n?|\n")
_UNDECODED = re.compile("[\udc80-\udcff]")
_QUOTED_CELL = re.compile(r'"((?>(?:[^"]++|"")*))"')
_STAYS_INSIDE_QUOTES = re.compile(r'(?>(?:[^"\t]++|"")*)')
_ENDS_INSIDE_QUOTES = re.compile(r'(?:^|\t)"(?>(?:[^"\t]++|"")*)\Z')


class BadRow(InvalidInput):
    """One row of a table cannot be read, though the rows after it can."""

    def __init__(self, path: Path, line: int, cause: str) -> None:
        super().__init__(f"{path}, line {line}: {cause}")
        self.line = line
        self.cause = cause


def lines_of(path: Path) -> Generator[str]:
    """Yield each line with its own ending. Pass a line to `fault_in` before trusting it."""
    with sys.stdin.buffer if path == PIPED_TABLE else path.open("rb") as raw, unpacked(path, raw) as content:
        file = TextIOWrapper(content, encoding="utf-8-sig", errors="surrogateescape", newline="")
        read = partial(file.readline, MAX_LINE_LENGTH + 1)
        for line in iter(read, ""):
            yield line
            while len(line) > MAX_LINE_LENGTH and not line.endswith(("\n", "\r")):
                line = read()


def fault_in(line: str) -> str | None:
    """Return why a line is no usable text, or None if it is."""
    if not line.isascii() and _UNDECODED.search(line):
        return "not UTF-8 text; save the file as CSV UTF-8"
    if "\0" in line:
        return "holds a NUL character; remove it, or save the file as CSV UTF-8"
    if len(line) > MAX_LINE_LENGTH:
        return f"longer than {MAX_LINE_LENGTH:,} characters"
    return None


def rough_cells(line: str, separator: str) -> list[str]:
    """Split one line well enough to recognise a header."""
    if separator == "\t":
        return _tab_cells(line)
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def rows_of(path: Path, lines: Iterator[str], first_line: int, separator: str) -> Iterator[Row | BadRow]:
    """Yield each row with its line number, or the fault in it. The first line is the header."""
    records = _tab_records(lines) if separator == "\t" else _csv_records(lines, separator)
    number = first_line
    for own_lines, cells in records:
        fault = cells if isinstance(cells, str) else next(filter(None, map(fault_in, own_lines)), None)
        yield BadRow(path, number, fault) if fault else (number, list(cells))
        number += len(own_lines)


# The lines of one row, with its cells or with the reason why it has none.
_Record = tuple[list[str], list[str] | str]


def _csv_records(lines: Iterator[str], separator: str) -> Iterator[_Record]:
    """After a broken quote, reading resumes on the next line, since the quote may have swallowed good rows."""
    unread: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str:
        if line := unread.popleft() if unread else next(lines, ""):
            taken.append(line)
        return line

    while True:
        try:
            for cells in csv.reader(
                iter(next_line, ""), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield taken, _with_leading_spaces(cells, taken, separator)
                taken.clear()
            return
        except csv.Error as error:
            cure = f"{error}; close the quotes, and double any quote inside a value"
            yield taken[:1], fault_in(taken[0]) or cure
            unread.extendleft(reversed(taken[1:]))
            taken.clear()


def _with_leading_spaces(cells: list[str], lines: list[str], separator: str) -> list[str]:
    """Give unquoted cells their leading spaces back. A space before an opening quote is only padding."""
    if not any(line[0] == " " or f"{separator} " in line for line in lines):
        return cells
    exact = next(csv.reader(lines, delimiter=separator))
    if len(exact) != len(cells):
        return cells
    return [whole if whole.lstrip(" ") == cell else cell for whole, cell in zip(exact, cells, strict=True)]


def _tab_cells(record: str) -> list[str]:
    """Unquote only a wholly quoted cell, since spreadsheets quote TSV cells and other programs do not."""
    cells = record.removesuffix("\n").removesuffix("\r").split("\t")
    if '"' not in record:
        return cells
    return [
        quoted[1].replace('""', '"') if (quoted := _QUOTED_CELL.fullmatch(cell)) else cell for cell in cells
    ]


def _tab_records(lines: Iterator[str]) -> Iterator[_Record]:
    """Split rows at tabs. A file with one column is read here too, so its commas need no quotes."""
    ahead = deque([next(lines)])
    tabs = ahead[0].count("\t")
    while line := ahead.popleft() if ahead else next(lines, ""):
        own_lines = [line]
        if '"' in line and _ENDS_INSIDE_QUOTES.search(line):
            count = _continuation_lines(line, _looking_ahead(ahead, lines), tabs)
            own_lines += [ahead.popleft() for _ in range(count)]
        yield own_lines, _tab_cells("".join(own_lines))


def _looking_ahead(ahead: deque[str], lines: Iterator[str]) -> Iterator[str]:
    yield from ahead
    for line in lines:
        ahead.append(line)
        yield line


def _continuation_lines(record: str, ahead: Iterable[str], tabs: int) -> int:
    """Count the further lines that complete a quoted cell, or return 0 if its quote is just text."""
    for count, line in enumerate(ahead, start=1):
        record += line
        if len(record) > MAX_LINE_LENGTH:
            break
        if not _STAYS_INSIDE_QUOTES.fullmatch(line) and not _ENDS_INSIDE_QUOTES.search(record):
            broken = [cell for cell in record.rstrip("\r\n").split("\t") if _LINE_END.search(cell)]
            return count if record.count("\t") <= tabs and all(map(_QUOTED_CELL.fullmatch, broken)) else 0
        if "\t" in line and record.count("\t") > tabs:
            break
    return 0
