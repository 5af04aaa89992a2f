"""Finds the node of the user's graph that a link means."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from linkwalk.kb.identity import Directory, Reference, followed, is_among, is_element_id
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import OwnGraph, texts_of
from linkwalk.text.names import normalise
from linkwalk_client.errors import SetupError
from linkwalk_client.results import Link

LONGEST_LABEL = 1000  # as an import cuts it


class Target(NamedTuple):
    """One of the user's entity nodes. `named_by` is the property that gives its name, with its value."""

    element: str
    labels: frozenset[str]
    name: str
    named_by: tuple[str, object]
    tenant: object


class Targets:
    """Holds the user's entity nodes by their ids, and is their `Directory`.

    It reads them anew, since a node may have been made again, and its id may have passed to another since the import.
    `imported` has the ids and the names as they were then. `same` is the property that gives each its `tenant`.
    """

    def __init__(self, database: Database, generation: Generation, imported: Directory, same: str) -> None:
        self.same = same
        self._generation = generation
        self._imported = imported
        self._nodes = database.retried(self._read) if generation.graph else {}
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        for uri, nodes in self._nodes.items():
            for node in nodes:
                self._ids[normalise(node.name)].add(uri)
        self._found: dict[str, Target | None] = {}

    def labels_of(self, uris: Sequence[str]) -> list[list[str]]:
        """Return the names of the nodes that have each id."""
        return [[node.name for node in self._nodes.get(uri, ())] for uri in uris]

    def ids_of(self, labels: Sequence[str]) -> list[set[str]]:
        """Return the ids of the nodes that have each name."""
        return [self._ids.get(normalise(label), set()) for label in labels]

    @cached_property
    def by_tenant(self) -> dict[str, list[str]]:
        """The ids of each tenant's nodes, under the `repr` of its value."""
        ids = defaultdict(list)
        for uri, nodes in self._nodes.items():
            for node in nodes:
                ids[repr(node.tenant)].append(uri)
        return ids

    def is_from_graph(self, link: Link) -> bool:
        """Return whether a link's entity was imported from a node, and not from a file."""
        is_from_graph = any(map(is_element_id, (link.uri or "", *link.same_as)))
        if is_from_graph and not self._generation.graph:
            kb = self._generation.kb
            raise SetupError(
                f"{kb!r} does not record its nodes' keys; run `loader import --from-graph --kb {kb}`"
            )
        return is_from_graph

    def node_of(self, link: Link) -> Target | None:
        """Return the node that a link's entity stands for, or None if the graph does not have it."""
        uri = link.uri or ""
        if uri not in self._found:
            self._found[uri] = self._find(Reference(uri, link.label or ""), link)
        return self._found[uri]

    def _find(self, reference: Reference, link: Link) -> Target | None:
        nodes = self._nodes.get(reference.uri, [])
        elements = (reference.uri, *link.same_as)
        named = [node for node in nodes if is_among(reference.label, [node.name])]
        unchanged = [node for node in named if node.element in elements]
        if unchanged and len(nodes) == 1:
            return unchanged[0]
        if not named and (not nodes or followed([reference], self, self._imported)[0].is_lost):
            return None
        # The node was renamed or made again, or another has its id too. A person is no firm, whatever its id.
        alike = [node for node in named or nodes if _has_the_labels(node, link, is_renamed=not named)]
        chosen = [node for node in alike if node.element in elements] or alike
        return chosen[0] if len(chosen) == 1 else None

    def _read(self, transaction: Transaction) -> dict[str, list[Target]]:
        graph = OwnGraph.from_stored(self._generation.graph)
        nodes = defaultdict(list)
        for node in graph.nodes(transaction, [self.same]):
            if names := graph.names_of(node):
                naming = next(name for name in graph.names if texts_of(node.properties[name]))
                label = names[0].strip()[:LONGEST_LABEL]
                named_by, types = (naming, node.properties[naming]), frozenset(graph.types_of(node))
                target = Target(node.element, types, label, named_by, node.properties[self.same])
                nodes[graph.id_of(node)].append(target)
        return dict(nodes)


def _has_the_labels(node: Target, link: Link, *, is_renamed: bool) -> bool:
    """Return whether a node's labels fit its entity's types. One that has kept its name may have gained labels."""
    if is_renamed:
        return node.labels <= set(link.types)
    return not node.labels or not link.types or not node.labels.isdisjoint(link.types)
