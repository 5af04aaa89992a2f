import json
from urllib.parse import quote

import jsonschema
import pytest
import requests
from referencing import Registry, Resource
from referencing.jsonschema import DRAFT7

from tests.support.graphs import DBR, load, written
from tests.support.processes import running_server


def reconcile(server, *queries):
    batch = json.dumps({f"q{number}": query for number, query in enumerate(queries)})
    return requests.post(f"{server.http}/reconcile", {"queries": batch})


def best(server, **query):
    first = reconcile(server, query).json()["q0"]["result"][0]
    return first["id"].removeprefix(DBR), first["match"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"query": "Ford Motor Company"}, ("Ford_Motor_Company", True)),
        ({"query": f"{DBR}Led_Zep"}, ("Led_Zeppelin", True)),
        ({"query": "Jaguar", "type": "Company", "type_strict": "should"}, ("Jaguar_Cars", False)),
        ({"query": "Mercury", "type": ["Planet", "Star"]}, ("Mercury_(planet)", None)),
        (
            {"query": "Georgia", "properties": [{"pid": "capital", "v": "Atlanta"}]},
            ("Georgia_(U.S._state)", False),
        ),
        (
            {
                "query": "Georgia",
                "properties": [{"pid": "capital", "v": [{"id": "x", "name": "Tbilisi"}, 5]}],
            },
            ("Georgia_(country)", False),
        ),
    ],
)
def test_the_best_candidate_and_whether_it_is_a_match(server, query, expected):
    title, certain = best(server, **query)
    assert title == expected[0]
    assert expected[1] in (None, certain)


def test_queries_are_independent_and_a_bad_one_spoils_no_other(server):
    alone = reconcile(server, {"query": "Paris", "limit": 2}).json()["q0"]
    together = reconcile(
        server, {"query": "Paris", "limit": 2}, {"query": "Troy"}, {"limit": 0}, {"query": "Qzxvw"}
    ).json()
    assert (together["q0"], len(alone["result"])) == (alone, 2)
    assert (together["q2"]["error"].partition(":")[0], together["q3"]) == ("limit", {"result": []})
    assert reconcile(server, *[{"query": "a"}] * 101).status_code == 413


def test_the_manifests_addresses_work_and_names_stay_text(database, kb, server, tmp_path):
    load(
        database,
        kb,
        written(tmp_path / "names.csv", "id,name,type,country\n7,<script>Acme</script>,Company,FR\n"),
    )
    manifest = requests.get(f"{server.http}/reconcile", {"kb": kb}).json()
    suggested = {
        kind: requests.get(service["service_url"] + service["service_path"], {"prefix": prefix}).json()[
            "result"
        ][0]["id"]
        for (kind, service), prefix in zip(
            manifest["suggest"].items(), ("script ac", "comp", "cou"), strict=True
        )
    }
    assert suggested == {"entity": "7", "type": "Company", "property": "country"}
    page = requests.get(manifest["preview"]["url"].replace("{{id}}", "7")).text
    assert "&lt;script&gt;Acme" in page and "<script>Acme" not in page


def readable(server, origin):
    """The routes whose replies a page from this origin may read."""
    paths = "/reconcile", "/reconcile/suggest/type", "/rest/annotate?text=Rome", "/v1/describe"
    replies = {path: requests.get(server.http + path, headers={"Origin": origin}) for path in paths}
    return [path for path, reply in replies.items() if "Access-Control-Allow-Origin" in reply.headers]


@pytest.mark.parametrize("origin", ["http://127.0.0.1:3333", "http://localhost:3333", "http://[::1]"])
def test_a_page_on_loopback_may_reconcile_and_spot(server, origin):
    assert readable(server, origin) == ["/reconcile", "/reconcile/suggest/type", "/rest/annotate?text=Rome"]
    asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    assert (
        requests.options(f"{server.http}/reconcile", headers=asking).headers["Access-Control-Allow-Origin"]
        == origin
    )


@pytest.mark.parametrize(
    "origin", ["https://example.org", "http://localhost.example.org", "http://127.0.0.1.example.org", "null"]
)
def test_no_other_page_may_read_anything(server, origin):
    assert readable(server, origin) == []


def test_another_origin_can_be_allowed(sample):
    with running_server("--kb", "sample", "--allow-origin", "https://Refine.example.org:443/") as server:
        assert len(readable(server, "https://refine.example.org")) == 3
        assert readable(server, "https://example.org") == []


def test_replies_are_valid_against_the_published_schemas(server, data):
    schemas = {
        path.stem: json.loads(path.read_text()) for path in (data / "reconciliation-0.2").glob("*.json")
    }
    registry = Registry().with_resources(
        (schema["$id"], Resource(schema, DRAFT7)) for schema in schemas.values() if "$id" in schema
    )
    replies = {
        "manifest": requests.get(f"{server.http}/reconcile"),
        "reconciliation-result-batch": reconcile(
            server, {"query": "Paris"}, {"query": "Qzxvw"}, {"limit": 0}
        ),
        "suggest-entities-response": requests.get(
            f"{server.http}/reconcile/suggest/entity?prefix=par&cursor=1"
        ),
        "suggest-types-response": requests.get(f"{server.http}/reconcile/suggest/type?prefix=p"),
    }
    for name, reply in replies.items():
        assert reply.ok and all(reply.json().values())
        jsonschema.Draft7Validator(schemas[name], registry=registry).validate(reply.json())


def test_the_only_exact_name_is_a_match_however_close_the_next(database, kb, server, tmp_path):
    load(database, kb, written(tmp_path / "names.csv", "id,name\n1,Banque Borealis\n2,Banque Borealis SA\n"))
    form = {"queries": '{"q": {"query": "Banque Borealis"}}'}
    found = requests.post(f"{server.http}/reconcile?kb={kb}", form).json()["q"]["result"]
    assert [(entry["id"], entry["match"]) for entry in found] == [("1", True), ("2", False)]


@pytest.mark.parametrize("key", ["AT&T", "C++", "a b/ü"])
def test_a_preview_takes_an_id_as_openrefine_writes_it(database, kb, server, tmp_path, key):
    load(database, kb, written(tmp_path / "names.csv", f"id,name\n{key},Wanted\nAT,Other\nC,Other\n"))
    address = requests.get(f"{server.http}/reconcile", {"kb": kb}).json()["preview"]["url"]
    assert "<b>Wanted</b>" in requests.get(address.replace("{{id}}", quote(key, safe="&+/"))).text


def test_a_token_reaches_previews_unharmed_and_stays_out_of_exports(server):
    manifest = requests.get(f"{server.http}/reconcile", {"token": "a+b/c%"}).json()
    assert "token" not in manifest["view"]["url"]
    assert "token64=YStiL2Ml&" in manifest["preview"]["url"]


def test_a_route_that_any_page_may_call_lists_no_knowledge_base(server):
    open_to_all, own = (
        requests.get(f"{server.http}/{path}?kb=absent") for path in ("reconcile", "v1/describe")
    )
    assert (open_to_all.status_code, own.status_code) == (404, 404)
    assert "sample" in own.text and "sample" not in open_to_all.text


def test_only_a_safe_match_is_accepted_and_a_property_can_make_one(database, kb, server, tmp_path):
    names = "id,name,country\n1,Banco Ribera,ES\n2,Banco Ribera,PT\n3,Tollgate Fund II LP,US\n"
    load(database, kb, written(tmp_path / "names.csv", names))
    queries = {
        "tie": {"query": "Banco Ribera"},
        "settled": {"query": "Banco Ribera", "properties": [{"pid": "Country", "v": "PT"}]},
        "other number": {"query": "Tollgate Fund III LP"},
    }
    answers = requests.post(f"{server.http}/reconcile?kb={kb}", {"queries": json.dumps(queries)}).json()
    accepted = {
        key: [candidate["id"] for candidate in answer["result"] if candidate["match"]]
        for key, answer in answers.items()
    }
    assert accepted == {"tie": [], "settled": ["2"], "other number": []}
