"""What is read of an .xlsb workbook. No common library writes one, so its records are put together here."""

import struct
import tracemalloc
import zipfile

import pytest

from linkwalk import InvalidInput
from linkwalk.files.name_lists import FormalName, read_names, read_removals

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
DATE_STYLE = 1


def record(kind, content=b""):
    head = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
    return bytes([*head, len(content)]) + content


def string(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def text(column, value):
    return record(6, struct.pack("<II", column, 0) + string(value))


def number(column, value, style=0):
    return record(5, struct.pack("<IId", column, style, value))


def sheet(rows):
    body = b"".join(record(0, struct.pack("<I13x", line - 1)) + cells for line, cells in rows.items())
    return record(145) + body + record(146)


def xlsb(path, rows, defined_name=b""):
    """Write a workbook with the rows on a visible sheet, and again on a hidden one."""
    sheets = [
        record(156, struct.pack("<II", is_hidden, 1) + string("r") + string(name))
        for is_hidden, name in enumerate(["names", "old"])
    ]
    formats = [record(47, struct.pack("<HH12x", 0, code)) for code in (0, 14)]
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.bin", record(153, bytes(12)) + b"".join(sheets) + defined_name)
        archive.writestr("xl/styles.bin", record(617, struct.pack("<I", 2)) + b"".join(formats) + record(618))
        archive.writestr("xl/worksheets/sheet1.bin", sheet(rows))
        archive.writestr(
            "xl/_rels/workbook.bin.rels",
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r" Type="{RELATIONS}/worksheet" Target="worksheets/sheet1.bin"/></Relationships>',
        )
    return path


HEADER = text(0, "id") + text(1, "name")


def test_the_visible_sheet_reads_as_it_is_shown(tmp_path):
    path = xlsb(tmp_path / "a.xlsb", {1: HEADER, 2: number(0, 7) + number(1, 45352, DATE_STYLE)})
    assert list(read_names(path)) == [FormalName("7", "2024-03-01")]


def test_an_error_cell_is_refused_with_its_line(tmp_path):
    error = record(3, struct.pack("<IIB", 1, 0, 42))
    path = xlsb(tmp_path / "a.xlsb", {1: text(0, "id") + text(1, "alias"), 3: number(0, 4) + error})
    with pytest.raises(InvalidInput, match="line 3: a cell holds the error #N/A"):
        list(read_removals(path))


def test_a_far_cell_takes_little_memory(tmp_path):
    path = xlsb(tmp_path / "a.xlsb", {1: HEADER, 2**20: text(2**14 - 1, "stray")})
    tracemalloc.start()
    with pytest.raises(InvalidInput, match="line 1048576"):
        list(read_names(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_a_name_for_a_range_in_another_workbook_does_no_harm(tmp_path):
    formula = struct.pack("<BHIIHH", 0x3B, 5, 0, 9, 0, 1)
    content = struct.pack("<IBi", 0, 0, -1) + string("old") + struct.pack("<I", len(formula)) + formula
    defined_name = record(39, content + struct.pack("<Ii", 0, -1))
    path = xlsb(tmp_path / "a.xlsb", {1: HEADER, 2: number(0, 7) + text(1, "Bern")}, defined_name)
    assert list(read_names(path)) == [FormalName("7", "Bern")]
