"""From files to facts."""

import bz2
import gzip
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from linkwalk import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources import ntriples
from linkwalk_loader.sources.files import source_files, unpack
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.staging import stage
from tests.support.graphs import DBO, DBR, LABEL, label, triple

LINES = (
    label("Zürich", "Zürich")
    + triple("Zurich", "wikiPageRedirects", "Zürich")
    + triple("Zürich", "country", "CH")
)
FACTS = {
    ("label", f"{DBR}Zürich", "Zürich", "en"),
    ("redirect", f"{DBR}Zurich", f"{DBR}Zürich", None),
    ("link", f"{DBR}Zürich", f"{DBR}CH", None),
}
TURTLE = f"""@prefix dbr: <{DBR}> .
dbr:Zürich <{LABEL}> "Z\\u00FCrich"@en ;
    <{DBO}country> dbr:CH .
dbr:Zurich <{DBO}wikiPageRedirects> dbr:Zürich .
"""


def read(folder, name, content):
    (folder / name).write_bytes(content)
    (folder / "facts").mkdir()
    stage([folder / name], [], Reading(report := Report(), folder / "facts"), lambda _: None)
    return {
        tuple(row.values()) for row in pq.read_table(list((folder / "facts").glob("*.parquet"))).to_pylist()
    }, report


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.nt", LINES.encode()),
        ("no-ending", LINES.rstrip().encode()),
        ("a.ttl.bz2", bz2.compress(f"# started\n{LINES}".encode())),
        (
            "streams.ttl.bz2",
            b"".join(bz2.compress(line.encode()) for line in LINES.splitlines(keepends=True)),
        ),
        ("A.NT.GZ", gzip.compress(LINES.encode())),
        ("a.tql", LINES.replace(" .\n", " <http://example.org/source?line=1> .\n").encode()),
        ("windows.nt", LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig")),
        ("tabs.nt", LINES.replace("> ", ">\t").encode()),
        ("a.ttl", TURTLE.encode()),
        ("turtle.ttl.gz", gzip.compress(TURTLE.encode("utf-8-sig"))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_spelling_of_a_dump_gives_the_same_facts(tmp_path, name, content):
    facts, report = read(tmp_path, name, content)
    assert (facts, report.skipped) == (FACTS, {})


@pytest.mark.parametrize(
    "broken", [b"<a> <b>", b'<http://a> <http://b> "\xff" .', b"<http://a b> <http://b> <http://c> ."]
)
def test_a_broken_line_is_skipped_and_shown_with_its_place(tmp_path, monkeypatch, broken):
    monkeypatch.setattr(ntriples, "BLOCK_BYTES", 200)
    facts, report = read(tmp_path, "a.nt", LINES.encode() + broken + b"\n" + LINES.encode())
    assert (facts, report.skipped) == (FACTS, {"broken lines": 1})
    assert report.broken[0].startswith(f"{tmp_path / 'a.nt'}:4: ")


@pytest.mark.parametrize(("name", "pack"), [("a.nt.bz2", bz2.compress), ("a.nt.gz", gzip.compress)])
@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.999])
def test_a_truncated_archive_fails(tmp_path, name, pack, kept):
    packed = pack("".join(label(f"Town_{n}", n * 7919) for n in range(3000)).encode())
    with pytest.raises(InvalidInput, match="truncated or damaged"):
        read(tmp_path, name, packed[: int(len(packed) * kept)])


@pytest.mark.parametrize(("name", "pack"), [("a.nt.bz2", bz2.compress), ("a.nt.gz", gzip.compress)])
def test_a_cut_anywhere_in_a_later_stream_fails(tmp_path, name, pack):
    first, second = pack(label("A", "a").encode()), pack(label("B", "b").encode())
    for kept in range(1, len(second)):
        (tmp_path / name).write_bytes(first + second[:kept])
        with pytest.raises(InvalidInput, match="truncated or damaged"), unpack(tmp_path / name) as content:
            content.read()


def test_a_folder_gives_its_rdf_and_tables_and_no_unfinished_download(tmp_path):
    (tmp_path / ".checkpoints").mkdir()
    for name in ("a.ttl.bz2", "b.csv", "README.txt", ".hidden.nt", ".checkpoints/b.csv"):
        (tmp_path / name).touch()
    with source_files([tmp_path, tmp_path / "b.csv"], Report()) as files:
        names = [path.name for path in files]
    assert names == [
        "a.ttl.bz2",
        "b.csv",
    ]
    (tmp_path / "c.ttl.bz2.part").touch()
    with pytest.raises(InvalidInput, match="unfinished download"):
        source_files([tmp_path], Report()).__enter__()


@given(
    st.lists(st.text(st.sampled_from('a <>"\\@^.\n\ré🎸#')) | st.text(), min_size=1, max_size=5),
    st.sampled_from([None, "de"]),
)
def test_any_literal_that_oxigraph_writes_is_read_back(texts, language):
    triples = [
        Triple(NamedNode(DBR + "a"), NamedNode(LABEL), Literal(text, language=language)) for text in texts
    ]
    block = ntriples.Block(Path("a.nt"), 1, serialize(triples, format=RdfFormat.N_TRIPLES))
    found = ntriples.read_block(block, Report()).to_pylist()
    assert sorted((row["object"], row["language"]) for row in found) == sorted(
        (text, language or "") for text in texts
    )


@given(
    st.lists(
        st.sampled_from([b"<", b">", b"<a:b>", b'"', b" ", b".", b"@", b"^^", b"\\", b"\xff", b"\r", b"_:"])
    ).map(b"".join)
)
def test_a_line_of_junk_never_harms_its_neighbours(junk):
    found = ntriples.read_block(
        ntriples.Block(Path("a.nt"), 1, junk + b"\n" + LINES.encode()), Report()
    ).to_pylist()
    assert {row["object"] for row in found} >= {fact[2] for fact in FACTS}
