"""How likely the entity is before any context: PageRank, popularity, and how links have used the name."""

import numpy as np

from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.linking.candidates.candidates import NAMED
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.runtime.arrays import Array, Floats

ANCHOR_USES = 200  # the weights were fitted on few anchors, so a full dump's counts are scaled down to this


def prior(table: FeatureTable) -> Features:
    """Describe how well known the entity is, and how often links use this name for it."""
    found = table.candidates
    rank = np.log(np.maximum(table.kb.entities.pagerank(table.entities) / UNLINKED_PAGERANK, 1)) / 5
    named, popularity = found.routes & NAMED > 0, np.log1p(table.kb.entities.popularity(table.entities)) / 10
    return {
        "pagerank": rank,
        "pagerank_named": rank * named,
        "pagerank_listed": rank * (found.by("listed") & ~found.by("title")),
        # Users count it in any unit, so it is measured against the group's most popular namesake.
        "popularity": np.minimum(popularity - table.best(popularity * named), 0),
        "anchored": found.uses > 0,
        "anchor_count": np.log1p(np.minimum(found.uses, found.share * ANCHOR_USES)) / 5,
        "anchor_share": found.share * found.uses / (found.uses + 1),
        "other_names": np.log1p(table.kb.entities.redirects(table.entities)) / 3,
    }


def usage(table: FeatureTable) -> Features:
    """Set each candidate's counts against those of its rivals, which takes out the size of the graph."""
    found = table.candidates
    named = table.named | found.by("longer")

    def lag(values: Array) -> Floats:
        return np.minimum(values - table.best(values * named), 0)

    links, uses = table.links, table.kb.entities.uses(table.entities)
    # How often the name is a link's text at all, which says how far its shares can be believed.
    name_uses = table.best(found.uses / np.maximum(found.share, 1e-9))
    believed = name_uses / (name_uses + 3)
    return {
        "links_lag": lag(np.log1p(links) / 5),
        "uses_lag": lag(np.log1p(uses) / 5),
        "anchor_odds": believed * np.log(found.share + 1 / (name_uses + 3)).clip(-6, 0) / 3,
        "anchor_lag": believed * lag(found.share),
        "unanchored": believed * (found.uses == 0),
        "share_of_entity_uses": found.uses / (np.maximum(uses, found.uses) + 3),
        "other_form_share": found.other_form_share * (1 - believed),
    }
