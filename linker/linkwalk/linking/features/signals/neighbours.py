"""What the candidates' own links say: two towns lie in one state, and several near misses have one parent."""

import numpy as np

from linkwalk.linking.features.signals.topics import votes_for
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.runtime.ragged import Ragged, maxima

HUB = 50_000  # links; sharing a neighbour that has so many says nothing


def neighbours(table: FeatureTable) -> Features:
    """Describe the votes of the other candidates for this one, and for what it links to."""
    entities, targets = (
        table.kb.entities,
        table.kb.entities.targets(table.candidates.entities),
    )
    # Each candidate's list is itself, and then what it links to.
    starts = targets.starts + np.arange(len(table) + 1)
    is_self, values = np.zeros(starts[-1], np.bool_), np.empty(starts[-1], np.int64)
    is_self[starts[:-1]] = True
    values[starts[:-1]], values[~is_self] = entities.link_key(table.entities), targets.values
    things = Ragged(starts, values)
    owners = things.owners
    links = np.zeros(len(values))
    which, rows = entities.by_link_key(targets.values.astype(np.int64), 1)
    links[(~is_self).nonzero()[0][which]] = entities.links(rows)
    rarity = np.maximum(1 - np.log1p(links) / np.log(HUB), 0)
    trust, found = table.trust(), {}
    for name, flatness in (("neighbour", 1), ("possible_neighbour", 4)):
        others, own = votes_for(table, things, table.shares(flatness) * trust)
        found[f"shared_{name}"] = trust * 3 * maxima(owners, np.log1p(others) * rarity * ~is_self, len(table))
    return found | {
        "linked_from_others": trust * np.log1p(others[is_self]),
        "parent_of_rivals": 3 * own[is_self],
    }
