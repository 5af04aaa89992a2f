import csv
import datetime
import os
import threading
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwalk.files.name_lists import FormalName, read_names, read_removals, read_uris
from linkwalk.files.table import open_table
from linkwalk_client.errors import InvalidInput
from tests.support.processes import within_a_gigabyte

TWO_NAMES = [FormalName("007", "Müller & Söhne"), FormalName("2", "NA")]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="list.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "list.xlsx")
        return tmp_path / "list.xlsx"

    return save


FORMS = {
    "commas": "id,name\n007,Müller & Söhne\n2,NA\n",
    "tabs": "id\tname\n007\tMüller & Söhne\n2\tNA",
    "semicolons": "id;name\n007;Müller & Söhne\n2;NA\n",
    "bars": "id|name\n007|Müller & Söhne\n2|NA\n",
    "windows": "\ufeffid,name\r\n007,Müller & Söhne\r\n2,NA\r\n",
    "old mac": "id,name\r007,Müller & Söhne\r2,NA\r",
    "title": "Our clients, by name\n\nid,name\n007,Müller & Söhne\n2,NA\n",
    "separator hint": "sep=;\nid;name\n007;Müller & Söhne\n2;NA\n",
    "all quoted": '"id","name"\n"007","Müller & Söhne"\n"2","NA"\n',
    "padded": "ID , Name\n007 , Müller & Söhne \n2, NA\n",
    "other columns": "name,note,id\nMüller & Söhne,old,007\nNA,,2\n",
    "empty cells": "id,name,,\n007,Müller & Söhne,,\n,,,\n\n2,NA\n",
    "joined exports": "id,name\n007,Müller & Söhne\nid,name\n2,NA\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_way_of_saving_a_list_reads_the_same(saved, text):
    assert list(read_names(saved(text))) == TWO_NAMES


def test_aliases_and_types_are_split_at_bars(saved):
    path = saved("id,name,aliases,type\n1,Acme Corp, Acme | ACM |Acme|,company|maker\n")
    assert list(read_names(path)) == [FormalName("1", "Acme Corp", ("Acme", "ACM"), ("company", "maker"))]


def test_a_quote_in_a_tab_separated_cell_is_text_unless_it_wraps_the_cell(saved):
    path = saved('id\tname\n1\t"Weird Al" Yankovic\n2\t"Open\n3\t"Say ""hi"""\n4\t"Two\nlines"\n5\t12"\n')
    assert [row.name for row in read_names(path)] == [
        '"Weird Al" Yankovic', '"Open', 'Say "hi"', "Two\nlines", '12"',
    ]  # fmt: skip


def test_commas_need_no_quotes_in_a_single_column(saved):
    with open_table(saved("name\nSmith, John\n"), [("name",)]) as table:
        assert list(table.rows) == [(2, ["Smith, John"])]


STORIES = [
    "Yoga in Rome.\n\nMind, text, and soul.\nSo it goes.",
    "Voice, text, and data",
    "line\n" * 80 + "end",
    "word " * 30_000,
]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("width", [1, 2])
def test_prose_in_a_cell_is_neither_a_header_nor_several_rows(tmp_path, width, separator):
    rows = [[text, "id"][:width] for text in ("text", *STORIES)]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    with open_table(tmp_path / "a.csv", [("text",)]) as table:
        assert [cells for _, cells in table.rows] == rows[1:]


FAULTS = {
    "no header": ("1,Acme\n", "no header row with 'id' and 'name'"),
    "empty file": ("", "no header row"),
    "empty name": ("id,name\n1,Acme\n2,\n", "line 3: the name is empty"),
    "line after a cell of two": ('id,name\n1,"Ac\nme"\n,Beta\n', "line 4: the id is empty"),
    "unquoted comma": ("id,name\n1,Acme, Inc\n", "line 2: 3 cells under a header of 2"),
    "open quote": ('id,name\n1,"Acme\n2,Beta\n', "line 2: .*close the quotes"),
    "column twice": ("id,name,Name\n1,a,b\n", "two columns are called 'name'"),
    "latin-1": ("id,name\n1,Müller\n".encode("latin-1"), "not UTF-8"),
    "utf-16": ("id,name\n1,Acme\n".encode("utf-16"), "not UTF-8"),
    "nul": ("id,name\n1,Ac\0me\n", "line 2: holds a NUL"),
    "endless line": ("id,name\n1," + "a" * 1_000_000, "line 2: longer than"),
}


@pytest.mark.parametrize(("content", "message"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_named_with_its_file(saved, content, message):
    with pytest.raises(InvalidInput, match=f"list.csv.*{message}"):
        list(read_names(saved(content)))


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InvalidInput, match="cannot be read"):
        list(read_names(tmp_path / "absent.csv"))


def test_removals_have_their_own_columns(saved):
    assert list(read_removals(saved("id,alias,target\n1,,\n2,a|b,\n3,,4\n"))) == [
        ("1", None, None), ("2", "a", None), ("2", "b", None), ("3", None, "4"),
    ]  # fmt: skip


def test_a_mistyped_column_does_not_turn_an_alias_removal_into_a_page_removal(saved):
    with pytest.raises(InvalidInput, match="'Other name' is not id, alias or target"):
        list(read_removals(saved("id,Other name\n7,Acme\n")))


def test_workbook_cells_read_as_they_are_shown(workbook):
    rows = [["id", "name"], ["007", "NA"], [7, True], [1.5, datetime.date(2024, 3, 1)]]
    assert list(read_names(workbook(names=rows))) == [
        FormalName("007", "NA"), FormalName("7", "TRUE"), FormalName("1.5", "2024-03-01"),
    ]  # fmt: skip


def test_the_one_visible_sheet_with_the_header_is_read(workbook):
    path = workbook(
        notes=[["Read me"]],
        old=[["id", "name"], ["9", "Gone"]],
        blank=[],
        names=[["Clients"], [], ["id", "name"], ["007", "Müller & Söhne"], [2, "NA"]],
        hidden=["old"],
    )
    assert list(read_names(path)) == TWO_NAMES


def test_a_fault_in_a_workbook_names_the_row_that_the_user_sees(workbook):
    with pytest.raises(InvalidInput, match="line 5: the name is empty"):
        list(read_names(workbook(names=[[], [], [None, "id", "name"], [None, 1, "Acme"], [None, 2]])))


def test_two_fitting_sheets_are_refused(workbook):
    with pytest.raises(InvalidInput, match="sheets 'one', 'two'"):
        list(read_names(workbook(one=[["id", "name"]], two=[["id", "name"]])))


def test_text_under_a_workbook_name_is_refused(saved):
    with pytest.raises(InvalidInput, match="not a readable workbook"):
        list(read_names(saved("id,name\n1,Acme\n", "list.xlsx")))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text("aé 0,;|\"'\n=", min_size=1).map(str.strip).filter(bool)), st.sampled_from(",;|\t"))
def test_whatever_the_csv_module_writes_reads_back(tmp_path_factory, names, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "name"), *enumerate(names)])
    assert [row.name for row in read_names(path)] == names


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!"])
def test_an_error_cell_is_refused_and_never_reads_as_empty(saved, workbook, error):
    for path in (workbook(gone=[["id", "alias"], [4, error]]), saved(f"id,alias\n4,{error}\n")):
        with pytest.raises(InvalidInput, match="line 2: a cell holds the error #"):
            list(read_removals(path))


def test_an_error_cell_is_refused_in_the_older_formats_too(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("gone")
    for row, column, text in ((0, 0, "id"), (0, 1, "alias"), (1, 0, "4")):
        sheet.write(row, column, text)
    book.save(tmp_path / "good.xls")
    sheet.row(1).set_cell_error(1, "#N/A!")
    book.save(tmp_path / "bad.xls")
    assert list(read_removals(tmp_path / "good.xls")) == [("4", None, None)]
    with pytest.raises(InvalidInput, match="holds the error #N/A"):
        list(read_removals(tmp_path / "bad.xls"))


def test_a_stray_cell_far_from_the_table_takes_little_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "name"])
    book.active["XFD1048576"] = "stray"
    book.save(tmp_path / "far.xlsx")
    tracemalloc.start()
    with pytest.raises(InvalidInput, match="line 1048576"):
        list(read_names(tmp_path / "far.xlsx"))
    assert tracemalloc.get_traced_memory()[1] < 20e6
    tracemalloc.stop()


@pytest.mark.parametrize("header", ["name\tid", "# A comment\n# name\tid\n#\n# Another comment"])
def test_a_name_may_begin_with_a_hash(saved, header):
    assert [row.name for row in read_names(saved(f"{header}\n# 1 Fan Club\t1\n#2\t2\n"))] == [
        "# 1 Fan Club",
        "#2",
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_cell_keeps_its_line_endings_and_its_leading_spaces(tmp_path, separator):
    rows = [["id", "text"], ["1", "Rome.\r\nLyon.\rNice."], ["2", "  Rome and Lyon"], ["3", " a, b; c"]]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    with open_table(tmp_path / "a.csv", [("text",)]) as table:
        assert [cells for _, cells in table.rows] == rows[1:]


def test_a_space_before_a_quote_is_padding(saved):
    assert list(read_names(saved('id,name\n1, "Acme, Inc"\n'))) == [FormalName("1", "Acme, Inc")]


@pytest.mark.parametrize("header", ["", "uri\n"])
def test_a_list_of_entities_is_read_whole_from_a_pipe(tmp_path, header):
    uris = [f"http://example.org/entity/{number}" for number in range(1000)]
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[header + "\n".join(uris)]).start()
    assert read_uris(pipe) == uris


def ods(path, *rows, hidden=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style", "calcext")
    )
    style = '<style:style style:name="h"><style:table-properties table:display="false"/></style:style>'
    sheets = f'<table:table table:name="old" table:style-name="h">{hidden}</table:table>'
    sheets += f'<table:table table:name="names">{"".join(rows)}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", f"<office:document {spaces}>{style}{sheets}</office:document>")
    return path


def ods_row(*cells, repeats=1):
    cells = [
        cell if cell[:6] == "<table" else f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>"
        for cell in cells
    ]
    return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'


def test_an_opendocument_sheet_reads_as_it_is_shown(tmp_path):
    number = '<table:table-cell office:value-type="float" office:value="7"><text:p>7,00</text:p></table:table-cell>'
    date = '<table:table-cell office:value-type="date" office:date-value="2024-03-01"/>'
    error = '<table:table-cell calcext:value-type="error"><text:p>#N/A</text:p></table:table-cell>'
    header, name = ods_row("id", "name"), 'A<text:s text:c="2"/><text:span>B</text:span>C'
    path = ods(tmp_path / "a.ods", header, ods_row(number, name), ods_row("8", date), hidden=header)
    assert list(read_names(path)) == [FormalName("7", "A  BC"), FormalName("8", "2024-03-01")]
    with pytest.raises(InvalidInput, match="line 2: a cell holds the error #N/A"):
        list(read_names(ods(path, header, ods_row("1", error))))


def test_a_far_cell_in_an_opendocument_sheet_takes_little_memory(tmp_path):
    gap = '<table:table-cell table:number-columns-repeated="90"/>'
    path = ods(tmp_path / "a.ods", ods_row("id", "name"), ods_row(gap, repeats=1_000_000), ods_row(gap, "x"))
    script = (
        "import sys, pathlib, linkwalk.files.name_lists as t; list(t.read_names(pathlib.Path(sys.argv[1])))"
    )
    assert "line 1000002: 91 cells" in within_a_gigabyte(script, path).stderr
