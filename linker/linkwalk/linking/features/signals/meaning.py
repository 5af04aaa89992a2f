"""How close the entity's label and description are in meaning to the text. It needs `--encoder`."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.tables import Batch
from linkwalk.models.network import Inputs
from linkwalk.runtime.arrays import Floats
from linkwalk.text.encoder import TextEncoder, encoder_of, unit
from linkwalk.text.meanings import read_meanings

_NAMES = tuple(
    f"{kind}{part}_meaning" for kind in ("", "described_") for part in ("mention", "nearby", "text")
)


def meaning(table: FeatureTable) -> Inputs:
    """Describe the cosines between the entity's meaning and that of the mention, of its neighbours and of the piece."""
    if not (model := table.kb.about.encoder):
        return Inputs.zeros(_NAMES, len(table))
    read = np.concatenate(list(_read(encoder_of(model), table.batch)))[table.groups]
    cosines = 3 * np.einsum("ijk,ik->ij", read, unit(table.kb.entities.meaning(table.entities)))
    is_described = table.marks & schema.DESCRIBED > 0  # a label alone is closer to any mention, and says less
    return Inputs(_NAMES, np.hstack([cosines, cosines * is_described[:, None]]).astype(np.float32, order="C"))


def _read(encoder: TextEncoder, batch: Batch) -> Iterator[Floats]:
    """Yield the three vectors of each group, a piece at a time."""
    for piece, (first, stop) in zip(batch.pieces, pairwise(batch.group_starts.tolist()), strict=True):
        if first < stop:
            names = batch.names.texts[batch.groups.names[first:stop]].tolist()
            occurrences = batch.occurrences[slice(*batch.occurrences[:, 0].searchsorted([first, stop]))]
            yield read_meanings(encoder, piece.text, names, occurrences - [first, 0, 0])
