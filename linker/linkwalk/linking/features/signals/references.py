"""What the document's other names say of a group: it may be short for one, and is seldom a second name for one."""

import numpy as np

from linkwalk.linking.candidates.inheritance import of_antecedents
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.mentions.coreference import SURNAME, WAYS
from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.ragged import maxima, numbered, paired

DOUBT = 4  # the power of a loose match's trust; a name that is only alike hands little down. Set by hand.


def references(table: FeatureTable) -> Features:
    """Describe how likely each candidate is for the fuller names that its mention may stand for."""
    found, batch, groups = table.candidates, table.batch, table.batch.groups
    short, long, ways = batch.antecedents
    rows, pairs = of_antecedents(batch, found)
    # A group has each entity once, so a key that is not a candidate's gets a higher number than any of those.
    heirs = numbered(np.append(found.keys, short[pairs] << 32 | found.entities[rows]))[1][len(table) :]
    has_heir = heirs < len(table)
    rows, pairs, heirs = rows[has_heir], pairs[has_heir], heirs[has_heir]
    likelihoods = (table.shares() * np.where(table.fixed, 1, table.trust()) ** DOUBT)[rows]
    is_last = groups.referents[short] == batch.name_keys[long]
    starts = batch.mentions.starts[groups.firsts].clip(0)
    kinds = {way: ways == number for number, way in enumerate(WAYS)} | {
        "last_namesake": is_last,
        "earlier_namesake": (groups.referents[short] != 0) & ~is_last,
        "introduced": starts[long] < starts[short],
        "named_in_context": groups.is_context[long],
    }
    features = {
        name: maxima(heirs, likelihoods * applies[pairs], len(table)) for name, applies in kinds.items()
    }
    handed = maxima(heirs, likelihoods, len(table))
    is_known = (maxima(found.groups, table.named, len(batch)) > 0) | groups.fixed | groups.is_context
    is_stranger = maxima(short, (ways == SURNAME) & ~is_known[long], len(batch))
    return features | {
        "only_inherited": found.by("inherited") * handed,
        "not_inherited": found.by("inherited") * (1 - handed),
        "stranger": is_stranger[
            found.groups
        ],  # the same for all of a group, so it lowers only the confidence
    }


def inherited(table: FeatureTable) -> Floats:
    """Return how likely each candidate is for a fuller name that its mention may stand for in any way."""
    return np.asarray(np.max([table[way] for way in WAYS], axis=0))


def rivals(table: FeatureTable) -> Features:
    """Describe whether another group has the entity under its own name, as "United States" has beside "Washington"."""
    found = table.candidates
    is_own = (
        found.by("title")
        | found.by("redirect")
        | (table["initials"] + table["same_bare"] + table["ends_title"] > 0)
    )
    entities = numbered(paired(table.pieces, found.entities))[1]
    claims = maxima(entities, table.shares() * is_own * table.weights, len(table))[entities]
    related = is_own | (inherited(table) + table["starts_title"] + table["demonym"] > 0)
    return {"taken": claims * ~related}
