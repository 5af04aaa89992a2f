"""A full import: read, build, write, rank, embed, check, switch."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from linkwalk.files.gold import read_gold
from linkwalk.files.name_lists import columns_of
from linkwalk.kb.kinds import KB_KINDS, NAMES, TERMS
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.extracts import Extract, extract_of, forget
from linkwalk.kb.neo4j.frameworks import recognised
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import OwnGraph, graph_database
from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk.runtime.terminal import notices, printable, progress_bars, skipped
from linkwalk.text.encoder import encoder_of
from linkwalk.text.encoder_files import EncoderSpec, spec_of
from linkwalk.text.language import language_of
from linkwalk.text.word_vectors import vectors_for
from linkwalk.training.anchors import digest
from linkwalk_client.errors import InvalidInput
from linkwalk_loader import estimate
from linkwalk_loader.building.graph import Graph
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.embedder import Adjacency
from linkwalk_loader.embedding.meanings import NODES, encode_nodes
from linkwalk_loader.embedding.training import FASTRP, find_embedder
from linkwalk_loader.generating import Built, uses_fastrp, write_generation
from linkwalk_loader.inheriting import next_recipe
from linkwalk_loader.publishing.bulk import is_private
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.nodes import LINKS_TO, edge_lists
from linkwalk_loader.publishing.updating.stored import kept_updates
from linkwalk_loader.publishing.updating.update import replay
from linkwalk_loader.recipe import Recipe
from linkwalk_loader.report import Report
from linkwalk_loader.sources.examples import example_facts
from linkwalk_loader.sources.facts import tables_of
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.sources.graph_keys import Keys, with_keys
from linkwalk_loader.sources.own_graph import graph_tables
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.workspace import Workspace


def import_sources(
    database: Database,
    kb: str,
    given: Mapping[str, Any],
    cleared: Collection[str] = (),
    *,
    force: bool = False,
) -> tuple[Generation, Report]:
    """Make a new generation and switch to it. `given` holds the fields of `Recipe` that differ from the last import."""
    database.rows("load/gds_version")
    with locked(database, kb) as generations:
        recipe = next_recipe(database, next(iter(generations.find("live")), None), given, cleared)
        if recipe.embedder != FASTRP:
            find_embedder(recipe.embedder)
        if encoder := spec_of(recipe.encoder) if recipe.encoder else None:
            encoder_of(encoder)
        for path in filter(None, (*recipe.examples, recipe.vectors, recipe.word_vectors)):
            if not Path(path).exists():
                raise InvalidInput(f"{path}: no such file; give its new place, or drop it with --clear")
        if recipe.word_vectors:
            vectors_for(language_of("und"), recipe.word_vectors)
        generations.remove_unused()
        with progress_bars() as bars:
            workspace = Workspace(generations, bars)
            generation = _read_and_write(recipe, generations, workspace, force=force)
            generation = replay(kept_updates(database, kb), generation, generations, workspace)
            extract = extract_of(database, generation)
            generation = replace(generation, holds=extract.learned["holds"].name)
            workspace.report.holds = generation.holds
            generations.save(generation)
            if encoder:
                generation = _encode(generation, extract, encoder, generations, workspace)
                _extract(generation, generations, workspace)
        generations.switch(generation)
        generations.forget_temporary_updates()
        workspace.clear()
        generations.remove_unused()
    return generation, workspace.report


def _read_and_write(
    recipe: Recipe, generations: Generations, workspace: Workspace, *, force: bool
) -> Generation:
    report = workspace.report
    golds = [gold for path in recipe.examples for gold in read_gold(Path(path), skipped)]
    streams: list[Iterable[pa.Table]] = [tables_of(example_facts(golds))]
    own_graph = None
    if recipe.from_graph:
        with graph_database(generations.database.settings) as database:
            live = next(iter(generations.find("live")), None)
            own_graph = database.retried(lambda transaction: _own_graph(transaction, recipe, live))
            streams.append(graph_tables(database, own_graph, recipe.column_property, report))
    reading = Reading(
        report,
        workspace.folder / "facts",
        (recipe.language or "en").lower(),
        columns_of(recipe.columns),
        with_article=recipe.with_article,
    )
    with (
        source_files(list(map(Path, recipe.sources)), report) as files,
        workspace.read(files, streams, reading, force=force) as graph,
    ):
        with workspace.progress.stage("Numbering pages"):
            language = (recipe.language or report.language or graph.usual_language()).lower()
            graph.build_pages(language, classes=recipe.classes, with_article=recipe.with_article)
        _check_has_entities(graph, report)
        if not force:
            generations.check_size(graph.count_pages("entities"))
        with workspace.progress.stage("Joining links"):
            built = _with_links(graph, language, has_examples=bool(golds))
        if not force:
            _check_fits(built, generations.database, workspace, recipe)
        generation = replace(
            generations.new(),
            language=language,
            holds=recipe.holds or _known_kind(graph, report, language),
            examples=tuple(map(digest, golds)),
            word_vectors=recipe.word_vectors,
            recipe=recipe.stored(),
            graph=own_graph.stored() if own_graph else "",
        )
        return write_generation(built, generation, generations, workspace, recipe)


def _own_graph(transaction: Transaction, recipe: Recipe, live: Generation | None) -> OwnGraph:
    earlier: Keys | None = None
    if live and live.graph:
        earlier = OwnGraph.from_stored(live.graph).keys
    elif live and (not live.recipe or Recipe.of(live).from_graph):  # it does not say, and had no key by label
        earlier = ()
    framework = recognised(transaction)
    graph = OwnGraph.of(framework, recipe.label, recipe.name_property)
    graph = with_keys(transaction, graph, recipe.id_property, earlier, framework.key if framework else "")
    if framework:
        nodes = f"{' and '.join(graph.labels)} nodes" if graph.labels else f"all nodes but {graph.text_label}"
        tenants = f", and {graph.tenant} keeps tenants apart" if graph.tenant else ""
        said = f"Recognised the schema of {framework.name}: entities are {nodes}, named by {graph.names[0]}{tenants}"
        notices.print(printable(said))
    return graph


def _with_links(graph: Graph, language: str, *, has_examples: bool) -> Built:
    links = graph.build_links()
    graph.warn_of_flat_anchors()
    graph.count_phrases(language, of_names=has_examples)
    edges = edge_lists(graph, links)
    graph.release_memory()
    return Built(graph, Ontology(graph.subclasses()), edges, Adjacency.of(links.sources, links.targets))


def _known_kind(graph: Graph, report: Report, language: str) -> str:
    """Return what the kind of source says that it holds, where its labels would mislead. Else they decide."""
    if report.language:  # a small Wikipedia has mostly concepts, and its users still look for names
        return NAMES.name
    is_vocabulary = graph.count("subject_matter WHERE classes OR concepts")
    return TERMS.name if is_vocabulary and language_of(language).capitalises_nouns else ""


def _extract(generation: Generation, generations: Generations, workspace: Workspace) -> None:
    with workspace.progress.stage("Extracting meanings", generation.pages) as advance:
        extract_of(generations.database, generation, advance)


def _encode(
    generation: Generation,
    extract: Extract,
    encoder: EncoderSpec,
    generations: Generations,
    workspace: Workspace,
) -> Generation:
    """Encode a generation's texts.

    Only terms have synonyms that share no letters, so only their names get vectors and an index.
    """
    database = generations.database
    of_names = KB_KINDS[generation.holds].has_terms
    generation = replace(
        generation,
        encoder=encoder.model,
        encoder_spec=encoder.stored(),
        encoder_dimensions=encoder_of(encoder).dimensions,
        encoded_names=of_names,
    )
    encoded = extract.pages if of_names else extract.entities
    ids = encoded.id(encoded.all_rows())

    def rows(query: str, **parameters: Any) -> list[list[Any]]:
        return database.rows(query, generation.id, **parameters)

    def encode(start: int) -> None:
        batch = ids[start : start + NODES].tolist()
        encode_nodes(rows, generation, batch)
        advance(len(batch))

    with workspace.progress.stage("Encoding", len(ids)) as advance:
        list(in_parallel(encode, range(0, len(ids), NODES), cores()))
    if of_names:
        with workspace.progress.stage("Indexing meanings"):
            rows("load/create_meaning_index")
            rows("load/await_index", index="meaning")
    generations.save(generation)
    forget(database, generation)
    return generation


def _check_has_entities(graph: Graph, report: Report) -> None:
    if not graph.count_pages("entities"):
        why = ", ".join(f"{count:,} {reason}" for reason, count in report.skipped.most_common(3))
        raise InvalidInput(
            f"the source describes no entity{f' (skipped: {why})' if why else ''}; nothing was changed"
        )


def _check_fits(built: Built, database: Database, workspace: Workspace, recipe: Recipe) -> None:
    graph, links = built.graph, len(built.edges[LINKS_TO])
    size = estimate.Size(
        pages=graph.count("pages"),
        entities=graph.count_pages("entities"),
        linked=len(built.adjacency.pages),
        links=links,
        pointers=sum(map(len, built.edges.values())) - links,
        anchors=graph.count("anchors"),
        abstracts=graph.count_abstracts(),
        dimensions=recipe.dimensions,
    )
    needs = estimate.import_needs(
        size, database, workspace.folder, fastrp=uses_fastrp(recipe), private=is_private(database)
    )
    estimate.check(needs)
    notices.print(f"Estimated needs: {', '.join(map(str, needs))}")
