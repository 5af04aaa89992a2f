"""What the server and the commands do when things around them fail."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import psutil
import pytest
import requests
from neo4j.exceptions import Neo4jError

from linkwalk import Client, DeadlineExceeded, Document, Options, Overloaded, SetupError, Unavailable
from linkwalk.kb.neo4j.connection import Database, Neo4jSettings
from linkwalk_client import client as rpc_client
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_client.v1.linkwalk_pb2_grpc import LinkerServiceStub
from tests.support.graphs import query, titles
from tests.support.processes import free_port, health, one_line_error, run, running_server, wait_until

HEAVY = Document(mentions=["Mercury", "Page", "Paris", "Jordan"] * 50)
ENDLESS = Options(preset="paper", steps=10_000, early_stop=10_000, children=0, restarts=10)


def in_flight(server):
    lines = requests.get(f"{server.http}/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("linkwalk_calls_in_flight"))


def is_idle(server):
    """Whether the server and its workers use under a fifth of a core for a second."""
    processes = [main := psutil.Process(server.process.pid), *main.children()]
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(1)
    return sum(sum(process.cpu_times()[:2]) for process in processes) - before < 0.2


def test_a_deadline_or_a_dropped_connection_stops_the_work(server, client):
    def by_grpc():
        with Client(server.grpc, timeout=3) as hasty, pytest.raises(DeadlineExceeded):
            hasty.link(HEAVY, ENDLESS)

    def by_http():
        options = {name: value for name, value in vars(ENDLESS).items() if value or value == 0}
        request = {"document": {"mentions": HEAVY.mentions}, "options": options}
        with pytest.raises(requests.Timeout):
            requests.post(f"{server.http}/v1/link", json=request, timeout=3)

    client.link(HEAVY, Options(preset="paper"))  # no deadline stops Numba, which compiles this preset once
    # A new server builds its index of names in the background, and on a fresh machine first compiles the kernels.
    wait_until(lambda: is_idle(server), 120)
    deaths = len(server.events("worker died"))
    for call in (by_grpc, by_http):
        with ThreadPoolExecutor(1) as pool:
            calling = pool.submit(call)
            wait_until(lambda: not is_idle(server), 5)
            calling.result()
        wait_until(lambda: is_idle(server), 5)
    assert len(server.events("worker died")) == deaths


def test_frozen_workers_end_readiness_and_are_replaced(server, client):
    workers = server.workers()
    assert len(workers) == 2
    for worker in workers:
        worker.suspend()
    wait_until(lambda: requests.get(f"{server.http}/readyz").status_code == 503)
    wait_until(lambda: requests.get(f"{server.http}/readyz").ok, 120)
    assert titles(client.link("Rome")) == ["Rome"]
    wait_until(lambda: not any(worker.is_running() for worker in workers))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_call_that_never_stops_costs_its_worker_or_the_servers_readiness(sample, tmp_path, workers):
    detector = "import time\ndef find(text):\n    time.sleep(30 * (text == 'hang'))\n    return []\n"
    (tmp_path / "hanging.py").write_text(detector)
    flags = "--kb", "sample", "--detector", "hanging:find"
    with running_server(*flags, env={"PYTHONPATH": str(tmp_path)}, workers=workers) as server:
        for _ in range(2):
            with Client(server.grpc, timeout=1) as hasty, pytest.raises(DeadlineExceeded):
                hasty.link("hang")
        if workers == 1:
            wait_until(lambda: requests.get(f"{server.http}/readyz").status_code == 503, 20)
            server.process.kill()
        else:
            wait_until(lambda: server.events("worker died"), 25)


def test_calls_past_the_limit_are_refused_and_sigterm_drains_the_rest(sample):
    with (
        running_server("--kb", "sample", "--max-calls", "1", "--mode", "latency") as server,
        grpc.insecure_channel(server.grpc) as channel,
        Client(server.grpc) as client,
        ThreadPoolExecutor(1) as pool,
    ):

        def documents():
            yield pb.LinkStreamRequest(document=pb.Document(text="Rome"))
            wait_until(lambda: server.events("draining"))
            yield pb.LinkStreamRequest(document=pb.Document(text="Lyon"))

        replies = pool.submit(list, LinkerServiceStub(channel).LinkStream(documents()))
        try:
            wait_until(lambda: in_flight(server) == 1)
            with pytest.raises(Overloaded, match="1 calls are in flight"):
                client.link("Rome")
            assert requests.post(f"{server.http}/v1/describe").status_code == 429
            assert health(server) == "SERVING"
        finally:
            server.process.terminate()
        assert [reply.document.mentions[0].label for reply in replies.result()] == ["Rome", "Lyon"]
        assert server.process.wait(30) == 0


def test_a_stream_to_a_frozen_server_ends(server, monkeypatch):
    hasty = [(name, 3000 if "_time" in name else value) for name, value in rpc_client._CHANNEL_OPTIONS]
    monkeypatch.setattr(rpc_client, "_CHANNEL_OPTIONS", hasty)
    with Client(server.grpc) as client:
        client.describe()
        server.process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(Unavailable):
                list(client.link_many(["Rome"]))
        finally:
            server.process.send_signal(signal.SIGCONT)


def test_setup_faults_are_one_line_with_a_cure(neo4j, sample):
    own = {"NEO4J_URI": neo4j.uri, "NEO4J_PASSWORD": neo4j.password}
    assert "Paris" in run("linkwalk", "candidates", "Paris", "--kb", "sample", env=own).stdout
    wrong = one_line_error(
        "linkwalk", "serve", "--port", 0, in_process=False, env=own | {"NEO4J_PASSWORD": "not-the-secret"}
    )
    assert "check NEO4J_USERNAME and NEO4J_PASSWORD" in wrong and "not-the-secret" not in wrong
    assert "check NEO4J_DATABASE" in one_line_error("loader", "status", env=own | {"NEO4J_DATABASE": "other"})
    assert "check NEO4J_URI" in one_line_error(
        "loader", "status", env={"NEO4J_URI": f"bolt://127.0.0.1:{free_port()}"}
    )
    assert "loader import SOURCE --kb none" in one_line_error(
        "linkwalk", "link", "--kb", "none", stdin="Rome"
    )
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in one_line_error(
            "linkwalk", "serve", "--port", port, in_process=False
        )


def test_a_neo4j_that_is_too_old_is_named_as_the_cause():
    def answer_as_5_6(listener):
        with listener.accept()[0] as connection:
            connection.recv(20)
            connection.sendall(bytes([0, 0, 1, 5]))  # Bolt 5.1
            connection.recv(1024)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
        pool.submit(answer_as_5_6, listener)
        with (
            Database(Neo4jSettings(f"bolt://127.0.0.1:{listener.getsockname()[1]}")) as old,
            pytest.raises(SetupError, match=r"older than 5\.7"),
        ):
            old.rows("read/ping")


def test_a_missing_gds_is_named_as_the_cause(database):
    for asked in ("RETURN gds.absent()", "CALL gds.absent()"):
        with pytest.raises(SetupError, match="install GDS"):
            query(database, asked)


def test_a_request_cannot_write(database, sample):
    with pytest.raises(SetupError) as refusal, database.transaction() as transaction:
        transaction.rows("load/delete_generation", generation=sample.id)
    assert isinstance(refusal.value.__cause__, Neo4jError)
    assert refusal.value.__cause__.code.endswith("AccessMode")
