"""The calls, over real sockets."""

import queue
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
import requests
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from linkwalk import Client, Document, Failure, InvalidInput, Mention, NotFound, Options, Unavailable
from linkwalk_client import limits
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_client.v1.linkwalk_pb2_grpc import LinkerServiceStub
from tests.support.graphs import DBR, titles
from tests.support.processes import free_port, program, wait_until

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def channel(server):
    with grpc.insecure_channel(server.grpc) as channel:
        yield channel


@pytest.mark.parametrize(
    "options",
    [
        Options(),
        Options(preset="fast", explain=True, alternatives=3),
        Options(preset="paper", global_score="pairwise", steps=0),
    ],
)
@pytest.mark.parametrize(
    "document",
    [
        Document("🎸 Page played with Plant and Qzxvw Quill.", id="1"),
        Document("Paris, said Hector of Troy", [Mention(start=0, end=5), Mention("x", entity=f"{DBR}Homer")]),
        Document("Paris", []),
    ],
)
def test_the_client_answers_as_the_library_does(client, linker, document, options):
    remote, local = client.link(document, options), linker.link(document, options)
    assert vars(remote) | {"timings": remote.timings.keys() >= local.timings.keys() - {"extract"}} == vars(
        local
    ) | {"timings": True}


def test_the_other_calls_answer_as_the_library_does(client, linker):
    assert client.describe() == linker.describe()
    assert (
        client.candidates(Mention("Paris", type="place"))
        == linker.candidates(Mention("Paris", type="place"))
        != []
    )
    assert client.match(["Ford Motors", "Qzxvw"], top=2) == linker.match(["Ford Motors", "Qzxvw"], top=2)


def test_a_stream_keeps_order_and_outlives_bad_documents(client):
    bad = [
        Document("a", [Mention(start=5, end=2**40)], "here"),
        Document(mentions=[Mention("a", type="Elf")], id="there"),
    ]
    names = ["Rome", "Lyon", "Berlin"] * 20
    results = list(client.link_many([*bad, *names, Failure("mine", "why")]))
    assert [(type(result), result.id) for result in (*results[:2], results[-1])] == [
        (Failure, word) for word in ("here", "there", "mine")
    ]
    assert [titles(result)[0] for result in results[2:-1]] == names


def test_a_stream_answers_before_the_next_document_is_sent(channel):
    requests = queue.SimpleQueue()
    replies = LinkerServiceStub(channel).LinkStream(iter(requests.get, None), timeout=30)
    for name in ("Rome", "Lyon"):
        requests.put(pb.LinkStreamRequest(document=pb.Document(text=name)))
        assert next(replies).document.mentions[0].label == name
    requests.put(None)
    assert list(replies) == []


def test_what_ends_a_stream_reaches_the_caller(client):
    def documents():
        yield "Rome"
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        list(client.link_many(documents()))
    with pytest.raises(NotFound):
        list(client.link_many(["Rome"] * 1000, kb="absent"))
    with pytest.raises(InvalidInput, match="similarity"):
        list(client.link_many(["Rome"], Options(similarity="sound")))
    with Client(f"127.0.0.1:{free_port()}") as nobody, pytest.raises(Unavailable, match="linkwalk serve"):
        list(nobody.link_many(["Rome"]))


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        (
            {"options": {"preset": "paper", "string_weight": float("nan")}},
            "INVALID_ARGUMENT",
            "string_weight",
        ),
        ({"options": {"preset": "x" * 10**5}}, "INVALID_ARGUMENT", "preset"),
        ({"options": {"steps": limits.STEPS + 1}}, "INVALID_ARGUMENT", "steps"),
        ({"options": {"candidates": 0}}, "INVALID_ARGUMENT", "candidates"),
        (
            {"document": {"text": "ab", "mentions": [{"start": 2, "end": 1}]}},
            "INVALID_ARGUMENT",
            "mentions[0]",
        ),
        (
            {"document": {"mentions": [{"text": "a"}] * (limits.MENTIONS + 1)}},
            "INVALID_ARGUMENT",
            "mentions: there are",
        ),
        ({"document": {"text": "a" * (limits.TEXT_CHARACTERS + 1)}}, "INVALID_ARGUMENT", "text: has"),
        ({"document": {"text": "a" * limits.MESSAGE_BYTES}}, "RESOURCE_EXHAUSTED", "larger than max"),
        ({"kb": "a`b"}, "INVALID_ARGUMENT", "kb:"),
        ({"kb": "absent"}, "NOT_FOUND", "loader import"),
    ],
    ids=range(10),
)
def test_a_bad_request_gets_its_status_and_field(channel, fields, code, cause):
    with pytest.raises(grpc.RpcError) as refusal:
        LinkerServiceStub(channel).Link(pb.LinkRequest(**fields))
    assert refusal.value.code().name == code
    assert cause in refusal.value.details()


def test_candidates_and_matches_name_their_generation(channel, sample):
    stub = LinkerServiceStub(channel)
    assert stub.ListCandidates(pb.ListCandidatesRequest(name="Paris")).generation == sample.id
    assert stub.Match(pb.MatchRequest(queries=["Paris"])).generation == sample.id


def test_health_and_reflection_are_served(channel, server):
    wait_until(lambda: requests.get(f"{server.http}/readyz").ok)
    for name in ("", "linkwalk.v1.LinkerService", "liveness"):
        status = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=name)).status
        assert status == health_pb2.HealthCheckResponse.SERVING
    described = ProtoReflectionDescriptorDatabase(channel).FindFileContainingSymbol(
        "linkwalk.v1.LinkerService"
    )
    assert [rpc.name for rpc in described.service[0].method] == [
        "Link",
        "LinkStream",
        "ListCandidates",
        "Search",
        "Match",
        "Describe",
        "GetEntities",
    ]


def test_the_contract_is_clean_and_its_generated_code_is_current(tmp_path):
    subprocess.run([program("buf"), "lint", ROOT / "proto"], check=True)
    subprocess.run(
        [ROOT / "proto/generate", tmp_path],
        check=True,
        env={"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"},
    )
    generated = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert len(generated) == 4
    assert generated == {name: (ROOT / "client/linkwalk_client/v1" / name).read_text() for name in generated}


def test_no_request_compiles_anything_after_warming(sample):
    script = """
from numba.core import event
from linkwalk import Document
from linkwalk import Options
from linkwalk import Linker

with Linker("sample") as own_linker:
    own_linker.warm()
    with event.install_recorder("numba:compiler_lock") as compiling, own_linker.request() as request:
        for options in Options(), Options(preset="fast"), Options(preset="paper", global_score="pairwise"):
            for document in Document("Page met Brin in Zurikh."), Document(""), Document(mentions=["Rome"]):
                request.link(document, options)
    print(len(compiling.buffer))
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "0\n"
    )
