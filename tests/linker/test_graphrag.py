"""The retriever and the resolver, with neo4j-graphrag's own pipeline and LangChain's own writer."""

import asyncio
import json
import re
import shlex
from pathlib import Path

import neo4j as driver_library
import pyarrow.parquet as pq
import pytest

from linkwalk.annotating.store import Job, Store
from tests.support.graphs import load, query
from tests.support.processes import run

pytestmark = pytest.mark.extras
llms = pytest.importorskip("neo4j_graphrag.llm")
pytest.importorskip("langchain_neo4j")
graphrag = pytest.importorskip("linkwalk.graphrag")
CHUNKS = slice(1, 7)


@pytest.fixture
def driver(database, neo4j, kb):
    with driver_library.GraphDatabase.driver(neo4j.uri, auth=("neo4j", neo4j.password)) as opened:
        yield opened
    Store(database, Job(kb, None, None)).remove(dry_run=False)
    query(database, "MATCH (n) WHERE none(l IN labels(n) WHERE l STARTS WITH 'Linkwalk') DETACH DELETE n")
    for (name,) in query(
        database, "SHOW CONSTRAINTS YIELD name, labelsOrTypes WHERE '__Entity__' IN labelsOrTypes RETURN name"
    ):
        query(database, f"DROP CONSTRAINT `{name}`")


class Replay(llms.LLMInterface):
    """Answers each chunk with what Microsoft's GraphRAG extracted from it, and a question with its own prompt."""

    def __init__(self, folder):
        super().__init__("replay")
        self.entities, self.relationships, self.chunks = (
            pq.read_table(folder / f"{name}.parquet").to_pylist()
            for name in ("entities", "relationships", "text_units")
        )

    def invoke(self, input, *_, **__):
        return llms.LLMResponse(content=input)

    async def ainvoke(self, input, *_, **__):
        chunk = next(chunk["id"] for chunk in self.chunks if chunk["text"][500:900] in input)
        nodes = [
            {
                "id": row["title"],
                "label": row["type"] or "THING",
                "properties": {"name": row["title"], "description": row["description"]},
            }
            for row in self.entities
            if chunk in row["text_unit_ids"]
        ]
        links = [
            {
                "start_node_id": row["source"],
                "end_node_id": row["target"],
                "type": "RELATED",
                "properties": {},
            }
            for row in self.relationships
            if chunk in row["text_unit_ids"]
        ]
        return llms.LLMResponse(content=json.dumps({"nodes": nodes, "relationships": links}))


def test_the_guide_leads_from_texts_to_an_answer(database, driver, kb, data, tmp_path, monkeypatch):
    llm = Replay(data / "duplicates/graphrag")
    (tmp_path / "texts").mkdir()
    for number, chunk in enumerate(llm.chunks[CHUNKS]):
        (tmp_path / f"texts/{number}.txt").write_text(chunk["text"], encoding="utf-8")
    guide = (Path(__file__).parents[2] / "docs/graphrag.md").read_text(encoding="utf-8").replace("story", kb)
    monkeypatch.chdir(tmp_path)
    names = {"llm": llm}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", guide, re.DOTALL)[1:]:
        if language == "python":
            exec(code, names)
        else:
            [run(*shlex.split(line)) for line in code.splitlines()]
    (item,) = names["answer"].retriever_result.items
    assert "CRATCHIT" in item.metadata["entity"]["label"] and item.content in names["answer"].answer
    assert any("SCROOGE" in other["name"] for other in item.metadata["neighbours"]) and item.metadata["texts"]
    (document,) = names["documents"].invoke("Was Jacob Marley dead?")
    assert len(document.metadata["nodes"]) > 1 and "MARLEY" in document.page_content
    joined = query(database, "MATCH (a)-[:SAME_AS]->(b) RETURN a.name, b.name")
    assert len(joined) > 10 and all(set(first.split()) & set(other.split()) for first, other in joined)
    names["retriever"].linker.close()
    names["driver"].close()


def test_the_resolver_joins_only_the_new_nodes_and_keeps_to_a_persons_no(database, driver):
    query(
        database,
        """UNWIND [[1, 'Ida Thornbury', 'Person'], [2, 'IDA THORNBURY', 'Person'], [3, 'Ida Thornbury', 'Ship'],
            [4, 'Velmar Optics', 'Firm'], [5, 'Velmar Optics', 'Firm']] AS row
        CREATE (:__KGBuilder__:__Entity__:$(row[2]) {n: row[0], name: row[1]})""",
    )
    same = "MATCH (a)-[:SAME_AS]->(b) RETURN a.n, b.n ORDER BY a.n"
    stats = asyncio.run(graphrag.LinkwalkResolver(driver, "WHERE entity.n IN [1, 3]").run())
    assert query(database, same) == [[1, 2]]
    assert (stats.number_of_nodes_to_resolve, stats.number_of_created_nodes) == (2, 1)
    query(database, "MATCH (a:Firm {n: 4}), (b:Firm {n: 5}) CREATE (a)-[:DIFFERENT_FROM]->(b)")
    asyncio.run(graphrag.LinkwalkResolver(driver).run())
    assert query(database, same) == [[1, 2]]


def test_a_tenant_is_given_nothing_of_another(database, driver, kb):
    query(
        database,
        """UNWIND ['east', 'west'] AS tenant
        CREATE (:Episodic {group_id: tenant, content: 'Said in the ' + tenant})-[:MENTIONS]->
            (:Entity {uuid: tenant, group_id: tenant, name: 'Velmar Optics'})-[:RELATES_TO {fact: tenant}]->
            (:Entity {uuid: tenant + 2, group_id: tenant, name: 'Office ' + tenant})
        WITH count(*) AS made MATCH (a:Entity {uuid: 'east'}), (b:Entity {uuid: 'west'}) CREATE (a)-[:SAME_AS]->(b)""",
    )
    load(database, kb, from_graph=True)
    retriever = graphrag.LinkwalkRetriever(driver, kb)
    with retriever.linker:
        (item,) = retriever.search(query_text="What does Velmar Optics do?", where={"group_id": "east"}).items
        assert retriever.search(query_text="what is new?").items == []
    assert (
        item.content == "Velmar Optics\n- Velmar Optics RELATES_TO Office east. east\nText: Said in the east"
    )


@pytest.mark.parametrize("has_base_label", [True, False])
def test_langchain_keeps_its_own_provenance(database, neo4j, driver, kb, has_base_label):
    from langchain_core.documents import Document
    from langchain_neo4j import Neo4jGraph
    from langchain_neo4j.graphs.graph_document import GraphDocument, Node

    source = Document("We asked Ida Thornbury about Velmar Optics.")
    person, firm = Node(id="Ida Thornbury", type="Person"), Node(id="Velmar Optics", type="Firm")
    graph = Neo4jGraph(neo4j.uri, "neo4j", neo4j.password)

    def write(*nodes):
        documents = [GraphDocument(nodes=list(nodes), relationships=[], source=source)]
        graph.add_graph_documents(documents, include_source=True, baseEntityLabel=has_base_label)

    write(person)
    graph.add_graph_documents([GraphDocument(nodes=[firm], relationships=[])], baseEntityLabel=has_base_label)
    load(database, kb, from_graph=True)
    assert "2 LINKWALK_MENTIONS added" in run("linkwalk", "annotate", "--kb", kb, "--workers", 1).stdout
    write(firm)
    run("linkwalk", "annotate", "--kb", kb, "--remove")
    graph.close()
    left = query(database, "MATCH (:Document)-[m]->(e) RETURN type(m), e.id ORDER BY e.id")
    assert left == [["MENTIONS", "Ida Thornbury"], ["MENTIONS", "Velmar Optics"]]
