"""Finds the entities that a surname or a short form may mean: those whose names begin or end with it."""

from collections.abc import Sequence

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import own_pages
from linkwalk.linking.spans.groups import MentionGroup
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import among

BEST_KNOWN = 12  # bearers that are always candidates
LINKED = 8  # further ones, which are linked to what another name may mean
SEARCHED, MOST_SEARCHED = 1000, 300  # bearers that those are looked for among: in all, and for one name
HUB = 1000  # links; nearly any bearer is linked to an entity that has more


def may_be_short(kb: KnowledgeBase, group: MentionGroup) -> bool:
    """Return whether a name is one word, which may stand for a longer name."""
    return kb.about.holds.has_names and not group.lower_case and " " not in kb.about.language.bare(group.name)


def bearers(
    kb: KnowledgeBase, groups: Sequence[MentionGroup], asked: Ints, named: Ints, limit: int
) -> tuple[Ints, Ints]:
    """Return groups, and the pages of their bearers. `named` are the pages that have any group's name."""
    if not len(asked):
        return asked, asked
    words = kb.about.language.read([kb.about.language.bare(groups[number].name) for number in asked.tolist()])
    single = np.diff(words.firsts) == 1
    depth = max(min(SEARCHED // len(asked), MOST_SEARCHED) * (len(groups) > 1), BEST_KNOWN)
    which, rows = kb.entities.by_end(words.codes[words.firsts[:-1][single]], depth)
    kept = _places(which) < min(BEST_KNOWN, limit)
    if not kept.all():
        others = np.append(kb.entities.rows_of(kb.pages.entities(named).values), rows[kept])
        linked = (~kept).nonzero()[0][_are_linked(kb, rows[~kept], others[others >= 0])]
        kept[linked[_places(which[linked]) < LINKED]] = True
    return asked[single][which[kept]], own_pages(kb, rows[kept])


def _places(owners: Ints) -> Ints:
    """Number the items of each run of equal owners from 0."""
    return np.arange(len(owners)) - owners.searchsorted(owners)


def _are_linked(kb: KnowledgeBase, rows: Ints, others: Ints) -> Flags:
    links = kb.entities.links(others)
    keys = np.sort(kb.entities.link_key(others[(links > 0) & (links <= HUB)])).astype(np.int64)
    neighbours = kb.entities.neighbours(rows)
    return np.asarray(neighbours.totals(among(neighbours.values.astype(np.int64), keys)) > 0)
