"""The method of `paper`: the objective of Algorithm 1, as published."""

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.features.scored import Scored
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.tables import Batch
from linkwalk.linking.settings import Settings
from linkwalk.models.network import Network, inputs_of


def paper_scores(kb: KnowledgeBase, batch: Batch, candidates: Candidates, settings: Settings) -> Scored:
    """Score each candidate by its similarity and its PageRank."""
    weights = {
        "similarity": settings.string_weight,
        "pagerank": settings.pagerank_weight,
        "coherence": 1 - settings.string_weight - settings.pagerank_weight,
    }
    table = FeatureTable(kb, batch, candidates)
    # The paper leaves PageRank's scale open. Divided by its maximum it lies in [0, 1], as similarity does.
    rank = kb.entities.pagerank(candidates.entities) / kb.about.max_pagerank
    linear = Network.linear(weights)
    for signal, features in (
        ("routes", {"similarity": candidates.similarity**settings.string_exponent}),
        ("prior", {"pagerank": rank**settings.pagerank_exponent}),
    ):
        table.add(signal, inputs_of(features, len(table)), linear)
    return Scored(table, weights, kb.entities.embedding(candidates.entities), np.ones(len(table), np.float32))
