"""What an import adds to a vocabulary: an encoder, examples, and what it holds."""

import json
from dataclasses import replace

import pytest

from linkwalk import Document, Linker, Options, SetupError
from linkwalk.files.gold import read_gold
from linkwalk.text.encoder import encoder_of
from linkwalk.text.encoder_files import spec_of
from linkwalk.training.examples import examples_of
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import drop, load, titles, written
from tests.support.terms import TERMS
from workshop.data import ENCODER


@pytest.fixture(scope="module")
def terms(database, tmp_path_factory):
    path = written(tmp_path_factory.mktemp("terms") / "terms.csv", TERMS)
    load(database, "terms", path)
    yield path
    drop(database, "terms")


def found(linker, text, kb="terms"):
    return [(link.text, link.uri) for link in linker.link(text, kb=kb).mentions if link.uri]


def test_what_a_knowledge_base_holds_can_be_overruled(database, kb, linker, terms):
    load(database, kb, terms, holds="names")
    assert linker.describe(kb=kb).holds == "names"


@pytest.fixture
def encoded(database, kb, terms, tmp_path):
    """The vocabulary with an encoder, and with a term from an update."""
    try:
        encoder_of(spec_of(ENCODER))
    except SetupError:
        pytest.skip(f"{ENCODER} cannot be downloaded")
    load(database, kb, terms, encoder=ENCODER)
    update_live(database, [written(tmp_path / "more.csv", "id,name\nhair,Hair loss\n")], None, kb)
    return kb


def test_the_encoder_finds_a_synonym_that_shares_no_letters(linker, encoded):
    asked, always = Document(mentions=["dwarfism", "baldness"]), Options(min_confidence=0, alternatives=1)
    dwarfism, baldness = linker.link(asked, always, kb=encoded).mentions
    assert dwarfism.uri == "short"
    assert "hair" in (baldness.uri, baldness.alternatives[0].uri)
    assert titles(linker.link(asked, always, kb="terms"))[0] != "short"
    assert linker.describe(kb=encoded).encoder == ENCODER


def test_a_synonym_of_a_term_with_no_description_is_linked(linker, encoded):
    asked = Document(mentions=["dwarfism", "baldness"])
    assert titles(linker.link(asked, Options(min_confidence=0), kb=encoded)) == ["short", "hair"]
    assert titles(linker.link(asked, kb=encoded))[1] == "hair"


def test_a_missing_encoder_is_named_before_anything_is_written(database, kb, terms, tmp_path):
    with pytest.raises(SetupError, match="cannot load the encoder"):
        load(database, kb, terms, encoder=str(tmp_path))


def test_examples_add_names_and_fitting_does_not_see_a_documents_own(database, kb, terms, tmp_path):
    def line(text, name, uri):
        mention = {"start": text.index(name), "end": text.index(name) + len(name), "uri": uri}
        return json.dumps({"text": text, "mentions": [mention]}) + "\n"

    lines = [line(f"Case {n} had convulsions at night.", "convulsions", "fit") for n in range(3)]
    lines.append(line("It was uraemia.", "uraemia", "kidney"))
    lines.append(line("He had heart murmurs.", "heart murmurs", "heart"))
    golds = read_gold(written(tmp_path / "gold.jsonl", "".join(lines)), print)
    load(database, kb, terms, examples=[tmp_path / "gold.jsonl"])
    with Linker(kb) as linker:
        assert titles(linker.link(Document(mentions=["convulsions", "uraemia"]))) == ["fit", "kidney"]
        text = "She had convulsions, and later heart murmurs."
        assert found(linker, text, kb) == [("convulsions", "fit"), ("heart murmurs", "heart")]
    with Linker(kb) as linker, linker.request() as request:
        seen = {
            name: replace(request, kb=example.kb).found(name, Options()).uses.sum()
            for example in examples_of(request.kb, golds)
            for name in [example.gold.mentions[0].text]
        }
    assert seen == {"convulsions": 2, "uraemia": 0, "heart murmurs": 0}
