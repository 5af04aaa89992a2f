"""How likely the entity is before any context: PageRank, popularity, and how links have used the name."""

import numpy as np

from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.linking.candidates.candidates import NAMED, ROUTES, Candidates
from linkwalk.linking.features.table import FeatureTable
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.compiled import non_allocating

ANCHOR_USES = 200  # the weights were fitted on few anchors, so a full dump's counts are scaled down to this
_TITLE, _LISTED, _LONGER = ROUTES["title"], ROUTES["listed"], ROUTES["longer"]


def prior(table: FeatureTable) -> Inputs:
    """Describe how well known the entity is, and how often links use this name for it.

    Counts are also set against those of its rivals, which takes out their unit and the size of the graph.
    """
    entities, rows = table.kb.entities, table.entities
    counts = (
        entities.pagerank(rows),
        entities.popularity(rows),
        entities.redirects(rows),
        table.links,
        entities.uses(rows),
    )
    return _described(len(table), table.candidates, table.starts, counts)


@feature_kernel
def _described(features: Array, found: Candidates, starts: Ints, counts: tuple[Array, ...]) -> None:
    ranks, popularity, redirects, links, entity_uses = counts
    for group in range(len(starts) - 1):
        most_popular = most_links = most_uses = best_share = name_uses = 0.0
        for row in range(starts[group], starts[group + 1]):
            name_uses = max(name_uses, found.uses[row] / max(found.share[row], 1e-9))
            if found.routes[row] & NAMED:
                most_popular = max(most_popular, popularity[row])
            if found.routes[row] & (NAMED | _LONGER) or found.uses[row]:
                most_links = max(most_links, links[row])
                most_uses = max(most_uses, entity_uses[row])
                best_share = max(best_share, found.share[row])
        # The more often the name is a link's text, the surer its shares.
        believed = name_uses / (name_uses + 3)

        for row in range(starts[group], starts[group + 1]):
            own, uses, share = features[row], found.uses[row], found.share[row]
            own.pagerank = np.log(max(ranks[row] / UNLINKED_PAGERANK, 1)) / 5
            own.pagerank_named = own.pagerank * (found.routes[row] & NAMED != 0)
            own.pagerank_listed = own.pagerank * (found.routes[row] & (_LISTED | _TITLE) == _LISTED)
            own.popularity = _lag(popularity[row], most_popular) / 10
            own.other_names = np.log1p(np.float32(redirects[row])) / 3
            own.links_lag = _lag(links[row], most_links) / 5
            own.uses_lag = _lag(entity_uses[row], most_uses) / 5
            own.anchored = uses > 0
            own.unanchored = believed * (uses == 0)
            own.anchor_count = np.log1p(min(uses, share * ANCHOR_USES)) / 5
            own.anchor_share = share * uses / (uses + 1)
            log_share = np.log(share + 1 / (name_uses + 3))
            own.anchor_odds = believed * min(max(log_share, -6), 0) / 3
            own.anchor_lag = believed * min(share - best_share, 0)
            own.share_of_entity_uses = uses / (max(entity_uses[row], uses) + 3)
            own.other_form_share = found.other_form_share[row] * (1 - believed)


@non_allocating
def _lag(count: float, most: float) -> float:
    """Return how far the logarithm of a count is behind that of the highest."""
    return float(np.log(np.float32((1 + count) / (1 + most)))) if count < most else 0.0
