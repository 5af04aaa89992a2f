"""A full import: read, build, write, rank, embed, check, switch."""

import os
import secrets
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from linkwalk.formats.gold import Gold
from linkwalk.learning.examples import digest
from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk.runtime.terminal import notices, progress_bars
from linkwalk.store.connection import Database
from linkwalk.store.extract.shelf import extract_of, forget
from linkwalk.store.extract.tables import Extract
from linkwalk.store.generation import DEFAULT_KB, UNLINKED_PAGERANK, Generation
from linkwalk.text.encoder import encoder_of
from linkwalk.types.arrays import Doubles, Ints
from linkwalk.types.errors import InvalidInput, SetupError
from linkwalk_loader import estimate
from linkwalk_loader.building.graph import KINDS, Edges, Graph
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.embedder import Adjacency, Embedding, WalkSettings
from linkwalk_loader.embedding.given import collect, read_vectors
from linkwalk_loader.embedding.meanings import NODES, encode_nodes
from linkwalk_loader.embedding.training import FASTRP, find_embedder, train
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.updating.update import replay
from linkwalk_loader.publishing.writer import Writer
from linkwalk_loader.report import Report
from linkwalk_loader.sources.examples import example_facts
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.sources.own_graph import OwnGraph, graph_facts
from linkwalk_loader.workspace import Workspace


@dataclass(frozen=True)
class ImportSettings:
    kb: str = DEFAULT_KB
    language: str | None = None  # the source's own, or else English
    embedder: str = "deepwalk"
    vectors: Path | None = None
    walks: WalkSettings = field(default_factory=WalkSettings)
    force: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    classes: Sequence[str] = ()
    with_article: bool = False
    own_graph: OwnGraph | None = None
    examples: Sequence[Gold] = ()
    encoder: str = ""
    holds: str = ""

    @property
    def uses_fastrp(self) -> bool:
        return self.embedder == FASTRP and not self.vectors


def import_sources(
    database: Database, sources: Sequence[Path], settings: ImportSettings
) -> tuple[Generation, Report]:
    if settings.embedder != FASTRP:
        find_embedder(settings.embedder)
    if settings.encoder:
        encoder_of(settings.encoder)
    database.rows("load/gds_version")
    with locked(database, settings.kb) as generations:
        generations.remove_unused()
        with progress_bars() as bars:
            workspace = Workspace(generations, bars)
            files = source_files(sources, workspace.report)
            if not settings.force:
                estimate.check([estimate.staging_need(files, workspace.folder)])
            streams = [example_facts(settings.examples)]
            streams += (
                [graph_facts(database, settings.own_graph, workspace.report)] if settings.own_graph else []
            )
            with workspace.read(files, settings.language or "en", settings.columns, streams) as graph:
                with workspace.stage("Numbering pages"):
                    language = (
                        settings.language or workspace.report.language or graph.usual_language()
                    ).lower()
                    # A small Wikipedia has mostly concepts, and its users still look for names.
                    holds = settings.holds or ("names" if workspace.report.language else "")
                    settings = replace(settings, language=language, holds=holds)
                    graph.build_pages(language, classes=settings.classes, with_article=settings.with_article)
                _check_worth_writing(graph, generations, workspace, settings)
                generation = write_generation(graph, generations, workspace, settings)
            generation = replay(generation, generations, workspace)
            extract = _extract(generation, generations, workspace)
            if settings.encoder:
                generation = _encode(generation, extract, settings.encoder, generations, workspace)
                _extract(generation, generations, workspace)
        generations.switch(generation)
        workspace.clear()
        generations.remove_unused()
    return generation, workspace.report


def _extract(generation: Generation, generations: Generations, workspace: Workspace) -> Extract:
    with workspace.stage("Extracting", generation.pages) as advance:
        extract = extract_of(generations.database, generation, advance)
    workspace.report.holds = extract.holds
    return extract


def _encode(
    generation: Generation, extract: Extract, model: str, generations: Generations, workspace: Workspace
) -> Generation:
    """Only terms have synonyms that share no letters, so only their names get vectors and an index."""
    database, of_names = generations.database, extract.holds == "terms"
    model = str(Path(model).resolve()) if Path(model).is_dir() else model
    generation = replace(
        generation, encoder=model, encoder_dimensions=encoder_of(model).dimensions, encoded_names=of_names
    )
    ids = extract.pages.base["pages.id"] if of_names else extract.entities.base["entities.id"]

    def rows(query: str, **parameters: Any) -> list[list[Any]]:
        return database.rows(query, generation.id, **parameters)

    def encode(start: int) -> None:
        encode_nodes(rows, generation, batch := ids[start : start + NODES].tolist())
        advance(len(batch))

    with workspace.stage("Encoding", len(ids)) as advance:
        list(in_parallel(encode, range(0, len(ids), NODES), cores()))
    if of_names:
        with workspace.stage("Indexing meanings"):
            rows("load/create_meaning_index")
            rows("load/await_index", index="meaning")
    generations.save(generation)
    forget(database, generation)
    return generation


def _check_worth_writing(
    graph: Graph, generations: Generations, workspace: Workspace, settings: ImportSettings
) -> None:
    entities = graph.count_pages("entities")
    if not entities:
        why = ", ".join(f"{count:,} {reason}" for reason, count in workspace.report.skipped.most_common(3))
        raise InvalidInput(
            f"the source describes no entity{f' (skipped: {why})' * bool(why)}; nothing was changed"
        )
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
        settings.kb,
        f"{now:%Y%m%d_%H%M%S}_{secrets.token_hex(3)}",
        created=now.isoformat(),
        language=settings.language or "en",
        holds=settings.holds,
        examples=tuple(map(digest, settings.examples)),
    )
    generations.save(generation)  # first, so that whatever follows can be found and removed
    writer = Writer(generations.database, generation.id, graph.count("pages"))
    ontology = Ontology(graph.subclasses())
    with ThreadPoolExecutor(2) as background:
        joined = background.submit(_join_links, graph, workspace, settings)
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
        columns=tuple(graph.columns()),
        embedder="file" if settings.vectors else settings.embedder,
        dimensions=embedding.vectors.shape[1],
        max_pagerank=float(ranks.max()),
        mean_embedding=embedding.mean_direction().tobytes(),
    )
    generations.save(generation)
    return generation


def _join_links(graph: Graph, workspace: Workspace, settings: ImportSettings) -> Edges:
    with workspace.stage("Joining links"):
        graph.build_links()
        graph.warn_of_flat_anchors()
        graph.count_sightings(settings.language or "en", of_names=bool(settings.examples))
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
    ids = np.empty(graph.count("anchors"), np.int64)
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
