"""Reads a list of names, or of edges between their ids, as facts."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa

from linkwalk.tables import is_edge_list, read_edges, read_names
from linkwalk_loader.sources.facts import FACTS, Role, table

BATCH = 100_000


def read_list(path: Path) -> Iterator[pa.Table]:
    facts = _facts(path)
    while batch := list(islice(facts, BATCH)):
        yield table(batch, FACTS)


def _facts(path: Path) -> Iterator[tuple[str, str, str, str | None]]:
    if is_edge_list(path):
        yield from ((Role.LINK, source, target, None) for source, target in read_edges(path))
        return
    seen: set[str] = set()
    for row in read_names(path):
        yield Role.ALIAS if row.id in seen else Role.LABEL, row.id, row.name, ""
        seen.add(row.id)
        yield from ((Role.ALIAS, row.id, alias, "") for alias in row.aliases)
        yield from ((Role.TYPE, row.id, name, None) for name in row.types)
