"""Builds a knowledge base in memory from the files that an import would read."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from linkwalk import Entity, MemoryKnowledgeBase
from linkwalk.kb import schema
from linkwalk.kb.cells import cells_of
from linkwalk.kb.memory import Anchor, Pointer
from linkwalk_loader.building.graph import KINDS, Graph
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.embedding.embedder import Adjacency, WalkSettings
from linkwalk_loader.embedding.training import train
from linkwalk_loader.report import Report
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.staging import stage
from tests.support.building import anchor_texts, pairs_of


def in_memory(*paths, dimensions=16, **settings):
    with tempfile.TemporaryDirectory() as name:
        folder, report = Path(name), Report()
        stage(paths, [], Reading(report, folder, "en", {}), lambda _: None)
        with Graph(folder, report) as graph:
            graph.build_pages("en")
            links = graph.build_links()
            walked = Adjacency.of(links.sources, links.targets)
            embedding = train("deepwalk", walked, WalkSettings(dimensions), folder, lambda _: None)
            return _of_graph(graph, links, embedding, settings)


def _of_graph(graph, links, embedding, settings):
    ontology = Ontology(graph.subclasses())
    pages = {
        page: (kind, row)
        for kind in KINDS
        for batch in graph.pages(kind, ontology)
        for page, row in batch.nodes()
    }
    uris = {page: row["uri"] or f"urn:page:{page}" for page, (_, row) in pages.items()}
    targets, uses = defaultdict(list), defaultdict(dict)
    for role in "redirect", "disambiguation":
        for page, target in pairs_of(graph.pointers(role)):
            targets[page].append(uris[target])
    anchored = graph.anchor_links()
    for (anchor, page), count in zip(pairs_of(anchored), anchored.counts.tolist(), strict=True):
        uses[anchor][uris[page]] = count
    entities, pointers, popularity, columns = [], [], {}, defaultdict(dict)
    for page, (kind, node) in pages.items():
        if kind == "entities":
            types, same_as = (tuple(node[name] or ()) for name in ("types", "same_as"))
            entities.append(Entity(node["uri"], node["label"], types, node["abstract"] or "", same_as))
            popularity[node["uri"]] = node["popularity"]
            columns[node["uri"]].update(cell[:2] for cell in cells_of(node["attributes"]))
        else:
            redirect = schema.RELATED if node.get("related") else schema.REDIRECT
            role = schema.LISTING if kind == "disambiguations" else redirect
            pointers.append(Pointer(node["label"], targets[page], role, uris[page]))
    texts = anchor_texts(graph)
    linked = embedding.pages
    vectors = zip(linked.tolist(), embedding.packed(linked), strict=True)
    return MemoryKnowledgeBase(
        entities,
        [(uris[source], uris[other]) for source, other in pairs_of(links)],
        pointers,
        [Anchor(texts[anchor], counts) for anchor, counts in uses.items()],
        popularity=popularity,
        columns=columns,
        embeddings={uris[page]: np.frombuffer(vector, "<f4") for page, vector in vectors if vector},
        **settings,
    )
