"""Finds the namesakes that nothing tells apart: neither the text, nor how well known they are."""

import numpy as np

from linkwalk.linking.features.table import FeatureTable
from linkwalk.runtime.arrays import Ints
from linkwalk.runtime.ragged import paired

# These say how fully an entity's record is filled in, and what kind of thing it is, whatever the text says.
_OF_THE_RECORD = frozenset({"has_abstract", "other_names", "typed", "person", "place", "concept", "work"})


def with_ties_evened(table: FeatureTable) -> FeatureTable:
    """Give such namesakes the mean of their scores, so that each has the same share."""
    ties = tie_numbers(table)
    means = np.bincount(ties, table.scores) / np.bincount(ties)
    return table.with_scores(means[ties].astype(np.float32))


def tie_numbers(table: FeatureTable) -> Ints:
    """Number the candidates so that those which nothing tells apart share a number."""
    name_keys = table.kb.entities.keys(table.entities)[:, 0]
    numbers = np.unique(paired(table.groups, name_keys), return_inverse=True)[1]
    namesakes = (np.bincount(numbers)[numbers] > 1).nonzero()[0]
    if not len(namesakes):
        return numbers
    evidence = [values[namesakes] for name, values in table.features.items() if name not in _OF_THE_RECORD]
    rows = np.column_stack([numbers[namesakes], *evidence]).round(4) + 0  # adding 0 turns -0.0 into 0.0
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    numbers[namesakes] = len(numbers) + np.unique(as_bytes, return_inverse=True)[1]
    return np.unique(numbers, return_inverse=True)[1]
