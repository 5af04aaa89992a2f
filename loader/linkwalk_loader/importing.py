"""A full import: read, build, write, rank, embed, check, switch."""

import os
import secrets
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from linkwalk.runtime.terminal import notices, progress_bars
from linkwalk.store.connection import Database
from linkwalk.store.extract.shelf import extract_of
from linkwalk.store.generation import DEFAULT_KB, UNLINKED_PAGERANK, Generation
from linkwalk.types.arrays import Doubles, Ints
from linkwalk.types.errors import InvalidInput, SetupError
from linkwalk_loader import estimate
from linkwalk_loader.building.graph import KINDS, Edges, Graph
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.embedder import Adjacency, Embedding, WalkSettings
from linkwalk_loader.embedding.given import collect, read_vectors
from linkwalk_loader.embedding.training import FASTRP, find_embedder, train
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.writer import Writer
from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.workspace import Workspace


@dataclass(frozen=True)
class ImportSettings:
    kb: str = DEFAULT_KB
    language: str = "en"
    embedder: str = "deepwalk"
    vectors: Path | None = None
    walks: WalkSettings = field(default_factory=WalkSettings)
    force: bool = False

    @property
    def uses_fastrp(self) -> bool:
        return self.embedder == FASTRP and not self.vectors


def import_sources(
    database: Database, sources: Sequence[Path], settings: ImportSettings
) -> tuple[Generation, Report]:
    if settings.embedder != FASTRP:
        find_embedder(settings.embedder)
    database.rows("load/gds_version")
    with locked(database, settings.kb) as generations:
        generations.remove_unused()
        with progress_bars() as bars:
            workspace = Workspace(generations, bars)
            files = source_files(sources, workspace.report)
            if not settings.force:
                estimate.check([estimate.staging_need(files, workspace.folder)])
            with workspace.read(files) as graph:
                with workspace.stage("Numbering pages"):
                    graph.build_pages(settings.language)
                _check_worth_writing(graph, generations, workspace, settings)
                generation = write_generation(graph, generations, workspace, settings)
            with workspace.stage("Extracting", generation.pages) as advance:
                workspace.report.holds = extract_of(database, generation, advance).holds
        generations.switch(generation)
        workspace.clear()
        generations.remove_unused()
    return generation, workspace.report


def _check_worth_writing(
    graph: Graph, generations: Generations, workspace: Workspace, settings: ImportSettings
) -> None:
    entities = graph.count_pages("entities")
    if not entities:
        raise InvalidInput("the source describes no entity; nothing was changed")
    if settings.force:
        return
    for live in generations.find("live"):
        if 2 * entities < live.entities:
            raise InvalidInput(
                f"this import would shrink {live.kb!r} from {live.entities:,} to {entities:,} entities; "
                "pass --force if that is meant, --update to add to it, or --kb for another knowledge base"
            )
    size = estimate.Size(
        pages=graph.count("pages"),
        entities=entities,
        links=graph.count("facts WHERE role = 'link'"),
        anchors=graph.count("facts WHERE role = 'anchor'") // 4,
        abstracts=graph.count("abstracts"),
        dimensions=settings.walks.dimensions,
    )
    needs = estimate.import_needs(
        size,
        fastrp=settings.uses_fastrp,
        heap=generations.database.rows("load/heap")[0][0],
        folder=workspace.folder,
        private=not os.environ.get("NEO4J_URI"),
    )
    estimate.check(needs)
    notices.print(f"Estimated needs: {', '.join(map(str, needs))}")


def write_generation(
    graph: Graph, generations: Generations, workspace: Workspace, settings: ImportSettings
) -> Generation:
    """Links are joined and embedded while Neo4j takes the pages, and ranked while it takes the redirects."""
    now = datetime.now(UTC)
    generation = Generation(
        settings.kb, f"{now:%Y%m%d_%H%M%S}_{secrets.token_hex(3)}", created=now.isoformat()
    )
    generations.save(generation)  # first, so that whatever follows can be found and removed
    writer = Writer(generations.database, generation.id, graph.count("pages"))
    ontology = Ontology(graph.subclasses())
    with ThreadPoolExecutor(2) as background:
        joined = background.submit(_join_links, graph, workspace)
        embedded = background.submit(_embed, graph, joined, workspace, settings)
        with workspace.sharing_fate_with(embedded):
            with workspace.stage("Writing pages", len(writer.ids)) as advance:
                for kind in KINDS:
                    writer.create_nodes(kind, graph.pages(kind, ontology), writer.ids, advance)
            links = joined.result()
            anchor_ids = _write_anchors(graph, writer, workspace)
            writer.start_indexes()
            with workspace.stage("Writing links", len(links)) as advance:
                writer.create_edges("links_to", links, writer.ids, advance)
            pointed = background.submit(_write_pointers, graph, anchor_ids, writer, workspace)
            with workspace.sharing_fate_with(pointed):
                ranks, embedding = _rank_and_embed(links, embedded, writer, workspace, settings.walks)
                pointed.result()
    entities, anchors = graph.entities(), len(anchor_ids)
    with workspace.stage("Writing ranks and embeddings", len(entities)) as advance:
        writer.set_scores(entities, ranks, embedding, advance)
    with workspace.stage("Indexing"):
        writer.await_indexes()
    if writer.counts() != (len(writer.ids) + anchors, len(links)):
        raise SetupError(
            f"generation {generation.id} is not whole in Neo4j, so it was not made live; import again"
        )
    generation = replace(
        generation,
        entities=len(entities),
        redirects=graph.count_pages("redirects"),
        disambiguations=graph.count_pages("disambiguations"),
        links=len(links),
        anchors=anchors,
        abstracts=graph.count("abstracts JOIN pages USING (page) WHERE kind = 'entities'"),
        types=tuple(graph.types(ontology)),
        subclasses=tuple(" ".join(pair) for pair in graph.subclasses()),
        embedder="file" if settings.vectors else settings.embedder,
        dimensions=embedding.vectors.shape[1],
        max_pagerank=float(ranks.max()),
        mean_embedding=embedding.mean_direction().tobytes(),
    )
    generations.save(generation)
    return generation


def _join_links(graph: Graph, workspace: Workspace) -> Edges:
    with workspace.stage("Joining links"):
        graph.build_links()
        graph.warn_of_flat_anchors()
        return graph.links()


def _embed(
    graph: Graph, joined: Future[Edges], workspace: Workspace, settings: ImportSettings
) -> Embedding | None:
    if settings.uses_fastrp:
        return None
    links = joined.result()
    with workspace.stage("Embedding") as advance:
        if settings.vectors:
            return read_vectors(settings.vectors, graph.entity_uris())
        adjacency = Adjacency.of(links.sources, links.targets)
        return train(settings.embedder, adjacency, settings.walks, workspace.folder, advance)


def _rank_and_embed(
    links: Edges,
    embedded: Future[Embedding | None],
    writer: Writer,
    workspace: Workspace,
    walks: WalkSettings,
) -> tuple[Doubles, Embedding]:
    if not len(links):  # GDS refuses to project a type of relationship that the database has never seen
        nothing = collect((), links.sources, walks.dimensions)
        return np.full(len(writer.ids), UNLINKED_PAGERANK), embedded.result() or nothing
    with writer.projection():
        with workspace.stage("PageRank"):
            ranks = writer.pagerank()
        if embedding := embedded.result():
            return ranks, embedding
        with workspace.stage("Embedding"):
            linked = np.union1d(links.sources, links.targets)
            return ranks, collect(writer.fastrp(walks.dimensions, walks.seed), linked, walks.dimensions)


def _write_anchors(graph: Graph, writer: Writer, workspace: Workspace) -> Ints:
    ids = np.empty(graph.count("(SELECT DISTINCT anchor FROM anchor_links)"), np.int64)
    with workspace.stage("Writing anchor texts", len(ids)) as advance:
        writer.create_nodes("anchors", graph.anchors(), ids, advance)
    return ids


def _write_pointers(graph: Graph, anchor_ids: Ints, writer: Writer, workspace: Workspace) -> None:
    """The relationships that lead from a name to an entity, which PageRank does not need."""
    redirects, listed = graph.pointers("redirect"), graph.pointers("disambiguation")
    anchored = graph.anchor_links()
    with workspace.stage("Writing redirects", len(redirects) + len(listed) + len(anchored)) as advance:
        writer.create_edges("redirects_to", redirects, writer.ids, advance)
        writer.create_edges("disambiguates", listed, writer.ids, advance)
        writer.create_edges("anchor_of", anchored, anchor_ids, advance)
