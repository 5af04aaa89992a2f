"""Makes entities aliases of others. A stored update lists them as a table of `id` and `into`."""

from collections.abc import Sequence
from pathlib import Path

from linkwalk.files.spreadsheets import as_written, write_rows
from linkwalk.files.table import open_table
from linkwalk.kb.corrections import is_element_id
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.publishing.updating.edit import MAX_CHANGES, Edit

_COLUMNS = [("id",), ("into",)]


def write_merges(path: Path, pairs: Sequence[tuple[str, str]]) -> None:
    if len(pairs) > MAX_CHANGES:
        raise InvalidInput(f"an update merges at most {MAX_CHANGES:,} entities; split the file")
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows([("id", "into"), *pairs], file)


def merge(edit: Edit, path: Path, *, strict: bool) -> None:
    """Merge the listed pairs. An id that the generation lacks fails the update if it is `strict`."""
    with open_table(path, _COLUMNS) as table:
        pairs = [(as_written(old), as_written(kept)) for _, (old, kept) in table.select(_COLUMNS)]
    uris = sorted({uri for pair in pairs for uri in pair})
    edit.note_pages(list(filter(is_element_id, uris)))
    for old, kept in pairs:
        nodes = edit.entities([old, kept])  # anew each time, since an earlier pair may have merged either
        if None in nodes and strict:
            absent = (old, kept)[nodes.index(None)]
            raise InvalidInput(f"{absent!r} is no entity of {edit.generation.kb!r}; nothing was changed")
        if None in nodes or nodes[0] == nodes[1] or edit.vanished & {old, kept}:
            continue
        ((repeats, abstracts, neighbours),) = edit.rows(
            "update/merge", old=nodes[0], kept=nodes[1], unlinked=UNLINKED_PAGERANK
        )
        edit.counts.update(entities=-1, redirects=1, links=-repeats, abstracts=-abstracts)
        edit.touched.update([node for node in nodes if node is not None], neighbours)
        edit.removed.append(f"{old}, which is now another name of {kept}")
