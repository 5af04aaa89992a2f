"""Whether the entity agrees with a title such as "Mrs." or a suffix such as "Jr." beside the name."""

import numpy as np

from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.mentions.persons import generations_of, word_values
from linkwalk.runtime.ragged import maxima
from linkwalk.text.given_names import FEMALE_NAMES, MALE_NAMES
from linkwalk.text.word_lists import FEMALE_TITLES, MALE_TITLES

_BY_SEX = FEMALE_NAMES | FEMALE_TITLES, MALE_NAMES | MALE_TITLES


def persons(table: FeatureTable) -> Features:
    """Describe whether the sex and the generation that the text gives are those of the entity's name."""
    title, groups = table.title, table.batch.groups
    asked_sex, asked_generation = groups.sexes[table.groups], groups.generations[table.groups]
    is_several = table.kb.entities.name_size(table.entities) > 1
    sex = word_values(*_BY_SEX)(np.append(title.values, 0)[title.starts[:-1]]) * is_several
    generation = maxima(title.owners, generations_of(title.values), len(table))
    return {
        "same_sex": (asked_sex > 0) & (sex == asked_sex),
        "other_sex": (asked_sex > 0) & (sex > 0) & (sex != asked_sex),
        "same_generation": (asked_generation > 0) & (generation == asked_generation),
        "other_generation": (asked_generation > 0) & (generation > 0) & (generation != asked_generation),
        "no_generation": (asked_generation > 0) & (generation == 0),
    }
