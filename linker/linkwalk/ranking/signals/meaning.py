"""How close the entity's label and description are in meaning to the text. It needs `--encoder`."""

import numpy as np

from linkwalk.ranking.view import Features, View
from linkwalk.store.extract import tables
from linkwalk.text.encoder import unit


def meaning(view: View) -> Features:
    if view.context.meanings is None:
        return {}
    read = view.context.meanings[view.candidates.slots]
    of_mention, nearby, of_text = 3 * np.einsum("ijk,ik->ji", read, unit(view.entity("meaning")))
    described = view.has(tables.DESCRIBED)  # a label alone is closer to any mention, and says less
    return {
        "mention_meaning": of_mention,
        "nearby_meaning": nearby,
        "text_meaning": of_text,
        "described_mention_meaning": of_mention * described,
        "described_nearby_meaning": nearby * described,
        "described_text_meaning": of_text * described,
    }
