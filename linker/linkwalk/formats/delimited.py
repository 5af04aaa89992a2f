"""The rows of CSV and TSV files."""

import bz2
import csv
import gzip
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from linkwalk.types.errors import InvalidInput

MAX_LINE_LENGTH = 1_000_000
SEPARATORS = "\t,;|"
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".bzip2": bz2.open}

Row = tuple[int, list[str]]

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_STAYS_INSIDE_QUOTES = re.compile(r'(?:[^"\t]|"")*+')
_ENDS_INSIDE_QUOTES = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+\Z')


def rough_cells(line: str, separator: str) -> list[str]:
    """Good enough to recognise a header by."""
    if separator == "\t":
        return _tab_cells(line)
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def rows_of(path: Path, lines: Iterator[str], first_line: int, separator: str) -> Iterator[Row]:
    return (
        _tab_rows(lines, first_line) if separator == "\t" else _csv_rows(path, lines, first_line, separator)
    )


def lines_of(path: Path) -> Generator[str]:
    with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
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
            for _ in range(_continuation_lines(record, _looking_ahead(ahead, lines), tabs)):
                record += ahead.popleft()
        yield number, _tab_cells(record)
        number += record.count("\n")


def _looking_ahead(ahead: deque[str], lines: Iterator[str]) -> Iterator[str]:
    yield from ahead
    for line in lines:
        ahead.append(line)
        yield line


def _continuation_lines(record: str, ahead: Iterable[str], tabs: int) -> int:
    """How many more lines complete a quoted cell that holds line breaks; 0 if its quote is just text."""
    for count, line in enumerate(ahead, start=1):
        record += line
        if len(record) > MAX_LINE_LENGTH:
            break
        if not _STAYS_INSIDE_QUOTES.fullmatch(line) and not _ENDS_INSIDE_QUOTES.search(record):
            broken = [cell for cell in record.removesuffix("\n").split("\t") if "\n" in cell]
            return count if record.count("\t") <= tabs and all(map(_QUOTED_CELL.fullmatch, broken)) else 0
        if "\t" in line and record.count("\t") > tabs:
            break
    return 0
