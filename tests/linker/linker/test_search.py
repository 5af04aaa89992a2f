"""Search, on a model-written staff list and through each door."""

import json

import pytest
import requests

from linkwalk import Entity, InvalidInput, Linker, MemoryKnowledgeBase, Options
from linkwalk.kb.corrections import Rule
from linkwalk.kb.memory import Pointer
from linkwalk_client import limits
from tests.support.graphs import DBR
from tests.support.processes import run

STAFF = {
    "cook": ("Hana Brisco", "Pastry chef", "Lyon"),
    "lawyer": ("Hana Brisco", "Barrister", "New York"),
    "pilot": ("Owen Maddrell", "Airline pilot", "Tromsø"),
    "nurse": ("Clive Maddrell", "Nurse", "Toronto"),
    "clerk": ("Ольга Лаптева", "Clerk", "Lyon"),
}


def staff(**settings):
    entities = [Entity(uri, row[0], ("Person",)) for uri, row in STAFF.items()]
    entities.append(Entity("firm", "Maddrell Freight", ("Organisation",), "A haulier of timber."))
    columns = {uri: {"role": role, "city": city} for uri, (_, role, city) in STAFF.items()}
    aliases = [Pointer("Captain Oz", ["pilot"])]
    popularity = {"nurse": 900, "pilot": 20}
    return Linker(
        MemoryKnowledgeBase(entities, (), aliases, columns=columns, popularity=popularity, **settings)
    )


def found(linker, query, **options):
    return [hit.uri for hit in linker.search(query, Options(**options))]


@pytest.mark.parametrize(
    ("query", "uris"),
    [
        ("maddrell", ["nurse", "pilot", "firm"]),
        ("MADD", ["nurse", "pilot", "firm"]),
        ("madrell", ["nurse", "pilot", "firm"]),
        ("madd ow", ["pilot"]),
        ("Maddrell, Owen", ["pilot"]),
        ("owen madrell", ["pilot"]),
        ("capt", ["pilot"]),
        ("лапт", ["clerk"]),
        ("brisco new york", ["lawyer"]),
        ("brisco past", ["cook"]),
        ("maddrell tromso", ["pilot"]),
        ("maddrell timber", ["firm"]),
        ("lyon chef", ["cook"]),
        ("zzz", []),
        ("", []),
        ("  ", []),
        ('brisco" OR *:* (barrister)~ \\', ["lawyer"]),
        ("*", []),
    ],
)
def test_a_few_words_find_the_entity_and_the_better_known_comes_first(query, uris):
    assert found(staff(), query) == uris


def test_conditions_types_and_corrections_hold():
    linker = staff(rules=[Rule("block", "", "nurse"), Rule("pin", "The Boss", "cook")])
    assert found(linker, "maddrell") == ["pilot", "firm"]
    assert found(linker, "maddrell", types=["organisation"]) == ["firm"]
    assert found(linker, "hana", where={"city": "New York"}) == ["lawyer"]
    assert found(linker, "pastry", where={"city": "New York"}) == []
    assert found(linker, "the boss") == ["cook"]
    assert found(linker, "the boss", where={"city": "Toronto"}) == []


def test_a_long_query_is_refused():
    assert found(staff(), "ab " * (limits.SEARCH_CHARACTERS // 3)) == []
    with pytest.raises(InvalidInput, match=r"query: .*500"):
        staff().search("a" * (limits.SEARCH_CHARACTERS + 1))
    with pytest.raises(InvalidInput, match="top: "):
        staff().search("a", top=0)


def test_every_door_gives_the_same_hits(linker, client, server):
    hits = linker.search("zeppel", top=3)
    assert f"{DBR}Led_Zeppelin" in [hit.uri for hit in hits]
    assert client.search("zeppel", top=3) == hits
    uris = [hit.uri for hit in hits]
    for reply in (
        requests.get(f"{server.http}/v1/search?q=zeppel&top=3"),
        requests.post(f"{server.http}/v1/search", json={"query": "zeppel", "top": 3}),
    ):
        assert [hit["uri"] for hit in reply.json()["hits"]] == uris
    suggested = requests.get(f"{server.http}/reconcile/suggest/entity?prefix=zeppel").json()["result"]
    assert [entity["id"] for entity in suggested[:3]] == uris
    printed = run("linkwalk", "search", "zeppel", "--top", "3", "--kb", "sample", "--format", "jsonl").stdout
    assert [json.loads(line)["uri"] for line in printed.splitlines()] == uris


def test_the_url_takes_types_and_refuses_what_it_does_not_know(server):
    hits = requests.get(f"{server.http}/v1/search?q=paris&type=person").json()["hits"]
    assert hits and all("Person" in hit["types"] for hit in hits)
    for parameters, cause in (
        ("query=paris", "query: is none of"),
        ("q=a&top=x", "top: "),
        ("q=a&where=b", "where: "),
    ):
        reply = requests.get(f"{server.http}/v1/search?{parameters}")
        assert reply.status_code == 400 and cause in reply.json()["error"]
