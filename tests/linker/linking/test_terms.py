"""Linking against a vocabulary, which is model-written."""

import json

import pytest

from linkwalk import Document, Linker, Options, SetupError
from linkwalk.formats.gold import read_gold
from linkwalk.learning.lessons import lessons_of
from linkwalk.linking.engine import Engine
from linkwalk.text.encoder import encoder_of
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import drop, load, titles, written

ENCODER = "Xenova/all-MiniLM-L6-v2"
TERMS = """id,name,aliases,parents,description
root,Clinical finding,,,Anything that is observed in a patient.
fit,Seizure,Epileptic fit,root,A burst of abnormal activity in the brain.
short,Short stature,,root,A height well below the norm.
kidney,"Failure, Kidney",,root,The kidneys no longer filter the blood.
d1,Diabetes type I,,root,The pancreas makes no insulin.
d2,Diabetes type II,,root,The body resists insulin.
skin,Dry skin,,root,Skin that lacks moisture.
heart,Heart murmur,,root,An extra sound of the heart.
deaf,Hearing loss,,root,Being unable to hear.
"""


@pytest.fixture(scope="module")
def terms(database, tmp_path_factory):
    path = written(tmp_path_factory.mktemp("terms") / "terms.csv", TERMS)
    load(database, "terms", path)
    yield path
    drop(database, "terms")


def found(linker, text, kb="terms"):
    return [(one.text, one.uri) for one in linker.link(text, kb=kb).mentions if one.uri]


def test_terms_are_found_in_prose_inflected_and_in_any_order(linker, terms):
    assert linker.describe(kb="terms").holds == "terms"
    text = (
        "The patient has seizures and short stature, and later developed kidney failure from type 2 diabetes."
    )
    assert found(linker, text) == [
        ("seizures", "fit"),
        ("short stature", "short"),
        ("kidney failure", "kidney"),
        ("type 2 diabetes", "d2"),
    ]
    assert linker.link(Document(mentions=["epileptic fits"]), kb="terms").mentions[0].confidence > 0.7


def test_an_abbreviation_that_the_text_defines_is_linked(linker, terms):
    text = "We studied hearing loss (HL) in children. Most cases of HL were mild."
    assert found(linker, text) == [("hearing loss", "deaf"), ("HL", "deaf"), ("HL", "deaf")]


def test_what_a_knowledge_base_holds_can_be_overruled(database, kb, linker, terms):
    load(database, kb, terms, holds="names")
    assert linker.describe(kb=kb).holds == "names"


def test_the_encoder_finds_a_synonym_that_shares_no_letters(database, kb, linker, terms, tmp_path):
    try:
        encoder_of(ENCODER)
    except SetupError:
        pytest.skip(f"{ENCODER} cannot be downloaded")
    asked, always = Document(mentions=["dwarfism", "baldness"]), Options(min_confidence=0)
    load(database, kb, terms, encoder=ENCODER)
    update_live(database, [written(tmp_path / "more.csv", "id,name\nhair,Hair loss\n")], None, kb)
    assert titles(linker.link(asked, always, kb=kb)) == ["short", "hair"]
    assert titles(linker.link(asked, always, kb="terms"))[0] != "short"
    assert linker.describe(kb=kb).encoder == ENCODER


def test_a_missing_encoder_is_named_before_anything_is_written(database, kb, terms, tmp_path):
    with pytest.raises(SetupError, match="cannot load the encoder"):
        load(database, kb, terms, encoder=str(tmp_path))


def test_examples_add_names_and_fitting_does_not_see_a_documents_own(database, kb, terms, tmp_path):
    def line(text, name, uri):
        mention = {"start": text.index(name), "end": text.index(name) + len(name), "uri": uri}
        return json.dumps({"text": text, "mentions": [mention]}) + "\n"

    lines = [line(f"Case {n} had convulsions at night.", "convulsions", "fit") for n in range(3)]
    lines.append(line("It was uraemia.", "uraemia", "kidney"))
    golds = read_gold(written(tmp_path / "gold.jsonl", "".join(lines)), print)
    load(database, kb, terms, examples=golds)
    with Linker(kb) as linker:
        assert titles(linker.link(Document(mentions=["convulsions", "uraemia"]))) == ["fit", "kidney"]
    with Engine(kb) as engine:
        seen = {
            name: lesson.session.found(name, Options()).uses.sum()
            for lesson in lessons_of(engine, golds)
            for name in [lesson.gold.mentions[0].text]
        }
    assert seen == {"convulsions": 2, "uraemia": 0}
