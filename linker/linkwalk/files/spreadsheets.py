"""Writes CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from linkwalk.runtime.terminal import printable

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"\s*[+-]?[0-9][0-9.,]*([eE][+-]?[0-9]+)?%?\s*")


def write_rows(rows: Iterable[Sequence[object]], out: TextIO) -> None:
    """Write rows as CSV that a spreadsheet does not run as formulas."""
    # With this line ending, the first writer would leave a lone carriage return unquoted.
    plain = csv.writer(out, lineterminator="\n")
    quoting = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL)
    is_terminal = out.isatty()
    for row in rows:
        cells = ["" if cell is None else str(cell) for cell in row]
        if is_terminal:
            cells = list(map(printable, cells))
        if any(map(_FORMULA.match, cells)):
            cells = list(map(as_text, cells))
        writer = quoting if "\r" in "".join(cells) else plain
        writer.writerow(cells)


def as_text(cell: str) -> str:
    """Return a cell's text, made safe for a spreadsheet.

    A leading apostrophe keeps a spreadsheet from running the cell. Signed numbers need none.
    """
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_written(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell == as_text(cell[1:]) else cell
