"""Which documents a corpus yields, with no linker."""

import gzip
import io
import json
import lzma
import os
import zipfile
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from backports import zstd

from linkwalk import Failure, InvalidInput
from linkwalk.files.corpus import STANDARD_INPUT, Layout, corpus_files, read_corpus
from linkwalk.files.folders import Contents
from tests.support.graphs import written


def records(*paths, **layout):
    return [entry.record for entry in read_corpus(corpus_files(paths, print), Layout(named=True, **layout))]


def texts(found):
    return [None if isinstance(record.document, Failure) else record.document.text for record in found]


def test_a_linked_folder_is_read_once_and_an_unreadable_one_is_a_failure(tmp_path, monkeypatch):
    for name in ("corpus/closed", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
    written(tmp_path / "elsewhere/a.txt", "Rome")
    for name, target in (("more", "elsewhere"), ("loop", "corpus"), ("gone.txt", "nowhere")):
        (tmp_path / "corpus" / name).symlink_to(tmp_path / target)
    scan = os.scandir

    def refusing(path):  # root can read a folder of any mode
        if str(path).endswith("closed"):
            raise PermissionError(13, "Permission denied", str(path))
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    found = records(tmp_path / "corpus")
    assert texts(found) == [None, None, "Rome"]
    assert [os.path.basename(record.document.id) for record in found] == ["gone.txt", "closed", "a.txt"]  # noqa: PTH119


@pytest.mark.parametrize(
    "bad",
    [b"2,Lyon,extra", b'2,"Lyon', b'2,"Ly"on', b"2,Z\xfcrich", b"2,Ly\0on", b"2," + b"a" * 2_100_000],
    ids=len,
)
def test_a_bad_row_costs_only_itself(tmp_path, bad):
    (tmp_path / "a.csv").write_bytes(b"id,text\n1,Rome\n" + bad + b'\n3,Nice\n4,"Paris, Texas"\n')
    found = records(tmp_path / "a.csv")
    assert texts(found) == ["Rome", None, "Nice", "Paris, Texas"]
    assert [record.line for record in found] == [2, 3, 4, 5]


def test_an_id_that_another_file_has_used_gets_its_files_path(tmp_path):
    written(tmp_path / "a.csv", "id,text\n1,Rome\n1,Nice\n")
    other = written(tmp_path / "b.jsonl", '{"id": 1, "text": "Lyon"}\n{"id": 2, "text": "Paris"}\n')
    found = records(tmp_path)
    assert [record.document.id for record in found] == ["1", "1", f"{other}:1", "2"]
    assert found[2].fields == {"id": f"{other}:1", "id_2": 1, "text": "Lyon"}


def test_columns_that_are_titled_like_the_answers_fields_are_kept(tmp_path):
    path = written(tmp_path / "a.csv", "id,Ref,text,Body,mentions,note,note\n7,r1,Teaser,Rome,12,a,b\n")
    (record,) = records(path, text_column="Body", id_column="Ref")
    kept = {"id_2": "7", "Ref": "r1", "text_2": "Teaser", "mentions_2": "12", "note": "a", "note_2": "b"}
    assert record.fields == {"id": "r1", "text": "Rome", **kept}


DOCUMENTS = [{"id": "a", "text": "Rome"}, {"id": "b", "text": "Zürich"}]
LINES = "".join(json.dumps(document) + "\n" for document in DOCUMENTS).encode()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(DOCUMENTS).encode()),
        ("a.json", json.dumps(DOCUMENTS, indent=2).encode("utf-8-sig")),
        ("a.JSONL.GZ", gzip.compress(LINES)),
        ("a.jsonl.xz", lzma.compress(LINES)),
        ("a.json.gz", gzip.compress(json.dumps(DOCUMENTS, indent=1).encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_json_gives_the_same_documents_however_it_is_laid_out_and_packed(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [record.fields for record in records(tmp_path)] == DOCUMENTS


def test_one_indented_object_is_a_document_and_a_broken_one_is_named(tmp_path):
    path = written(tmp_path / "a.json", json.dumps(DOCUMENTS[0], indent=2))
    assert texts(records(path)) == ["Rome"]
    with pytest.raises(InvalidInput, match="line 3"):
        records(written(path, '{\n "id": 1\n "text": "Rome"\n}'))


def test_a_broken_first_line_costs_only_itself(tmp_path):
    assert texts(records(written(tmp_path / "a.jsonl", '{"id": 1,\n' + LINES.decode()))) == [
        None,
        "Rome",
        "Zürich",
    ]


def test_a_cut_archive_is_named(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(LINES)[:-9])
    with pytest.raises(InvalidInput, match="truncated"):
        records(tmp_path / "a.jsonl.gz")


def test_parquet_has_a_document_in_each_row(tmp_path):
    pq.write_table(pa.Table.from_pylist(DOCUMENTS), tmp_path / "a.parquet")
    assert [record.fields for record in records(tmp_path)] == DOCUMENTS


@pytest.mark.parametrize(
    "text", ["<html> opens a page.", '{"text": "Rome"}', "%PDF-1.4 opens a PDF.", "@prefix is Turtle."]
)
def test_a_txt_file_is_text_whatever_it_begins_with(tmp_path, text):
    assert texts(records(written(tmp_path / "a.txt", text))) == [text]


def pdf(path, content):
    """Write the least that PDFium reads: one page, with no table of its objects."""
    path.write_bytes(
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F"
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length %d>>stream\n%s\nendstream endobj\ntrailer<</Root 1 0 R>>" % (len(content), content)
    )
    return path


def test_a_pdf_gives_its_text_and_one_with_none_is_called_scanned(tmp_path):
    path = pdf(tmp_path / "a.pdf", b"BT /F 12 Tf 50 700 Td (Ada left Fried-) Tj 0 -14 Td (richshafen.) Tj ET")
    assert texts(records(path)) == ["Ada left Fried-\nrichshafen."]
    with pytest.raises(InvalidInput, match="scanned"):
        records(pdf(path, b"0 0 100 100 re f"))
    with pytest.raises(InvalidInput, match="cannot be opened"):
        records(written(path, "no PDF"))


def docx(path, body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        )
    return path


def test_a_word_document_gives_its_paragraphs_and_cells_and_a_huge_one_is_refused(tmp_path):
    paragraph = "<w:p><w:r><w:t>Ro</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>me</w:t></w:r></w:p>"
    table = "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>AT&amp;T</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    (text,) = texts(records(docx(tmp_path / "a.docx", paragraph + table)))
    assert text.split() == ["Rome", "AT&T"]
    with pytest.raises(InvalidInput, match="unpacks to over"):
        records(docx(tmp_path / "a.docx", " " * 60_000_000))


def test_no_time_in_a_parquet_file_ends_the_run(tmp_path):
    moment = pa.timestamp("ns")
    columns = {
        "text": ["Rome"],
        "at": pa.array([1_700_000_000_123_456_789], moment),
        "whole": pa.array([86_400 * 10**9], moment),
        "never": pa.array([253_402_300_800], pa.timestamp("s")),
        "clock": pa.array([1], pa.time64("ns")),
        "took": pa.array([10**9 + 1], pa.duration("ns")),
        "edits": pa.array([[{"at": 1}]], pa.list_(pa.struct({"at": moment}))),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    (record,) = records(tmp_path)
    assert [record.fields[title] for title in ("at", "whole", "clock", "took", "edits")] == [
        "2023-11-14 22:13:20.123456789",
        "1970-01-02 00:00:00",
        "00:00:00.000000001",
        "0:00:01",
        '{"at": "1970-01-01 00:00:00.000000001"}',
    ]
    assert "10000-01-01" in record.fields["never"]


def test_a_decimal_id_has_no_needless_zeros(tmp_path):
    ids = ["7", "700", "0", "7.5", "1234567890123456789012345678.0000000001"]
    column = pa.array(map(Decimal, ids), pa.decimal128(38, 10))
    pq.write_table(pa.table({"id": column, "text": ["Rome"] * len(ids)}), tmp_path / "a.parquet")
    assert [record.document.id for record in records(tmp_path)] == ids


def test_a_zstandard_archive_may_have_a_long_window(tmp_path):
    with zstd.open(
        tmp_path / "a.jsonl.zst", "wb", options={zstd.CompressionParameter.window_log: 28}
    ) as file:
        file.write(LINES)
    assert texts(records(tmp_path)) == ["Rome", "Zürich"]


def test_a_piped_table_is_read_from_the_stream_and_not_from_a_device(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"text\nRome\n")))
    (entry,) = read_corpus(Contents([STANDARD_INPUT], {}), Layout("table"))
    assert (entry.record.document.id, entry.record.document.text) == ("<stdin>:2", "Rome")
