"""Whether the document has the words of the entity's description."""

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.mentions.stating import word_phrases
from linkwalk.linking.spans.usage import word_rarity
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.ragged import Ragged, found_in, paired

PADDING = 10  # words; so that a match or two in a very short description says little


def descriptions(table: FeatureTable) -> Features:
    """Describe how many of the description's words the piece has. Rare ones count for more, and so do nearby ones."""
    words, is_own, _, closeness, rarity = shared_words(table)
    in_text = found_in(paired(table.pieces[words.owners], words.values), table.batch.piece_words)
    sizes = words.totals(~is_own) + PADDING
    wanted = table.batch.distinctive.sizes[table.groups]
    nearby = np.log1p(words.totals(rarity * closeness) * 8 / np.sqrt(sizes))
    return {
        "has_abstract": table.has(schema.DESCRIBED),
        "abstract_in_text": 4 * words.totals(in_text & ~is_own) / sizes,
        "rare_words": np.log1p(words.totals(rarity) * 4 / np.sqrt(sizes)),
        "rare_words_nearby": nearby,
        "rare_words_lag": (nearby - table.best(nearby)) * (words.sizes > 0),
        "abstract_has_name": ~table.named & (wanted > 0) & (words.totals(is_own) >= wanted),
    }


def shared_words(table: FeatureTable) -> tuple[Ragged, Flags, Ints, Floats, Floats]:
    """Return each description's words, and for each of those four things.

    They are whether the mention has it, and else its nearest place in the text, its closeness and its rarity.
    """
    batch = table.batch
    words = table.kb.entities.description(table.entities)
    groups = table.groups[words.owners]
    is_own = found_in(paired(groups, words.values), batch.own_words)
    places, closeness = word_phrases(batch).nearest(batch, groups, words.values)
    is_shared = ~is_own & (closeness > 0)
    rarity = np.zeros(len(places), np.float32)
    rarity[is_shared] = word_rarity(table.kb, batch.passage.words.tokens.hashes[places[is_shared]])
    return words, is_own, places, closeness, rarity
