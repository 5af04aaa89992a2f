"""How close the entity's label and description are in meaning to the text. It needs `--encoder`."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.mentions.tables import Batch
from linkwalk.runtime.arrays import Floats
from linkwalk.text.encoder import TextEncoder, encoder_of, unit
from linkwalk.text.meanings import read_meanings


def meaning(table: FeatureTable) -> Features:
    """Describe the cosines between the entity's meaning and that of the mention, of its neighbours and of the piece."""
    of_mention = nearby = of_text = np.zeros(len(table), np.float32)
    if model := table.kb.about.encoder:
        read = np.concatenate(list(_read(encoder_of(model), table.batch)))[table.groups]
        own = unit(table.kb.entities.meaning(table.entities))
        of_mention, nearby, of_text = 3 * np.einsum("ijk,ik->ji", read, own)
    described = table.has(schema.DESCRIBED)  # a label alone is closer to any mention, and says less
    return {
        "mention_meaning": of_mention,
        "nearby_meaning": nearby,
        "text_meaning": of_text,
        "described_mention_meaning": of_mention * described,
        "described_nearby_meaning": nearby * described,
        "described_text_meaning": of_text * described,
    }


def _read(encoder: TextEncoder, batch: Batch) -> Iterator[Floats]:
    """Yield the three vectors of each group, a piece at a time."""
    for piece, (first, stop) in zip(batch.pieces, pairwise(batch.group_starts.tolist()), strict=True):
        if first < stop:
            names = batch.names.texts[batch.groups.names[first:stop]].tolist()
            occurrences = batch.occurrences[slice(*batch.occurrences[:, 0].searchsorted([first, stop]))]
            yield read_meanings(encoder, piece.text, names, occurrences - [first, 0, 0])
