"""What the server and the commands do when things around them fail."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
import requests
from grpc_health.v1 import health_pb2, health_pb2_grpc
from neo4j.exceptions import Neo4jError

from linkwalk import Client, DeadlineExceeded, Document, Options, Overloaded, SetupError, Unavailable
from linkwalk.rpc import client as rpc_client
from linkwalk.v1 import linkwalk_pb2 as pb
from linkwalk.v1.linkwalk_pb2_grpc import LinkerServiceStub
from tests.support.graphs import query, titles
from tests.support.processes import free_port, one_line_error, run, running_server, wait_until

HEAVY = Document(mentions=["Mercury", "Page", "Paris", "Jordan"] * 50)
ENDLESS = Options(preset="paper", steps=10_000, early_stop=10_000, children=0, restarts=10)


def health(server, service=""):
    with grpc.insecure_channel(server.grpc) as channel:
        status = (
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service)).status
        )
    return health_pb2.HealthCheckResponse.ServingStatus.Name(status)


def in_flight(server):
    lines = requests.get(f"{server.http}/metrics").text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("linkwalk_calls_in_flight"))


def test_the_server_outlives_a_restart_of_neo4j(neo4j, server, client):
    neo4j.stop()
    try:
        with pytest.raises(Unavailable, match="Neo4j does not answer"):
            client.link("Rome")
        wait_until(lambda: health(server) == "NOT_SERVING")
        assert health(server, "liveness") == "SERVING"
        assert [requests.get(f"{server.http}/{path}").status_code for path in ("readyz", "healthz")] == [
            503,
            200,
        ]
    finally:
        neo4j.start()
    wait_until(lambda: health(server) == "SERVING", 120)
    assert all(titles(linked) == ["Rome"] for linked in client.link_many(["Rome"] * 20))


def test_a_deadline_or_a_dropped_connection_stops_the_work(server):
    with Client(server.grpc, timeout=1) as hasty, pytest.raises(DeadlineExceeded):
        hasty.link(HEAVY, ENDLESS)
    wait_until(lambda: in_flight(server) == 0, 20)
    with pytest.raises(requests.Timeout):
        options = {name: value for name, value in vars(ENDLESS).items() if value or value == 0}
        requests.post(
            f"{server.http}/v1/link",
            json={"document": {"mentions": HEAVY.mentions}, "options": options},
            timeout=1,
        )
    wait_until(lambda: in_flight(server) == 0, 20)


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
    wrong = one_line_error("linkwalk", "serve", "--port", 0, env=own | {"NEO4J_PASSWORD": "not-the-secret"})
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
        assert f"port {port} is in use" in one_line_error("linkwalk", "serve", "--port", port)


def test_a_missing_gds_is_named_as_the_cause(database):
    for asked in ("RETURN gds.absent()", "CALL gds.absent()"):
        with pytest.raises(SetupError, match="install GDS"):
            query(database, asked)


def test_a_request_cannot_write(database, sample):
    with pytest.raises(SetupError) as refusal, database.transaction() as transaction:
        transaction.rows("load/delete_generation", generation=sample.id)
    assert isinstance(refusal.value.__cause__, Neo4jError)
    assert refusal.value.__cause__.code.endswith("AccessMode")
