"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from linkwalk.runtime.terminal import printable

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"\s*[+-]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?\s*")


def write_rows(rows: Iterable[Sequence[object]], out: TextIO) -> None:
    """Write rows as CSV that a spreadsheet does not run as formulas."""
    shown = printable if out.isatty() else str
    cells = ([as_text(shown("" if cell is None else str(cell))) for cell in row] for row in rows)
    for row in cells:  # with this line ending, the writer would leave a lone carriage return unquoted
        quoting: Any = csv.QUOTE_ALL if any("\r" in cell for cell in row) else csv.QUOTE_MINIMAL
        csv.writer(out, lineterminator="\n", quoting=quoting).writerow(row)


def as_text(cell: str) -> str:
    """Return a cell's text, made safe for a spreadsheet.

    A leading apostrophe keeps a spreadsheet from running the cell. Signed numbers need none.
    """
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_written(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell == as_text(cell[1:]) else cell
