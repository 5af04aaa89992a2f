"""Finds the entities that a surname or a short form may mean: those whose names begin or end with it."""

from collections.abc import Sequence

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.mentions.stating import stated_values, value_phrases
from linkwalk.linking.mentions.tables import Batch
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.ragged import best_of, found_in, paired, places_in_runs

BEST_KNOWN = 12  # such entities are always candidates
LINKED = 8  # further ones, which are linked to what another name may mean
SEARCHED, MOST_SEARCHED = 1000, 300  # entities that those are looked for among: in a piece, and for one name
HUB = 1000  # links; nearly any entity is linked to one that has more


def longer_names(kb: KnowledgeBase, words: Sequence[str], limits: int | Ints) -> tuple[Ints, Ints]:
    """Return places among the words, and the best-known entities whose names begin or end with each."""
    if not words:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    read = kb.about.language.read(words)
    single = (read.sizes == 1).nonzero()[0]
    limits = limits if isinstance(limits, int) else limits[single]
    which, entities = kb.entities.by_end(read.codes[read.firsts[single]], limits)
    return single[which], entities


def linked_longer_names(kb: KnowledgeBase, batch: Batch, found: Candidates) -> tuple[Ints, Ints]:
    """Return groups, and lesser-known entities of that kind which the text speaks for.

    They are linked to a candidate in the same piece, or the text states a value of theirs.
    """
    groups = batch.groups
    is_longer = found.by("longer")
    has_more = np.bincount(found.groups, is_longer, len(batch)) >= BEST_KNOWN
    has_evidence = (np.bincount(groups.pieces)[groups.pieces] > 1) | kb.entities.has_values
    asking = (has_more & has_evidence).nonzero()[0]
    if not len(asking):
        return asking, asking
    pieces = groups.pieces[asking]
    depths = np.minimum(SEARCHED // np.bincount(pieces)[pieces], MOST_SEARCHED)
    which, entities = longer_names(kb, batch.names.bare[groups.names[asking]].tolist(), depths)
    is_lesser = places_in_runs(which) >= BEST_KNOWN
    which, entities = which[is_lesser], entities[is_lesser]

    links = kb.entities.links(found.entities)
    others = ((found.named | is_longer) & (links > 0) & (links <= HUB)).nonzero()[0]
    other_keys = paired(groups.pieces[found.groups[others]], kb.entities.link_key(found.entities[others]))
    neighbours = kb.entities.neighbours(entities)
    is_other = found_in(paired(pieces[which][neighbours.owners], neighbours.values), other_keys)
    support = (neighbours.totals(is_other) > 0).astype(np.float64)
    if kb.entities.has_values:
        stated = stated_values(kb, batch, value_phrases(kb, batch)[0], asking[which], entities)
        support += stated.values.totals(stated.closeness * stated.rarity)
    best = best_of(which, support, LINKED)
    linked = best[support[best] > 0]
    return asking[which[linked]], entities[linked]
