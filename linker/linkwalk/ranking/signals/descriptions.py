"""Whether the document has the words of the entity's description."""

from linkwalk.ranking.view import Features, View
from linkwalk.store.extract import tables
from linkwalk.types.ragged import among, paired

PADDING = 10  # words; so that a match or two in a very short description says little


def descriptions(view: View) -> Features:
    found, context = view.candidates, view.context
    words = view.extract.entities.lists("description", found.entities)
    keys = paired(found.slots.repeat(words.sizes), words.values)
    others = ~among(keys, context.own)
    scale = 4 / (words.totals(others) + PADDING)
    wanted = context.telling.sizes[found.slots]
    return {
        "has_abstract": view.has(tables.DESCRIBED),
        "abstract_in_text": words.totals(others & among(words.values, context.words)) * scale,
        "abstract_nearby": words.totals(others & among(keys, context.nearby)) * scale,
        "abstract_has_name": ~found.named & (wanted > 0) & (words.totals(~others) >= wanted),
    }
