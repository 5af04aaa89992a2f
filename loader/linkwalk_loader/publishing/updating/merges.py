"""Makes entities aliases of others."""

from collections.abc import Sequence
from pathlib import Path

from linkwalk.files.name_lists import FormalName
from linkwalk.kb.identity import Directory, Reference, is_among, what_became_of
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.publishing.updating.change import MAX_CHANGES
from linkwalk_loader.publishing.updating.edit import Edit


def read_merges(path: Path, live: Directory, *, safe: bool) -> list[tuple[str, str]]:
    """Return the merges that a reviewed answer of `linkwalk duplicates` accepts, if its names are the live ones."""
    from linkwalk.matching.duplicates.reviewed_ids import with_ids_restored
    from linkwalk.matching.duplicates.reviews import accepted
    from linkwalk.matching.duplicates.tables import read_reviewed

    reviewed = read_reviewed(path)
    names = sorted({answer.name for answer in reviewed if answer.name})
    rows = [
        FormalName(uri, name) for name, uris in zip(names, live.ids_of(names), strict=True) for uri in uris
    ]
    reviewed = with_ids_restored(reviewed, rows)
    pairs = accepted(reviewed, safe=safe)
    if not pairs:
        raise InvalidInput(f"{path}: no group is accepted; write same under decision, or pass --safe")
    if len(pairs) > MAX_CHANGES:
        raise InvalidInput(f"an update merges at most {MAX_CHANGES:,} entities; split the file")
    shown = {answer.id: answer.name for answer in reviewed}
    uris = sorted({uri for pair in pairs for uri in pair if shown.get(uri)})
    for uri, labels in zip(uris, live.labels_of(uris), strict=True):
        if not is_among(shown[uri], labels):
            raise InvalidInput(
                f"{path}: {what_became_of(Reference(uri, shown[uri]), labels)}; check --kb, and run `linkwalk "
                "duplicates` again. If it was only renamed, write its new name in the file. Nothing was changed"
            )
    return pairs


def merge(edit: Edit, pairs: Sequence[tuple[str, str]], *, strict: bool) -> None:
    """Merge the first id of each pair into the second. An id that is no entity fails the update if it is `strict`."""
    edit.note_pages(sorted({uri for pair in pairs for uri in pair}))
    for old, kept in pairs:
        # They are looked up anew each time, since an earlier pair may have merged either.
        old_node, kept_node = edit.entities([old, kept])
        if old_node is None or kept_node is None:
            if strict:
                absent = old if old_node is None else kept
                raise InvalidInput(f"{absent!r} is no entity of {edit.generation.kb!r}; nothing was changed")
            continue
        if old_node == kept_node or edit.lost & {old, kept}:
            continue
        ((repeats, abstracts, neighbours),) = edit.rows(
            "update/merge", old=old_node, kept=kept_node, unlinked=UNLINKED_PAGERANK
        )
        edit.counts.update(entities=-1, redirects=1, links=-repeats, abstracts=-abstracts)
        edit.touched.update([old_node, kept_node], neighbours)
        edit.removed.append(f"{edit.named(old)}, which is now another name of {edit.named(kept)}")
