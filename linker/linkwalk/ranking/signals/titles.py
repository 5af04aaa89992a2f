"""Whether the document has the words that the title adds to the mention."""

import numpy as np

from linkwalk.ranking.view import Features, View
from linkwalk.store.extract import tables
from linkwalk.text.language import DIGITS, WORK, marked
from linkwalk.types.ragged import among, paired


def titles(view: View) -> Features:
    context, title, added = view.context, view.title, view.added
    sizes, owners = added.sizes, title.owners
    in_text = among(added.values, context.words)
    nearby = among(paired(view.candidates.slots.repeat(sizes), added.values), context.nearby)
    share = added.totals(in_text) / np.maximum(sizes, 1)
    is_last = np.append(owners[1:] != owners[:-1], True)[: len(owners)]
    followed = among(paired(title.values, np.roll(title.values, -1)), context.pairs)
    return {
        "extra_words": np.minimum(sizes, 4) / 4,
        "title_in_text": share,
        "title_nearby": added.totals(nearby) / np.maximum(sizes, 1),
        "qualifier_in_text": share * view.has(tables.QUALIFIED | tables.HAS_COMMA),
        "work": view.has(tables.QUALIFIED)
        & (title.totals(is_last & marked(title.values, WORK)) > 0)
        & (sizes > 0),
        "title_spelled_out": (title.totals(followed | is_last) == title.sizes)
        & (title.totals(view.in_mention) > 0)
        & (sizes > 0),
        "other_title": (title.totals(view.in_mention) == 0)
        & view.candidates.by("listed")
        & (view["initials"] == 0),
        "unseen_number": added.totals(marked(added.values, DIGITS) & ~in_text) > 0,
    }
