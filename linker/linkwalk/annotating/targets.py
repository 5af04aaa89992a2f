"""Finds the node of the user's graph that a link means."""

from typing import NamedTuple

from linkwalk.kb.corrections import is_element_id, is_same_entity
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import OwnGraph, texts_of
from linkwalk_client.errors import SetupError
from linkwalk_client.results import Link

LONGEST_LABEL = 1000  # as an import cuts it


class _Node(NamedTuple):
    element: str
    name: str
    named_by: tuple[str, object]


class Targets:
    """Holds the user's entity nodes by their ids. It reads them anew, since nodes may have been made again."""

    def __init__(self, database: Database, generation: Generation) -> None:
        self._generation = generation
        self._nodes = database.retried(self._read) if generation.graph else {}

    def is_resource(self, link: Link) -> bool:
        """Return whether a link's entity came from a file, and so has no node in the user's graph."""
        return link.uri not in self._nodes and not any(map(is_element_id, (link.uri or "", *link.same_as)))

    def node_of(self, link: Link) -> str | None:
        """Return the element id of the user's node, or None if that has been deleted since the import."""
        if not self._generation.graph:
            kb = self._generation.kb
            raise SetupError(
                f"{kb!r} does not record its nodes' keys; run `loader import --from-graph --kb {kb}`"
            )
        uri = link.uri or ""
        node = self._nodes.get(uri)
        return node.element if node and is_same_entity(uri, link.label or "", node.name) else None

    def name_of(self, link: Link) -> tuple[str, object]:
        """Return the property that names a link's node, and its value."""
        return self._nodes[link.uri or ""].named_by

    def _read(self, transaction: Transaction) -> dict[str, _Node]:
        graph = OwnGraph.from_stored(self._generation.graph)
        return {
            graph.id_of(node): _Node(
                node.element,
                names[0].strip()[:LONGEST_LABEL],
                next(
                    (name, node.properties[name]) for name in graph.names if texts_of(node.properties[name])
                ),
            )
            for node in graph.nodes(transaction)
            if (names := graph.names_of(node))
        }
