"""How far the mention and the closest of the entity's names say the same, word by word and as a whole."""

import numpy as np

from linkwalk.linking.features.table import Features, FeatureTable


def wording(table: FeatureTable) -> Features:
    found = table.candidates
    loose = ~table.named
    both = np.sqrt(found.covered * found.covering)
    return {
        "same_words": both**2,
        "loose_words": loose * both,
        "loose_covering": loose * found.covering,
        "broader": loose & (found.covering > 0.99),
        "narrower": loose & (found.covered > 0.99),
        "name_meaning": 4 * np.maximum(found.meaning - 0.5, 0),
        "closest_meaning": (found.meaning > 0) & (found.meaning >= table.best(found.meaning)),
    }
