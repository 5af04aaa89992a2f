"""Turtle is read whole, and a broken statement costs only itself."""

import tarfile

import pyarrow.parquet as pq
import pytest
from pyoxigraph import RdfFormat, parse

from linkwalk import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources import turtle
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.staging import stage
from tests.support.graphs import LABEL, written

HEAD = f"@prefix t: <http://towns.example/> .\n@prefix r: <{LABEL.removesuffix('label')}> .\n"
BROKEN = [
    '<http://towns.example/x r:label "x" .',
    "t:x t:near <http://towns.example/y .",
    "t:L'Aquila r:label \"L'Aquila\" .",
    "t:x t:near t:L'Aquila .",
    't:x r:label "the 5" gauge" .',
    't:x r:label "never closed .',
    't:x r:label """never closed .',
    '<http://towns.example/\\"x\\"> r:label "x" .',
    't:x r:label "x" ;\n  nowhere:near t:y ;\n  r:comment "y" .',
]


def staged(path, report=None):
    (folder := path.with_name(f"{path.name}.facts")).mkdir()
    stage([path], [], Reading(report := report or Report(), folder), lambda _: None)
    return [
        row for path in sorted(folder.glob("*.parquet")) for row in pq.read_table(path).to_pylist()
    ], report


@pytest.mark.parametrize("piece", [64, turtle.PIECE_BYTES])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("broken", BROKEN)
def test_the_statements_round_two_broken_ones_are_all_read(tmp_path, monkeypatch, broken, newline, piece):
    monkeypatch.setattr(turtle, "PIECE_BYTES", piece)
    lines = [f't:n{n} r:label "Town {n}" .\n' for n in range(30)]
    text = HEAD + "".join([*lines[:5], f"{broken}\n", *lines[5:20], f"{broken}\n", *lines[20:]])
    text = text.replace("t:n12 ", "<http://towns.example/n12> ")
    facts, report = staged(written(tmp_path / "a.ttl", text.replace("\n", newline)))
    assert sorted(fact["object"] for fact in facts) == sorted(f"Town {n}" for n in range(30))
    assert report.skipped == {"broken lines": 2}
    assert report.broken[0].startswith(f"{tmp_path / 'a.ttl'}:{8 + (chr(10) in broken)}: ")


def test_a_long_literal_may_span_pieces_and_hold_what_looks_like_statements(tmp_path, monkeypatch):
    monkeypatch.setattr(turtle, "PIECE_BYTES", 32)
    story = "It ends.\n<a:b> <a:c> <a:d> .\n" * 20
    facts, report = staged(written(tmp_path / "a.ttl", f'{HEAD}t:x r:comment """{story}""" .\n'))
    assert ([fact["object"] for fact in facts], report.skipped) == ([story], {})


def test_turtle_that_shows_itself_late_in_a_file_is_read_whole(tmp_path):
    lines = "".join(f'<a:n{n}> <{LABEL}> "Town {n}" .\n' for n in range(3000))
    facts, report = staged(written(tmp_path / "a.ttl", f"{lines}<a:x> <{LABEL}> 'One',\n 'Two' .\n"))
    assert (len(facts), report.skipped) == (3002, {})


def test_every_valid_file_of_the_w3c_suite_is_read_whole(data, tmp_path):
    with tarfile.open(data / "formats/w3c-turtle.tar.xz") as archive:
        archive.extractall(tmp_path)
    paths = [path for path in tmp_path.rglob("*.ttl") if path.name != "manifest.ttl"]
    valid = 0
    for path in paths:
        report = Report()
        try:
            expected = list(parse(path.read_bytes(), RdfFormat.TURTLE, base_iri="file:///"))
        except SyntaxError:  # the archive also holds a few files that the suite no longer lists
            continue
        valid += 1
        try:
            facts, _ = staged(path, report)
        except InvalidInput:
            facts = []
        assert (report.broken, len(facts) + report.skipped.total()) == ([], len(expected)), path.name
    assert valid >= 219
