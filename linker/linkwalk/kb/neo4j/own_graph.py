"""The user's own graph: the database that it is in, which of its nodes are entities, and the id that each has."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from linkwalk.kb.neo4j.connection import Database, Neo4jSettings, Transaction
from linkwalk.kb.neo4j.frameworks import Framework
from linkwalk_client.errors import SetupError

FORMAT = 2
PREFIX = "LINKWALK_GRAPH"
EVERY_LABEL = ""
NAME_PROPERTIES = ("name", "title", "label")


@contextmanager
def graph_database(own: Neo4jSettings) -> Iterator[Database]:
    """Yield the database that LINKWALK_GRAPH_URI names, or else linkwalk's `own`."""
    with Database(Neo4jSettings.named_by(PREFIX) or own, bookmarks=True) as database:
        list(database.stream("read/ping"))  # a wrong address is not worth retrying
        yield database


class Node(NamedTuple):
    """One of the user's nodes, with its element id."""

    element: str
    labels: Sequence[str]
    properties: Mapping[str, Any]


@dataclass(frozen=True)
class OwnGraph:
    """The entities are the nodes that have one of the `labels`, if any are given, and one of the `names`.

    `keys` pairs a label, or EVERY_LABEL, with the property that identifies such nodes. `tenant` is the property that
    says whose a node is. Nodes with the `text_label` are no entities, and the `base_label` is no type.
    """

    labels: tuple[str, ...]
    names: tuple[str, ...]
    keys: tuple[tuple[str, str], ...] = ()
    descriptions: tuple[str, ...] = ("description",)
    tenant: str = ""
    text_label: str = ""
    base_label: str = ""

    @classmethod
    def of(cls, framework: Framework | None, labels: Sequence[str] = (), names: Sequence[str] = ()) -> Self:
        """Return a graph with no keys yet. The `labels` and `names` that a user gives overrule the framework's."""
        if not framework:
            return cls(tuple(labels), tuple(names) or NAME_PROPERTIES)
        return cls(
            tuple(labels) or tuple(filter(None, [framework.entity_label])),
            tuple(names) or framework.names,
            descriptions=framework.descriptions,
            tenant=framework.tenant,
            text_label="" if labels or framework.entity_label else framework.text_label,
            base_label=framework.entity_label,
        )

    def stored(self) -> str:
        """Return the JSON that a generation keeps."""
        return json.dumps({"format": FORMAT} | asdict(self))

    @classmethod
    def from_stored(cls, text: str) -> Self:
        """Read what `stored` wrote."""
        stored = json.loads(text)
        if stored.pop("format") > FORMAT:
            raise SetupError("this knowledge base was imported by a newer linkwalk; upgrade linkwalk")
        stored["keys"] = list(map(tuple, stored["keys"]))
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
        }
        return cls(**fields)

    def nodes(self, transaction: Transaction, more: Sequence[str] = ()) -> Iterator[Node]:
        """Yield the nodes with the labels, each with its names, its keys and some `more` properties."""
        wanted = self.properties(more)
        for element, labels, values in transaction.stream(
            "graph/nodes", labels=list(self.labels), wanted=wanted
        ):
            if self.text_label not in labels:
                yield Node(element, labels, dict(zip(wanted, values, strict=True)))

    def properties(self, more: Sequence[str] = ()) -> list[str]:
        """Return the properties that name and identify a node, and some `more`."""
        return sorted({*self.names, *(name for _, name in self.keys), self.tenant, *more})

    def types_of(self, node: Node) -> list[str]:
        """Return a node's labels, less a framework's own, such as `__Entity__`."""
        return [
            label for label in node.labels if label != self.base_label and not label[:2] == "__" == label[-2:]
        ]

    def names_of(self, node: Node) -> list[str]:
        """Return a node's names. The first is its label, and a node with none is no entity."""
        return [text for name in self.names for text in texts_of(node.properties[name])]

    def key_for(self, node: Node) -> tuple[str, str] | None:
        """Return the first of the `keys` that is for one of the node's labels."""
        return next((key for key in self.keys if key[0] == EVERY_LABEL or key[0] in node.labels), None)

    def id_of(self, node: Node) -> str:
        """Return a node's id: "Movie:12" by a label's key, "12" by a key of all, and its element id without one."""
        label, name = self.key_for(node) or (EVERY_LABEL, "")
        value = node.properties.get(name)
        if not isinstance(value, str | int | float) or value == "":
            return node.element
        return f"{label}:{value}" if label else str(value)


def texts_of(value: object) -> list[str]:
    """Return the texts and numbers in a property, which may be a list."""
    values = value if isinstance(value, list) else [value]
    return [str(value) for value in values if isinstance(value, str | int | float) and str(value).strip()]
