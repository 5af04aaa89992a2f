"""How far the mention and the closest of the entity's names say the same, word by word and as a whole."""

import numpy as np

from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.features.table import FeatureTable
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Flags, Floats


def wording(table: FeatureTable) -> Inputs:
    """Describe the words that the two names share, and how close they are in meaning."""
    found = table.candidates
    return _described(len(table), found, table.named, table.best(found.meaning), table.kb.about.encoded_names)


@feature_kernel
def _described(features: Array, found: Candidates, named: Flags, closest: Floats, is_encoded: bool) -> None:
    for row, own in enumerate(features):
        covered, covering, meaning = found.covered[row], found.covering[row], found.meaning[row]
        own.same_words = covered * covering
        if not named[row]:
            own.loose_words = np.sqrt(covered * covering)
            own.loose_covering = covering
            own.broader, own.narrower = covering > 0.99, covered > 0.99
        likeness = 4 * max(meaning - 0.5, 0)
        is_closest = meaning > 0 and meaning >= closest[row]
        if is_encoded:  # an encoder's cosines have weights of their own
            own.name_meaning, own.closest_meaning = likeness, is_closest
            own.lagging_meaning = 4 * (meaning - closest[row]) * (meaning != 0)
        else:
            own.name_vector, own.closest_vector = likeness, is_closest
