"""How often a retriever puts first the node that a question about films names, and its time.

python -m benchmarks.retrieval

The films go into an empty private Neo4j, in neo4j-graphrag's schema. Its own retrievers search the nodes' names, with
vectors from all-MiniLM-L6-v2. This needs the extra `graphrag`.
"""

import csv
import gzip
import os
import re
import subprocess
import time
from pathlib import Path
from statistics import fmean, median

import neo4j
from neo4j_graphrag.embeddings import Embedder
from neo4j_graphrag.indexes import create_fulltext_index, create_vector_index
from neo4j_graphrag.retrievers import HybridRetriever, VectorRetriever
from neo4j_graphrag.types import RetrieverResultItem

from benchmarks.loading import empty_home, environment
from linkwalk import Neo4jSettings
from linkwalk.graphrag import LinkwalkRetriever
from linkwalk.text.encoder import encoder_of
from linkwalk.text.encoder_files import spec_of
from tests.support.processes import program
from workshop.data import ENCODER, data_folder, list_gold

NODES = """UNWIND $rows AS row
CREATE (:__KGBuilder__:__Entity__:$(row.type) {id: row.id, name: row.name, embedding: row.embedding})"""
EDGES = """UNWIND $rows AS row
MATCH (source:__Entity__ {id: row.source}), (target:__Entity__ {id: row.target}) CREATE (source)-[:RELATED]->(target)"""
FULL_TEXT = "CALL db.index.fulltext.queryNodes('names', $text, {limit: 1}) YIELD node RETURN node.id"


class MiniLM(Embedder):
    def __init__(self):
        super().__init__()
        self.encoder = encoder_of(spec_of(ENCODER))

    def embed_query(self, text):
        return self.encoder.encode([text])[0].tolist()


def table(name):
    with gzip.open(data_folder() / f"lists/films/{name}.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def retrievers(driver, embedder):
    """Return for each retriever a function from a question to the ids of its first node, if any."""

    def first(retriever):
        return lambda text: [item.content for item in retriever.search(query_text=text, top_k=1).items]

    by_id = {"result_formatter": lambda record: RetrieverResultItem(content=record["node"]["id"])}
    own = LinkwalkRetriever(driver)
    return {
        "linkwalk": lambda text: [
            item.metadata["entity"]["uri"] for item in own.search(query_text=text, top_k=1).items
        ],
        "full-text": lambda text: [node for (node,) in driver.execute_query(FULL_TEXT, text=text).records],
        "vector": first(VectorRetriever(driver, "meanings", embedder, ["id"], **by_id)),
        "hybrid": first(HybridRetriever(driver, "meanings", "names", embedder, ["id"], **by_id)),
    }


def main():
    embedder, nodes, golds = MiniLM(), table("names"), list_gold("films", "report")
    for node, vector in zip(nodes, embedder.encoder.encode([node["name"] for node in nodes]), strict=True):
        node["embedding"] = vector.tolist()
    with empty_home(Path(program("linkwalk")).parent) as folder:
        os.environ.update(environment(folder))
        server = Neo4jSettings.from_environment()
        with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
            driver.execute_query("CREATE INDEX FOR (node:__Entity__) ON node.id")
            driver.execute_query(NODES, rows=nodes)
            driver.execute_query(EDGES, rows=table("edges"))
            create_fulltext_index(driver, "names", "__Entity__", ["name"])
            create_vector_index(driver, "meanings", "__Entity__", "embedding", len(vector), "cosine")
            driver.execute_query("CALL db.awaitIndexes()")
            subprocess.run([program("loader"), "import", "--from-graph"], check=True, capture_output=True)
            for name, retrieve in retrievers(driver, embedder).items():
                right, times = {True: [], False: []}, []
                for gold in golds:
                    text = gold.document.text
                    text = text if name == "linkwalk" else re.sub(r"[^\w\s']", " ", text)  # Lucene's signs
                    started = time.perf_counter()
                    found = retrieve(text)
                    times.append(1000 * (time.perf_counter() - started))
                    right[gold.document.id.startswith("typo")].append(not set(found).isdisjoint(gold.uris[0]))
                shares = (
                    100 * fmean(hits) for hits in (right[False] + right[True], right[False], right[True])
                )
                print(
                    "| {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} ms |".format(name, *shares, median(times)),
                    flush=True,
                )


if __name__ == "__main__":
    main()
