"""The ways in which science and business write one name."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkwalk.text import english, writing
from linkwalk.text.language import language_of
from linkwalk.text.likeness import likeness
from linkwalk.text.markup import SILENT, masked

ENGLISH = language_of("en")


@pytest.mark.parametrize(
    ("one", "other", "are_equal"),
    [
        ("TGFβ1", "TGF-beta 1", True),
        ("γδ cell", "gamma delta cell", True),
        ("μg", "mug", False),
        ("βάση", "betaalphasigmaeta", False),
    ],
)
def test_a_greek_letter_in_a_symbol_is_its_name(one, other, are_equal):
    first, second = ENGLISH.read([one, other]).name_keys
    assert (first == second) == are_equal


@pytest.mark.parametrize(
    ("phrase", "name", "ways"),
    [
        ("oedemas of the oesophagus", "edema of esophagus", "inflected"),
        ("coloured fibres", "colored fiber", "inflected"),
        ("nuclei", "nucleus", "inflected"),
        ("vertebrae", "vertebra", "inflected"),
        ("stenoses", "stenosis", "inflected"),
        ("broken teeth", "broken tooth", "inflected"),
        ("cell walls", "walling cell", "derived reordered"),
        ("failure of the heart", "heart failure", "inflected reordered rephrased"),
        ("hippocampal", "hippocampus", ""),
    ],
)
def test_wordings_with_the_same_roots_say_how_they_differ(phrase, name, ways):
    words, names = ENGLISH.read([phrase]), ENGLISH.read([name])
    assert words.bags(words.roots) == names.bags(names.roots)
    found = likeness(words, words.by_text(np.arange(len(words))), names)
    assert [way for way, (holds,) in found._asdict().items() if holds] == ways.split()


@pytest.mark.parametrize(
    ("british", "american"),
    [
        ("anaemia oedema tumours odour", "anemia edema tumors odor"),
        ("organised analysing centre catalogues", "organized analyzing center catalogs"),
        ("labelled modelling defence sulphate", "labeled modeling defense sulfate"),
        ("leucocyte grey discs programme aluminium", "leukocyte gray disks program aluminum"),
        ("four rise shoe called science discover", "four rise shoe called science discover"),
    ],
)
def test_british_words_are_spelt_as_american_ones(british, american):
    assert list(map(english.american, british.split())) == american.split()


def test_a_lone_s_is_a_word_unless_it_follows_an_apostrophe():
    words = ENGLISH.read(["waves", "S waves", "wave's"])
    bare, lettered, possessive = words.bags(words.stems)
    assert bare == possessive != lettered


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("Dry skin", writing.SMALL_WORD),
        ("Gone with the Wind", writing.CAPITALISED),
        ("mTOR", writing.CAPITALISED | writing.SYMBOL),
        ("(−)-menthol", writing.MINUS),
        ("(±)-menthol", writing.SIGNS),
        ("CD8- cell", writing.CAPITALISED | writing.SYMBOL | writing.SMALL_WORD | writing.MINUS),
        ("pre- and postnatal", writing.SMALL_WORD),
    ],
)
def test_a_names_capitals_and_signs_are_marked(name, marks):
    assert writing.writing_of(name) == marks


def test_an_article_that_a_catalogue_puts_last_goes_first():
    assert list(map(writing.uninverted, ["Sting, The (1973)", "Paris, Texas"])) == [
        "The Sting (1973)",
        "Paris, Texas",
    ]


@given(
    st.lists(
        st.sampled_from(["<b>", "</p>", '<a href="x>y">', "&amp;", "&#x1F600;", "&none;", "<", "&", " ", "a"])
    )
)
def test_hiding_html_moves_no_offset(parts):
    assert len(masked("".join(parts))) == len("".join(parts))


def test_only_real_tags_are_hidden():
    assert masked("<i>a</i> <b and c> <Ada>").replace(SILENT, "") == "a <b and c> <Ada>"
