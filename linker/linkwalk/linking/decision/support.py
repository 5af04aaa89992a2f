"""Picks the other mentions that an explanation names, and says how the graph relates each to the winner."""

from collections.abc import Iterator, Sequence

import numpy as np

from linkwalk.linking.features.relatedness import DIRECT, SHARED
from linkwalk.linking.features.scored import Outcome
from linkwalk.text.encoder import unit

SUPPORTERS = 3
LEAST_SHARED = 0.7  # about twice what chance would give
LEAST_COSINE = 0.1


def supporters(outcome: Outcome, group: int, others: Sequence[int]) -> Iterator[tuple[int, float, str]]:
    """Yield the best of the other groups, each with its winner's cosine and relation. Links come first."""
    relations = outcome.table.relations
    winner, rows = outcome.winners[group], outcome.winners[list(others)]
    vectors = unit(outcome.scored.vectors[np.append(rows, winner)])
    cosines = vectors[:-1] @ vectors[-1]
    own = relations.sources == winner
    measures = dict(zip(relations.targets[own].tolist(), relations.measures[own].tolist(), strict=True))
    found = {}
    for other, row, cosine in zip(others, rows.tolist(), cosines.tolist(), strict=True):
        measured = measures.get(row, np.zeros(2))
        if measured[DIRECT]:
            rank, relation = (2, measured[DIRECT]), "links to"
        elif measured[SHARED] > LEAST_SHARED:
            rank, relation = (1, measured[SHARED]), "shares neighbours with"
        elif cosine > LEAST_COSINE:
            rank, relation = (0, cosine), "lies near"
        else:
            continue
        if outcome.table.entities[row] != outcome.table.entities[winner]:
            found[outcome.table.entities[row]] = rank, other, cosine, relation
    for _, other, cosine, relation in sorted(found.values(), reverse=True)[:SUPPORTERS]:
        yield other, cosine, relation
