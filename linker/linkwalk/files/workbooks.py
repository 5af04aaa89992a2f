"""Reads the rows of a workbook's visible sheets as text. An error cell never reads as an empty one."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, Any

from linkwalk.files.delimited import Row
from linkwalk.files.pipes import rereadable
from linkwalk_client.errors import InvalidInput

SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
ERROR_CELL = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NULL!|NUM!|SPILL!|CALC!|GETTING_DATA)|Err:5\d\d")
# The codes of the binary formats, .xls and .xlsb.
_ERRORS = {
    0: "#NULL!",
    7: "#DIV/0!",
    15: "#VALUE!",
    23: "#REF!",
    29: "#NAME?",
    36: "#NUM!",
    43: "#GETTING_DATA",
}
_OTHER_ERROR = "#N/A"

Values = Iterable[tuple[int, Iterable[object]]]


@contextmanager
def sheets(path: Path) -> Iterator[dict[str, Iterator[Row]]]:
    """Yield the rows of each visible sheet by its name. The file's content tells its format."""
    with rereadable(path) as copy, copy.open("rb") as file, ExitStack() as opened:
        with _readable(path):
            parts = zipfile.ZipFile(file).namelist() if zipfile.is_zipfile(file) else []
            if "xl/workbook.xml" in parts:
                found = _xlsx_sheets(file, opened)
            elif "content.xml" in parts:
                from linkwalk.files.ods import ods_sheets

                found = dict(ods_sheets(zipfile.ZipFile(file)))
            elif parts:
                found = _xlsb_sheets(file)
            else:
                found = _xls_sheets(copy)
        yield {name: _rows(path, values) for name, values in found.items()}


def _xlsx_sheets(file: IO[bytes], opened: ExitStack) -> dict[str, Values]:
    from openpyxl import load_workbook

    book = opened.enter_context(closing(load_workbook(file, read_only=True, data_only=True)))
    visible: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in visible:
        sheet.reset_dimensions()  # some programs write a wrong size
    return {sheet.title: enumerate(sheet.iter_rows(values_only=True), 1) for sheet in visible}


def _xls_sheets(path: Path) -> dict[str, Values]:
    import xlrd

    book = xlrd.open_workbook(path, ragged_rows=True, logfile=io.StringIO())

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return _ERRORS.get(cell.value, _OTHER_ERROR)
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _moment(cell.value, book.datemode)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    return {
        sheet.name: enumerate((map(value, row) for row in sheet.get_rows()), 1)
        for sheet in book.sheets()
        if not sheet.visibility
    }


def _xlsb_sheets(file: IO[bytes]) -> dict[str, Values]:
    from unittest.mock import patch

    import pyxlsb2
    from pyxlsb2.records import ErrorValue, SheetState

    # The library spells out the formulas of defined names, which are not needed. On some it prints, or fails.
    with patch("pyxlsb2.workbook.Formula"):
        book = pyxlsb2.open_workbook(file)

    def value(cell: Any) -> object:
        if isinstance(cell.value, ErrorValue):
            return _ERRORS.get(cell.value.value, _OTHER_ERROR)
        if type(cell.value) is float and cell.value >= 0 and book.styles and cell.is_date_formatted:
            return _moment(cell.value, book.props.date1904)
        return cell.value

    def rows(name: str) -> Values:
        for row in book.get_sheet_by_name(name).rows():
            yield row.num + 1, [value(cell) for cell in row]

    visible = [sheet for sheet in book.sheets if sheet.state is SheetState.VISIBLE]
    return {sheet.name: rows(sheet.name) for sheet in visible if sheet.type == "worksheet"}


def _moment(days: float, counts_from_1904: bool) -> datetime.datetime | datetime.time:
    """Return the date that a binary workbook stores as a number of days, or the time if that is under one."""
    import xlrd

    moment: datetime.datetime = xlrd.xldate_as_datetime(days, counts_from_1904)
    return moment if days >= 1 else moment.time()


def _rows(path: Path, values: Values) -> Iterator[Row]:
    rows = iter(values)
    while True:
        with _readable(path):
            found = next(((line, [*map(_cell_text, row)]) for line, row in rows if row), None)
        if found is None:
            return
        yield found


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except Exception as error:  # the readers raise many kinds for a damaged file
        raise InvalidInput(f"{path}: not a readable workbook ({error}); save it again, or as CSV") from error


def _cell_text(value: object) -> str:
    """Return a cell as the spreadsheet shows it by default: the id 7 is not `7.0`."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
