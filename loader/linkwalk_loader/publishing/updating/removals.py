"""Removes the pages, aliases and links that a table lists."""

from collections.abc import Sequence
from typing import Any

from linkwalk.text.names import normalise, without_qualifier
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.publishing.updating.change import Removal
from linkwalk_loader.publishing.updating.edit import Edit


def remove(edit: Edit, rows: Sequence[Removal], *, strict: bool) -> None:
    """Remove what the rows name.

    A row that names nothing is more likely a slip than a wish, and fails the update if it is `strict`.
    """
    uris = list(dict.fromkeys(uri for page, _, target in rows for uri in (page, target) if uri))
    ids = {uri: page.id for uri, page in zip(uris, edit.note_pages(uris), strict=True) if page}
    entities = dict(zip(uris, edit.entities(uris), strict=True))
    if not strict:
        rows = [(uri, alias, target) for uri, alias, target in rows if uri in ids and (target or uri) in ids]
    elif unknown := [uri for uri in uris if uri not in ids]:
        raise _refusal(f"{unknown[0]!r} is no id in {edit.generation.kb!r}")
    aliases = {
        node: f"the alias {label!r} of {edit.named(uri)}"
        for uri, alias, _ in rows
        if alias
        for node, label in _aliases(edit, uri, ids[uri], alias, strict)
    }
    edit.touched.update(ids.values(), aliases, (entity for entity in entities.values() if entity is not None))
    links = {frozenset((entities[uri], entities[target])): (uri, target) for uri, _, target in rows if target}
    for uri, target in links.values():
        gone = edit.value("update/remove_link", id=entities[uri], target=entities[target])
        if not gone["links"] and strict:
            raise _refusal(f"{uri!r} has no link to {target!r}")
        edit.counts.subtract(gone)
        edit.removed.append(f"the link between {edit.named(uri)} and {edit.named(target)}")
    for node, described in aliases.items():
        edit.counts.subtract(edit.value("update/remove_page", id=node))
        edit.removed.append(described)
    for uri in (uri for uri, alias, target in rows if not alias and not target):
        ((gone, label),) = edit.rows("update/remove_page", id=ids[uri])
        edit.counts.subtract(gone)
        if label is not None:
            is_redirect = not gone["entities"] and not gone["disambiguations"]
            others = gone["redirects"] - is_redirect
            edit.removed.append(f"{edit.named(uri)}, with {others:,} other names and {gone['links']:,} links")


def _aliases(edit: Edit, uri: str, page: int, alias: str, strict: bool) -> list[list[Any]]:
    """Return the nodes with that very label, or else with the only one that differs in letter case alone."""
    alike = edit.rows("update/aliases", id=page, name=normalise(without_qualifier(alias)))
    for spell in (str, str.casefold):
        found = [[node, label] for node, label in alike if spell(label) == spell(alias)]
        if len({label for _, label in found}) == 1:
            return found
    if not strict:
        return []
    others = f", only {', '.join(repr(label) for _, label in alike)}" if alike else ""
    raise _refusal(f"{uri!r} has no alias {alias!r}{others}")


def _refusal(cause: str) -> InvalidInput:
    return InvalidInput(f"--remove: {cause}; nothing was changed")
