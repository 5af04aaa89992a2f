"""Reads the user's own graph as facts. An import only ever reads it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from linkwalk.files.table import title_of
from linkwalk.kb.cells import MOST_CHARACTERS, Cell, statable
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.own_graph import Node, OwnGraph, texts_of
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import Fact, Role, tables_of

_OTHER_NAMES = ("aliases", "alias")
_ROLES = {"same_as": Role.SAME_AS, "popularity": Role.POPULARITY, "population": Role.POPULARITY}


def graph_tables(
    database: Database, graph: OwnGraph, public: Sequence[str], report: Report
) -> list[pa.Table]:
    """Return the graph's facts. They are held in memory, so that a transient error can start the reading again.

    Of the nodes' further properties, those that are not named as `public` are private.
    """
    tables, own = database.retried(partial(_read, graph, public))
    report.include(own)
    return tables


def _read(graph: OwnGraph, public: Sequence[str], transaction: Transaction) -> tuple[list[pa.Table], Report]:
    report = Report()
    used = set(graph.properties([*_OTHER_NAMES, *_ROLES, *graph.descriptions]))
    properties = transaction.rows("graph/properties", labels=list(graph.labels), most=MOST_CHARACTERS)
    counts = {name: count for name, count, _ in properties}
    for name in set(public).difference(counts):
        raise InvalidInput(f"--column-property: no node has {name!r}; they have {', '.join(sorted(counts))}")
    public = [*public, graph.tenant] if graph.tenant else public
    short = [name for name, _, has_short_values in properties if has_short_values and name not in used]
    further = _Further(sorted({*short, *public}), public, set())
    tables = list(tables_of(_facts(graph, further, transaction, report)))
    for name in sorted(counts.keys() - used - further.taken):
        report.leave_unused(f"the property {name!r}", counts[name])
    if shown := sorted(further.taken.intersection(public)):
        report.notes.append(
            f"These properties are columns, which linking, filters and explanations use: {', '.join(shown)}"
        )
    if private := sorted(further.taken.difference(public)):
        report.notes.append(
            f"Linking reads these properties, and never shows them (see --column-property): {', '.join(private)}"
        )
    return tables, report


class _Further(NamedTuple):
    """The properties that may give cells, those of them that may be shown, and those that have given one."""

    names: Sequence[str]
    public: Sequence[str]
    taken: set[str]

    def cells(self, node: Node) -> Iterator[Cell]:
        """Yield a node's cells. Of a private value, only what a text may state is kept."""
        for name in self.names:
            value = node.properties[name]
            is_private = name not in self.public
            for text in map(str, value if isinstance(value, list) else [] if value is None else [value]):
                if len(text) <= MOST_CHARACTERS:
                    for kept in statable(text) if is_private else filter(None, [text.strip()]):
                        self.taken.add(name)
                        yield Cell(title_of(name), kept, is_private)


def _facts(graph: OwnGraph, further: _Further, transaction: Transaction, report: Report) -> Iterator[Fact]:
    ids: dict[str, str] = {}
    keyless: Counter[str] = Counter()
    heads = _heads(graph, transaction)
    for node in graph.nodes(transaction, [*_OTHER_NAMES, *_ROLES, *graph.descriptions, *further.names]):
        if not (names := graph.names_of(node)):
            report.skip(f"nodes with no {' or '.join(graph.names)}")
            continue
        key = ids[node.element] = graph.id_of(node)
        yield Role.LABEL, key, names[0], ""
        entity = heads.get(key, key)
        if entity != key:
            yield Role.REDIRECT, key, entity, None
        others = (text for name in _OTHER_NAMES for text in texts_of(node.properties[name]))
        yield from ((Role.ALIAS, entity, text, "") for text in (*names[1:], *others))
        yield from ((Role.TYPE, entity, label, None) for label in graph.types_of(node))
        description = Role.DEFINITION if entity == key else Role.ABSTRACT
        roles = _ROLES | dict.fromkeys(graph.descriptions, description)
        yield from (
            (role, entity, text, "")
            for name, role in roles.items()
            for text in texts_of(node.properties[name])
        )
        yield from ((Role.ATTRIBUTE, entity, cell.stored(), "") for cell in further.cells(node))
        if key == node.element:
            keyless.update(graph.types_of(node)[:1] or ["unlabelled"])
        else:
            yield Role.SAME_AS, key, node.element, ""
    if heads:
        report.notes.append(f"{len(heads):,} nodes are other names of the nodes that their SAME_AS lead to")
    if keyless:
        report.notes.append(
            f"The ids of {keyless.total():,} nodes ({', '.join(sorted(keyless)[:5])}) are Neo4j's element ids, which "
            "Neo4j reuses once a node is deleted. --id-property LABEL.PROPERTY chooses lasting ones."
        )
    for source, target in transaction.stream(
        "graph/links", labels=list(graph.labels), names=list(graph.names)
    ):
        if source in ids and target in ids:
            yield Role.LINK, ids[source], ids[target], None


def _heads(graph: OwnGraph, transaction: Transaction) -> dict[str, str]:
    """Return for each node that SAME_AS joins to others the id of the last node that those relationships lead to."""
    pairs = transaction.rows("graph/same_as", tenant=graph.tenant)
    if not pairs:
        return {}
    from scipy.cluster.hierarchy import DisjointSet  # it takes a third of a second to import

    ids = {node.element: graph.id_of(node) for node in graph.nodes(transaction) if graph.names_of(node)}
    pairs = [[ids[source], ids[target]] for source, target in pairs if source in ids and target in ids]
    groups = DisjointSet(key for pair in pairs for key in pair)
    for source, target in pairs:
        groups.merge(source, target)
    leading_on = {source for source, _ in pairs}
    heads: dict[str, str] = {}
    for group in groups.subsets():
        head = min(group - leading_on or group)
        heads |= dict.fromkeys(group - {head}, head)
    return heads
