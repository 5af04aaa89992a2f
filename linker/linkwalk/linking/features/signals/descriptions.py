"""Whether the document has the words of the entity's description."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.nearness import Phrases, Placed, nearest
from linkwalk.linking.mentions.tables import NONE
from linkwalk.linking.spans.usage import word_rarity
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.hashing import Index, last_with
from linkwalk.runtime.ragged import Lists, holds, list_of, paired

PADDING = 10  # words; so that a match or two in a very short description says little


class SharedWords(NamedTuple):
    """Each description's `words`. Each that the mention lacks has its nearest place, closeness and rarity."""

    words: Lists
    places: Ints
    closeness: Floats
    rarity: Floats


def descriptions(table: FeatureTable) -> Inputs:
    """Describe how many of the description's words the piece has. Rare ones count for more, and so do nearby ones."""
    batch = table.batch
    entities = table.marks, table.named
    mentions = batch.placed, batch.distinctive.sizes, batch.piece_words
    return _described(len(table), table.starts, shared_words(table), mentions, entities)


def shared_words(table: FeatureTable) -> SharedWords:
    """Look for the words of each description round its mention."""
    batch, words = table.batch, table.kb.entities.description(table.entities)
    places, closeness = _found(words.lists, table.groups, batch.placed, batch.word_phrases)
    shared = closeness.nonzero()[0]
    rarity = np.zeros(len(places), np.float32)
    rarity[shared] = word_rarity(table.kb, batch.passage.words.tokens.hashes[places[shared]])
    return SharedWords(words.lists, places, closeness, rarity)


@kernel
def _found(words: Lists, groups: Ints, placed: Placed, phrases: Phrases) -> tuple[Ints, Floats]:
    places = np.full(len(words.values), NONE)
    closeness = np.zeros(len(words.values), np.float32)
    for row, group in enumerate(groups):
        for word in range(words.starts[row], words.starts[row + 1]):
            if not holds(list_of(placed.words, group), words.values[word]):
                places[word], closeness[word] = nearest(phrases, placed, group, words.values[word])
    return places, closeness


@feature_kernel
def _described(
    features: Array,
    starts: Ints,
    shared: SharedWords,
    mentions: tuple[Placed, Ints, Index],
    entities: tuple[Array, ...],
) -> None:
    placed, wanted, piece_words = mentions
    marks, named = entities
    word_starts, words = shared.words
    for group, piece in enumerate(placed.pieces):
        best = 0.0
        for row in range(starts[group], starts[group + 1]):
            own, size = features[row], PADDING
            in_mention, in_text, rare, nearby = 0, 0, 0.0, 0.0
            for word in range(word_starts[row], word_starts[row + 1]):
                if holds(list_of(placed.words, group), words[word]):
                    in_mention += 1
                else:
                    size += 1
                    in_text += last_with(piece_words, paired(piece, words[word])) >= 0
                    rare += shared.rarity[word]
                    nearby += shared.rarity[word] * shared.closeness[word]
            own.has_abstract = marks[row] & schema.DESCRIBED != 0
            own.abstract_in_text = 4 * in_text / size
            own.rare_words = np.log1p(rare * 4 / np.sqrt(size))
            own.rare_words_nearby = np.log1p(nearby * 8 / np.sqrt(size))
            own.abstract_has_name = not named[row] and in_mention >= wanted[group] > 0
            best = max(best, own.rare_words_nearby)
        for row in range(starts[group], starts[group + 1]):
            if word_starts[row] < word_starts[row + 1]:
                features[row].rare_words_lag = features[row].rare_words_nearby - best
