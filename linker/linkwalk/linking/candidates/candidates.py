"""The entities that each group may mean, as columns."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints

# How a candidate was reached. A page with the very name is the entity's `title`, a `redirect` to it, a `related`
# synonym, or lists it among others. The rest are other forms of the name, and then looser ways.
# A `longer` name has it as its first or last word, and `headless` all of it but a word such as "cell".
NAMED_ROUTES = (
    "title", "redirect", "related", "listed", "bare", "singular", "demonym", "form_listed",
    "respaced", "stemmed", "with_qualifier", "in_region", "lettered",
)  # fmt: skip
ROUTES = {
    name: 1 << bit
    for bit, name in enumerate(
        (*NAMED_ROUTES, "typo", "clipped", "short_form", "longer", "headless", "inherited")
    )
}
NAMED = (1 << len(NAMED_ROUTES)) - 1


class Candidates(NamedTuple):
    """The entities that each group may mean.

    Sorted by group. Entities and pages are rows of the knowledge base, and `pages` the best match on the way.
    """

    groups: Ints
    entities: Ints
    pages: Ints
    routes: Ints
    similarity: Floats
    covered: Floats  # how much of the name's words the page has, the rare ones counting for more
    covering: Floats  # and the other way round
    meaning: Floats  # the encoder's cosine between the two names
    uses: Floats  # as an anchor text
    share: Floats  # of all that text's uses
    other_form_share: Floats  # the same for another form of the name, such as its singular

    @property
    def named(self) -> Flags:
        """Whether a page or an anchor with the mention's name, or with a form of it, leads to each entity."""
        return np.asarray((self.routes & NAMED > 0) | (self.uses > 0))

    @property
    def keys(self) -> Ints:
        """One number for each pair of a group and an entity."""
        return self.groups << 32 | self.entities

    def by(self, route: str) -> Flags:
        """Return whether each candidate was reached by one of the `ROUTES`."""
        return (self.routes & ROUTES[route]).astype(np.bool_)

    def take(self, rows: Array) -> "Candidates":
        """Return some of the candidates."""
        return Candidates(*[cast(Array, column)[rows] for column in self])


def plain_candidates(
    groups: Ints, entities: Ints, pages: Ints, routes: int = 0, similarity: float = 0
) -> Candidates:
    """Return candidates that no comparison of names has found."""
    zeros = np.zeros(len(groups), np.float32)
    return Candidates(groups, entities, pages, np.full(len(groups), routes), zeros + similarity, *[zeros] * 6)


def joined(parts: Sequence[Candidates]) -> Candidates:
    """Within a group, the parts keep their order."""
    filled = [part for part in parts if len(part.groups)]
    if len(filled) < 2:
        return (filled or parts)[0]
    whole = Candidates(*map(np.concatenate, zip(*filled, strict=True)))
    return whole.take(np.argsort(whole.groups, kind="stable"))


def own_pages(kb: KnowledgeBase, entities: Ints) -> Ints:
    """Return the page that each entity is."""
    return kb.pages.rows_of(kb.entities.id(entities)) if len(entities) else entities
