"""Makes a generation of a built graph: its nodes and edges in Neo4j, its ranks and embeddings, and its extract."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.extracts import Extract, write_extract
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.runtime.arrays import Doubles
from linkwalk.runtime.cores import machine_memory
from linkwalk_loader.building.edges import Edges
from linkwalk_loader.building.graph import Graph
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.embedder import Adjacency, Embedding, WalkSettings
from linkwalk_loader.embedding.given import collect, read_vectors
from linkwalk_loader.embedding.training import FASTRP, train
from linkwalk_loader.progress import Progress
from linkwalk_loader.publishing.bulk import can_write_in_bulk, write_in_bulk
from linkwalk_loader.publishing.extracting import HeldNodes, check_extract
from linkwalk_loader.publishing.generations import Generations
from linkwalk_loader.publishing.nodes import LINKS_TO, Written, node_batches
from linkwalk_loader.publishing.scores import Scores
from linkwalk_loader.publishing.writer import await_indexes, start_indexes, write_over_bolt
from linkwalk_loader.recipe import Recipe
from linkwalk_loader.workspace import Workspace

SHARED_MEMORY = 0.2  # of the machine's


@dataclass(frozen=True)
class Built:
    """A graph whose pages are numbered, with its edges by their type, and its links as DeepWalk reads them."""

    graph: Graph
    ontology: Ontology
    edges: Mapping[str, Edges]
    adjacency: Adjacency


def write_generation(
    built: Built, generation: Generation, generations: Generations, workspace: Workspace, recipe: Recipe
) -> Generation:
    """Write a generation, and check it."""
    database = generations.database
    written, ranks, embedding = _write_while_embedding(built, generation, generations, workspace, recipe)
    generation = _described(generation, built, ranks, embedding, recipe)
    generations.save(generation)
    extract = _extract_while_scoring(
        built, written, ranks, embedding, generation, database, workspace.progress
    )
    with workspace.progress.stage("Indexing"):
        await_indexes(database, generation.id)
    generations.check_whole(generation)
    check_extract(database, generation, extract)
    return generation


def _write_while_embedding(
    built: Built, generation: Generation, generations: Generations, workspace: Workspace, recipe: Recipe
) -> tuple[Written, Doubles, Embedding]:
    """Write the nodes and edges to Neo4j, and return them with each entity's PageRank and embedding."""
    with ThreadPoolExecutor(1) as background:
        embedded = background.submit(_embed, built, workspace, recipe)
        with workspace.progress.sharing_fate_with(embedded):
            if _needs_the_machine(built.adjacency, recipe):
                embedded.result()
            written = _write_graph(built, generation, generations, workspace)
            scores = Scores(generations.database, generation.id, written.pages)
            ranks, embedding = _rank_and_embed(
                built.adjacency, embedded, scores, workspace.progress, _walks(recipe)
            )
    return written, ranks, embedding


def _extract_while_scoring(
    built: Built,
    written: Written,
    ranks: Doubles,
    embedding: Embedding,
    generation: Generation,
    database: Database,
    progress: Progress,
) -> Extract:
    """Write the extract to disk, while the ranks and the embeddings go to Neo4j."""
    scores = Scores(database, generation.id, written.pages)
    with ThreadPoolExecutor(1) as background:
        scored = background.submit(_write_scores, built.adjacency, ranks, embedding, scores, progress)
        with progress.sharing_fate_with(scored), progress.stage("Extracting", generation.pages) as advance:
            held = HeldNodes(written, built.edges, built.adjacency, ranks, embedding, built.ontology)
            extract = write_extract(database, generation, held.batches(database, built.graph, advance))
            scored.result()
    return extract


def uses_fastrp(recipe: Recipe) -> bool:
    """Return whether GDS is to make the embeddings."""
    return recipe.embedder == FASTRP and not recipe.vectors


def _needs_the_machine(adjacency: Adjacency, recipe: Recipe) -> bool:
    """Return whether DeepWalk's two tables would take so much memory that nothing should be written meanwhile."""
    return 2 * 4 * len(adjacency.pages) * recipe.dimensions > SHARED_MEMORY * machine_memory()


def _write_graph(
    built: Built, generation: Generation, generations: Generations, workspace: Workspace
) -> Written:
    database, written, progress = generations.database, Written.blank(built.graph), workspace.progress
    if can_write_in_bulk(
        database, len(written.pages) + len(written.anchors) + sum(map(len, built.edges.values()))
    ):
        batches = node_batches(built.graph, built.ontology)
        folder = workspace.folder / "bulk"
        if write_in_bulk(generations, generation, batches, built.edges, written, folder, progress):
            start_indexes(database, generation.id)
            return written
    generations.save(generation)  # first, so that whatever follows can be found and removed
    batches = node_batches(built.graph, built.ontology)
    write_over_bolt(database, generation.id, batches, built.edges, written, progress)
    return written


def _embed(built: Built, workspace: Workspace, recipe: Recipe) -> Embedding | None:
    if uses_fastrp(recipe):
        return None
    with workspace.progress.stage("Embedding") as advance:
        if recipe.vectors:
            return read_vectors(Path(recipe.vectors), built.graph.entity_uris())
        return train(recipe.embedder, built.adjacency, _walks(recipe), workspace.folder, advance)


def _rank_and_embed(
    adjacency: Adjacency,
    embedded: Future[Embedding | None],
    scores: Scores,
    progress: Progress,
    walks: WalkSettings,
) -> tuple[Doubles, Embedding]:
    embedding = embedded.result()  # first, so that its tables and GDS's projection never need memory at once
    # GDS refuses to project a type of relationship that the database has never seen.
    if not len(adjacency.pages):
        ranks = np.full(len(scores.ids), UNLINKED_PAGERANK)
        return ranks, embedding or collect((), adjacency.pages, walks.dimensions)
    with ExitStack() as stack:
        with progress.stage("PageRank"):
            stack.enter_context(scores.projection())
            ranks = scores.pagerank()
        if embedding:
            return ranks, embedding
        with progress.stage("Embedding"):
            return ranks, collect(
                scores.fastrp(walks.dimensions, walks.seed), adjacency.pages, walks.dimensions
            )


def _write_scores(
    adjacency: Adjacency, ranks: Doubles, embedding: Embedding, scores: Scores, progress: Progress
) -> None:
    pages = np.union1d(adjacency.pages, embedding.pages)
    with progress.stage("Writing ranks and embeddings", len(pages)) as advance:
        scores.write(pages, ranks, embedding, advance)


def _described(
    generation: Generation, built: Built, ranks: Doubles, embedding: Embedding, recipe: Recipe
) -> Generation:
    graph = built.graph
    return replace(
        generation,
        entities=graph.count_pages("entities"),
        redirects=graph.count_pages("redirects"),
        disambiguations=graph.count_pages("disambiguations"),
        links=len(built.edges[LINKS_TO]),
        anchors=graph.count("anchors"),
        abstracts=graph.count_abstracts(),
        types=tuple(graph.types(built.ontology)),
        subclasses=tuple(" ".join(pair) for pair in graph.subclasses()),
        columns=tuple(graph.columns()),
        embedder="file" if recipe.vectors else recipe.embedder,
        dimensions=embedding.vectors.shape[1],
        max_pagerank=float(ranks.max()),
        mean_embedding=embedding.mean_direction().tobytes(),
    )


def _walks(recipe: Recipe) -> WalkSettings:
    return WalkSettings(
        recipe.dimensions,
        recipe.walks,
        recipe.walk_length,
        recipe.window,
        epochs=recipe.epochs,
        seed=recipe.seed,
    )
