"""The linker against the sample knowledge base."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from linkwalk import DeadlineExceeded, Document, Failure, InvalidInput, Linker, Mention, NotFound, Options
from linkwalk.runtime.clock import Deadline
from tests.support.graphs import DBR, titles, written

ALWAYS = Options(min_confidence=0)


@pytest.mark.parametrize("preset", ["accurate", "fast"])
@pytest.mark.parametrize(
    ("names", "first"),
    [
        (["Page", "Plant", "Zeppelin"], "Jimmy_Page"),
        (["Page", "Brin", "Google"], "Larry_Page"),
        (["Paris", "Hector", "Troy"], "Paris_(mythology)"),
        (["Paris", "Seine", "Louvre"], "Paris"),
        (["Mercury", "Queen", "Live Aid"], "Freddie_Mercury"),
        (["Mercury", "Venus", "Sun"], "Mercury_(planet)"),
    ],
)
def test_the_other_names_decide_what_a_name_means(linker, preset, names, first):
    assert titles(linker.link(Document(mentions=names), replace(ALWAYS, preset=preset)))[0] == first


@pytest.mark.parametrize("global_score", ["mean", "pairwise"])
def test_the_papers_objective_uses_context_too(linker, global_score):
    options = Options(preset="paper", global_score=global_score)
    assert (
        titles(linker.link(Document(mentions=["Page", "Robert Plant", "Led Zeppelin"]), options))[0]
        == "Jimmy_Page"
    )
    assert (
        titles(linker.link(Document(mentions=["Page", "Sergey Brin", "Google"]), options))[0] == "Larry_Page"
    )


def test_the_papers_local_score_is_algorithm_1s(linker, sample_in_memory):
    options = Options(
        preset="paper", string_weight=0.4, pagerank_weight=0.25, string_exponent=0.8, pagerank_exponent=0.2
    )
    (link,) = linker.link(Document(mentions=["Friedrichshaven"]), options).mentions
    found = next(
        candidate for candidate in linker.candidates("Friedrichshaven", options) if candidate.uri == link.uri
    )
    assert found.similarity < 1
    assert link.local_score == pytest.approx(
        0.4 * found.similarity**0.8 + 0.25 * (found.pagerank / sample_in_memory.about.max_pagerank) ** 0.2
    )


def test_an_acronym_follows_the_full_name(linker):
    linked = linker.link(Document(mentions=["World Health Organization", "WHO"]))
    assert titles(linked) == ["World_Health_Organization"] * 2


def test_a_surname_with_several_bearers_follows_the_full_name(linker):
    assert titles(linker.link(Document(mentions=["Lance Armstrong", "Armstrong"]))) == ["Lance_Armstrong"] * 2


def test_a_surname_follows_the_full_name_though_other_names_favour_a_namesake(linker):
    names = ["Lance Armstrong", "NASA", "Moon", "Armstrong", "World Health Organization", "WHO"]
    found = titles(linker.link(Document(mentions=names)))
    assert (found[3], found[5]) == ("Lance_Armstrong", "World_Health_Organization")


def test_names_that_were_not_asked_about_still_give_context(linker):
    for text, expected in [
        ("Page met Sergey Brin at Google.", "Larry_Page"),
        ("Page met John Bonham of Led Zeppelin.", "Jimmy_Page"),
    ]:
        assert titles(linker.link(Document(text, [Mention(start=0, end=4)]))) == [expected]


@pytest.mark.parametrize("name", ["Pippen Inc", "Dorrit Armstrong", "Qzxvw"])
def test_a_name_that_the_graph_lacks_gets_no_link(linker, name):
    (link,) = linker.link(Document(mentions=[name])).mentions
    assert (link.uri, link.label) == (None, None)


def test_the_surname_of_an_unknown_person_gets_no_link(linker):
    assert titles(linker.link(Document(mentions=["Dorrit Pippen", "Pippen"]))) == [None, None]
    assert titles(linker.link(Document(mentions=["Scottie Pippen", "Pippen"]))) == ["Scottie_Pippen"] * 2


def test_a_long_name_with_one_wrong_letter_is_linked(linker):
    assert titles(linker.link(Document(mentions=["Led Zepelin"]))) == ["Led_Zeppelin"]
    assert titles(linker.link(Document(mentions=["Robert Plnat", "Jimmy Pike"]))) == ["Robert_Plant", None]


def test_a_threshold_of_zero_always_links(linker):
    assert titles(linker.link(Document(mentions=["Pippen Inc"]), ALWAYS)) == ["Scottie_Pippen"]


def test_a_lone_candidate_is_not_certain(linker):
    assert len(linker.candidates("Wozniak")) == 1 or linker.candidates("Wozniak")[1].similarity < 0.3
    assert linker.link(Document(mentions=["Wozniak"])).mentions[0].confidence < 0.9


@pytest.mark.parametrize("preset", ["accurate", "paper"])
@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("person", "George_Washington"),
        ("Place", "Washington"),
        ("http://dbpedia.org/ontology/State", "Washington_(state)"),
    ],
)
def test_a_type_keeps_its_subclasses_alone(linker, preset, kind, expected):
    document = Document(mentions=[Mention("Washington", type=kind)])
    assert titles(linker.link(document, replace(ALWAYS, preset=preset)))[0].startswith(expected)


def test_a_fixed_entity_anchors_the_rest(linker):
    for anchor, expected in [("Google", "Larry_Page"), ("Led_Zep", "Jimmy_Page")]:
        linked = linker.link(Document(mentions=[Mention("them", entity=DBR + anchor), "Page"]), ALWAYS)
        assert titles(linked)[1] == expected
    assert (titles(linked)[0], linked.mentions[0].confidence) == ("Led_Zeppelin", 1)


def test_unknown_names_of_things_are_refused_by_field(linker):
    with pytest.raises(InvalidInput, match=r"mentions\[0\].type"):
        linker.link(Document(mentions=[Mention("Paris", type="Unicorn")]))
    with pytest.raises(InvalidInput, match=r"mentions\[1\].entity"):
        linker.link(Document(mentions=["Paris", Mention("x", entity=f"{DBR}Nowhere")]))
    with pytest.raises(InvalidInput, match="similarity: 'sound'"):
        linker.link("Paris", Options(similarity="sound"))
    with pytest.raises(NotFound, match="only 'sample'"):
        linker.link("Paris", kb="absent")


def test_an_explanation_adds_up_and_names_its_support(linker):
    document = Document(mentions=["Page", "Robert Plant", "Led Zeppelin"])
    link = linker.link(document, Options(explain=True, alternatives=2)).mentions[0]
    why = link.explanation
    assert (why.matched_name, why.path) == ("Page", ("Page", "Jimmy Page"))
    assert sum(why.parts.values()) == pytest.approx(link.local_score + link.global_score)
    assert {(support.mention, support.label) for support in why.supported_by} == {
        (1, "Robert Plant"),
        (2, "Led Zeppelin"),
    }
    assert {alternative.label for alternative in link.alternatives} == {"Larry Page", "Page (paper)"}
    assert link.confidence + sum(alternative.confidence for alternative in link.alternatives) <= 1


def test_an_empty_list_of_mentions_stays_empty(linker):
    assert linker.link(Document("Paris and Rome", [])).mentions == ()
    assert linker.link("").mentions == ()


def test_a_bad_document_does_not_stop_the_rest(linker):
    results = list(linker.link_many(["Rome", Document("x", [Mention(start=0, end=9)], "bad"), "Lyon"]))
    assert [titles(results[0]), titles(results[2])] == [["Rome"], ["Lyon"]]
    assert isinstance(results[1], Failure) and results[1].id == "bad"


def test_a_similarity_of_ones_own_is_used(sample_in_memory):
    def longest(name, others):
        return np.array([min(len(other) / 100, 1) for other in others], np.float32)

    with Linker(sample_in_memory, similarity=longest) as linker:
        assert linker.candidates("Lyon")[0].similarity == pytest.approx(0.04)


def test_a_graph_with_no_links_types_or_abstracts_still_links(linker_of, tmp_path):
    linker = linker_of(written(tmp_path / "names.csv", "id,name\n007,Acme Tools Inc\nNA,Borealis\n"))
    for preset in ("accurate", "fast", "paper"):
        linked = linker.link("Acme Tools bought Borealis.", Options(preset=preset, explain=True))
        assert titles(linked) == ["007", "NA"]
        assert all(0 < link.confidence <= 1 and link.global_score == 0 for link in linked.mentions)


def test_cancelling_stops_an_endless_search(sample_in_memory):
    document = Document(mentions=["Mercury", "Page", "Paris", "Jordan"] * 50)
    options = Options(preset="paper", steps=10_000, early_stop=10_000, children=0, restarts=10)
    deadline = Deadline()
    threading.Timer(1, deadline.cancel).start()
    with (
        Linker(sample_in_memory) as own_linker,
        pytest.raises(DeadlineExceeded),
        own_linker.request(None, deadline) as request,
    ):
        request.link(document, options)


def test_matching_uses_names_and_aliases(linker):
    found = linker.match(["Ford Motor Co.", "american telephone & telegraph", "Qzxvw"], top=1)
    assert [[match.name for match in matches] for matches in found] == [["Ford Motor Company"], ["AT&T"], []]


@pytest.mark.parametrize("preset", ["accurate", "fast"])
def test_asking_for_alternatives_changes_no_answer(linker, preset):
    document = Document(mentions=["Mercury", "Paris", "Jordan", "Apple"])
    plain, more = (linker.link(document, Options(preset=preset, alternatives=n)).mentions for n in (0, 10))
    assert [replace(link, alternatives=()) for link in more] == list(plain)
    assert len({alternative.uri for alternative in more[0].alternatives} | {more[0].uri} - {None}) >= 5
