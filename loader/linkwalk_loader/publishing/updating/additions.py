"""Adds a small graph to the live one. Pages that are there already are changed, and nothing is removed."""

from typing import Any

from linkwalk.text.names import normalise, without_qualifier
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.building.edges import Edges
from linkwalk_loader.building.graph import KINDS, Graph, LiveClass
from linkwalk_loader.building.ontology import Ontology
from linkwalk_loader.publishing.nodes import create_nodes
from linkwalk_loader.publishing.updating.edit import Edit
from linkwalk_loader.publishing.updating.newcomers import settle_in


def live_classes(edit: Edit, parents: list[str]) -> list[LiveClass]:
    """Return the live entities that an update names as parents.

    A type is handed down if an entity has it as its label: a child of "Cancer" is a "Disease" too.
    """
    if not parents:
        return []
    ids = {
        uri: entity for uri, entity in zip(parents, edit.entities(parents), strict=True) if entity is not None
    }
    found = edit.value("update/labels_and_types", ids=list(ids.values()))
    types = {name for _, own_types in found for name in own_types}
    classes = set(
        edit.value("update/labelled", pairs=[(name, normalise(without_qualifier(name))) for name in types])
    )
    return [
        LiveClass(uri, label, own_types, [name for name in own_types if name in classes])
        for uri, (label, own_types) in zip(ids, found, strict=True)
    ]


def add(edit: Edit, graph: Graph, new_links: Edges, ontology: Ontology) -> None:
    """Add an update's pages, links and anchors to the live generation."""
    pages = {
        number: properties | {"kind": kind}
        for kind in KINDS
        for batch in graph.pages(kind, ontology)
        for number, properties in batch.nodes()
    }
    named = {number: page for number, page in pages.items() if page["uri"]}
    ids = _write_pages(edit, named, graph.labelled())
    redirects = _pairs(graph.pointers("redirect"))
    aliases = [pages[source] | {"target": ids[target]} for source, target in redirects if source not in named]
    if aliases:
        edit.counts["redirects"] += edit.value("update/add_aliases", rows=aliases)
    pointed = [(ids[source], ids[target]) for source, target in redirects if source in named]
    if pointed:
        edit.touched.update(edit.value("update/redirect", pairs=pointed))
    if listed := [(ids[source], ids[target]) for source, target in _pairs(graph.pointers("disambiguation"))]:
        edit.rows("update/disambiguate", pairs=listed)

    # What this graph takes for an entity may be a redirect in the live one.
    entity_of = dict(zip(named, edit.entities([page["uri"] for page in named.values()]), strict=True))
    ends = ((entity_of[source], entity_of[target]) for source, target in _pairs(new_links))
    links = {frozenset(pair): pair for pair in ends if None not in pair and pair[0] != pair[1]}
    if links:
        edit.counts["links"] += edit.value("update/add_links", pairs=list(links.values()))
    _add_anchors(edit, graph, entity_of)
    entities = {entity for entity in entity_of.values() if entity is not None}
    settle_in(edit, entities)
    edit.touched.update(ids.values(), entities)


def _write_pages(edit: Edit, pages: dict[int, dict[str, Any]], labelled: set[int]) -> dict[int, int]:
    """Return the node of each page, created if need be."""
    ids, changes = {}, []
    for (number, page), live in zip(
        pages.items(), edit.find([page["uri"] for page in pages.values()]), strict=True
    ):
        if not live:
            continue
        if page["kind"] not in ("entities", live.kind):
            raise InvalidInput(
                f"{page['uri']!r} is one of the {live.kind}, and cannot become one of the {page['kind']} "
                "unless --remove lists it too; nothing was changed"
            )
        ids[number] = live.id
        changes.append(
            page | {"id": live.id} | ({} if number in labelled else dict.fromkeys(("label", "name", "grams")))
        )
    if changes:
        edit.counts["abstracts"] += edit.value("update/change_pages", rows=changes)
    for kind in KINDS:
        new = {number: page for number, page in pages.items() if number not in ids and page["kind"] == kind}
        if not new:
            continue
        names = [name for name in next(iter(new.values())) if name != "kind"]
        columns = {name: [page[name] for page in new.values()] for name in names}
        ids.update(
            zip(new, create_nodes(edit.transaction.rows, edit.generation.id, kind, columns), strict=True)
        )
        edit.creates.update((page["uri"], page["label"]) for page in new.values())
        edit.counts[kind] += len(new)
        edit.counts["abstracts"] += sum(
            kind == "entities" and bool(page["abstract"]) for page in new.values()
        )
    return ids


def _add_anchors(edit: Edit, graph: Graph, entity_of: dict[int, int | None]) -> None:
    texts = [(node["text"], node["key"]) for batch in graph.anchors() for _, node in batch.nodes()]
    used = graph.anchor_links()
    counts = [] if used.counts is None else used.counts.tolist()
    rows = [
        [*texts[anchor], entity_of[page], count]
        for (anchor, page), count in zip(_pairs(used), counts, strict=True)
    ]
    if rows:
        edit.counts["anchors"] += edit.value("update/add_anchors", rows=rows)


def _pairs(edges: Edges) -> list[tuple[int, int]]:
    return list(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True))
