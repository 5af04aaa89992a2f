"""Reads sources as an import does, up to the point where Neo4j is needed."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from linkwalk_loader.building.graph import KINDS, Graph
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import source_files
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.staging import stage


@dataclass
class Built:
    """By URI. `aliases` and `related` are pairs of a name and the URI that it leads to."""

    report: Report = field(default_factory=Report, compare=False)
    entities: dict = field(default_factory=dict)
    aliases: set = field(default_factory=set)
    related: set = field(default_factory=set)
    listings: set = field(default_factory=set)
    listed: set = field(default_factory=set)
    links: set = field(default_factory=set)
    anchors: dict = field(default_factory=dict)


def built(*paths, language="en", columns=None, **kept):
    result, uris, labels, related = Built(), {}, {}, set()
    with tempfile.TemporaryDirectory() as folder, source_files(paths, result.report) as files:
        with_article = kept.get("with_article", False)
        reading = Reading(result.report, Path(folder), language, columns or {}, with_article=with_article)
        stage(files, [], reading, lambda _: None)
        with Graph(Path(folder), result.report) as graph:
            graph.build_pages(language, **kept)
            links = graph.build_links()
            ontology = Ontology(graph.subclasses())
            for kind in KINDS:
                for batch in graph.pages(kind, ontology):
                    for page, node in batch.nodes():
                        uris[page], labels[page] = node["uri"], node["label"]
                        related |= {page} if node.get("related") else set()
                        result.listings |= {node["label"]} if kind == "disambiguations" else set()
                        if kind == "entities":
                            result.entities[node["uri"]] = {
                                **{name: node[name] for name in ("label", "abstract", "popularity")},
                                **{name: set(node[name] or ()) for name in ("types", "same_as")},
                            }
            for page, target in pairs_of(graph.pointers("redirect")):
                (result.related if page in related else result.aliases).add((labels[page], uris[target]))
            result.listed = {(labels[a], uris[b]) for a, b in pairs_of(graph.pointers("disambiguation"))}
            result.links = {(uris[a], uris[b]) for a, b in pairs_of(links)}
            texts, edges = anchor_texts(graph), graph.anchor_links()
            for (text, target), count in zip(pairs_of(edges), edges.counts.tolist(), strict=True):
                result.anchors[texts[text], uris[target]] = count
    return result


def pairs_of(edges):
    return zip(edges.sources.tolist(), edges.targets.tolist(), strict=True)


def anchor_texts(graph):
    return [text for batch in graph.anchors() for text in batch.properties["text"]]
