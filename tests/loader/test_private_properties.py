"""A node's further properties help in linking, and show only where the user has named them."""

import json
import zipfile

import pyarrow.parquet as pq
import pytest
import requests

from linkwalk import Document, InvalidInput, Options
from linkwalk.files.table import conditions_of
from tests.support.graphs import drop, load, query, written
from tests.support.processes import one_line_error, run

KB = "wards"
NODES = """
    CREATE (:Medic {id: 1, name: 'Ada Quill', ward: 'Oncology', city: 'Leeds', salary: 85123, vector: [0.25, 0.5]}),
           (:Medic {id: 2, name: 'Ada Quill', ward: 'Maternity', city: 'Lyon', salary: 64321,
                    since: date('2004-05-06')})"""
SECRETS = "Oncology", "Maternity", "ward'", 'ward"', "85123", "64321", "medicine"
TEXT = "We asked Ada Quill, of oncology, about the patient."


@pytest.fixture(scope="module")
def report(database):
    query(database, NODES)
    yield load(database, KB, from_graph=True, label=["Medic"], column_property=["city"])[1]
    query(database, "MATCH (node:Medic) DELETE node")
    drop(database, KB)


def test_the_import_says_what_it_took(report):
    assert [note.rpartition(": ")[2] for note in report.notes] == ["city", "since, ward"]
    assert set(report.unused) == {"the property 'salary'", "the property 'vector'"}


def test_a_private_property_decides_a_link_and_is_shown_nowhere(report, linker, tmp_path):
    options = Options(explain=True, details=True, alternatives=3)
    links = linker.link(TEXT, options, kb=KB).mentions
    assert [link.uri for link in links] == ["1"]
    with pytest.raises(InvalidInput, match=r"no column 'ward'; its columns are city$"):
        linker.link(TEXT, Options(where={"ward": "Oncology"}), kb=KB)
    with linker.request(KB) as request:
        shown = [links, list(request.kb.formal_names()), request.describe(), request.entities(["1", "2"])]
    assert [hit.uri for hit in linker.search("quill lyon", kb=KB)] == ["2"]
    assert linker.search("oncology", kb=KB) == [] and len(linker.search("quill oncology", kb=KB)) == 2
    run("loader", "export", tmp_path / "export", "--kb", KB)
    with zipfile.ZipFile(tmp_path / "export") as archive:
        shown.append(pq.read_table(archive.open("nodes.parquet")).to_pylist())
    assert "Leeds" in repr(shown[-1]) and not any(secret in repr(shown) for secret in SECRETS)


def test_context_and_where_go_through_every_door(report, client, server):
    text = "We asked Ada Quill."
    for options, context in (({"where": {"city": ["Lyon", "Oslo"]}}, ""), ({}, "A letter from Lyon")):
        (link,) = client.link(Document(text, context=context), Options(**options), kb=KB).mentions
        request = {"kb": KB, "document": {"text": text, "context": context}, "options": options}
        (by_http,) = requests.post(f"{server.http}/v1/link", json=request).json()["document"]["mentions"]
        flags = ["--context", context] if context else ["--where", "City=Lyon", "--where", "city=Oslo"]
        (by_command,) = json.loads(
            run("linkwalk", "link", "--kb", KB, "--format", "jsonl", *flags, stdin=text).stdout
        )["mentions"]
        assert (link.uri, by_http["uri"], by_command["uri"]) == ("2", "2", "2")
    (link,) = client.link("We asked Ada Quill of Lyon.", Options(explain=True), kb=KB).mentions[:1]
    assert link.explanation.evidence == ("the text has “Lyon”, its city",)
    assert "COLUMN=VALUE" in one_line_error("linkwalk", "link", "--kb", KB, "--where", "Lyon", stdin=text)


def test_a_bad_where_ends_a_stream_and_new_names_keep_to_a_good_one(report, client, tmp_path):
    with pytest.raises(InvalidInput, match="no column 'town'"):
        list(client.link_many(["Ada Quill"] * 3, Options(where={"town": "Lyon"}), kb=KB))
    flags = "--kb", KB, "--where", "city=Oslo", "--new-names", tmp_path / "new.csv"
    run(
        "linkwalk", "link", *flags, stdin="We asked Ada Quill about it. Then we thanked Ada Quiller for that."
    )
    table = (tmp_path / "new.csv").read_text(encoding="utf-8")
    assert "Ada Quill," in table and "<" not in table


def test_a_column_gives_the_context_and_two_bounds_give_a_range(report, tmp_path):
    for name, content in (
        ("mail.csv", "Subject,text\nA letter from Lyon,We asked Ada Quill.\n"),
        ("mail.jsonl", '{"subject": "A letter from Lyon", "text": "We asked Ada Quill."}'),
    ):
        flags = "--kb", KB, "--format", "jsonl", "--context-column", "subject"
        linked = json.loads(run("linkwalk", "link", written(tmp_path / name, content), *flags).stdout)
        assert [link["uri"] for link in linked["mentions"]] == ["2"]
    assert "is none of Subject, text" in one_line_error(
        "linkwalk", "link", tmp_path / "mail.csv", "--kb", KB, "--context-column", "x"
    )
    where = conditions_of(["Born>=1900", "born <= 1950-06-30", "born=", "died>=2005"])
    assert Options(where=where).where == {"born": ("", "1900..1950-06-30"), "died": ("2005..",)}
