"""A second private server, from an empty home."""

import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest
import requests
from neo4j.exceptions import SessionExpired

from linkwalk import Client, Document, Linker, Neo4jSettings, NotFound, Options, SetupError
from linkwalk.annotating.annotator import Annotator
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.private import jars
from linkwalk.kb.neo4j.private import server as private
from linkwalk.kb.neo4j.private.server import PrivateServer
from linkwalk_loader.publishing import bulk
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import SAMPLE, drop, load, query, ring, titles, written
from tests.support.processes import one_line_error, run, running_server, wait_until


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    home = tmp_path_factory.mktemp("a home with spaces")
    yield PrivateServer(home), {"LINKWALK_HOME": str(home), "NEO4J_URI": "", "LINKWALK_HEAP_MB": "700"}
    PrivateServer(home).stop()


@pytest.fixture
def in_use(fresh, monkeypatch):
    """That server, as the one that this process finds."""
    server, env = fresh
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return server


def test_two_commands_at_once_share_one_closed_server(fresh, tmp_path):
    server, env = fresh
    assert "Not running" in run("linkwalk", "db", "status", env=env, status=1).stdout
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(
            lambda _: run("linkwalk", "db", "start", env=env, in_process=False).stdout, range(2)
        )
    access = server.status()
    assert first == second and access.browser in first and access.password not in first
    assert access.password in run("linkwalk", "db", "status", "--show-password", env=env).stdout
    assert stat.S_IMODE(server.access_file.stat().st_mode) == 0o600
    listening = [
        connection.laddr
        for connection in psutil.Process(access.pid).net_connections()
        if connection.status == "LISTEN"
    ]
    assert {(ip.removeprefix("::ffff:"), port) for ip, port in listening} == {
        ("127.0.0.1", access.bolt_port),
        ("127.0.0.1", access.http_port),
    }
    assert "Neo4j Browser" in requests.get(access.browser).text
    with (
        Database(Neo4jSettings(access.uri, password="neo4j")) as default,
        pytest.raises(SetupError, match="password"),
    ):
        default.rows("read/ping")
    with Database(Neo4jSettings(access.uri, password=access.password)) as database:
        reporting = "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
        assert query(database, reporting) == [["false"], ["false"]]
    assert "-Xmx700m" in psutil.Process(access.pid).cmdline()
    # This database has never seen a link.
    no_links = written(tmp_path / "names.csv", "id,name\n1,Acme\n")
    assert "1  entities" in run("loader", "import", no_links, env=env).stdout


def test_a_second_knowledge_base_takes_over_only_if_it_is_named_default(in_use, tmp_path):
    towns = ring(tmp_path / "towns.nt", 5)
    with Database() as database:
        drop(database, "default")
        with running_server(workers=2) as server, Client(server.grpc) as client, Linker() as linker:
            load(database, "towns", towns)
            wait_until(lambda: server.events("ready"))
            assert linker.describe().kb == "towns"

            load(database, "another", towns)
            assert client.link("Town 1").kb == linker.describe().kb == "towns"
            with Linker() as newcomer, pytest.raises(NotFound, match="pick one of: another, towns"):
                newcomer.describe()

            load(database, "default", towns)
            assert client.link("Town 1").kb == linker.describe().kb == "default"


def test_nothing_from_after_a_backup_shows_once_it_is_restored(in_use, tmp_path, patching):
    server = in_use
    names = Document(mentions=["Umbrella Pharma", "Stark Aerospace"])
    with Database() as database, Linker("firms") as running:
        load(database, "firms", written(tmp_path / "a.csv", "id,name\n1,Acme Corporation\n"))
        process = psutil.Process(server.status().pid)
        process.suspend()  # the copy is of one moment, as a file system's snapshot is
        try:
            shutil.copytree(server.folder / "data", tmp_path / "backup")
        finally:
            process.resume()
        update_live(database, [written(tmp_path / "b.csv", "id,name\n7,Umbrella Pharma\n")], None, "firms")
        assert (titles(running.link(names)), running.match(names.mentions)[1]) == (["7", None], [])

        server.stop()
        shutil.rmtree(server.folder / "data")
        shutil.copytree(tmp_path / "backup", server.folder / "data")
        server.start()
        update_live(database, [written(tmp_path / "b.csv", "id,name\n8,Stark Aerospace\n")], None, "firms")
        with Linker("firms") as new:
            for linker in (running, new):
                assert (titles(linker.link(names)), linker.match(names.mentions)[0]) == ([None, "8"], [])
                assert linker.entities(["8"])[0].label == "Stark Aerospace"


@pytest.mark.slow
def test_the_bulk_importer_takes_an_empty_server_alone_and_writes_what_bolt_does(
    in_use, tmp_path, monkeypatch
):
    monkeypatch.setattr(bulk, "LEAST_SIZE", 0)
    hard = (
        'id,name,type,population,note\n"a,""b",Zoë 🎸 \\,A;B|C,1e-3,"two\nlines;\x1e"\nc,"  ""x""\n y",,,\n'
    )
    sources = SAMPLE, written(tmp_path / "hard.csv", hard)
    nodes = """MATCH (n:LinkwalkPages) WITH n, COUNT { (n)--() } AS degree ORDER BY n.key, n.label, degree
        RETURN n {.*, embedding: null, pagerank: round(n.pagerank, 2)}, degree"""
    with Database() as database:
        for name in ("default", "towns", "another", "firms"):
            drop(database, name)
        empty = in_use.status().pid
        first, _ = load(database, "first", *sources)
        restarted = in_use.status().pid
        second, _ = load(database, "second", *sources)
        assert empty != restarted == in_use.status().pid
        assert query(database, nodes, first) == query(database, nodes, second)
        assert not in_use.replace_data(tmp_path, lambda: False)


@pytest.mark.slow
def test_a_graph_with_no_gds_is_read_and_annotated_from_another_server(
    fresh, database, kb, monkeypatch, tmp_path
):
    server, env = fresh
    server.stop()
    others = [jar for jar in jars.locked_jars() if jar.group != "org.neo4j.gds"]
    monkeypatch.setattr(jars, "locked_jars", lambda: others)
    access = server.start()
    assert "install GDS" in one_line_error("loader", "import", ring(tmp_path / "a.nt", 3), env=env)

    # The routing driver is the one that a cluster needs.
    monkeypatch.setenv("LINKWALK_GRAPH_URI", access.uri.replace("bolt:", "neo4j:"))
    monkeypatch.setenv("LINKWALK_GRAPH_PASSWORD", access.password)
    with Database(Neo4jSettings(access.uri, password=access.password)) as users:
        query(users, "CREATE (:Star {id: 1, name: 'Ada Quill'}), (:Note {text: 'We met Ada Quill.'})")
        before = query(users, "MATCH (n) RETURN count(n)")
        load(database, kb, from_graph=True, label=["Star"])
        assert query(users, "MATCH (n) RETURN count(n)") == before

        plain, failures = Transaction.rows, [SessionExpired("a new leader was elected")]

        def failing_once(transaction, name, *arguments, **parameters):
            rows = plain(transaction, name, *arguments, **parameters)
            if name == "annotate/save_mentions" and failures:
                raise failures.pop()
            return rows

        monkeypatch.setattr(Transaction, "rows", failing_once)
        Annotator(partial(Linker, kb), Options(), 1).run("Note", "text")
        assert (
            query(users, "MATCH (:Note)-[m:MENTIONS]->(:Star) RETURN m.text") == [["Ada Quill"]]
            and not failures
        )
    assert query(database, "MATCH (n:LinkwalkAnnotated {kb: $kb}) RETURN n", kb=kb) == []


def test_a_server_that_is_stuck_is_stopped_by_force(fresh, monkeypatch):
    server, env = fresh
    monkeypatch.setattr(private, "STOP_SECONDS", 2)
    psutil.Process(server.start().pid).suspend()
    assert (server.stop(), server.status()) == (True, None)
    assert run("linkwalk", "db", "stop", env=env).stdout == "Not running\n"


@pytest.mark.parametrize("content", ["", "[]", '{"port": 1}'])
def test_a_damaged_access_file_is_one_line(tmp_path, content):
    (tmp_path / "neo4j").mkdir()
    written(tmp_path / "neo4j/access.json", content)
    assert "access.json is damaged" in one_line_error(
        "linkwalk", "db", "status", env={"LINKWALK_HOME": str(tmp_path)}
    )
