"""Linking against a vocabulary, which is model-written."""

import json

import pytest

from linkwalk import Document, InvalidInput, Linker, Options
from linkwalk.files.gold import read_gold
from linkwalk.files.name_lists import read_names
from linkwalk.training.evaluation import end_to_end
from tests.support.graphs import titles, written
from tests.support.in_memory import in_memory
from tests.support.terms import TERMS


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    return written(tmp_path_factory.mktemp("terms") / "terms.csv", TERMS)


@pytest.fixture(scope="module")
def linker(terms):
    return Linker(in_memory(terms))


def found(linker, text):
    return [(link.text, link.uri) for link in linker.link(text).mentions if link.uri]


def test_terms_are_found_in_prose_inflected_and_in_any_order(linker):
    assert linker.describe().holds == "terms"
    text = (
        "The patient has seizures and short stature, and later developed kidney failure from type 2 diabetes."
    )
    assert found(linker, text) == [
        ("seizures", "fit"),
        ("short stature", "short"),
        ("kidney failure", "kidney"),
        ("type 2 diabetes", "d2"),
    ]
    assert linker.link(Document(mentions=["epileptic fits"])).mentions[0].confidence > 0.7


def test_every_label_links_to_its_own_entity(linker, terms):
    for term in read_names(terms):
        assert titles(linker.link(Document(mentions=[term.name]))) == [term.id]


@pytest.mark.parametrize("layout", ["- {}\n", "• {}\n", "1. {}\n", "{}\n"])
def test_terms_are_found_in_a_list(linker, layout):
    text = "Findings:\n" + "".join(map(layout.format, ["seizures", "dry skin", "hearing loss"]))
    assert [uri for _, uri in found(linker, text)] == ["fit", "skin", "deaf"]


@pytest.mark.parametrize(
    ("names", "holds"),
    [("Fever,Cough,Headache,Nausea,Sore throat", "terms"), ("Apple,Shell,Target,Lyon,Rome", "names")],
)
def test_a_short_list_of_ordinary_words_holds_terms(linker_of, tmp_path, names, holds):
    linker = linker_of(
        written(tmp_path / "a.csv", "id,name\n" + "".join(f"{n},{n}\n" for n in names.split(","))),
    )
    assert linker.describe().holds == holds


def test_plain_text_is_scored_on_lower_case_links_and_needs_offsets(linker, tmp_path):
    def scored(mention):
        line = json.dumps({"text": "Dry skin is common, and so is hearing loss.", "mentions": [mention]})
        return end_to_end(linker, read_gold(written(tmp_path / "gold.jsonl", line), print), Options())

    assert scored({"start": 0, "end": 8, "uri": "skin"})["precision"] == 50
    with pytest.raises(InvalidInput, match="'Dry skin' has no start and end"):
        scored({"text": "Dry skin", "uri": "skin"})


def test_an_abbreviation_that_the_text_defines_is_linked(linker):
    text = "We studied hearing loss (HL) in children. Most cases of HL were mild."
    assert found(linker, text) == [("hearing loss", "deaf"), ("HL", "deaf"), ("HL", "deaf")]
