"""Plain text against the kinds of list that users bring. Lists and texts are model-written, and in no training data."""

import pytest

from linkwalk import Document, Entity, Linker, MemoryKnowledgeBase, Options
from linkwalk.kb.corrections import Rule
from linkwalk.kb.memory import Pointer
from linkwalk.kb.schema import LISTING


def listed(labels, **settings):
    """Each entry is a label, and may have its types after a colon."""
    parts = [entry.strip().split(":") for entry in labels.split("|")]
    return Linker(
        MemoryKnowledgeBase([Entity(label, label, tuple(types)) for label, *types in parts], **settings)
    )


def found(linker, text):
    return {link.text: link.uri for link in linker.link(text).mentions if link.uri}


FIRMS = "Growth Ltd|Demand Corp|Anchor plc|Harbour Inc|Tarnwick GmbH|Quill Tools Inc|Summit SA"
MIXED = """ADA QUILL:Person|TARNWICK MILLS:Organisation|BERN:Place|OIL FILTER|BRAKE PAD|FUEL TANK|SAFETY CHECK|ENGINE
    |JOHN HOLM:Person|STEERING WHEEL"""
SCIENCE = """beta carotene|lung cancer|colon cancer|vitamin C|vitamin E|oesophageal tumour|(+)-carvone|(-)-carvone
    |CD8- cell|TRAP|weak pulse|S waves|toxic goiter|high fever|poly(ADP-ribose)|3'-nucleotidase"""


@pytest.mark.parametrize(
    ("labels", "text", "links"),
    [
        (FIRMS, "Growth was weak. Demand for steel fell.", {}),
        (
            FIRMS,
            "We bought shares in Anchor and Tarnwick.",
            {"Anchor": "Anchor plc", "Tarnwick": "Tarnwick GmbH"},
        ),
        (
            "Sting, The (1973)|Casablanca|Big Sleep, The",
            "We watched The Big Sleep again.",
            {"The Big Sleep": "Big Sleep, The"},
        ),
        (
            MIXED,
            "Ada Quill sent the brake pads to Tarnwick Mills, and Quill kept an oil filter.",
            {
                "Ada Quill": "ADA QUILL",
                "brake pads": "BRAKE PAD",
                "Tarnwick Mills": "TARNWICK MILLS",
                "Quill": "ADA QUILL",
                "oil filter": "OIL FILTER",
            },
        ),
        (SCIENCE, "The diet was rich in β-carotene.", {"β-carotene": "beta carotene"}),
        (SCIENCE, "Both men had esophageal tumors.", {"esophageal tumors": "oesophageal tumour"}),
        (
            SCIENCE,
            "Smoking raises the risk of lung and colon cancer.",
            {"lung": "lung cancer", "colon cancer": "colon cancer"},
        ),
        (SCIENCE, "They were given vitamins C and E daily.", {"vitamins C": "vitamin C", "E": "vitamin E"}),
        (SCIENCE, "Mint smells of (−)-carvone to most people.", {"(−)-carvone": "(-)-carvone"}),
        (SCIENCE, "We counted the CD8 cells in each well.", {}),
        (SCIENCE, "We set a trap, and stained the bone for TRAP.", {"TRAP": "TRAP"}),
        (SCIENCE, "We took her pulse, weak as it was, above the waves.", {}),
        (SCIENCE, "She was treated for non-toxic goiter.", {}),
        (
            SCIENCE,
            "It makes poly(ADP-ribose) and binds 3′-nucleotidase.",
            {"poly(ADP-ribose)": "poly(ADP-ribose)", "3′-nucleotidase": "3'-nucleotidase"},
        ),
    ],
)
def test_a_list_links_what_the_text_means_and_no_more(labels, text, links):
    assert found(listed(labels), text) == links


@pytest.mark.parametrize(("labels", "holds"), [(FIRMS, "names"), (MIXED, "mixed"), (SCIENCE, "terms")])
def test_a_list_says_what_it_holds(labels, holds):
    assert listed(labels).describe().holds == holds


def test_the_user_can_say_that_a_list_holds_names_alone():
    assert found(listed(MIXED, holds="names"), "Ada Quill started the engine.") == {"Ada Quill": "ADA QUILL"}


@pytest.mark.parametrize("description", ["", "A nurse"])
def test_two_namesakes_that_nothing_parts_get_half_at_most_and_no_link(description):
    people = [Entity("1", "Ann Holm", (), description), Entity("2", "Ann Holm"), Entity("3", "Ada Quill")]
    linker = Linker(MemoryKnowledgeBase(people, pointers=[Pointer("Annie Holm", ["1"])]))
    text = "We wrote to Ann Holm and to Ada Quill."
    for document in (text, Document(text, ["Ann Holm", "Ada Quill"])):
        doubtful, sure = linker.link(document).mentions
        assert 0.25 < doubtful.confidence <= 0.5 and sure.confidence > 0.65
        assert (doubtful.uri, sure.uri) == (None, "3")
    assert linker.link(text, Options(min_confidence=0)).mentions[0].uri in ("1", "2")


def test_a_listed_name_with_no_context_gets_no_link():
    meanings = [Entity("1", "Tarn (town)"), Entity("2", "Tarn (film)")]
    linker = Linker(
        MemoryKnowledgeBase(meanings, pointers=[Pointer("Tarn", ["1", "2"], LISTING)], holds="names")
    )
    assert linker.link(Document(mentions=["Tarn"])).mentions[0].uri is None


def test_in_german_a_word_in_small_letters_is_no_noun():
    linker = listed("Spiel|Arbeit|Wille|Steuer|Reise|Zoll", language="de", holds="terms")
    assert found(linker, "Ich reise gern und arbeite wenig, doch die Steuern steigen.") == {
        "Steuern": "Steuer"
    }


def test_a_rule_covers_the_forms_of_its_name():
    rules = [Rule("ignore", "high fever", ""), Rule("pin", "bowel tumor", "colon cancer")]
    text = "He had high fevers, a weak pulse and two bowel tumours."
    assert found(listed(SCIENCE, rules=rules), text) == {
        "weak pulse": "weak pulse",
        "bowel tumours": "colon cancer",
    }
