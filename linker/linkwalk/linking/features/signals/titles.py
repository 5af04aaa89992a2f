"""Whether the document has the words that the title adds to the mention."""

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.nearness import Phrases, Placed, nearest
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.hashing import Index, last_with
from linkwalk.runtime.ragged import Lists, holds, list_of, paired
from linkwalk.text.language import DIGITS, FUNCTION, WORK


def titles(table: FeatureTable) -> Inputs:
    """Describe the words that the title adds, and where the text has them."""
    batch = table.batch
    return _described(
        len(table),
        table.groups,
        table.title.lists,
        table.marks,
        batch.placed,
        batch.piece_words,
        batch.word_phrases,
    )


@feature_kernel
def _described(
    features: Array,
    groups: Ints,
    titles: Lists,
    marks: Array,
    placed: Placed,
    piece_words: Index,
    phrases: Phrases,
) -> None:
    for row, own in enumerate(features):
        group, title = groups[row], list_of(titles, row)
        piece, mention = placed.pieces[group], list_of(placed.words, group)
        added = in_text = 0
        nearby, shares_a_word = 0.0, False
        for word in title:
            if holds(mention, word):
                shares_a_word = True
            elif not word & FUNCTION:
                added += 1
                if last_with(piece_words, paired(piece, word)) >= 0:
                    in_text += 1
                    nearby += np.sqrt(nearest(phrases, placed, group, word)[1])
                elif word & DIGITS:
                    own.unseen_number = True
        if added:
            own.extra_words = min(added, 4) / 4
            own.title_in_text = in_text / added
            own.title_nearby = nearby / added
            own.work = marks[row] & schema.QUALIFIED != 0 and title[-1] & WORK != 0
            is_spelled_out = shares_a_word
            for place in range(1, len(title) * shares_a_word):
                is_spelled_out &= (
                    last_with(piece_words, paired(paired(piece, title[place - 1]), title[place])) >= 0
                )
            own.title_spelled_out = is_spelled_out
