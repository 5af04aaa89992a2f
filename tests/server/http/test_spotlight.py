"""Spotlight's API, called by its real clients."""

from xml.etree import ElementTree

import pytest
import requests
import spacy
import spotlight

from tests.support.graphs import DBR

TEXT = "🎸 Jimmy Page flew to Rome with Dorrit Vantongel."


def annotate(server, **arguments):
    found = spotlight.annotate(f"{server.http}/rest/annotate", TEXT, **{"confidence": 0.4} | arguments)
    return [
        (resource["surfaceForm"], resource["offset"], resource["URI"].removeprefix(DBR)) for resource in found
    ]


def test_pyspotlight_gets_annotations_and_candidates(server):
    page, rome = ("Jimmy Page", 2, "Jimmy_Page"), ("Rome", 21, "Rome")
    assert annotate(server) == [page, rome]
    assert annotate(server, filters={"types": "DBpedia:Place", "policy": "whitelist"}) == [rome]
    assert annotate(server, filters={"types": "Schema:Place", "policy": "blacklist"}) == [page]
    found = spotlight.candidates(f"{server.http}/rest/candidates", TEXT, 0.4)
    assert [resource["resource"]["uri"] for resource in found] == ["Jimmy_Page", "Rome"]


@pytest.mark.parametrize("limit", [{"support": 10_000}, {"confidence": 1}])
def test_support_and_confidence_leave_links_out(server, limit):
    assert (
        requests.post(f"{server.http}/rest/annotate", {"text": TEXT} | limit).json().get("Resources", [])
        == []
    )


@pytest.mark.parametrize("process", ["annotate", "candidates", "spot"])
def test_spacys_client_gets_its_entities(server, process):
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "dbpedia_spotlight", config={"dbpedia_rest_endpoint": f"{server.http}/rest", "process": process}
    )
    for document in nlp.pipe([TEXT] * 3):
        assert [entity.text for entity in document.ents][:2] == ["Jimmy Page", "Rome"]
        assert process == "spot" or document.ents[1].kb_id_ == f"{DBR}Rome"


def test_given_spots_are_disambiguated_with_offsets_as_java_counts_them(server):
    declaration = '<?xml version="1.0" encoding="ISO-8859-1"?>'  # the form has already decoded it
    forms = '<surfaceForm name="Page" offset="3"/><surfaceForm name="Brin" offset="12"/>'
    reply = requests.post(
        f"{server.http}/rest/disambiguate",
        {"text": f'{declaration}<annotation text="🎸 Page and Brin">{forms}</annotation>', "confidence": 0},
        headers={"Accept": "text/xml"},
    )
    found = [resource.get("URI") for resource in ElementTree.fromstring(reply.content).iter("Resource")]
    assert found == [f"{DBR}Larry_Page", f"{DBR}Sergey_Brin"]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"url": "http://127.0.0.1/page"}, "url: this server fetches no pages"),
        ({"text": "Rome", "sparql": "SELECT *"}, "sparql: is not supported"),
        ({"text": "Rome", "confidence": "high"}, "confidence: must be a number"),
        ({"text": "Rome", "confidence": "1.5"}, "confidence: must be a number from 0 to 1"),
        ({}, "text: is missing"),
    ],
)
def test_what_is_not_served_is_refused_by_name(server, form, cause):
    reply = requests.get(f"{server.http}/rest/annotate", form)
    assert reply.status_code == 400 and reply.json()["error"].startswith(cause)
