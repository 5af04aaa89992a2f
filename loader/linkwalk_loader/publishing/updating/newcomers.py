"""Gives new entities a rank and an embedding from their neighbours, until the next full import."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np

from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk_loader.publishing.updating.edit import Edit


def settle_in(edit: Edit, entities: Collection[int]) -> None:
    """Give new entities a rank and an embedding.

    The rank is one step of PageRank, and the embedding is the neighbours' mean.
    """
    around = dict(edit.rows("update/neighbours", ids=list(entities)))
    ranks = [
        UNLINKED_PAGERANK
        + (1 - UNLINKED_PAGERANK)
        * sum((rank or UNLINKED_PAGERANK) / degree for _, rank, degree, _ in neighbours)
        for neighbours in around.values()
    ]
    embeddings = {
        other: packed for neighbours in around.values() for other, _, _, packed in neighbours if packed
    }
    waiting = defaultdict(list)
    for entity, linked in around.items():
        for other, *_ in linked:
            waiting[other].append(entity)
    reached = list(embeddings)
    for source in reached:  # breadth first, so that a newcomer linked only to newcomers gets one too
        for entity in waiting[source]:
            if entity not in embeddings:
                known = [
                    np.frombuffer(embeddings[other], "<f4")
                    for other, *_ in around[entity]
                    if other in embeddings
                ]
                embeddings[entity] = np.mean(known, axis=0).astype("<f4").tobytes()
                reached.append(entity)
    edit.rows(
        "load/set_scores",
        ids=list(around),
        pageranks=ranks,
        embeddings=[embeddings.get(entity) for entity in around],
    )
