"""The method of `paper`: the objective of Algorithm 1, as published."""

import numpy as np

from linkwalk.candidates.candidates import Candidates
from linkwalk.ranking.context import Context
from linkwalk.ranking.scored import Scored, problem_for
from linkwalk.ranking.view import View
from linkwalk.store.extract.tables import Extract
from linkwalk.types.options import Settings

SHARPNESS = 30  # the paper's scores differ by hundredths; this spreads them, and calibrates nothing


def paper_scores(
    extract: Extract, context: Context, candidates: Candidates, settings: Settings, max_pagerank: float
) -> Scored:
    weights = {
        "similarity": settings.string_weight,
        "pagerank": settings.pagerank_weight,
        "coherence": 1 - settings.string_weight - settings.pagerank_weight,
    }
    view = View(extract, context, candidates, np.zeros(len(candidates.slots), np.float32))
    view.add("routes", {"similarity": candidates.similarity**settings.string_exponent}, weights)
    # The paper leaves PageRank's scale open. Divided by its maximum it lies in [0, 1], as similarity does.
    view.add(
        "fame", {"pagerank": (view.entity("pagerank") / max_pagerank) ** settings.pagerank_exponent}, weights
    )
    entities, rows = np.unique(candidates.entities, return_inverse=True)
    vectors = extract.entities.column("embedding", entities)
    return Scored(
        view, weights, problem_for(view, vectors, rows, settings.global_score, weights["coherence"], None)
    )
