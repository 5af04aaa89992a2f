"""Whether the document has the words that the title adds to the mention."""

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.mentions.stating import word_phrases
from linkwalk.runtime.ragged import found_in, paired
from linkwalk.text.language import DIGITS, WORK, marked


def titles(table: FeatureTable) -> Features:
    """Describe the words that the title adds, and where the text has them."""
    batch, title, added = table.batch, table.title, table.added
    sizes, owners = added.sizes, title.owners
    in_text = found_in(paired(table.pieces[added.owners], added.values), batch.piece_words)
    nearby = word_phrases(batch).nearest(batch, table.groups[added.owners], added.values)[1] ** 0.5
    share = added.totals(in_text) / np.maximum(sizes, 1)
    is_last = np.append(owners[1:] != owners[:-1], True)[: len(owners)]
    pairs = paired(batch.piece_words[:-1], np.append(batch.passage.words.codes, batch.written.values)[1:])
    is_within = np.append(np.ones(len(batch.passage), np.bool_), np.diff(batch.written.owners) == 0)
    followed = found_in(
        paired(paired(table.pieces[owners], title.values), np.roll(title.values, -1)),
        pairs[is_within[: len(pairs)]],
    )
    return {
        "extra_words": np.minimum(sizes, 4) / 4,
        "title_in_text": share,
        "title_nearby": added.totals(nearby) / np.maximum(sizes, 1),
        "work": table.has(schema.QUALIFIED)
        & (title.totals(is_last & marked(title.values, WORK)) > 0)
        & (sizes > 0),
        "title_spelled_out": (title.totals(followed | is_last) == title.sizes)
        & (title.totals(table.in_mention) > 0)
        & (sizes > 0),
        "unseen_number": added.totals(marked(added.values, DIGITS) & ~in_text) > 0,
    }
