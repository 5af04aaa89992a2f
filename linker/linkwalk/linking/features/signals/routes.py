"""How a page with the very name, or a form of it, leads to the entity."""

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.candidates.candidates import NAMED, ROUTES, Candidates
from linkwalk.linking.features.table import FeatureTable
from linkwalk.models.network import Inputs, bits_of, feature_kernel, inputs_of
from linkwalk.runtime.arrays import Array, Flags
from linkwalk.text.writing import IN_CAPITALS

STEEPNESS = 4  # a name that is half alike is hardly alike; set by hand
_TITLE, _REDIRECT, _LISTED = ROUTES["title"], ROUTES["redirect"], ROUTES["listed"]
_LONGER, _STEMMED, _TYPO = ROUTES["longer"], ROUTES["stemmed"], ROUTES["typo"]
_IN_REGION = ROUTES["in_region"] | ROUTES["with_qualifier"]
_AS_THEY_ARE = {
    name: bit
    for name, bit in ROUTES.items()
    if name not in ("title", "listed", "longer", "stemmed", "inherited")
}


def routes(table: FeatureTable) -> Inputs:
    """Describe the ways in which the entity was reached, and whether a rival has a better one."""
    found, kb, groups = table.candidates, table.kb, table.batch.groups
    same_spelling = kb.entities.spelling(table.entities) == table.batch.names.spellings[table.names]
    written = kb.pages.written(found.pages)
    described = _described(
        len(table), found, table.marks, written, same_spelling, groups.lower_case, groups.capitals
    )
    return described.beside(bits_of(found.routes, _AS_THEY_ARE))


@feature_kernel
def _described(
    features: Array,
    found: Candidates,
    marks: Array,
    written: Array,
    same_spelling: Flags,
    lower: Flags,
    upper: Flags,
) -> None:
    of_groups = np.zeros(len(lower), np.int64)
    for row, group in enumerate(found.groups):
        of_groups[group] |= found.routes[row]
    for row, own in enumerate(features):
        by, group = found.routes[row], found.groups[row]
        is_title = by & _TITLE != 0
        is_qualified = marks[row] & schema.QUALIFIED != 0
        own.title = is_title and not is_qualified
        own.qualified_title = is_title and is_qualified
        own.listed = by & (_LISTED | _REDIRECT) == _LISTED
        own.longer = by & (_LONGER | NAMED) == _LONGER
        own.stemmed = by & ~_TYPO == _STEMMED
        own.outnamed = by & (_TITLE | _REDIRECT) == 0 and of_groups[group] & (_TITLE | _REDIRECT) != 0
        own.other_region = by & _IN_REGION == 0 and of_groups[group] & _IN_REGION != 0
        own.similarity = found.similarity[row] ** STEEPNESS
        own.same_spelling = same_spelling[row]
        own.lower_case_named = lower[group] and marks[row] & schema.LOWER_CASE == 0
        own.capitals_differ = upper[group] and is_title and written[row] & IN_CAPITALS == 0


def looseness(table: FeatureTable) -> Inputs:
    """Describe a loose match, since fame says little about an entity that the name only resembles."""
    is_loose = table.trust < 1
    features = {
        "loose_similarity": is_loose * table.candidates.similarity,
        "loose_pagerank": is_loose * table["prior"]["pagerank"],
    }
    return inputs_of(features, len(table))
