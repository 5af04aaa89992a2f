"""What the candidates have in common: two towns lie in one state, and several near misses have one parent.

Each candidate votes for some things. Shares are flattened, so that runners-up count too.
"""

import numpy as np

from linkwalk.linking.features.signals.topics import CONTEXT_WINDOW
from linkwalk.linking.features.table import FeatureTable
from linkwalk.models.network import Inputs, feature_kernel, inputs_of
from linkwalk.runtime.arrays import Array, Doubles, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.hashing import index_of
from linkwalk.runtime.ragged import Lists, holds, list_of, paired
from linkwalk.text.language import FUNCTION

HUB = 50_000  # links; sharing a neighbour that has so many says nothing


def neighbours(table: FeatureTable) -> Inputs:
    """Describe the votes of the other candidates for this one, and for what it links to."""
    entities = table.kb.entities
    targets = entities.targets(table.entities)
    links = np.zeros(len(targets.values))
    which, rows = entities.by_link_key(targets.values.astype(np.int64), 1)
    links[which] = entities.links(rows)
    # The things are each candidate itself, and then all that they link to.
    owners = np.concatenate([np.arange(len(table)), targets.owners])
    things = np.concatenate([entities.link_key(table.entities), targets.values], dtype=np.int64)
    likely, possible = (
        _votes(table, owners, things, table.shares(flatness) * table.trust) for flatness in (1, 4)
    )
    return _of_neighbours(len(table), targets.owners, links, likely, possible, table.trust)


@feature_kernel
def _of_neighbours(
    features: Array, owners: Ints, links: Doubles, likely: Floats, possible: Floats, trust: Floats
) -> None:
    for row, own in enumerate(features):
        own.linked_from_others = trust[row] * np.log1p(possible[row, 0])
        own.parent_of_rivals = 3 * possible[row, 1]
    for target, row in enumerate(owners):
        own, thing = features[row], len(features) + target
        if possible[thing, 0]:
            weight = 3 * trust[row] * max(1 - np.log1p(links[target]) / np.log(HUB), 0)
            own.shared_neighbour = max(own.shared_neighbour, weight * np.log1p(likely[thing, 0]))
            own.shared_possible_neighbour = max(
                own.shared_possible_neighbour, weight * np.log1p(possible[thing, 0])
            )


def shared_words(table: FeatureTable) -> Inputs:
    """Describe whether others also add the words that a title adds to its mention, such as "Illinois".

    It works for entities with too few links for a useful embedding.
    """
    owners, words = _added_words(table.title.lists, table.groups, table.batch.written.lists)
    votes = _votes(table, owners, words, table.shares(flatness=2))[:, 0]
    totals = np.bincount(owners, votes, len(table))
    sizes = np.bincount(owners, minlength=len(table))
    return inputs_of({"shared_words": np.log1p(totals / np.maximum(sizes, 1))}, len(table))


@kernel
def _added_words(titles: Lists, groups: Ints, mentions: Lists) -> tuple[Ints, Ints]:
    found, count = np.empty((2, len(titles.values)), np.int64), 0
    for row, group in enumerate(groups):
        for word in list_of(titles, row):
            found[0, count], found[1, count] = row, word
            count += not (word & FUNCTION or holds(list_of(mentions, group), word))
    return found[0, :count], found[1, :count]


def _votes(table: FeatureTable, owners: Ints, things: Ints, shares: Floats) -> Floats:
    """Return for each candidate's thing the votes of the other groups of its piece, and those of its own group."""
    earlier = index_of(paired(table.pieces[owners], things)).earlier
    return _tallied(earlier, table.groups[owners], (shares * table.weights)[owners])


@kernel
def _tallied(earlier: Ints, groups: Ints, votes: Floats) -> Floats:
    """Each vote and the `earlier` ones for the same thing count for each other."""
    tallies = np.zeros((len(votes), 2), np.float32)
    for vote in range(len(votes)):
        other = earlier[vote]
        while other >= 0:
            if abs(groups[vote] - groups[other]) <= CONTEXT_WINDOW:
                is_own = int(groups[vote] == groups[other])
                tallies[vote, is_own] += votes[other]
                tallies[other, is_own] += votes[vote]
            other = earlier[other]
    return tallies
