"""How far the mention and the closest of the entity's names say the same, word by word and as a whole."""

import numpy as np

from linkwalk.linking.features.table import Features, FeatureTable


def wording(table: FeatureTable) -> Features:
    """Describe the words that the two names share, and how close they are in meaning."""
    found = table.candidates
    loose = ~table.named
    both = np.sqrt(found.covered * found.covering)
    is_encoded = table.kb.about.encoded_names  # an encoder's cosines have weights of their own
    alike = 4 * np.maximum(found.meaning - 0.5, 0)
    is_closest = (found.meaning > 0) & (found.meaning >= table.best(found.meaning))
    return {
        "same_words": both**2,
        "loose_words": loose * both,
        "loose_covering": loose * found.covering,
        "broader": loose & (found.covering > 0.99),
        "narrower": loose & (found.covered > 0.99),
        "name_meaning": alike * is_encoded,
        "closest_meaning": is_closest * is_encoded,
        "name_vector": alike * (not is_encoded),
        "closest_vector": is_closest * (not is_encoded),
    }
