"""Model-written graphs in the schemas of GraphRAG frameworks, under default settings."""

import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from linkwalk_loader.importing import import_sources
from tests.support.graphs import load, query, written
from tests.support.processes import one_line_error, run

TEXT = "We asked Ida Thornbury about Velmar Optics."
GRAPHS = {
    "neo4j-graphrag": """CREATE (t:Chunk:__KGBuilder__ {text: $memo, index: 0})
        -[:FROM_DOCUMENT]->(:Document:__KGBuilder__),
        (:Person:__Entity__:__KGBuilder__ {name: 'Ida Thornbury', description: 'A lens grinder'})-[:FROM_CHUNK]->(t),
        (:Firm:__Entity__:__KGBuilder__ {name: 'Velmar Optics'})""",
    "LlamaIndex": """CREATE (:Chunk:__Node__ {id: 'c', text: $memo, title: 'A memo'}),
        (:Person:__Entity__:__Node__ {id: 'Ida Thornbury', name: 'Ida Thornbury',
            entity_description: 'A lens grinder'}),
        (:Firm:__Entity__:__Node__ {id: 'Velmar Optics', name: 'Velmar Optics'})""",
    "Microsoft's GraphRAG": """CREATE (:__Chunk__ {id: 'c', text: $memo}), (:__Community__ {title: 'Community 0'}),
        (:Person:__Entity__ {id: 'u1', human_readable_id: 0, name: 'Ida Thornbury', description: 'A lens grinder'}),
        (:Firm:__Entity__ {id: 'u2', human_readable_id: 1, name: 'Velmar Optics'})""",
    "LangChain": """CREATE (:Document {id: 'c', text: $memo, title: 'A memo'})-[:MENTIONS]->
        (:Person {id: 'Ida Thornbury', description: 'A lens grinder'}), (:Firm {id: 'Velmar Optics'})""",
    "Graphiti": """CREATE (:Episodic {uuid: 'c', name: 'A memo', group_id: 'g', content: $memo}),
        (:Person:Entity {uuid: 'u1', name: 'Ida Thornbury', group_id: 'g', summary: 'A lens grinder'}),
        (:Firm:Entity {uuid: 'u2', name: 'Velmar Optics', group_id: 'g'})""",
}
TENANTS = """UNWIND [['east', 'Velmar Optics'], ['East', 'Velmar Optics'], ['west', 'Ida Thornbury']] AS row
CREATE (:Episodic {uuid: randomUUID(), group_id: row[0], content: $memo}),
       (:Entity {uuid: randomUUID(), group_id: row[0], name: row[1]})"""
MENTIONS = """MATCH (text)-[m]->(entity) WHERE m.linkwalk = $kb AND m.start IS NOT NULL
RETURN type(m), m.text, text.group_id, entity.group_id ORDER BY m.text, text.group_id"""


@pytest.fixture
def graph(database, kb):
    yield lambda statement: query(database, statement, memo=TEXT, kb=kb)
    query(database, "MATCH (n) WHERE none(l IN labels(n) WHERE l STARTS WITH 'Linkwalk') DETACH DELETE n")


def annotate(kb, *flags):
    return run("linkwalk", "annotate", "--kb", kb, "--workers", 1, *flags).stdout


@pytest.mark.parametrize(
    ("name", "uri", "kind"),
    [
        ("neo4j-graphrag", None, "MENTIONS"),
        ("LlamaIndex", "Ida Thornbury", "LINKWALK_MENTIONS"),
        ("Microsoft's GraphRAG", "Ida Thornbury", "MENTIONS"),
        ("LangChain", "Ida Thornbury", "LINKWALK_MENTIONS"),
        ("Graphiti", "u1", "LINKWALK_MENTIONS"),
    ],
)
def test_a_frameworks_graph_needs_no_flags(graph, kb, linker, name, uri, kind):
    graph(GRAPHS[name])
    assert f"the schema of {name}:" in run("loader", "import", "--from-graph", "--kb", kb).stderr
    (hit,) = linker.search("thornbury", kb=kb)
    assert (hit.uri, hit.description, set(hit.types) - {"Agent"}) == (
        uri or hit.uri,
        "A lens grinder",
        {"Person"},
    )
    assert linker.describe(kb=kb).entities == 2
    annotate(kb)
    assert [row[:2] for row in graph(MENTIONS)] == [[kind, "Ida Thornbury"], [kind, "Velmar Optics"]]


def test_tenants_stay_apart_in_mentions_and_in_duplicates(database, graph, kb):
    graph(TENANTS)
    load(database, kb, from_graph=True)
    annotate(kb)
    own = [
        ["Ida Thornbury", "west", "west"],
        ["Velmar Optics", "East", "East"],
        ["Velmar Optics", "east", "east"],
    ]
    assert [row[1:] for row in graph(MENTIONS)] == own
    found = run("linkwalk", "duplicates", "--kb", kb, "--format", "jsonl").stdout.splitlines()
    assert len({json.loads(line)["cluster"] for line in found}) == 3
    graph("MATCH (text:Episodic {group_id: 'west'}) SET text.group_id = 'north'")
    annotate(kb)
    assert [row[1:] for row in graph(MENTIONS)] == own[1:]


def test_any_graph_can_have_tenants_and_a_type_of_its_own_and_later_runs_keep_to_them(database, graph, kb):
    graph(TENANTS.replace("Entity", "Client").replace("Episodic", "Note").replace("content", "text"))
    load(database, kb, from_graph=True)
    assert "has 'team'" in one_line_error(
        "linkwalk", "annotate", "--kb", kb, "--label", "Note", "--same", "team"
    )
    annotate(kb, "--label", "Note", "--same", "group_id", "--relationship", "NAMES`) //")
    first = graph(MENTIONS)
    assert len(first) == 3 and all(row[0] == "NAMES`) //" and row[2] == row[3] for row in first)
    assert "3 unchanged" in annotate(kb, "--label", "Note") and graph(MENTIONS) == first
    annotate(kb, "--remove")
    assert graph(MENTIONS) == []


def test_mentions_of_the_shared_type_are_moved_with_their_properties(database, graph, kb):
    graph(GRAPHS["LangChain"])
    load(database, kb, from_graph=True)
    annotate(kb, "--relationship", "MENTIONS")
    graph("MATCH ()-[m:MENTIONS {linkwalk: $kb}]->() SET m.checked = true")
    assert "2 earlier mentions became LINKWALK_MENTIONS" in annotate(kb)
    kinds = "MATCH (:Document)-[m]->() RETURN type(m), m.checked ORDER BY type(m)"
    assert graph(kinds) == [["LINKWALK_MENTIONS", True], ["LINKWALK_MENTIONS", True], ["MENTIONS", None]]


def test_a_merge_reaches_the_graph_and_can_be_taken_away(database, graph, kb, linker, tmp_path):
    graph("""CREATE (:Person {id: 1, name: 'Ida Thornbury'})-[:OWNS]->(:Firm {id: 3, name: 'Velmar Optics'}),
        (:Person {id: 2, name: 'Thornbury', description: 'A lens grinder'})
        -[:LIVES_IN]->(:Town {id: 4, name: 'Oster'})""")
    load(database, kb, from_graph=True)
    same = "MATCH (a)-[:SAME_AS]->(b) RETURN a.id, b.id"
    reviewed = written(tmp_path / "groups.csv", "id,cluster,decision\n1,1,\n2,1,same\n")
    run("loader", "merge", reviewed, "--kb", kb, "--dry-run")
    assert graph(same) == []
    update = run("loader", "merge", reviewed, "--kb", kb).stdout.partition("--forget ")[2].split()[0]
    assert graph(same) == [[2, 1]]
    generation, report = import_sources(database, kb, {})
    assert (generation.entities, generation.links, report.warnings) == (3, 2, [])
    assert "Deleted 1 SAME_AS" in run("loader", "updates", "--kb", kb, "--forget", update).stdout
    assert graph(same) == [] and import_sources(database, kb, {})[0].entities == 4
    graph("MATCH (a:Person {id: 1}), (b:Person {id: 2}) CREATE (a)-[:SAME_AS]->(b)-[:SAME_AS]->(a)")
    import_sources(database, kb, {})
    assert {(entity.uri, entity.abstract) for entity in linker.entities(["1", "2"], kb=kb)} == {
        ("1", "A lens grinder")
    }


def test_graphrags_output_folder_gives_its_entities_under_ids_that_last(database, kb, linker, tmp_path):
    tables = {
        "entities": {
            "id": ["u1", "u2"],
            "human_readable_id": [0, 1],
            "title": ["IDA", "VELMAR"],
            "type": ["PERSON"] * 2,
        },
        "relationships": {"id": ["r"], "source": ["IDA"], "target": ["VELMAR"]},
        "communities": {"id": ["c"], "title": ["Community 0"]},
        "documents": {"id": ["d"], "title": ["memo.txt"]},
    }
    for name, columns in tables.items():
        pq.write_table(pa.table(columns), tmp_path / f"{name}.parquet")
    generation, _ = load(database, kb, tmp_path)
    assert (generation.entities, generation.links) == (2, 1)
    assert linker.entities(["IDA"], kb=kb)[0].same_as == ("u1",)
    answer = run("linkwalk", "duplicates", tmp_path / "entities.parquet", "--format", "csv").stdout
    assert [row["name"] for row in csv.DictReader(answer.splitlines())] == ["IDA", "VELMAR"]


def test_apoc_is_there_without_its_procedures_for_files_and_the_network(database):
    names = {name for (name,) in query(database, "SHOW PROCEDURES YIELD name")}
    assert {"apoc.merge.relationship", "apoc.meta.data", "apoc.refactor.mergeNodes"} <= names
    assert not [
        name for name in names if name.startswith(("apoc.load", "apoc.export", "apoc.import", "apoc.cypher"))
    ]
