from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwalk import Document, Linker, Mention, Options
from linkwalk.linking.pieces import CHARACTERS
from tests.support.graphs import DBR, titles, written


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Page played with Plant in Zeppelin", ["Page", "Plant", "Zeppelin"]),
        (
            "🎸🎸 Jimmy Page\r\nmet\r\nZu\u0308rich's mayor in New York City.",
            ["Jimmy Page", "Zu\u0308rich", "New York City"],
        ),
        ("She left the U.S. for AT&T and C++.", ["U.S.", "AT&T", "C++"]),
        ("We saw AC/DC in Paris, Texas.", ["AC/DC", "Paris, Texas"]),
        ("私は東京に住む", ["東京"]),
        ("The plant is on the next page. On Monday it rained.", []),
        ("They hired Dorrit Armstrong.", ["Dorrit Armstrong"]),
        ("Quarterly Report\nGoogle grew.", ["Quarterly Report", "Google"]),
    ],
)
def test_known_names_are_found_with_their_offsets(linker, text, names):
    mentions = linker.link(text).mentions
    assert [link.text for link in mentions] == [text[link.start : link.end] for link in mentions] == names


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(
            ["New", "York", "City", "Page", "of", "🎸", "\r\n", ".", "U.S", "É\u0301", " ", " ", " "]
        )
    )
)
def test_spans_never_overlap(linker, pieces):
    mentions = linker.link("".join(pieces)).mentions
    assert all(link.end <= other.start for link, other in pairwise(mentions))


def test_a_detector_of_ones_own_is_used(sample_in_memory):
    with Linker(sample_in_memory, detector=lambda text: [(4, 8)]) as linker:
        assert titles(linker.link("see rome")) == ["Rome"]


def test_a_name_may_begin_with_an_ordinary_word(linker_of, tmp_path):
    names = ["Will Smith", "Smith", "The Kinks", "Paris", "In Paris", "On Monday"]
    linker = linker_of(written(tmp_path / "names.csv", "id,name\n" + "".join(f"{n},{n}\n" for n in names)))
    linked = linker.link("Will Smith saw The Kinks. In Paris it rained. On Monday too. The Kinks left.")
    assert [link.text for link in linked.mentions] == ["Will Smith", "The Kinks", "Paris", "The Kinks"]


def linked(linker, text, options=None, **where):
    return [(link.text, link.label) for link in linker.link(text, options, **where).mentions if link.uri]


@pytest.mark.parametrize("recase", [str, str.title, str.upper, str.lower])
def test_names_are_found_in_any_letter_case(linker, recase):
    found = linked(linker, recase("Crowds gather in Lyon as Robert Plant signs a deal with Google"))
    assert [label for _, label in found] == ["Lyon", "Robert Plant", "Google"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw Rob\xadert Plant in Ly-\non.", [("Rob\xadert Plant", "Robert Plant"), ("Ly-\non", "Lyon")]),
        ("She met Jimmy \xa0  Page today.", [("Jimmy \xa0  Page", "Jimmy Page")]),
        ("See https://example.org/Rome/Lyon or write to Larry.Page@example.org now.", []),
        (
            "so excited for #LedZeppelin with @RobertPlant",
            [("LedZeppelin", "Led Zeppelin"), ("RobertPlant", "Robert Plant")],
        ),
        ("We all saw Jimmy\nPage play in a\nsmall hall.", [("Jimmy\nPage", "Jimmy Page")]),
        ("They sailed into the Bay. Robert Plant waved.", [("Robert Plant", "Robert Plant")]),
        ("She met Jimmy\u2005Page today.", [("Jimmy\u2005Page", "Jimmy Page")]),
        ("See https://example.org/Zürich_Rome_Lyon and docs/Rome/Lyon.md now.", []),
        ("We flew Rome/Lyon.", [("Rome", "Rome"), ("Lyon", "Lyon")]),
        ("Offices:\nLyon\nRome", [("Lyon", "Lyon"), ("Rome", "Rome")]),
        ("The bill came from Lyon Holdings Ltd today.", []),
        ("We use a general motor (GM) here. The GM is old.", []),
        (
            "Robert Plant sang, and we all waited for Robert to stop.",
            [("Robert Plant", "Robert Plant"), ("Robert", "Robert Plant")],
        ),
    ],
)
def test_text_as_people_paste_it(linker, text, expected):
    assert linked(linker, text) == expected


def test_a_korean_particle_is_no_part_of_a_name(linker_of, tmp_path):
    linker = linker_of(written(tmp_path / "names.csv", "id,name\n1,대구\n2,광주\n3,제주도\n"))
    assert [text for text, _ in linked(linker, "대구에서 광주로 갔고 제주도는 못 갔다.")] == [
        "대구",
        "광주",
        "제주도",
    ]


@pytest.mark.parametrize("way", ["linker", "client"])
def test_some_mentions_can_be_fixed_and_the_rest_detected(request, way):
    document = Document(
        "The band played in Rome.", [Mention(start=0, end=8, entity=f"{DBR}Led_Zeppelin")], detect=True
    )
    assert titles(request.getfixturevalue(way).link(document)) == ["Led_Zeppelin", "Rome"]


@pytest.mark.parametrize("way", ["linker", "client"])
def test_a_request_can_keep_to_types_or_entities_and_ask_for_details(request, way):
    linker, text = request.getfixturevalue(way), "Jimmy Page left Rome for Lyon."
    assert titles(linker.link(text, Options(types=["Place"]))) == ["Rome", "Lyon"]
    (link,) = linker.link(text, Options(entities=[f"{DBR}Lyon"], details=True)).mentions
    (entity, nothing) = linker.entities([link.uri, "absent"])
    assert (entity.label, nothing) == ("Lyon", None)
    assert "Place" in link.types and (link.types, link.description) == (entity.types, entity.abstract)


def test_detection_beside_mentions_whose_text_was_not_sent(linker):
    assert titles(linker.link(Document(mentions=[Mention("Rome", 40, 44)], detect=True))) == ["Rome"]


def test_a_long_text_is_not_cut_inside_a_given_mention(linker):
    before = "so on " * (CHARACTERS // 6 - 1)
    given = Mention(start=len(before), end=len(before) + len("Paris Hilton"))
    assert titles(linker.link(Document(f"{before}Paris Hilton and so on", [given], detect=True))) == [
        "Paris_Hilton"
    ]


def test_a_listed_firm_is_found_without_its_legal_form(linker_of, tmp_path):
    linker = linker_of(written(tmp_path / "a.csv", "id,name\n1,Acme Tools Inc\n2,Corran GmbH\n"))
    text = "The shares of Acme Tools fell after Corran said no."
    assert linked(linker, text) == [("Acme Tools", "Acme Tools Inc"), ("Corran", "Corran GmbH")]


def test_a_name_may_consist_of_function_words(linker_of, tmp_path):
    names = ["Will Smith", "Smith", "The Who", "Paris", "In Paris", "On Monday"]
    linker = linker_of(written(tmp_path / "names.csv", "id,name\n" + "".join(f"{n},{n}\n" for n in names)))
    found = linker.link("Will Smith saw The Who. In Paris it rained. On Monday too. The Who left.")
    assert [link.text for link in found.mentions] == ["Will Smith", "The Who", "Paris", "The Who"]


def test_a_word_is_not_linked_to_a_listed_name_that_only_begins_with_it(linker_of, tmp_path):
    linker = linker_of(written(tmp_path / "a.csv", "id,name\n1,Acme Tools Inc\n2,Chic Ago\n3,Corran GmbH\n"))
    text = "The shares of Acme Tools fell in Chic after Corran said no."
    assert linked(linker, text) == [("Acme Tools", "Acme Tools Inc"), ("Corran", "Corran GmbH")]


def test_html_in_a_text_hides_no_name_and_moves_no_offset(linker):
    text = '<p>We met <a href="https://example.org/Rome">Robert Plant</a> at AT&amp;T in Z&uuml;rich.</p>'
    mentions = [link for link in linker.link(text).mentions if link.uri]
    assert [text[link.start : link.end] for link in mentions] == [link.text for link in mentions]
    assert [link.text for link in mentions] == ["Robert Plant", "AT&amp;T", "Z&uuml;rich"]


@pytest.mark.parametrize(
    "sentence",
    ["then they all met Robert Plant and left\xa0", "Потом\xa0все\xa0увидели\xa0Robert Plant\xa0снова\xa0"],
)
def test_a_long_text_is_not_cut_through_a_name(linker, sentence):
    before = (sentence * CHARACTERS)[
        sentence.index("Plant") + 2 - CHARACTERS % len(sentence) + len(sentence) :
    ][: CHARACTERS + 500]
    assert before[CHARACTERS - 9 : CHARACTERS + 3] == "Robert Plant"
    whole = [link for link in linker.link(before).mentions if 50 < link.start < CHARACTERS + 400 and link.uri]
    assert {link.text for link in whole} == {"Robert Plant"}
    assert {after.start - link.start for link, after in pairwise(whole)} == {len(sentence)}
