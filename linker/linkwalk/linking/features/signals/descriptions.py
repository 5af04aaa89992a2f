"""Whether the document has the words of the entity's description."""

from linkwalk.kb import schema
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.runtime.ragged import found_in, paired

PADDING = 10  # words; so that a match or two in a very short description says little


def descriptions(table: FeatureTable) -> Features:
    """Describe how many of the description's words the piece has, and how many stand near the mention."""
    batch = table.batch
    words = table.kb.entities.description(table.entities)
    keys = paired(table.groups[words.owners], words.values)
    others = ~found_in(keys, batch.own_words)
    in_text = found_in(paired(table.pieces[words.owners], words.values), batch.piece_words)
    scale = 4 / (words.totals(others) + PADDING)
    wanted = batch.distinctive.sizes[table.groups]
    return {
        "has_abstract": table.has(schema.DESCRIBED),
        "abstract_in_text": words.totals(others & in_text) * scale,
        "abstract_nearby": words.totals(others & found_in(keys, batch.nearby_words)) * scale,
        "abstract_has_name": ~table.named & (wanted > 0) & (words.totals(~others) >= wanted),
    }
