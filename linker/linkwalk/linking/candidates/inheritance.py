"""Adds the candidates that a name gets from the other names of its piece."""

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import ROUTES, Candidates, joined, plain_candidates
from linkwalk.linking.candidates.finder import as_candidates
from linkwalk.linking.candidates.short_names import linked_longer_names
from linkwalk.linking.candidates.similarity import Similarity
from linkwalk.linking.mentions.tables import Batch
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.ragged import Ragged, best_of, found_in

INHERITED = 4  # candidates that a short name takes from each longer one


def with_linked(kb: KnowledgeBase, batch: Batch, found: Candidates, similarity: Similarity) -> Candidates:
    """Add to each surname the lesser-known people who have it and are linked to another name's candidate."""
    groups, entities = linked_longer_names(kb, batch, found)
    if not len(groups):
        return found
    keys = groups << 32 | entities
    found = found._replace(routes=found.routes | ROUTES["longer"] * found_in(found.keys, keys))
    is_new = ~found_in(keys, found.keys)
    more = as_candidates(kb, batch, groups[is_new], entities[is_new], similarity)
    return joined([found, more._replace(routes=more.routes | ROUTES["longer"])])


def with_inherited(kb: KnowledgeBase, batch: Batch, found: Candidates) -> Candidates:
    """Add to each short name the likeliest candidates of those that it may stand for."""
    if not len(batch.antecedents.short):
        return found
    rows, pairs = of_antecedents(batch, found)
    prior = np.log(kb.entities.pagerank(found.entities[rows])) / 20
    best = best_of(pairs, found.named[rows] + found.similarity[rows] + found.share[rows] + prior, INHERITED)
    rows, pairs = rows[best], pairs[best]
    keys, firsts = np.unique(batch.antecedents.short[pairs] << 32 | found.entities[rows], return_index=True)
    is_new = ~found_in(keys, found.keys)
    rows = rows[firsts[is_new]]
    inherited = plain_candidates(
        keys[is_new] >> 32, found.entities[rows], found.pages[rows], ROUTES["inherited"]
    )
    return joined([found, inherited])


def of_antecedents(batch: Batch, found: Candidates) -> tuple[Ints, Ints]:
    """Return the candidates of each pair's longer name, and the pair."""
    rows = Ragged.grouped(found.groups, np.arange(len(found.groups)), len(batch)).take(batch.antecedents.long)
    return rows.values, rows.owners
