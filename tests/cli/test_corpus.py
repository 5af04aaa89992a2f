import csv
import io
import json
import multiprocessing
from functools import partial
from itertools import islice

import openpyxl

from linkwalk import Document, Options
from linkwalk.files.corpus import corpus_files
from linkwalk.files.own_tables import DOUBT_COLUMNS, MENTION_COLUMNS, SUMMARY_COLUMNS
from linkwalk.linker import processes
from linkwalk.linker.linker import Linker
from tests.support.graphs import DBR, load, written
from tests.support.processes import one_line_error, run

KB = "--kb", "sample"
PAGE = """<!doctype html><meta charset="windows-1252"><title>Menu</title><style>b { font: Jaguar }</style>
<script>var city = "Paris"</script><p>AT&amp;T has an office in Z\xfcrich.<p hidden>Rome"""


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_a_folder_becomes_a_table_of_mentions_and_one_of_entities(sample, tmp_path):
    (folder := tmp_path / "articles" / "june").mkdir(parents=True)
    written(folder / "a.txt", "We left Rome for Lyon. We missed Rome.")
    (folder / "b.html").write_bytes(PAGE.encode("cp1252"))
    written(folder / "c.txt", "They flew to Rome.")
    (folder / "d.txt").write_bytes("Lyon".encode("utf-16-le") * 9)
    (folder / "photo.png").write_bytes(b"\x89PNG")
    written(folder / "earlier.csv", f"{','.join(MENTION_COLUMNS)}\na.txt,Rome\n")
    summary = tmp_path / "entities.csv"
    done = run("linkwalk", "link", folder.parent, *KB, "--format", "csv", "--summary", summary, status=1)
    found = [(row["id"][-6:], row["text"], row["start"]) for row in rows(done.stdout)]
    assert found[:3] == [("/a.txt", "Rome", "8"), ("/a.txt", "Lyon", "17"), ("/a.txt", "Rome", "33")]
    assert [text for name, text, _ in found if name == "b.html"] == ["AT&T", "Zürich"]
    assert "d.txt" in done.stderr and "UTF-16" in done.stderr and ".png" in done.stderr
    first = rows(summary.read_text(encoding="utf-8"))[0]
    assert (first["uri"], first["mentions"], first["documents"]) == (f"{DBR}Rome", "3", "2")
    assert "Place" in first["types"].split("|")


def test_each_row_of_an_export_is_a_document_and_no_cell_is_a_formula(server, tmp_path):
    table = [["Ref", "Body"], ["=1+1", "Jimmy Page left\nfor Rome."], ["b", ""], ["c", "They like Lyon."]]
    with (tmp_path / "export.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(table)
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    book.active["A2"].data_type = "s"
    book.save(tmp_path / "export.xlsx")
    flags = "--server", server.grpc, "--text-column", "body", "--id-column", "REF", "--format", "csv"
    for name in ("export.csv", "export.xlsx"):
        found = rows(run("linkwalk", "link", tmp_path / name, *flags, "--types", "place").stdout)
        assert [(row["id"], row["label"]) for row in found] == [("'=1+1", "Rome"), ("c", "Lyon")]
    piped = run("linkwalk", "link", *flags, "--types", "place", stdin=(tmp_path / "export.csv").read_bytes())
    assert rows(piped.stdout) == found
    assert "--text-column" in one_line_error("linkwalk", "link", tmp_path / "export.csv", *flags[:2])


def test_an_output_never_replaces_an_input(tmp_path):
    path = written(tmp_path / "a.csv", "text\nRome\n")
    assert "not an input" in one_line_error("linkwalk", "link", path, "--summary", path)
    assert path.read_text() == "text\nRome\n"


def test_a_doubt_is_exported_corrected_and_stays_right_after_a_refresh(database, kb, linker, tmp_path):
    names = written(tmp_path / "names.csv", "id,name\n1,Boris Marlock\n2,Boris Marlock\n3,Ada Quill\n")
    load(database, kb, names)
    text, doubts = "We met Boris Marlock and Ada Quill. Then Boris Marlock left.", tmp_path / "doubts.csv"
    run("linkwalk", "link", "--kb", kb, "--doubts", doubts, stdin=text)
    doubt = rows(doubts.read_text(encoding="utf-8"))[0]
    assert (doubt["name"], doubt["mentions"]) == ("Boris Marlock", "2") and "[Boris Marlock]" in doubt[
        "context"
    ]

    def pin(entity):
        with doubts.open("w", newline="") as file:
            csv.writer(file).writerows([doubt, (doubt | {"action": "pin", "entity": entity}).values()])
        return "loader", "correct", doubts, "--kb", kb

    assert "names several entities" in one_line_error(*pin(doubt["alternatives"]))
    run(*pin(next(entity for entity in doubt["alternatives"].split(" | ") if entity.endswith("<2>"))))
    load(database, kb, names)
    assert [link.uri for link in linker.link(text, kb=kb).mentions] == ["2", "3", "2"]


def test_workers_keep_the_order_and_the_answers(sample, linker, monkeypatch):
    monkeypatch.setattr(processes, "ALONE_SECONDS", -1)
    documents = [
        Document(f"We saw {name}.", id=str(n)) for n, name in enumerate(["Rome", "Lyon", "Google"] * 5)
    ]
    documents[7] = Document("a", ["b" * 501], "7")
    results = list(processes.link_all(partial(Linker, "sample", threads=1), documents, Options(), 2))
    assert [result.id for result in results] == [document.id for document in documents]
    assert "500" in results.pop(7).error and documents.pop(7)
    assert [result.mentions for result in results] == [
        result.mentions for result in linker.link_many(documents)
    ]


def test_a_detector_of_ones_own_is_loaded_by_name(sample, tmp_path):
    written(tmp_path / "last_word.py", "def find(text):\n    return [(text.rindex(' ') + 1, len(text))]\n")
    flags = "--detector", "last_word:find", "--format", "jsonl"
    done = run(
        "linkwalk",
        "link",
        *KB,
        *flags,
        stdin="Lyon or rome",
        env={"PYTHONPATH": str(tmp_path)},
        in_process=False,
    )
    assert [link["label"] for link in json.loads(done.stdout)["mentions"]] == ["Rome"]


def test_no_output_replaces_a_file_of_the_users_own(server, tmp_path):
    own = written(tmp_path / "notes.csv", "what,when\nRome,May\n")
    marked = written(tmp_path / "marked.csv", f"{','.join(SUMMARY_COLUMNS)},checked\n")
    chosen = written(tmp_path / "chosen.csv", f"{','.join(SUMMARY_COLUMNS)}\n{DBR}Rome\n")
    before = [path.read_text() for path in (own, marked, chosen)]
    for flags, cause in (
        (["--summary", own], "not a table that --summary wrote"),
        (["--doubts", own], "not a table that --doubts wrote"),
        (["--summary", marked], "your own column 'checked'"),
        (["--summary", chosen, "--entities", chosen], "not an input"),
    ):
        assert cause in one_line_error("linkwalk", "link", "--server", server.grpc, *flags, stdin="Rome")
    assert [path.read_text() for path in (own, marked, chosen)] == before


def test_doubts_keep_what_was_filled_in_and_their_link_and_mode(database, kb, server, tmp_path):
    load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Boris Marlock\n2,Boris Marlock\n"))
    reviewed = f"{';'.join(DOUBT_COLUMNS)};why\nignore;Home\n;Stale\n;Orla;;;;;;;;;ask Ada\n"
    written(tmp_path / "real.csv", reviewed).chmod(0o600)
    (doubts := tmp_path / "doubts.csv").symlink_to("real.csv")
    run(
        "linkwalk",
        "link",
        "--server",
        server.grpc,
        "--kb",
        kb,
        "--doubts",
        doubts,
        stdin="We met Boris Marlock.",
    )
    found = [(row["action"], row["name"], row["why"]) for row in rows(doubts.read_text())]
    assert found == [("ignore", "Home", ""), ("", "Orla", "ask Ada"), ("", "Boris Marlock", "")]
    assert doubts.is_symlink() and doubts.stat().st_mode & 0o777 == 0o600


def test_an_earlier_runs_answers_are_not_linked_again(server, tmp_path):
    source = written(tmp_path / "a.txt", "We left Rome for Lyon.")
    for form, name in (("jsonl", "out.jsonl"), ("nif", "out.ttl"), ("table", "out.txt"), ("csv", "out.csv")):
        written(
            tmp_path / name,
            run("linkwalk", "link", tmp_path, "--server", server.grpc, "--format", form).stdout,
        )
    assert corpus_files([tmp_path], print).files == [source]


def test_a_killed_worker_costs_no_document(sample, monkeypatch):
    monkeypatch.setattr(processes, "ALONE_SECONDS", -1)
    results = processes.link_all(
        partial(Linker, "sample", threads=1), [Document("We saw Rome. " * 50)] * 60, Options(), 2
    )
    done = list(islice(results, 3))
    for worker in multiprocessing.active_children():
        worker.kill()
    assert [len(result.mentions) for result in (*done, *results)] == [50] * 60
