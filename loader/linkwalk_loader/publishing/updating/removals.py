"""Removes the pages, aliases and links that a table lists."""

from itertools import islice
from pathlib import Path

from linkwalk.tables import read_removals
from linkwalk.text.names import normalise, without_qualifier
from linkwalk.types.errors import InvalidInput
from linkwalk_loader.publishing.updating.edit import MAX_CHANGES, Edit


def remove(edit: Edit, path: Path) -> None:
    """A row that names nothing fails the update: it is more likely a slip than a wish."""
    rows = list(dict.fromkeys(islice(read_removals(path), MAX_CHANGES + 1)))
    if not 0 < len(rows) <= MAX_CHANGES:
        raise InvalidInput(f"{path}: must list from 1 to {MAX_CHANGES:,} removals")
    uris = list({uri: None for row in rows for uri in (row[0], row[2]) if uri})
    pages, entities = (
        dict(zip(uris, edit.find(uris), strict=True)),
        dict(zip(uris, edit.entities(uris), strict=True)),
    )
    ids = {uri: page.id for uri, page in pages.items() if page}

    def delete(query: str, missing: str | None, **parameters: object) -> None:
        gone = edit.value(f"update/{query}", **parameters)
        if missing and not any(gone.values()):
            raise InvalidInput(f"{path}: {missing}; nothing was changed")
        edit.counts.subtract(gone)

    if unknown := [uri for uri in uris if uri not in ids]:
        raise InvalidInput(f"{path}: {unknown[0]!r} is no id in {edit.generation.kb!r}; nothing was changed")
    aliases = {(uri, normalise(without_qualifier(alias))): alias for uri, alias, _ in rows if alias}
    for (uri, name), alias in aliases.items():
        delete("remove_alias", f"{uri!r} has no alias {alias!r}", id=ids[uri], name=name)
    links = {frozenset((entities[uri], entities[target])): (uri, target) for uri, _, target in rows if target}
    for uri, target in links.values():
        delete("remove_link", f"{uri!r} has no link to {target!r}", id=entities[uri], target=entities[target])
    for uri in (uri for uri, alias, target in rows if not alias and not target):
        delete("remove_page", None, id=ids[uri])
