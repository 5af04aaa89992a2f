"""Names as they come, and scores as probabilities. The lists are model-written."""

import numpy as np
import pytest

from linkwalk.matching import FormalName, Matcher
from linkwalk.matching.calibration import chances
from linkwalk.matching.contrasts import contrasts_of
from linkwalk.matching.sounds import sounds_of
from linkwalk.matching.spellings import KEY, spell


def best(query, names):
    return Matcher(FormalName(name, name) for name in names.split("|")).match([query], min_score=0)[0][0]


def test_the_chances_of_a_querys_names_and_of_none_add_up():
    odds = np.log([6, 2, 3, 3, 1])  # the first two are one name's aliases, and the next two are namesakes
    found = chances(np.array([0, 0, 0, 0, 1]), np.array([0, 0, 1, 2, 0]), odds)
    assert found == pytest.approx([0.6, 0.2, 0.3, 0.3, 0.5])


def test_a_list_shows_which_words_tell_its_names_apart():
    names = spell(
        ["Pankki Itä", "Pankki Länsi", "Koulu Itä", "Koulu Länsi", "Suuri Tehdas", "Suuri Tehdas Oulu"]
    )
    contrasts = contrasts_of(names, np.arange(6))
    shares = contrasts.shares[contrasts.keys.searchsorted(spell(["Itä Oulu Suuri"]).words[:, KEY] | 1)]
    assert shares == pytest.approx([2 / 3, 1 / 2, 0])


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("Banco Ribera Norte", "Banco Ribera Sur|Acme Ltd"),
        ("Stadtwerke Aurach Nord", "Stadtwerke Aurach Süd|Acme Ltd"),
    ],
)
def test_another_word_in_the_same_place_is_no_likely_match_in_any_language(query, names):
    assert best(query, names).score < 0.5


@pytest.mark.parametrize(
    ("query", "name"),
    [("TNF-α", "TNF alpha"), ("Quill &amp; Sons", "Quill & Sons"), ("Acme Corp", "Acme Corporation")],
)
def test_a_name_as_it_comes_is_safe(query, name):
    found = best(query, f"{name}|TNF beta|Quill Group|Acme Tools")
    assert (found.name, found.verdict) == (name, "safe")


@pytest.mark.parametrize(
    "query",
    [
        "Department of Botany, University of Dunmere, Dunmere, New Zealand",
        "Tarn Lab, University of Dunmere, UK",
    ],
)
def test_an_affiliation_finds_its_institution(query):
    found = best(query, "University of Dunmere|University of Otago|Institute of Botany|Dunmere Museum")
    assert (found.name, found.verdict) == ("University of Dunmere", "review") and found.score > 0.5


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("Mr. Marley", "Marley"),
        ("Wilkins", "Dr Wilkins"),
        ("Yusuf Khaddur", "Yousef Qaddour"),
        ("Mukhamed Sulayman", "Mokhammad Souleiman"),
    ],
)
def test_a_title_or_another_transliteration_leaves_a_match_to_review(query, name):
    found = best(query, f"{name}|Ada Quill|Acme Tools|Yasmin Qadir")
    assert (found.name, found.verdict) == (name, "review")


@pytest.mark.parametrize(
    ("query", "name"), [("Mrs. Fezziwig", "Mr. Fezziwig"), ("Mr Alex Ferreby", "Miss Alex Ferreby")]
)
def test_a_title_of_the_other_sex_is_no_match(query, name):
    assert best(query, f"{name}|Ada Quill|Acme Tools|Yasmin Qadir").verdict == "no match"


def test_names_sound_alike_by_their_consonants_and_digits_after_any_title():
    names = spell(["Dr. Hussein", "Husayn", "Huskin", "Dr", "Unit 11", "Unit 1", "Иван", "Анна"])
    sounds = sounds_of(names, np.arange(8))
    assert sounds.titled.tolist() == [True] + [False] * 7
    assert sounds.keys[0] == sounds.keys[1]
    assert len(set(sounds.keys[1:])) == 7
    assert sounds.counts[:3].tolist() == [2, 2, 3]
