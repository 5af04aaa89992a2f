"""Names as they are typed, on model-written lists: in questions, with a wrong letter, declined, or in a longer run."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from linkwalk import Document, Entity, Linker, MemoryKnowledgeBase
from linkwalk.linking.near_names import near_names


def kb_of(names, **settings):
    return MemoryKnowledgeBase([Entity(name, name) for name in names], holds="names", **settings)


def linked(names, document, **settings):
    return [
        (link.text, link.uri) for link in Linker(kb_of(names, **settings)).link(document).mentions if link.uri
    ]


WORD = st.text("abc", min_size=2, max_size=4)
NAME = st.lists(WORD, min_size=2, max_size=3).map(" ".join)


@given(st.sets(NAME, min_size=1, max_size=30), st.lists(NAME, min_size=1, max_size=10))
def test_near_names_are_those_with_one_word_a_letter_off(names, phrases):
    kb = kb_of(names)
    words = kb.about.language.read(phrases)
    near = near_names(kb, words, words.firsts[:-1], words.firsts[1:], np.ones(len(words), np.bool_))
    found = set(zip(near.phrases.tolist(), kb.pages.name(near.pages), strict=True))
    for number, phrase in enumerate(phrases):
        for name in names:
            if OSA.distance(phrase, name) == 1 and phrase.count(" ") == name.count(" "):
                assert (number, name) in found or phrase.replace(" ", "") == name.replace(" ", "")
    assert all(
        OSA.distance(phrases[number].replace(" ", ""), name.replace(" ", "")) == 1 for number, name in found
    )


SHELF = ["The Salt Orchard", "Winter Harbour", "Marisol Quenneville", "Tobias Okonkwo", "Halcyon", "Parting"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("who wrote the salt orchard", [("the salt orchard", "The Salt Orchard")]),
        ("any books by marisol quennevile?", [("marisol quennevile", "Marisol Quenneville")]),
        ("is tobais okonkwo still writing", [("tobais okonkwo", "Tobias Okonkwo")]),
        ("when does winer harbour come out", [("winer harbour", "Winter Harbour")]),
        ("where is the nearest parking", []),
        ("what time do you open on sunday", []),
        ("The painting hung in the winter garden, by the old orchard.", []),
    ],
)
def test_a_question_is_linked_in_spite_of_a_wrong_letter(text, expected):
    assert linked(SHELF, text) == expected


@pytest.mark.parametrize(
    ("language", "name", "text", "written"),
    [
        ("ru", "Россия", "Делегация прибыла из России вечером.", "России"),
        ("ru", "Анна Лаптева", "Мы передали письмо Анне Лаптевой утром.", "Анне Лаптевой"),
        ("de", "Dänemark", "Die Küste Dänemarks ist lang.", "Dänemarks"),
        ("de", "Jonas Reinkamp", "Das war Jonas Reinkamps Vorschlag.", "Jonas Reinkamps"),
        ("sv", "Göteborg", "Vi besökte Göteborgs hamn i går.", "Göteborgs"),
        ("fi", "Kuopio", "Hän on asunut Kuopiossa kauan.", "Kuopiossa"),
        ("tr", "Ankara", "Toplantı yarın Ankara'da yapılacak.", "Ankara'da"),
        ("pl", "Gdańsk", "Mieszkam w Gdańsku od lat.", "Gdańsku"),
    ],
)
def test_a_declined_name_is_found(language, name, text, written):
    assert linked([name, "Oslo", "Лондон"], text, language=language) == [(written, name)]


def test_a_declined_name_is_linked_where_it_is_given():
    assert linked(["Россия", "Тверь"], Document(mentions=["России"]), language="ru") == [("России", "Россия")]


def test_a_declined_surname_belongs_to_the_full_name_before_it():
    text = "Вчера Игорь Лаптев открыл выставку. Гости долго благодарили Лаптева за работу."
    found = linked(["Павел Лаптев", "Игорь Лаптев", "Тверь"], text, language="ru")
    assert found == [("Игорь Лаптев", "Игорь Лаптев"), ("Лаптева", "Игорь Лаптев")]


def test_another_ending_is_another_name_where_names_are_not_declined():
    kb = kb_of(["Mario Bertolucci"], language="it")
    assert len(set(kb.about.language.read(["Mario Maria"]).codes.tolist())) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Last week the Brantell Company said so.",
        "We ordered a Brantell Series 40 boiler for the school.",
        "11/05/2021 Brantell Incorporated Ostmere 14 Transfer Pending",
    ],
)
def test_a_listed_name_is_found_inside_a_longer_capitalised_run(text):
    assert "Brantell" in [uri for _, uri in linked(["Brantell", "Ostmere", "Quillon"], text)]
