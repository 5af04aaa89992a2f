import pytest

from linkwalk import InvalidInput, Options
from linkwalk_loader.sources.own_graph import OwnGraph
from tests.support.graphs import load, query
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
    assert "5  entities" in shown and "3  links" in shown and "'born'" in shown
    for film, ids in (("Harbour Lights", ["p2", "f1"]), ("Winter Orchard", ["p3", "f2"])):
        links = linker.link(f"We saw Boris Marlock in {film}.", Options(details=True), kb=kb).mentions
        assert [one.uri for one in links] == ids
    assert "Film" in links[1].types
    assert query(database, OWN) == before


def test_with_no_id_property_an_answer_is_the_nodes_element_id(database, kb, linker, sample, films):
    assert load(database, kb, own_graph=OwnGraph())[0].entities == 6
    (link,) = linker.link("It was made by Dunmere Pictures.", kb=kb).mentions
    assert query(database, "MATCH (n) WHERE elementId(n) = $id RETURN labels(n)", id=link.uri) == [
        [["Studio"]]
    ]


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (OwnGraph(["Film`) DETACH DELETE n //"]), "no node has"),
        (OwnGraph(["Actor"], id_property="name"), "3 nodes have only 2 values"),
        (OwnGraph(["Actor"], ["title"]), "--name-property"),
    ],
)
def test_a_wrong_label_or_property_is_named(database, kb, films, graph, cause):
    with pytest.raises(InvalidInput, match=cause):
        load(database, kb, own_graph=graph)


def test_a_nameless_node_lends_no_links_to_one_with_its_id(database, kb, films):
    query(database, "MATCH (c:Actor {code: 'p3'}) CREATE (:Film {code: 'f1'})-[:STARS]->(c)")
    assert load(database, kb, own_graph=OwnGraph(["Actor", "Film"], id_property="code"))[0].links == 3
