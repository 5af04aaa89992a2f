import json

import pytest

from linkwalk import Document, InvalidInput, Options
from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.rules import correct
from linkwalk_loader.importing import import_sources
from linkwalk_loader.publishing.updating.update import update_live
from linkwalk_loader.recipe import Recipe
from tests.support.graphs import load, query, titles, written
from tests.support.processes import run

FILMS = """
CREATE (a:Actor {code: 'p1', name: 'Ada Quill', born: 1970}), (b:Actor {code: 'p2', name: 'Boris Marlock'}),
    (c:Actor {code: 'p3', name: 'Boris Marlock'}), (f:Film {code: 'f1', title: 'Harbour Lights'}),
    (g:Film {code: 'f2', title: 'Winter Orchard'}), (:Studio {name: 'Dunmere Pictures'}),
    (a)-[:ACTED_IN]->(f), (b)-[:ACTED_IN]->(f), (c)-[:ACTED_IN]->(g)
"""
OWN = "MATCH (n:Actor|Film|Studio) RETURN properties(n), labels(n), count { (n)--() } ORDER BY elementId(n)"


@pytest.fixture
def films(database):
    query(database, FILMS)
    yield
    query(database, "MATCH (n:Actor|Film|Studio) DETACH DELETE n")


def test_the_users_nodes_are_linked_against_and_never_changed(database, kb, linker, films):
    before = query(database, OWN)
    labels = "--label", "Actor", "--label", "Film"
    shown = run("loader", "import", "--from-graph", *labels, "--id-property", "code", "--kb", kb).stdout
    assert (
        "5  entities" in shown
        and "3  links" in shown
        and "never shows them (see --column-property): born" in shown
    )
    for film, ids in (("Harbour Lights", ["p2", "f1"]), ("Winter Orchard", ["p3", "f2"])):
        links = linker.link(f"We saw Boris Marlock in {film}.", Options(details=True), kb=kb).mentions
        assert [link.uri for link in links] == ids
    assert "Film" in links[1].types
    assert query(database, OWN) == before


def test_with_no_id_property_an_answer_is_the_nodes_element_id(database, kb, linker, sample, films):
    assert load(database, kb, from_graph=True)[0].entities == 6
    (link,) = linker.link("It was made by Dunmere Pictures.", kb=kb).mentions
    assert query(database, "MATCH (n) WHERE elementId(n) = $id RETURN labels(n)", id=link.uri) == [
        [["Studio"]]
    ]


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ({"label": ["Film`) DETACH DELETE n //"]}, "no node has"),
        ({"label": ["Actor"], "id_property": "name"}, "3 nodes have only 2 values"),
        ({"label": ["Actor"], "name_property": ["title"]}, "--name-property"),
    ],
)
def test_a_wrong_label_or_property_is_named(database, kb, films, graph, cause):
    with pytest.raises(InvalidInput, match=cause):
        load(database, kb, from_graph=True, **graph)


def test_a_nameless_node_lends_no_links_to_one_with_its_id(database, kb, films):
    query(database, "MATCH (c:Actor {code: 'p3'}) CREATE (:Film {code: 'f1'})-[:STARS]->(c)")
    assert load(database, kb, from_graph=True, label=["Actor", "Film"], id_property="code")[0].links == 3


def test_a_second_import_serves_no_label_that_the_first_left_out(database, kb, linker, films):
    load(database, kb, from_graph=True, label=["Film"])
    again = run("loader", "import", "--from-graph", "--kb", kb)
    assert "Kept from the last import" in again.stderr and "--label Film" in again.stderr
    assert linker.describe(kb=kb).types == ("Film",)
    wider, _ = import_sources(database, kb, {}, {"label"})
    assert wider.entities == 6


def test_an_import_from_before_recipes_is_not_widened(database, kb, linker, films):
    query(
        database, "MATCH (f:Film {code: 'f1'}) SET f:Secret CREATE (:Secret:Studio {name: 'Project Heron'})"
    )
    generation, _ = load(database, kb, from_graph=True, label=["Film"])
    query(database, "MATCH (g:LinkwalkGeneration {id: $id}) REMOVE g.recipe", id=generation.id)
    again, _ = import_sources(database, kb, {"from_graph": True})
    assert (again.entities, Recipe.of(again).label) == (2, ("Film",))


@pytest.mark.parametrize("older_rules", [False, True])
def test_no_rule_or_kept_update_moves_to_the_node_that_takes_over_an_element_id(
    database, kb, linker, films, tmp_path, older_rules
):
    load(database, kb, from_graph=True, label=["Actor", "Studio"])
    ((node,),) = query(database, "MATCH (n:Studio) RETURN elementId(n)")
    correct(database, kb, [Rule("pin", "The Studio", node)])
    update_live(
        database,
        [written(tmp_path / "a.csv", f"id,name,aliases\n{node},Dunmere Pictures,DMP\n")],
        None,
        kb,
        keep=True,
    )
    if older_rules:
        stored = json.dumps([["pin", "The Studio", node]])
        query(
            database,
            "MATCH (p:LinkwalkKnowledgeBase {name: $kb}) SET p.rules = $rules, p.rules_format = 1",
            kb=kb,
            rules=stored,
        )
    names = Document(mentions=["The Studio", "DMP"])
    assert titles(linker.link(names, kb=kb)) == [node, node]
    # To an import, a reused id is a node with all of its properties replaced.
    query(database, "MATCH (n:Studio) SET n = {name: 'Orla Whitcombe'}")
    refresh = run("loader", "refresh", "--kb", kb)
    assert titles(linker.link(names, kb=kb)) == [None, None]
    assert linker.match(["The Studio"], kb=kb) == [[]]
    assert "is no longer 'Dunmere Pictures'" in refresh.stderr
