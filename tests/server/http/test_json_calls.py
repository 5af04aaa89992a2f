import json

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from linkwalk import Options
from linkwalk_client import limits
from tests.support.graphs import DBR


def post(server, path, **fields):
    return requests.post(f"{server.http}/v1/{path}", json=fields).json()


def test_each_call_is_served_as_json(server, sample):
    linked = post(server, "link", document={"mentions": ["Rome", {"text": "Qzxvw"}]})["document"]
    assert ([link["uri"] for link in linked["mentions"]], linked["generation"]) == (
        [f"{DBR}Rome", None],
        sample.id,
    )
    assert post(server, "link", document={"text": "Rome", "mentions": []})["document"]["mentions"] == []
    assert post(server, "candidates", name="USA")["candidates"][0]["path"] == ["USA", "United States"]
    assert (
        post(server, "match", queries=["Ford Motor Co"], top=1)["results"][0]["matches"][0]["name"]
        == "Ford Motor Company"
    )
    assert requests.get(f"{server.http}/v1/describe").json()["entities"] == sample.entities


def test_a_null_kb_is_the_one_in_the_url(server):
    assert requests.post(f"{server.http}/v1/describe?kb=absent", json={"kb": None}).status_code == 404


def test_a_type_that_is_no_text_is_refused(server):
    assert post(server, "match", queries=["Rome"], type="\ud800")["code"] == "INVALID_ARGUMENT"


def test_candidates_keep_to_the_types_of_the_options(server):
    found = post(server, "candidates", name="Paris", options={"types": ["Person"]})["candidates"]
    assert "Paris Hilton" in [entry["label"] for entry in found]
    assert all("Person" in entry["types"] for entry in found)


def test_a_bad_line_of_a_stream_is_named_and_the_rest_go_on(server):
    body = '{"document": {"text": "Rome"}}\n\n{oops\n{"document": {"text": "Lyon"}}\n'
    first, second, third = map(
        json.loads, requests.post(f"{server.http}/v1/link-stream", body).text.splitlines()
    )
    assert [line["document"]["mentions"][0]["label"] for line in (first, third)] == ["Rome", "Lyon"]
    assert second["failure"]["error"].startswith("line 3: ")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not JSON"),
        ("[" * 100_000, 400, "not JSON"),
        ("[]", 400, "JSON object"),
        ('{"text": "Rome"}', 400, "text: is no field"),
        ('{"document": 5}', 400, "document"),
        ('{"document": {"text": "\\ud800"}}', 400, "text"),
        ('{"options": {"min_confidence": "NaN"}}', 400, "min_confidence"),
        ('{"kb": "absent"}', 404, "absent"),
        (
            json.dumps({"document": {"mentions": [{"text": "A", "start": 2**70, "end": 2**71}]}}),
            400,
            "past the text",
        ),
        (" " * (limits.MESSAGE_BYTES + 1), 413, "over 16 MB"),
    ],
    ids=range(10),
)
def test_a_bad_request_gets_its_status_and_cause(server, body, status, cause):
    reply = requests.post(f"{server.http}/v1/link", body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_metrics_and_logs_follow_calls(server, client, sample):
    def samples():
        families = text_string_to_metric_families(requests.get(f"{server.http}/metrics").text)
        return {
            (measured.name, *measured.labels.values()): measured.value
            for family in families
            for measured in family.samples
        }

    client.link("Ada Quill saw Geneva", Options(preset="paper"))
    before = samples()
    client.link("Ada Quill saw Geneva", Options(preset="paper"))
    grown = {key: value - before.get(key, 0) for key, value in samples().items()}
    assert (
        grown["linkwalk_calls_total", "OK", "Link"]
        == grown["linkwalk_stage_seconds_count", "optimisation"]
        == 1
    )
    assert grown["linkwalk_cache_hits_total",] + grown["linkwalk_cache_misses_total",] == 2
    assert before["linkwalk_generation_entities", sample.id, "sample", "0"] == sample.entities
    assert server.events("call")[-1].items() >= {"method": "Link", "code": "OK", "level": "info"}.items()
    assert "Geneva" not in server.log.read_text()
