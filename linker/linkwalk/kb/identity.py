"""Tells whether an id still means the entity that a decision was made on.

A source may rename an entity, or give its id to another one, as it does when its ids are row numbers. So each rule,
merge and kept update records a name beside each id, and is checked again whenever the knowledge base changes.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from linkwalk.text.names import normalise, page_identity

_ELEMENT_ID = re.compile(r"\d+:[0-9a-f-]{36}:\d+")


class Reference(NamedTuple):
    """An id with the name that it had. `is_lost` says that it has since gone, or come to mean something else."""

    uri: str
    label: str
    is_lost: bool = False


class Directory(Protocol):
    """The ids and the names of one state of a graph."""

    def labels_of(self, uris: Sequence[str]) -> list[list[str]]:
        """Return each id's own label, and then that of the entity which it redirects to. An unknown id has none."""

    def ids_of(self, labels: Sequence[str]) -> list[set[str]]:
        """Return the ids that have each label."""


def is_element_id(uri: str) -> bool:
    """Return whether an id is one that Neo4j gives a node, and gives another once that node is deleted."""
    return bool(_ELEMENT_ID.fullmatch(uri))


def is_among(label: str, labels: Sequence[str]) -> bool:
    """Return whether one of the labels is this one, but for letter case, accents and punctuation."""
    return normalise(label) in map(normalise, labels)


def followed(
    references: Sequence[Reference], now: Directory, before: Directory | None, taken: Collection[str] = ()
) -> list[Reference]:
    """Return the references as they stand after a change: one to a renamed entity has its new label.

    A lost reference holds again only once its id has its name again. `taken` are ids that are known to mean
    something else now.
    """
    uris = [reference.uri for reference in references]
    results = []
    changed = {}
    for place, (reference, labels) in enumerate(zip(references, now.labels_of(uris), strict=True)):
        has_its_name = is_among(reference.label, labels)
        results.append(reference._replace(is_lost=not has_its_name))
        was_lost = reference.is_lost and bool(reference.label)  # with no label, any entity will do
        is_reused = is_element_id(reference.uri) or reference.uri in taken
        if labels and not (has_its_name or was_lost or is_reused):
            changed[place] = labels[0]
    renumbered = _renumbered([references[place] for place in changed], list(changed.values()), now, before)
    for (place, label), is_renumbered in zip(changed.items(), renumbered, strict=True):
        if not is_renumbered:
            results[place] = Reference(uris[place], label)
    return results


def _renumbered(
    references: Sequence[Reference], new_labels: Sequence[str], now: Directory, before: Directory | None
) -> list[bool]:
    """Return for each id whose name has changed whether a name has moved between it and another id."""
    old_labels = [reference.label for reference in references]
    with_old_name = now.ids_of(old_labels)
    if before is None:
        return list(map(bool, with_old_name))
    had_old_name = before.ids_of(old_labels)
    had_new_name = before.ids_of(new_labels)
    with_new_name = now.ids_of(new_labels)
    verdicts = []
    for place, reference in enumerate(references):
        own = page_identity(reference.uri)
        was_right = own in map(page_identity, had_old_name[place])
        namesakes = had_old_name[place] if was_right else set()
        old_name_moved_away = with_old_name[place] - namesakes
        new_name_moved_here = had_new_name[place] - with_new_name[place]
        verdicts.append(bool(old_name_moved_away or new_name_moved_here))
    return verdicts


def what_became_of(reference: Reference, labels: Sequence[str]) -> str:
    """Say why a reference is lost, given the labels that its id has now."""
    if not labels:
        return (
            f"{reference.uri} ({reference.label}) has gone"
            if reference.label
            else f"{reference.uri} has gone"
        )
    if not reference.label:
        return f"{reference.uri} is now {labels[0]!r}"
    return f"{reference.uri} is no longer {reference.label!r}, but {labels[0]!r}"
