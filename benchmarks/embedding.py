"""The compiled DeepWalk beside gensim's: time for the same settings, and linking accuracy on gold/tune.

    python -m benchmarks.embedding gensim:1 deepwalk:1 deepwalk:2 deepwalk:4 deepwalk:6

Each argument is an embedder and its epochs. The vectors stand in for those stored in the knowledge base.
"""

import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks.inputs import run_cypher
from linkwalk import Linker, Options
from linkwalk.kb import rows
from linkwalk.kb.schema import Entities
from linkwalk.training.evaluation import evaluate
from linkwalk_loader.embedding.embedder import Adjacency, Embedding, WalkSettings
from linkwalk_loader.embedding.training import find_embedder
from workshop.data import KB, gold_sets


def stored_graph():
    query = "MATCH (a:LinkwalkPages)-[:LINKS_TO]->(b) RETURN id(a) % 64, collect(id(a)), collect(id(b))"
    parts = run_cypher(query, KB)
    return Adjacency.of(*(np.concatenate([part[side] for part in parts]).astype(np.int32) for side in (1, 2)))


def with_embedding(kb, embedding):
    """Return the knowledge base with other vectors."""
    columns = rows.quantised(embedding.of(kb.entities.base["entities.id"].astype(np.int32)))
    stored = {
        "entities.vector": columns["vector"].values,
        "entities.vector.starts": columns["vector"].starts,
        "entities.vector_scale": columns["vector_scale"],
    }
    other = kb.with_tables(kb.pages, Entities({**kb.entities.base, **stored}))
    vars(other)["about"] = replace(kb.about, mean_embedding=embedding.mean_direction())
    return other


def main(runs):
    graph, golds = stored_graph(), [gold for golds in gold_sets("tune").values() for gold in golds]
    tiny = Adjacency.of(np.array([0], np.int32), np.array([1], np.int32))
    with Linker(KB, cache_mb=2000) as linker, linker.request() as request:
        for run in runs:
            name, epochs = run.split(":")
            embedder, settings = find_embedder(name), WalkSettings(epochs=int(epochs))
            embedder(tiny, settings, lambda _: None)  # compiling and importing are not timed
            started, processor = time.perf_counter(), time.process_time()
            vectors = embedder(graph, settings, lambda _: None)
            seconds, processor = time.perf_counter() - started, time.process_time() - processor
            changed = Linker(with_embedding(request.kb, Embedding(graph.pages, vectors)))
            accuracy = evaluate(changed, golds, Options(min_confidence=0)).micro_accuracy
            print(f"{run:12} {seconds:6.0f} s {processor:6.0f} CPU s   accuracy {accuracy:.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
