"""Writes merges into the user's graph as SAME_AS relationships, which change no node and can be deleted again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from linkwalk.annotating.targets import Targets
from linkwalk.files.name_lists import FormalName
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.frameworks import recognised
from linkwalk.kb.neo4j.generation import Generation
from linkwalk.kb.neo4j.own_graph import OwnGraph, graph_database, texts_of
from linkwalk.matching.duplicates.answers import SAME, Duplicate
from linkwalk.matching.duplicates.finding import find_duplicates
from linkwalk.matching.verdicts import REVIEW, SAFE
from linkwalk.text.names import normalise
from linkwalk_client.results import Entity, Link

RESOLVER = "resolver"  # stands where a merge's relationship has the id of its kept update


class Resolved(NamedTuple):
    """How many entity nodes were compared, how many were joined to another, and the rows that need a look."""

    nodes: int
    joined: int
    doubts: list[Duplicate]


def write_merges(own: Database, generation: Generation, pairs: Sequence[tuple[Entity, Entity]]) -> int:
    """Join the nodes of entities that the generation's latest kept update has merged, and return how many pairs."""
    with graph_database(own.settings) as database:
        targets = Targets(database, generation, GenerationDirectory(own, generation.id), "")
        nodes = [
            [
                targets.node_of(Link("", uri=end.uri, label=end.label, types=end.types, same_as=end.same_as))
                for end in pair
            ]
            for pair in pairs
        ]
        elements = [(old.element, kept.element) for old, kept in nodes if old and kept]
        return _write(database, elements, generation.kb, generation.kept[-1])


def remove_merges(own: Database, kb: str, update: str) -> int:
    """Delete the relationships that one kept update wrote, and return their number."""
    with graph_database(own.settings) as database:
        rows = database.retried(
            lambda transaction: transaction.rows("annotate/delete_same_as", kb=kb, update=update), write=True
        )
    return int(rows[0][0])


def resolve(database: Database, new: Iterable[str] | None = None) -> Resolved:
    """Join the entity nodes that are safely one thing, by their names, types, descriptions and neighbours.

    `new` are the element ids of the nodes that may be joined to another, by default all. The graph's SAME_AS and
    DIFFERENT_FROM relationships hold as a person's decisions.
    """
    graph, rows, links, decided = database.retried(_read)
    found = find_duplicates(rows, links, decided, same=graph.tenant)
    joined_before = {row.id for row in decided if row.decision == SAME}
    asked = {row.id for row in rows}.intersection(new) if new is not None else {row.id for row in rows}
    pairs = []
    for members in _sure_groups(rows, found):
        # A node that was there before stays the head, since an import and its users know it by its id.
        head = min(members, key=lambda row: (row.id in joined_before, row.id in asked, row.id != row.cluster))
        pairs += [
            (row.id, head.id)
            for row in members
            if row is not head and row.id in asked and row.id not in joined_before
        ]
    joined = joined_before.union(node for node, _ in pairs)
    doubts = [row for row in found if row.verdict == REVIEW and row.id in asked and row.id not in joined]
    return Resolved(len(asked), _write(database, pairs, "", RESOLVER), doubts)


def _sure_groups(rows: Sequence[FormalName], found: Sequence[Duplicate]) -> Iterable[list[Duplicate]]:
    """Return each group's safe rows. Its rows of one name and one type stay together, safe or not."""
    keys = [
        (answer.cluster, normalise(row.name), frozenset(row.types))
        for row, answer in zip(rows, found, strict=True)
    ]
    safe = {key for key, answer in zip(keys, found, strict=True) if answer.verdict == SAFE}
    groups: defaultdict[object, list[Duplicate]] = defaultdict(list)
    for key, answer in zip(keys, found, strict=True):
        groups[answer.cluster if key in safe else key].append(answer)
    return groups.values()


def _read(
    transaction: Transaction,
) -> tuple[OwnGraph, list[FormalName], list[tuple[str, str]], list[Duplicate]]:
    graph = OwnGraph.of(recognised(transaction))
    rows = {}
    for node in graph.nodes(transaction, graph.descriptions):
        if names := graph.names_of(node):
            properties = {"description": graph.descriptions[0], graph.tenant: graph.tenant}
            columns = [
                (title, text)
                for title, name in properties.items()
                for text in texts_of(node.properties[name])
            ]
            types = tuple(graph.types_of(node))
            rows[node.element] = FormalName(node.element, names[0], tuple(names[1:]), types, tuple(columns))
    links = transaction.rows("graph/links", labels=list(graph.labels), names=list(graph.names))
    same = transaction.rows("graph/same_as", tenant=graph.tenant)
    heads = {source: target for source, target in same if source in rows and target in rows}
    apart = dict(transaction.rows("graph/different_from"))
    decided = [
        Duplicate(
            node,
            "",
            heads.get(node, node),
            "",
            SAFE,
            1,
            "",
            SAME * (node in heads),
            tuple(apart.get(node, ())),
        )
        for node in sorted({*heads, *heads.values(), *apart}.intersection(rows))
    ]
    return graph, list(rows.values()), [(source, target) for source, target in links], decided


def _write(database: Database, pairs: Sequence[tuple[str, str]], kb: str, update: str) -> int:
    rows = database.retried(
        lambda transaction: transaction.rows("annotate/save_same_as", pairs=pairs, kb=kb, update=update),
        write=True,
    )
    return int(rows[0][0])
