"""Refreshes, rollbacks, locks and loaders that die."""

import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from linkwalk import Document, NotFound, Options, SetupError, Unavailable
from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.linker.linker import Linker
from linkwalk_loader.publishing import lock
from linkwalk_loader.publishing.generations import locked
from tests.support.graphs import load, parts, query, ring, titles, written
from tests.support.processes import one_line_error, program, run, wait_until

pytestmark = pytest.mark.own_generations


def remains(database, generation):
    nodes = query(database, "MATCH (n:LinkwalkPages) RETURN count(n)", generation)[0][0]
    return nodes + len(query(database, "SHOW INDEXES WHERE name CONTAINS 'LinkwalkPages'", generation))


def test_a_refresh_under_load_fails_no_request_and_mixes_no_generations(database, kb, client, tmp_path):
    def refresh(number):
        rows = "".join(f"v{number}-{name},{name}\n" for name in ("Acme", "Borealis", "Corvid"))
        return load(database, kb, written(tmp_path / "names.csv", f"id,name\n{rows}"))[0].id

    def call():
        while not done.is_set():
            linked = client.link(Document(mentions=["Acme", "Borealis", "Corvid"]), kb=kb)
            seen.add((linked.generation, *titles(linked)))

    generations, seen, done = [refresh(0)], set(), threading.Event()
    with ThreadPoolExecutor(3) as pool:
        calls = [pool.submit(call) for _ in range(3)]
        try:
            for number in range(1, 4):
                generations.append(refresh(number))
                wait_until(lambda: any(reply[0] == generations[-1] for reply in seen.copy()))
        finally:
            done.set()
    assert [caller.exception() for caller in calls] == [None] * 3
    assert seen == {
        (generation, f"v{n}-Acme", f"v{n}-Borealis", f"v{n}-Corvid")
        for n, generation in enumerate(generations)
    }
    assert parts(database, kb) == {generations[3]: "live", generations[2]: "previous"}


def test_an_old_generation_stays_until_its_last_request_ends(database, kb, tmp_path):
    source = ring(tmp_path / "ring.nt", 5)
    oldest, _ = load(database, kb, source)
    with Linker(kb) as own_linker, ThreadPoolExecutor(1) as pool, own_linker.request() as request:
        load(database, kb, source)
        third = pool.submit(load, database, kb, source)
        wait_until(lambda: parts(database, kb)[oldest.id] == "unused")
        with pytest.raises(TimeoutError):
            third.result(timeout=1.5)
        assert request.candidates("Town 1", Options())[0].label == "Town 1"
    assert remains(database, oldest) == 0


def test_a_brief_request_reads_the_previous_generation_and_never_a_deleted_one(database, kb, tmp_path):
    source = ring(tmp_path / "ring.nt", 5)
    oldest, _ = load(database, kb, source)
    with Linker(kb) as own_linker:
        own_linker.link("Town 1")
        with own_linker.request(is_brief=True) as late:
            with own_linker.request(is_brief=True) as in_time:
                assert late.kb.about.generation == in_time.kb.about.generation == oldest.id
                load(database, kb, source)
                assert in_time.candidates("Town 1", Options())[0].label == "Town 1"
            load(database, kb, source)
            with pytest.raises(Unavailable, match="replaced or dropped during this call"):
                late.candidates("Town 1", Options())


def test_status_rollback_and_drop_touch_no_other_data(database, kb, linker, tmp_path):
    query(database, "CREATE (:Theirs {name: 'town 1'})-[:LINKS_TO]->(:Theirs {uri: 'x'})")
    first, _ = load(database, kb, ring(tmp_path / "a.nt", 5))
    assert "no previous generation" in one_line_error("loader", "rollback", "--kb", kb)
    second, _ = load(database, kb, ring(tmp_path / "b.nt", 6))
    run("loader", "rollback", "--kb", kb)
    lines = run("loader", "status", "--kb", kb).stdout.splitlines()
    status = [line.split()[1:3] for line in lines if line.startswith(kb)]
    assert (status, linker.describe(kb=kb).entities) == ([["previous", second.id], ["live", first.id]], 5)
    run("loader", "drop", "--kb", kb, "--previous")
    assert (parts(database, kb), remains(database, second), remains(database, first)) == (
        {first.id: "live"},
        0,
        8,
    )
    run("loader", "drop", "--kb", kb)
    assert remains(database, first) == 0
    with pytest.raises(NotFound):
        linker.describe(kb=kb)
    theirs = query(
        database,
        "MATCH (a:Theirs)-[l]->(b) WITH a, b, l, keys(a) + keys(b) AS keys DELETE a, b, l RETURN keys",
    )
    assert theirs == [[["name", "uri"]]]


def test_a_second_loader_is_refused(database, kb, tmp_path):
    with locked(database, kb):
        assert "another loader" in one_line_error("loader", "import", ring(tmp_path / "a.nt", 5), "--kb", kb)


def test_a_newer_format_is_refused_by_the_linker_and_the_loader(database, kb, linker, tmp_path):
    source = ring(tmp_path / "a.nt", 5)
    generation, _ = load(database, kb, source)
    change = "MATCH (g:LinkwalkGeneration {id: $id}) SET g.format = $format"
    query(database, change, id=generation.id, format=2)
    try:
        for attempt in (lambda: linker.link("Town", kb=kb), lambda: load(database, kb, source)):
            with pytest.raises(SetupError, match=r"newer than .* upgrade linkwalk"):
                attempt()
    finally:
        query(database, change, id=generation.id, format=1)


def kill_loader_at(stage, *arguments):
    with subprocess.Popen(
        [program("loader"), "import", *map(str, arguments)], stderr=subprocess.PIPE, text=True
    ) as loader:
        assert any(line.startswith(stage) for line in loader.stderr), stage
        loader.kill()


def test_killing_the_loader_at_each_stage_loses_nothing(database, kb, linker, tmp_path):
    live, _ = load(database, kb, ring(tmp_path / "old.nt", 5))
    arguments = ring(tmp_path / "new.nt", 3000, "City"), "--kb", kb, "--dimensions", "8", "--epochs", "1"
    stages = ["Reading", "Numbering", "Writing pages", "Writing links", "PageRank", "Extracting", "Indexing"]
    for stage in stages:
        kill_loader_at(stage, *arguments)
        linked = linker.link(Document(mentions=["Town 3"]), kb=kb)
        assert (linked.generation, titles(linked)) == (live.id, ["Town_3"]), stage
    notices = run("loader", "import", *arguments).stderr
    assert "Reusing the embeddings" in notices and "had read of new.nt" in notices
    assert sorted(parts(database, kb).values()) == ["live", "previous"]
    assert query(database, "MATCH (e:LinkwalkEntity {label: 'City 7'}) RETURN count(e)") == [[1]]
    assert query(database, "CALL gds.graph.list() YIELD graphName RETURN graphName") == []


def test_the_lock_keeps_its_connection_busy(database, kb, monkeypatch):
    monkeypatch.setattr(lock, "PING_SECONDS", 0.01)
    asked, plain = [], Transaction.rows
    monkeypatch.setattr(Transaction, "rows", lambda self, name: asked.append(name) or plain(self, name))
    with lock.Lock(database, kb):
        wait_until(lambda: asked.count("read/ping") > 5)
