import csv
import json
import threading

import requests

from linkwalk import Match
from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.knowledge_base import Neo4jKnowledgeBase
from linkwalk.kb.neo4j.rules import correct
from linkwalk.linker import name_indexes
from linkwalk.linker.linker import Linker
from linkwalk.runtime.clock import Deadline
from tests.support.graphs import load, written
from tests.support.processes import run


def test_a_request_on_the_old_generation_does_not_evict_the_new_index(database, kb, tmp_path, monkeypatch):
    built, read = [], Neo4jKnowledgeBase.formal_names
    monkeypatch.setattr(
        Neo4jKnowledgeBase,
        "formal_names",
        lambda *given: built.append(given[0].generation.id) or read(*given),
    )
    load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n"))
    with Linker(kb) as linker, linker.request() as old:
        new, _ = load(database, kb, written(tmp_path / "a.csv", "id,name\n2,Aldwick\n"))
        for request, found in ((None, ["2"]), (old, []), (None, ["2"])):
            with linker.request() as fresh:
                assert [match.id for match in (request or fresh).match(["Aldwick"], 1)[0]] == found
    assert built == [new.id]


def test_a_knowledge_base_is_matched_on_the_columns_that_the_loader_kept(database, kb, client, tmp_path):
    load(database, kb, written(tmp_path / "a.csv", "id,name,Country\n1,Banco Ribera,ES\n2,Banco Ribera,PT\n"))
    found = client.match(["Banco Ribera"] * 2, top=1, on=[{"country": "PT"}, {}], kb=kb)
    assert [(matches[0].id, matches[0].verdict) for matches in found] == [("2", "safe"), ("1", "review")]


def test_an_answer_from_the_last_index_names_its_generation_and_is_not_safe(
    database, kb, tmp_path, monkeypatch
):
    old, _ = load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n2,Bexby\n"))
    released, read = threading.Event(), Neo4jKnowledgeBase.formal_names
    with Linker(kb) as linker:
        with linker.request() as request:
            assert request.match(["Aldwick"], 1)[0][0].verdict == "safe"
        monkeypatch.setattr(name_indexes, "PATIENCE_SECONDS", 0)
        monkeypatch.setattr(
            Neo4jKnowledgeBase, "formal_names", lambda *given: released.wait() and read(*given)
        )
        new, _ = load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n2,Corran\n"))
        with linker.request(deadline=Deadline(60)) as request:
            (aldwick,), bexby = request.match(["Aldwick", "Bexby"], 1)
            assert (aldwick.verdict, bexby, request.matched_generation) == ("review", [], old.id)
        released.set()
        with linker.request() as request:
            assert (request.match(["Corran"], 1)[0][0].verdict, request.matched_generation) == (
                "safe",
                new.id,
            )


def test_corrections_hold_wherever_names_are_matched(database, kb, server, client, tmp_path):
    load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n2,Bexby\n3,Corran\n"))
    names = ["Aldwick", "Bexby", "The Old Port"]
    assert client.match(names, kb=kb)[0][0].id == "1"
    correct(
        database, kb, [Rule("block", "", "1"), Rule("ignore", "bexby", ""), Rule("pin", "the old port", "3")]
    )
    assert client.match(names, kb=kb) == [
        [],
        [],
        [Match("3", "Corran", 1, "safe", "a correction pins this name")],
    ]
    queries = written(tmp_path / "q.csv", "\n".join(["name", *names]))
    printed = run("linkwalk", "match", queries, "--kb", kb, "--format", "csv").stdout
    assert [row["match_id"] for row in csv.DictReader(printed.splitlines())] == ["", "", "3"]
    batch = json.dumps({name: {"query": name} for name in ("Aldwick", "1")})
    proposed = requests.post(f"{server.http}/reconcile?kb={kb}", {"queries": batch}).json()
    assert "1" not in [candidate["id"] for reply in proposed.values() for candidate in reply["result"]]
    assert requests.get(f"{server.http}/reconcile/suggest/entity?kb={kb}&prefix=ald").json() == {"result": []}
