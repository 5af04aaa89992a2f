"""No request can take the server down. These count work and memory, and never seconds."""

import json
import socket
import threading
import tracemalloc
from contextlib import contextmanager, suppress
from dataclasses import replace

import grpc
import psutil
import pytest
import requests

from linkwalk import DeadlineExceeded, Document, InvalidInput, Options, Unavailable
from linkwalk.kb.neo4j.leases import outwait_leases
from linkwalk.linker import request as request
from linkwalk.linker.linker import Linker
from linkwalk.linking import pieces, pipeline
from linkwalk.runtime.clock import Deadline
from linkwalk_client import limits, messages
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_client.v1.linkwalk_pb2_grpc import LinkerServiceStub
from tests.support.graphs import titles
from tests.support.processes import running_server, wait_until

SLOW = Options(preset="paper", steps=10_000, early_stop=10_000, children=0, restarts=10)
MANY = Document(mentions=["Mercury", "Page", "Paris", "Jordan"] * 50)


def metric(server, name):
    lines = requests.get(f"{server.http}/metrics").text.splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(f"linkwalk_{name}"))


@pytest.mark.parametrize(
    ("document", "options"),
    [
        (Document(mentions=[f"Page {n}" for n in range(10_000)]), Options(preset="paper", candidates=1000)),
        (MANY, Options(steps=limits.STEPS, restarts=limits.RESTARTS, children=limits.CHILDREN)),
        (Document("Page met Plant."), Options(steps=limits.STEPS, restarts=64, children=limits.CHILDREN)),
    ],
)
def test_absurd_work_is_refused_by_its_product(client, document, options):
    with pytest.raises(InvalidInput, match=r"mentions × .* is over the limit"):
        client.link(document, options)


def test_a_long_text_stops_at_the_first_piece_past_its_deadline(sample, monkeypatch):
    deadline, begun, link_piece = Deadline(), [], pipeline.link_pieces

    def cancelling(batch, *others):
        begun.extend(len(piece.text) for piece in batch)
        answered = link_piece(batch, *others)
        deadline.cancel()
        return answered

    monkeypatch.setattr(pipeline, "link_pieces", cancelling)
    with (
        Linker("sample") as own_linker,
        own_linker.request(None, deadline) as own,
        pytest.raises(DeadlineExceeded),
    ):
        own.link(Document("我住在東京和大阪之间" * 100_000), Options())
    assert len(begun) <= 2 and max(begun) <= pieces.CHARACTERS + pieces.OVERLAP


CHINESE = "我住在東京和大阪之间"


@pytest.mark.parametrize(
    ("sentence", "names", "share"), [(CHINESE, 0, 0.2), ("They took Jimmy Page to Rome by car. ", 2, 1)]
)
def test_a_long_text_is_linked_in_the_memory_of_a_piece(linker, sentence, names, share):
    count = int(share * limits.TEXT_CHARACTERS) // len(sentence)
    linker.link(sentence)
    tracemalloc.start()
    try:
        links = linker.link(text := sentence * count).mentions
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak - kept < 100 * 2**20
    assert all(text[link.start : link.end] == link.text for link in links)
    if names:
        assert sum(bool(link.uri) for link in links) >= 0.99 * names * count > limits.MENTIONS


def test_a_short_name_is_linked_throughout_a_long_chinese_text(linker):
    count = limits.TEXT_CHARACTERS // 5 // len(CHINESE)
    assert (
        sum(bool(link.uri) for link in linker.link(CHINESE * count).mentions)
        >= 0.99 * count
        > limits.MENTIONS
    )


@pytest.mark.parametrize(
    ("document", "options"),
    [(MANY, SLOW), (Document("Page, Paris, Jordan, Mercury, Plant. " * 2), replace(SLOW, restarts=20))],
)
def test_short_calls_are_answered_while_long_ones_fill_the_server(server, client, document, options):
    request = pb.LinkRequest(
        document=messages.document_message(document), options=messages.options_message(options)
    )
    with grpc.insecure_channel(server.grpc) as channel:
        calls = [LinkerServiceStub(channel).Link.future(request) for _ in range(24)]
        wait_until(lambda: metric(server, "calls_in_flight") > 12)
        assert [titles(client.link("We saw Rome.")) for _ in range(3)] == [["Rome"]] * 3
        assert sum(call.cancel() for call in calls) > 8
    wait_until(lambda: metric(server, "calls_in_flight") == 0)


def test_a_line_that_runs_out_of_time_loses_no_earlier_answer(sample):
    options = {name: value for name, value in vars(SLOW).items() if value or value == 0}
    quick, slow = (
        {"document": {"text": "Rome"}},
        {"document": {"mentions": MANY.mentions}, "options": options},
    )
    with running_server("--kb", "sample", "--deadline", 3) as server:
        reply = requests.post(
            f"{server.http}/v1/link-stream", "\n".join(map(json.dumps, (quick, slow, quick)))
        )
    first, *others = map(json.loads, reply.text.splitlines())
    assert first["document"]["mentions"][0]["label"] == "Rome"
    assert [other["failure"]["error"] for other in others] == [
        f"line {number}: not linked, since line 2 passed its deadline" for number in (2, 3)
    ]


def test_workers_leave_sigterm_to_the_server(server, client):
    workers = psutil.Process(server.process.pid).children()
    for worker in workers:
        worker.terminate()
    assert [titles(linked) for linked in client.link_many(["Rome"] * 10)] == [["Rome"]] * 10
    assert all(worker.status() != psutil.STATUS_ZOMBIE for worker in workers)


def test_a_dead_worker_is_replaced_and_the_metrics_go_on(server, client):
    def answered():
        with suppress(Unavailable, DeadlineExceeded):
            return titles(client.link("We saw Rome."))

    before = metric(server, "mentions_total")
    deaths = len(server.events("worker died"))
    wait_until(lambda: metric(server, "workers") == 2, 120)
    for worker in server.workers():  # other tests may have replaced those that the server started with
        worker.kill()
    assert wait_until(answered, 120) == ["Rome"]
    assert len(server.events("worker died")) == deaths + 2
    assert metric(server, "mentions_total") == before + 1
    wait_until(lambda: metric(server, "workers") == 2 and requests.get(f"{server.http}/readyz").ok, 120)


@contextmanager
def relay(port):
    """Passes bytes to and from the port for as long as its event is set."""
    flowing = threading.Event()
    flowing.set()

    def pump(source, sink):
        with suppress(OSError), sink:
            while chunk := source.recv(2**16):
                flowing.wait()
                sink.sendall(chunk)

    def accept():
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=pump, args=pair, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1], flowing


def test_http_calls_end_when_neo4j_hangs(neo4j, sample):
    with relay(int(neo4j.uri.rpartition(":")[2])) as (port, flowing):
        env = {"NEO4J_URI": f"bolt://127.0.0.1:{port}", "NEO4J_PASSWORD": neo4j.password}
        with running_server("--kb", "sample", "--deadline", 1, env=env) as server:
            flowing.clear()
            outwait_leases()  # until then, linking would not ask Neo4j
            try:
                replies = [
                    requests.post(f"{server.http}/v1/link", json={"document": {"text": "Rome"}}),
                    requests.post(f"{server.http}/reconcile", {"queries": '{"q": {"query": "Rome"}}'}),
                    requests.post(f"{server.http}/rest/annotate", {"text": "Rome"}),
                ]
                assert [reply.status_code for reply in replies] == [504] * 3
                wait_until(lambda: requests.get(f"{server.http}/readyz").status_code == 503)
            finally:
                flowing.set()
            wait_until(lambda: requests.post(f"{server.http}/v1/describe").ok)
