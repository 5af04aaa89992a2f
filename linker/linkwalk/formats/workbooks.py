"""The rows of a workbook's visible sheets, as text. An error cell never reads as an empty one."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from linkwalk.formats.delimited import Row
from linkwalk.types.errors import InvalidInput

SUFFIXES = frozenset({".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"})
ERROR_CELL = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NULL!|NUM!|SPILL!|CALC!|GETTING_DATA)|Err:5\d\d")


@contextmanager
def sheets(path: Path) -> Iterator[dict[str, Iterator[Row]]]:
    """Workbooks of today's Excel are streamed, so a stray cell far from the table costs no memory."""
    from openpyxl import load_workbook

    with path.open("rb") as file:
        with _readable(path):
            parts = zipfile.ZipFile(file).namelist() if zipfile.is_zipfile(file) else []
            book = load_workbook(file, read_only=True, data_only=True) if "xl/workbook.xml" in parts else None
            others = {} if book else _older_sheets(path, parts)
        if not book:
            yield {name: _rows(path, values) for name, values in others.items()}
            return
        with closing(book):
            visible: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in visible:
                sheet.reset_dimensions()  # some programs write a wrong size
            yield {sheet.title: _rows(path, sheet.iter_rows(values_only=True)) for sheet in visible}


def _older_sheets(path: Path, parts: list[str]) -> dict[str, Iterable[Iterable[object]]]:
    """Calamine reads every other format, but takes an error cell for an empty one."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        if _has_error_cell(path, parts):
            raise InvalidInput(f"{path}: a cell holds an error such as #N/A; mend or clear it")
        names = [about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
        return {name: sheet.iter_rows() for name in names if (sheet := book.get_sheet_by_name(name)).height}


def _has_error_cell(path: Path, parts: list[str]) -> bool:
    if "content.xml" in parts:
        with zipfile.ZipFile(path) as archive:
            return b'value-type="error"' in archive.read("content.xml")
    if parts:
        import pyxlsb

        with pyxlsb.open_workbook(str(path)) as book:  # it spells an error as the code in hexadecimal
            cells = (
                cell for name in book.sheets for row in book.get_sheet(name).rows(sparse=True) for cell in row
            )
            return any(
                cell.v in ("0x0", "0x7", "0xf", "0x17", "0x1d", "0x24", "0x2a", "0x2b") for cell in cells
            )
    import xlrd

    old = xlrd.open_workbook(path, ragged_rows=True)
    return any(
        xlrd.XL_CELL_ERROR in sheet.row_types(row) for sheet in old.sheets() for row in range(sheet.nrows)
    )


def _rows(path: Path, values: Iterable[Iterable[object]]) -> Iterator[Row]:
    rows = enumerate(values, start=1)
    while True:
        with _readable(path):
            found = next(((line, row) for line, row in rows if row), None)
        if found is None:
            return
        yield found[0], [*map(_cell_text, found[1])]


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            yield
    except InvalidInput:
        raise
    except Exception as error:  # the readers raise many kinds for a damaged file
        raise InvalidInput(f"{path}: not a readable workbook ({error}); save it again, or as CSV") from error


def _cell_text(value: object) -> str:
    """A cell as the spreadsheet shows it by default: the id 7 is not `7.0`."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
