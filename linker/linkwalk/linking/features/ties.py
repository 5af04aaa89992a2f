"""Finds the namesakes that nothing tells apart: neither the text, nor how well known they are."""

import numpy as np

from linkwalk.linking.features.signals import profiles
from linkwalk.linking.features.table import FeatureTable
from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.ragged import numbered, paired
from linkwalk.text.tokens import mixed

_PRECISION = 10_000  # features that differ by less than one part in so many are equal
# These say how fully an entity's record is filled in, and what kind of thing it is, whatever the text says.
_OF_THE_RECORD = frozenset({"has_abstract", "other_names", "typed", "person", "place", "concept", "work"})
_FITS = "nearby_fit", "text_fit", "word_fit", "beside_fit", "topic_fit"
_CHANCE_FIT = 0.25  # a profile comes this close to words that have nothing to do with it


def evened_scores(table: FeatureTable) -> Floats:
    """Return the scores, in which such namesakes have the mean of theirs, so that each gets the same share."""
    name_keys = table.keys[:, 0]
    namesakes = numbered(paired(table.groups, name_keys))[1]
    rows = (np.bincount(namesakes)[namesakes] > 1).nonzero()[0]
    if not len(rows):
        return table.scores
    names, values = table.inputs()
    evidence = values[rows] * [name not in _OF_THE_RECORD for name in names]
    is_faint = evidence[:, [name in _FITS for name in names]].max(axis=1, initial=0) < _CHANCE_FIT
    evidence[np.ix_(is_faint, [name in profiles.FEATURES for name in names])] = 0
    rounded = np.rint(evidence * _PRECISION).astype(np.int64)
    ties = numbered(paired(namesakes[rows], rounded @ mixed(np.arange(1, rounded.shape[1] + 1))))[1]
    scores = table.scores.copy()
    scores[rows] = (np.bincount(ties, scores[rows]) / np.bincount(ties))[ties]
    return scores
