"""What the document's other names say of a group, which may be short for one of them."""

from typing import Any

import numpy as np

from linkwalk.linking.candidates.candidates import ROUTES, Candidates
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.coreference import ACRONYM, FIRST_WORDS, LAST_WORDS, SAME, SURNAME
from linkwalk.linking.mentions.tables import NONE, Antecedents
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import non_allocating
from linkwalk.runtime.ragged import holds

DOUBT = 4  # the power of a loose match's trust; a name that is only alike hands little down. Set by hand.
_INHERITED = ROUTES["inherited"]


def references(table: FeatureTable) -> Inputs:
    """Describe how likely each candidate is for the fuller names that its mention may stand for."""
    batch, groups = table.batch, table.batch.groups
    likelihoods = table.shares() * table.trust**DOUBT
    offsets = batch.mentions.starts[groups.firsts]
    columns = groups.referents, batch.name_keys, offsets, groups.is_context, groups.entities
    return _described(
        len(table), table.candidates, table.starts, table.named, likelihoods, batch.antecedents, columns
    )


@feature_kernel
def _described(
    features: Array,
    found: Candidates,
    starts: Ints,
    named: Flags,
    likelihoods: Floats,
    antecedents: Antecedents,
    columns: tuple[Array, ...],
) -> None:
    referents, name_keys, offsets, is_context, fixed = columns
    for pair, short in enumerate(antecedents.short):
        long, way = antecedents.long[pair], antecedents.ways[pair]
        is_last = referents[short] == name_keys[long]
        is_known = (
            fixed[long] != NONE or is_context[long] or holds(named[starts[long] : starts[long + 1]], True)
        )
        for row in range(starts[short], starts[short + 1]):
            own, chance = features[row], np.float32(0)
            for source in range(starts[long], starts[long + 1]):
                chance += likelihoods[source] * (found.entities[source] == found.entities[row])
            own.same = max(own.same, chance * (way == SAME))
            own.surname = max(own.surname, chance * (way == SURNAME))
            own.last_words = max(own.last_words, chance * (way == LAST_WORDS))
            own.first_words = max(own.first_words, chance * (way == FIRST_WORDS))
            own.acronym = max(own.acronym, chance * (way == ACRONYM))
            own.last_namesake = max(own.last_namesake, chance * is_last)
            own.earlier_namesake = max(own.earlier_namesake, chance * (referents[short] != 0 and not is_last))
            own.introduced = max(own.introduced, chance * (max(offsets[long], 0) < offsets[short]))
            own.named_in_context = max(own.named_in_context, chance * is_context[long])
            # This is the same for all of a group, so it lowers only the confidence.
            own.stranger = own.stranger > 0 or (way == SURNAME and not is_known)
            if found.routes[row] & _INHERITED:
                own.only_inherited = inherited(own)
                own.not_inherited = 1 - inherited(own)


@non_allocating
def inherited(features: Any) -> Any:
    """Return how likely a candidate is for a fuller name that its mention may stand for in any way."""
    return max(features.same, features.surname, features.last_words, features.first_words, features.acronym)
