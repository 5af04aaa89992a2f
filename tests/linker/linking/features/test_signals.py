"""Each signal on a few model-written entities: which candidates a feature is set for."""

from collections import defaultdict
from dataclasses import replace

import pytest

from linkwalk import Entity, MemoryKnowledgeBase, Mention, Options
from linkwalk.kb import schema
from linkwalk.kb.memory import Anchor, Pointer
from linkwalk.linking.methods import method_for
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.models.ranking import shipped_model
from linkwalk.runtime.clock import Clock

PEOPLE = ["Ada Quill", "John Quill", "John Quill Jr.", "Mary Dorrit"]
PLACES = ["Aldwick", "Aldwick, Maine", "Aldwick, Oregon", "Maine"]
OTHERS = {"Quill": "A pen made of a feather.", "Quill (album)": "", "Corran Tools": "A maker of saws."}
KB = MemoryKnowledgeBase(
    [
        *(Entity(name, name, ("Person",)) for name in PEOPLE),
        *(Entity(name, name, ("Place",)) for name in PLACES),
        *(Entity(name, name, (), about) for name, about in OTHERS.items()),
    ],
    [
        ("Ada Quill", "Corran Tools"),
        ("John Quill", "Maine"),
        ("Mary Dorrit", "Maine"),
        ("Aldwick, Maine", "Maine"),
    ],
    [Pointer("Toolco", ["Corran Tools"]), Pointer("Aldwick (disambiguation)", PLACES[1:3], schema.LISTING)],
    [Anchor("Aldwick", {"Aldwick, Oregon": 9}), Anchor("saw maker", {"Corran Tools": 2})],
    holds="names",
)


def having(feature, text, least=0):
    """The candidates of the last name in brackets whose feature is over `least`. All are on the shortlist."""
    plain, mentions = "", []
    for number, part in enumerate(text.replace("]", "[").split("[")):
        mentions += [Mention(part, len(plain), len(plain) + len(part))] * (number % 2)
        plain += part
    method = method_for(KB, Options(), replace(shipped_model(), weights=defaultdict(float), refinement=None))
    found = method.find_mentions(KB, [Piece(plain, mentions, range(len(mentions)))])
    table = solve(found, KB, method, Clock())[0].table
    rows = (table.groups == found.group_of[len(mentions) - 1]) & (
        abs(table.inputs.records()[feature]) > least
    )
    return set(KB.entities.label(table.entities[rows]))


@pytest.mark.parametrize(
    ("feature", "text", "labels"),
    [
        ("title", "We saw [Quill].", {"Quill"}),
        ("qualified_title", "We saw [Quill].", {"Quill (album)"}),
        ("redirect", "We saw [Toolco].", {"Corran Tools"}),
        ("listed", "We saw [Aldwick].", {"Aldwick, Maine", "Aldwick, Oregon"}),
        ("typo", "We saw [Mary Dorrat].", {"Mary Dorrit"}),
        ("longer", "We saw [Quill].", {"Ada Quill", "John Quill"}),
        ("starts_title", "We saw [Corran].", {"Corran Tools"}),
        ("in_region", "We saw [Aldwick], ME today.", {"Aldwick, Maine"}),
        ("in_region", "We saw [Aldwick, Ore.] today.", {"Aldwick, Oregon"}),
        ("other_region", "We saw [Aldwick], Maine.", {"Aldwick", "Aldwick, Oregon"}),
        ("anchor_share", "We saw [Aldwick].", {"Aldwick, Oregon"}),
        ("other_form_share", "We saw [saw makers].", {"Corran Tools"}),
        ("title_nearby", "We heard the album [Quill].", {"Quill (album)"}),
        ("rare_words_nearby", "It is a feather, a [Quill].", {"Quill"}),
        ("type_fits", "We asked Professor [Quill].", {"Ada Quill", "John Quill"}),
        ("same_sex", "We asked Mrs. [Quill].", {"Ada Quill"}),
        ("other_sex", "We asked Mrs. [Quill].", {"John Quill"}),
        ("other_generation", "We asked [John Quill Sr.] today.", {"John Quill Jr."}),
        ("same_generation", "We asked [John Quill], Jr. today.", {"John Quill Jr."}),
        ("best_link", "At [Corran Tools] we saw [Quill].", {"Ada Quill"}),
        ("best_shared", "With [Mary Dorrit] we saw [Quill].", {"John Quill"}),
        ("first_best_joint", "At [Toolco] we saw [Quill].", {"Ada Quill"}),
    ],
)
def test_a_feature_is_set_for_the_candidates_that_it_describes(feature, text, labels):
    assert having(feature, text) == labels


def test_a_surname_is_handed_the_namesake_who_was_last_named():
    text = "[Ada Quill] came, and [Quill] sat. [Mary Quill] left, and [Quill] wept. [John Quill] rose. [Quill] spoke."
    assert "John Quill" in having("last_namesake", text, 0.05) - having("earlier_namesake", text, 0.05)
    assert "Ada Quill" in having("earlier_namesake", text, 0.05)
