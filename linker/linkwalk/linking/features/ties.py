"""Finds the namesakes that nothing tells apart: neither the text, nor how well known they are."""

from functools import cache

import numpy as np

from linkwalk.linking.features.signals import profiles
from linkwalk.linking.features.table import FeatureTable
from linkwalk.runtime.arrays import Flags, Floats, Ints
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
    is_evidence, is_fit, is_of_profile, multipliers = _kinds_of(table.inputs.names)
    evidence = table.inputs.values[rows] * is_evidence
    is_faint = (evidence[:, is_fit] < _CHANCE_FIT).all(axis=1, keepdims=True)
    evidence[is_faint & is_of_profile] = 0
    rounded = np.rint(evidence * _PRECISION).astype(np.int64)
    ties = numbered(paired(namesakes[rows], rounded @ multipliers))[1]
    scores = table.scores.copy()
    scores[rows] = (np.bincount(ties, scores[rows]) / np.bincount(ties))[ties]
    return scores


@cache
def _kinds_of(names: tuple[str, ...]) -> tuple[Flags, Flags, Flags, Ints]:
    """Return whether each feature is evidence, is a fit and is of the profile, and a number to hash it by."""
    is_evidence = ~np.isin(names, list(_OF_THE_RECORD))
    return (
        is_evidence,
        np.isin(names, _FITS),
        np.isin(names, profiles.FEATURES),
        mixed(np.arange(1, len(names) + 1)),
    )
