"""Chooses the properties that give the nodes of the user's graph their ids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.kb.neo4j.own_graph import EVERY_LABEL, Node, OwnGraph
from linkwalk_client.errors import InvalidInput

IDS = ("uri", "id", "uuid")

Keys = tuple[tuple[str, str], ...]


def with_keys(
    transaction: Transaction, graph: OwnGraph, given: Sequence[str], earlier: Keys | None, stable: str
) -> OwnGraph:
    """Return the graph with the keys that `--id-property` has `given`, or else with the first usual ones that fit.

    `earlier` are the keys of the live generation, which are kept where they can be, since users hold its ids.
    `stable` is a framework's own key. Where it repeats under different labels, it is taken for each label.
    """
    labels = [label for (label,) in transaction.rows("graph/labels")]
    if missing := [label for label in graph.labels if label not in labels]:
        raise InvalidInput(
            f"--label: no node has {missing[0]!r}; the labels are {', '.join(labels) or 'none'}"
        )
    choices = [_parsed(given, labels)] if given else list(_usual(transaction, earlier))
    if stable and not given:
        by_label = tuple(
            (label, stable) for label in labels if label not in (graph.base_label, graph.text_label)
        )
        choices = [((EVERY_LABEL, stable),), by_label, *choices]
    wanted = [name for keys in (earlier or (), *choices) for _, name in keys]
    nodes = [node for node in graph.nodes(transaction, wanted) if graph.names_of(node)]
    if not nodes:
        raise InvalidInput(f"no node has {' or '.join(graph.names)}; name the property with --name-property")
    if not given and earlier and _still_hold(replace(graph, keys=earlier), nodes):
        return replace(graph, keys=earlier)
    for keys in choices:
        keyed = replace(graph, keys=keys)
        if not (fault := _fault(keyed, nodes, is_strict=bool(given))):
            return keyed
        if given:
            raise InvalidInput(f"--id-property: {fault}")
    return graph


def _still_hold(graph: OwnGraph, nodes: Sequence[Node]) -> bool:
    """Return whether any node has the last import's keys. A node without one keeps its element id.

    Keys that now repeat are refused, since other keys would change every id that users and rules hold.
    """
    keyed = [node for node in nodes if graph.id_of(node) != node.element]
    if fault := _fault(graph, keyed, is_strict=False):
        raise InvalidInput(
            f"the last import's key no longer fits: {fault} with --id-property, or mend the nodes"
        )
    return bool(keyed)


def _parsed(given: Sequence[str], labels: Sequence[str]) -> Keys:
    """Read each LABEL.PROPERTY or PROPERTY. Either part may have dots of its own."""
    keys: dict[str, str] = {}
    for text in given:
        label = max((label for label in labels if text.startswith(f"{label}.")), key=len, default=EVERY_LABEL)
        name = text.removeprefix(f"{label}.") if label else text
        if keys.setdefault(label, name) != name:
            raise InvalidInput(
                f"--id-property: {text!r} is a second key for {label or 'all nodes'}; keep one"
            )
    return tuple(sorted(keys.items(), key=lambda key: key[0] == EVERY_LABEL))


def _usual(transaction: Transaction, earlier: Keys | None) -> Iterator[Keys]:
    """Yield the keys to try: a property that all nodes share, and then those of the uniqueness constraints."""
    yield from (((EVERY_LABEL, name),) for name in IDS)
    if earlier != ():
        unique = dict(reversed(transaction.rows("graph/unique_properties")))
        yield tuple(sorted(key for key in unique.items() if not key[0].startswith("Linkwalk")))


def _fault(graph: OwnGraph, nodes: Sequence[Node], *, is_strict: bool) -> str:
    """Say why the keys do not do. A constraint lets a node lack its property, which then keeps its element id."""
    for key in graph.keys:
        label, name = key
        keyed = [node for node in nodes if graph.key_for(node) == key]
        values = [own for node in keyed if (own := graph.id_of(node)) != node.element]
        needed = len(keyed) if is_strict or not label else len(values)
        if len(set(values)) < needed:
            cure = (
                "choose a unique one"
                if values
                else "give a property that they have, as PROPERTY or LABEL.PROPERTY"
            )
            which = f"{label} nodes".strip()
            return f"{needed:,} {which} have only {len(set(values)):,} values of {name!r}; {cure}"
    if len(set(map(graph.id_of, nodes))) < len(nodes):
        return "two of the keys give one id; name each key with its label"
    return ""
