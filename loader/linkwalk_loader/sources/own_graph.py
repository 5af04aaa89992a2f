"""Reads the user's own graph as facts. An import only ever reads it."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.own_graph import OwnGraph, texts_of
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import Fact, Role, tables_of

NAME_PROPERTIES = ("name", "title", "label")
_OTHER_NAMES = ("aliases", "alias")
_ROLES = {"description": Role.DEFINITION, "same_as": Role.SAME_AS} | dict.fromkeys(
    ("popularity", "population"), Role.POPULARITY
)


def graph_tables(database: Database, graph: OwnGraph, report: Report) -> list[pa.Table]:
    """Return the graph's facts. They are held in memory, so that a transient error can start the reading again."""
    tables, own = database.retried(partial(_read, graph))
    report.include(own)
    return tables


def _read(graph: OwnGraph, transaction: Transaction) -> tuple[list[pa.Table], Report]:
    report = Report()
    used = {*graph.names, *_OTHER_NAMES, *_ROLES, *(name for _, name in graph.keys)}
    for name, count in transaction.rows("graph/properties", labels=list(graph.labels)):
        if name not in used:
            report.leave_unused(f"the property {name!r}", count)
    return list(tables_of(_facts(graph, transaction, report))), report


def _facts(graph: OwnGraph, transaction: Transaction, report: Report) -> Iterator[Fact]:
    ids: dict[str, str] = {}
    keyless: Counter[str] = Counter()
    for node in graph.nodes(transaction, [*_OTHER_NAMES, *_ROLES]):
        if not (names := graph.names_of(node)):
            report.skip(f"nodes with no {' or '.join(graph.names)}")
            continue
        key = ids[node.element] = graph.id_of(node)
        others = (text for name in _OTHER_NAMES for text in texts_of(node.properties[name]))
        yield Role.LABEL, key, names[0], ""
        yield from ((Role.ALIAS, key, text, "") for text in (*names[1:], *others))
        yield from ((Role.TYPE, key, label, None) for label in node.labels)
        yield from (
            (role, key, text, "") for name, role in _ROLES.items() for text in texts_of(node.properties[name])
        )
        if key == node.element:
            keyless.update(node.labels[:1] or ["unlabelled"])
        else:
            yield Role.SAME_AS, key, node.element, ""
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
