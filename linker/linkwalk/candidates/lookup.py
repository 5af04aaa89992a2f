"""Finds the pages whose names are like a mention's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linkwalk.candidates import lucene
from linkwalk.store.generation import UNLINKED_PAGERANK
from linkwalk.store.snapshot import Snapshot
from linkwalk.text import english

NAMESAKES = 100  # pages with exactly the name are all worth a look, however small K is
SHORT_WORD = range(4, 10)  # a wrong letter spoils too many of its grams for the rest to tell


@dataclass
class Hits:
    """The names of pages by id. `forms` holds those found under another form of the mention, and which.

    `established` is whether the name itself is in use. A lone page that nothing links to does not show that.
    """

    names: dict[int, str] = field(default_factory=dict)
    forms: dict[int, str] = field(default_factory=dict)
    anchors: Sequence[tuple[int, int, int]] = ()
    established: bool = False


class Query(NamedTuple):
    """A normalised name, and how hard to look for it.

    `grams` is the paper's query. `cascade` takes the name and its forms, then names with all its words, and
    searches loosely only if no page has the name. `exact` leaves out the second step, and grams where words will
    do. `known` never searches.
    """

    name: str
    method: str


def look_up(snapshot: Snapshot, queries: Sequence[Query], limit: int) -> list[Hits]:
    names = [query.name for query in queries]
    if all(query.method == "grams" for query in queries):
        return [
            Hits(dict(hits)) for hits in snapshot.search([lucene.any_gram(name) for name in names], limit)
        ]
    found = _exact(snapshot, names, max(limit, NAMESAKES))
    asked: list[tuple[Hits, str]] = []
    for (name, method), hits, anchors in zip(queries, found, snapshot.anchored(names, limit), strict=True):
        hits.anchors = anchors
        asked += [(hits, query) for query in _searches(name, method, hits)]
    for (hits, _), more in zip(asked, snapshot.search([query for _, query in asked], limit), strict=True):
        hits.names.update(more)
    return found


def _searches(name: str, method: str, hits: Hits) -> Iterator[str]:
    if method == "known":
        return
    is_short_word = len(name) in SHORT_WORD and " " not in name
    if name not in hits.names.values():
        yield lucene.any_word(_telling_words(name))
        if method == "cascade" or not (is_short_word or " " in name):
            yield lucene.either_half(name)
    elif method == "cascade":
        yield lucene.every_word(_telling_words(name))
    if is_short_word and not hits.established:
        yield lucene.one_edit(name)


def _exact(snapshot: Snapshot, names: Sequence[str], limit: int) -> list[Hits]:
    found = [Hits() for _ in names]
    asked = [(hits, *form) for name, hits in zip(names, found, strict=True) for form in _forms(name).items()]
    for (hits, spelling, form), pages in zip(
        asked, snapshot.named([row[1] for row in asked], limit), strict=True
    ):
        hits.names.update((page, spelling) for page, _ in pages)
        if form:
            hits.forms.update((page, form) for page, _ in pages)
        else:
            hits.established = any(rank is None or rank > UNLINKED_PAGERANK for _, rank in pages)
    return found


def _forms(name: str) -> dict[str, str]:
    bare = english.bare(name)
    return {
        **dict.fromkeys(english.homelands(bare), "homeland"),
        **dict.fromkeys(english.singulars(bare), "singular"),
        bare: "bare",
        name: "",
    }


def _telling_words(name: str) -> list[str]:
    """Function words have the longest lists in the index, and say the least."""
    words = english.bare(name).split()
    return [word for word in words if word not in english.FUNCTION_WORDS] or words
