"""Links a question, and reads from the user's graph what surrounds its entities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from linkwalk.kb.base import KnowledgeBase, entities_named
from linkwalk.kb.conditions import keeping_to
from linkwalk.kb.identity import is_element_id
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.frameworks import FRAMEWORKS
from linkwalk.kb.neo4j.knowledge_base import Neo4jKnowledgeBase
from linkwalk.kb.neo4j.own_graph import Node, OwnGraph
from linkwalk.linker.linker import Linker
from linkwalk_client.documents import Document
from linkwalk_client.errors import SetupError
from linkwalk_client.options import Options
from linkwalk_client.results import Entity, LinkedDocument

# A retriever's reader can pass over a wrong entity, and cannot find a missing one. So namesakes count too.
LEAST_CONFIDENCE = 0.15
NAMESAKES = 3


@dataclass(frozen=True)
class Neighbour:
    """A relationship of an entity. With `is_outgoing` it leads from the entity to the node called `name`."""

    relationship: str
    is_outgoing: bool
    name: str
    description: str


@dataclass(frozen=True)
class Neighbourhood:
    """An entity that a question names, with all the `nodes` that SAME_AS joins to its own, by their element ids.

    It has no nodes if its own has gone or changed its name since the import.
    """

    entity: Entity
    mention: str
    confidence: float
    nodes: Sequence[str] = ()
    neighbours: Sequence[Neighbour] = ()
    texts: Sequence[str] = ()

    def __str__(self) -> str:
        """Return the neighbourhood as a text for a language model."""
        name = self.entity.label
        lines = [
            f"{name} ({', '.join(self.entity.types)})" if self.entity.types else name,
            self.entity.abstract,
        ]
        for other in self.neighbours:
            source, target = (name, other.name) if other.is_outgoing else (other.name, name)
            lines.append(f"- {source} {other.relationship} {target}. {other.description}".strip())
        lines += [f"Text: {text}" for text in self.texts]
        return "\n".join(filter(None, lines))


def retrieve(
    linker: Linker,
    database: Database,
    question: Document,
    options: Options,
    top: int,
    neighbours: int,
    texts: int,
) -> list[Neighbourhood]:
    """Return the question's entities, the surest first, each with at most so many neighbours and texts."""
    least = LEAST_CONFIDENCE if options.min_confidence is None else options.min_confidence
    with linker.request() as request:
        if not (isinstance(request.kb, Neo4jKnowledgeBase) and request.kb.generation.graph):
            raise SetupError(f"{request.kb.about.name!r} was not made by `loader import --from-graph`")
        graph = OwnGraph.from_stored(request.kb.generation.graph)
        linked = request.link(question, replace(options, min_confidence=least, alternatives=NAMESAKES))
        found = _named(request.kb, linked, least)[:top]
        rows = database.retried(
            lambda transaction: transaction.rows(
                "graph/neighbourhoods",
                entities=[_sought(named.entity) for named in found],
                labels=list(graph.labels),
                names=list(graph.names),
                wanted=graph.properties(),
                tenant=graph.tenant,
                text_label=graph.text_label,
                text_properties=sorted({(row.text_label, row.text_property) for row in FRAMEWORKS}),
                neighbours=neighbours,
                texts=texts,
            )
        )
        view = keeping_to(request.kb, options.where) if options.where else None
        for place, nodes, relationships, passages in rows:
            around = _neighbours(graph, relationships, view)
            found[place] = replace(found[place], nodes=nodes, neighbours=around, texts=passages)
    return found


def _named(kb: KnowledgeBase, linked: LinkedDocument, least: float) -> list[Neighbourhood]:
    """Return each entity that a link or a likely alternative has, once."""
    scored = []
    for link in linked.mentions:
        if link.uri:
            scored.append((link.confidence, link.text, link.uri))
            scored += [(other.confidence, link.text, other.uri) for other in link.alternatives]
    scored = [choice for choice in scored if choice[0] >= least]
    best: dict[str, tuple[str, float]] = {}
    for confidence, text, uri in sorted(scored, reverse=True):
        best.setdefault(uri, (text, confidence))
    return [Neighbourhood(entity, *best[entity.uri]) for entity in entities_named(kb, list(best)) if entity]


def _sought(entity: Entity) -> dict[str, object]:
    return {"elements": list(filter(is_element_id, (entity.uri, *entity.same_as))), "name": entity.label}


def _neighbours(
    graph: OwnGraph, rows: Sequence[Sequence[Any]], view: KnowledgeBase | None
) -> list[Neighbour]:
    """Return the distinct neighbours, less those that a request's `where` leaves out of its `view`."""
    nodes = [
        Node(element, labels, dict(zip(graph.properties(), values, strict=True)))
        for *_, element, labels, values in rows
    ]
    are_shown = view.entities_at(list(map(graph.id_of, nodes))) >= 0 if view else [True] * len(nodes)
    found = [
        Neighbour(kind, is_outgoing, names[0], description)
        for (kind, is_outgoing, description, *_), node, is_shown in zip(rows, nodes, are_shown, strict=True)
        if is_shown and (names := graph.names_of(node))
    ]
    return list(dict.fromkeys(found))
