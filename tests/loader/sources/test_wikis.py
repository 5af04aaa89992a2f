"""Dumps of Wikidata and Wikipedia. The small ones are model-written."""

import bz2
import gzip
import json
import re
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from linkwalk import InvalidInput, Options
from tests.support.building import built
from tests.support.graphs import load, titles, written

WD, DE = "http://www.wikidata.org/entity/", "http://de.dbpedia.org/resource/"


def item(number, label, claims=(), sites=(), tag="en", **more):
    statements = {}
    for name, value, rank in claims:
        snak = {"datavalue": {"value": {"entity-type": "item", "id": value}}}
        statements.setdefault(name, []).append({"mainsnak": snak, "rank": rank})
    sitelinks = {site: {"title": label} for site in sites}
    named = {"type": "item", "id": f"Q{number}", "labels": {tag: {"value": label}}}
    return json.dumps(named | {"claims": statements, "sitelinks": sitelinks} | more)


@pytest.fixture
def items(tmp_path):
    born = [("P31", "Q5", "normal"), ("P19", "Q901", "normal"), ("P19", "Q902", "deprecated")]
    lines = [
        item(900, "Ada Quill", born, ["enwiki", "dewiki"], "mul", aliases={"en": [{"value": "Quill"}]}),
        item(901, "Aldwick", [("P31", "Q903", "normal")]),
        item(902, "Quill", [("P31", "Q904", "normal")]),
        item(903, "market town", [("P279", "Q904", "normal")]),
        item(904, "settlement"),
        item(905, "Nur deutsch", tag="de"),
        '{"type": "item", "id": "Q906", "lab',
    ]
    return written(tmp_path / "dump.json", "[\n" + ",\n".join(lines) + "\n]\n")


def test_items_have_their_labels_truthy_links_classes_and_sitelinks(items):
    graph = built(items)
    ada = graph.entities[f"{WD}Q900"]
    assert set(graph.entities) == {f"{WD}Q{number}" for number in range(900, 905)}
    assert (ada["label"], ada["popularity"]) == ("Ada Quill", 2)
    assert "https://en.wikipedia.org/wiki/Ada_Quill" in ada["same_as"]
    assert [target for source, target in graph.links if source == f"{WD}Q900"] == [f"{WD}Q901"]
    assert {"market town", "settlement"} <= graph.entities[f"{WD}Q901"]["types"]
    assert [line.split(":")[1] for line in graph.report.broken] == ["8"]


@pytest.mark.parametrize(
    ("kept", "numbers"),
    [({"classes": ["Q5"]}, [900]), ({"classes": ["Q903"]}, [901]), ({"with_article": True}, [900])],
)
def test_only_some_items_can_be_kept(items, kept, numbers):
    assert [uri for uri in built(items, **kept).entities if uri != f"{WD}Q903"] == [
        f"{WD}Q{n}" for n in numbers
    ]


def test_a_subclass_of_wikimedias_own_pages_is_left_out_too(tmp_path):
    lines = [
        item(1, "a kind of disambiguation page", [("P279", "Q4167410", "normal")]),
        item(2, "Ada Quill", [("P31", "Q1", "normal")]),
        item(3, "Ada Quill", [("P31", "Q5", "normal")]),
    ]
    assert set(built(written(tmp_path / "a.json", "\n".join(lines))).entities) == {f"{WD}Q1", f"{WD}Q3"}


@pytest.mark.parametrize(
    ("language", "tag", "site"),
    [("nb", "nb", "nowiki"), ("no", "nb", "nowiki"), ("yue", "yue", "zh_yuewiki")],
)
def test_a_wikipedia_may_go_by_another_code_than_its_language(tmp_path, language, tag, site):
    path = written(
        tmp_path / "a.json", f"{item(1, 'Oslo', sites=[site], tag=tag)}\n{item(2, 'Ski', tag=tag)}"
    )
    assert list(built(path, language=language, with_article=True).entities) == [f"{WD}Q1"]


def test_a_human_is_a_person(database, kb, linker, items):
    load(database, kb, items)
    assert titles(linker.link("Ada Quill left Aldwick.", Options(types=["person"]), kb=kb)) == [f"{WD}Q900"]


def test_one_real_item_is_one_entity_as_json_and_as_full_turtle(data):
    as_json, as_turtle = (built(data / "formats/wikidata" / name) for name in ("Q42.json.gz", "Q42.ttl.gz"))
    assert list(as_json.entities) == [f"{WD}Q42"]
    assert as_turtle.entities[f"{WD}Q42"]["label"] == "Douglas Adams"
    assert all(uri.removeprefix(f"{WD}Q").isdigit() for uri in as_turtle.entities)


def test_a_real_json_dump_has_every_item_with_an_english_label(data):
    path = data / "formats/wikidata/1000-entities.json.bz2"
    lines = [line.rstrip(b",") for line in bz2.decompress(path.read_bytes()).splitlines() if len(line) > 2]
    wanted = {
        WD + item["id"]: item["labels"]["en"]["value"]
        for item in map(json.loads, lines)
        if item["type"] == "item" and "en" in item["labels"]
    }
    graph = built(path)
    assert {uri: entity["label"] for uri, entity in graph.entities.items()}.items() <= wanted.items()
    assert len(graph.entities) + graph.report.skipped["Wikimedia's own pages"] == len(wanted)


def page(title, text, namespace=0, redirect=""):
    leads = f'<redirect title="{redirect}"/>' * bool(redirect)
    body = f"<revision><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns>{leads}{body}</page>\n"


PAGES = [
    page(
        "Aldwick",
        "{{Infobox|Fluss=[[Tarn (Fluss)]]}}[[Datei:a.jpg|mini|Ein Bild]]\n'''Aldwick''' ist eine Stadt am "
        "[[tarn (Fluss)#Lauf|Tarn]].<ref>Ein Buch</ref> Dort wohnt [[Niemand]].\n[[Kategorie:Ort]]",
    ),
    page("Tarn (Fluss)", "Der '''Tarn''' fließt durch [[Altwick]]. <!-- [[Tarn (Berg)]] -->"),
    page("Tarn (Berg)", "Der '''Tarn''' ist ein Berg über dem [[Tarn (Fluss)|Tarn]]."),
    page("Altwick", "#WEITERLEITUNG [[Aldwick]]", redirect="Aldwick"),
    page("Tarn", "* [[Tarn (Fluss)]], bei [[Aldwick]]\n* [[Tarn (Berg)]]\n{{Mehrdeutig}}"),
    page("Vorlage:Mehrdeutig", "__DISAMBIG__", 10),
    page("Diskussion:Aldwick", "[[Tarn (Berg)]]", 1),
]
DUMP = (
    '<mediawiki xml:lang="de"><siteinfo><base>https://de.wikipedia.org/wiki/Start</base><namespaces>'
    '<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace></namespaces></siteinfo>\n'
    f"{''.join(PAGES)}</mediawiki>\n"
)


def test_a_wikipedia_gives_articles_redirects_listings_links_and_anchors(tmp_path):
    (path := tmp_path / "dewiki.xml.gz").write_bytes(gzip.compress(DUMP.encode()))
    graph, town, river, hill = (
        built(path, language="de"),
        *(DE + t for t in ("Aldwick", "Tarn_(Fluss)", "Tarn_(Berg)")),
    )
    assert set(graph.entities) == {town, river, hill}
    assert graph.entities[town]["abstract"].startswith("Aldwick ist eine Stadt am Tarn.")
    assert graph.aliases == {("Altwick", town)}
    assert graph.listed == {("Tarn", river), ("Tarn", hill)}
    assert graph.links == {(town, river), (hill, river)}
    assert graph.anchors["tarn", river] == 2
    assert graph.report.language == "de"


def test_a_hatnote_makes_no_disambiguation_page(tmp_path):
    pages = [
        page("Eider", "{{Nota disambigua}}{{Italic disambiguation}}A bird of [[Aldwick]] and [[Altwick]]."),
        page("Aldwick School", "* [[Aldwick]]\n* [[Eider]]\n{{School disambiguation}}"),
    ]
    graph = built(
        written(tmp_path / "a.xml", DUMP.replace("</mediawiki>", f"{''.join(pages)}</mediawiki>")),
        language="de",
    )
    assert f"{DE}Eider" in graph.entities and graph.listings == {"Tarn", "Aldwick School"}


def test_a_real_wikipedias_listings_are_the_pages_with_that_template(data):
    path = data / "formats/mediawiki/itwiki-head.xml.gz"
    marked = re.findall(r"\{\{disambigua[|}]", gzip.decompress(path.read_bytes()).decode(), re.IGNORECASE)
    assert len(built(path, language="it").listings) == len(marked) > 20


def test_losing_most_items_to_the_language_is_warned_of(items):
    report = built(items, language="fr").report
    assert report.skipped["items with no label in this --language"] == 5
    assert "only 1 of the source's 6" in report.warnings[0]


def test_a_dump_that_is_cut_short_fails_the_import(tmp_path):
    with pytest.raises(InvalidInput, match="cut short"):
        built(written(tmp_path / "dewiki.xml", DUMP[:-60]))


def test_a_real_wikipedia_has_each_of_its_articles(data):
    path = data / "formats/mediawiki/ltgwiki.xml.bz2"
    pages = ElementTree.fromstring(bz2.decompress(path.read_bytes())).iterfind("{*}page")
    articles = {
        page.findtext("{*}title")
        for page in pages
        if page.findtext("{*}ns") == "0" and page.find("{*}redirect") is None
    }
    graph = built(path, language="ltg")
    labels = {entity["label"] for entity in graph.entities.values()}
    assert labels | graph.listings == articles and len(graph.listings) < len(articles) / 50
    assert all(uri.startswith("http://ltg.dbpedia.org/resource/") for uri in graph.entities)
