"""A knowledge base in Neo4j and one in memory, made of the same source, give the same answers."""

from dataclasses import replace

import numpy as np
import pytest

from linkwalk import Document, Linker, NotFound, Options
from tests.support.graphs import DBR

NAMES = ["page", "paris", "led zep", "mercury", "us", "zurich", "qzxvw"]


@pytest.fixture
def both(linker, sample_in_memory):
    with linker.request() as request:
        yield request.kb, sample_in_memory


def agree(both, ask):
    stored, held = map(ask, both)
    assert stored and stored == held


def by_uri(kb):
    rows = kb.entities.all_rows()
    return rows[np.argsort(kb.entities.uri(rows))]


def behind(kb, pages):
    return sorted(kb.entities.uri(kb.entities.rows_of(kb.pages.entities(pages).values)))


@pytest.mark.parametrize("column", ["marks", "links", "redirects", "uses", "keys", "spelling", "popularity"])
def test_entities_have_the_same_columns(both, column):
    agree(both, lambda kb: getattr(kb.entities, column)(by_uri(kb)).tolist())


def test_entities_have_the_same_texts_vectors_and_pagerank(both):
    agree(both, lambda kb: kb.entities.described(by_uri(kb)))
    for column in "pagerank", "embedding":
        stored, held = (getattr(kb.entities, column)(by_uri(kb)) for kb in both)
        assert stored == pytest.approx(held, rel=0.02, abs=1e-3)


def test_pages_have_the_same_names_and_lead_to_the_same_entities(both):
    def pages(kb):
        rows = kb.pages.all_rows()
        columns = kb.pages.name(rows), kb.pages.kind(rows).tolist(), kb.pages.written(rows).tolist()
        return sorted(zip(*columns, (behind(kb, row) for row in rows[:, None]), strict=True))

    agree(both, pages)


def test_uris_prefixes_paths_and_links_are_answered_alike(both):
    uris = [DBR + title for title in ("Led_Zep", "Jimmy_Page", "Robert_Plant", "Z%C3%BCrich")]

    def paths(kb):
        pages = kb.pages.by_key(kb.about.language.read(["led zep"]).name_keys, 5)[1]
        return kb.paths(pages, kb.entities_at(uris[:1]))

    agree(both, lambda kb: kb.entities.uri(kb.entities_at(uris)))
    agree(both, lambda kb: kb.entities_at(["urn:nothing"]).tolist())
    agree(both, lambda kb: sorted(kb.pages.lexicon.spelling(kb.pages.lexicon.beginning_with("par", 100))))
    agree(both, lambda kb: sorted(map(sorted, kb.links_among(kb.entities_at(uris)))))
    agree(both, lambda kb: sorted(kb.formal_names(), key=lambda one: one.id))
    agree(both, paths)


@pytest.mark.parametrize("search", ["sharing_grams", "sharing_half"])
def test_a_misspelt_name_finds_its_page_first(both, search):
    for kb in both:
        assert kb.pages.name(getattr(kb, search)(["friedrichshaven"], 3)[0])[0] == "friedrichshafen"


def test_they_describe_the_same_counts(both):
    unshared = {"generation": "", "format": 0, "created": "", "embedder": ""}
    agree(both, lambda kb: replace(kb.describe(), **unshared))


@pytest.mark.parametrize("preset", ["accurate", "fast"])
@pytest.mark.parametrize("document", ["Page played with Plant in Zeppelin.", Document(mentions=NAMES)])
def test_documents_are_linked_alike(linker, sample_in_memory, preset, document):
    stored, held = (
        asked.link(document, Options(preset=preset)) for asked in (linker, Linker(sample_in_memory))
    )
    assert [(link.text, link.uri, pytest.approx(link.confidence, abs=0.03)) for link in stored.mentions] == [
        (link.text, link.uri, link.confidence) for link in held.mentions
    ]


def test_an_unknown_knowledge_base_is_refused_with_the_known_ones(linker):
    with pytest.raises(NotFound, match=r"pick one of: .*sample"):
        linker.link("Paris", kb="absent")
