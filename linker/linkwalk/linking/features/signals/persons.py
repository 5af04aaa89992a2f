"""Whether the entity agrees with a title such as "Mrs." or a suffix such as "Jr." beside the name."""

from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.persons import generations_of, word_values
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Ints
from linkwalk.text.given_names import FEMALE_NAMES, MALE_NAMES
from linkwalk.text.word_lists import FEMALE_TITLES, MALE_TITLES

_BY_SEX = FEMALE_NAMES | FEMALE_TITLES, MALE_NAMES | MALE_TITLES


def persons(table: FeatureTable) -> Inputs:
    """Describe whether the sex and the generation that the text gives are those of the entity's name."""
    title, groups = table.title, table.batch.groups
    words = title.starts, word_values(*_BY_SEX)(title.values), generations_of(title.values)
    name_sizes = table.kb.entities.name_size(table.entities)
    return _described(len(table), table.groups, groups.sexes, groups.generations, words, name_sizes)


@feature_kernel
def _described(
    features: Array, groups: Ints, sexes: Ints, generations: Ints, words: tuple[Ints, ...], name_sizes: Array
) -> None:
    starts, word_sexes, word_generations = words
    for row, own in enumerate(features):
        if sexes[groups[row]] and name_sizes[row] > 1 and word_sexes[starts[row]]:
            own.same_sex = word_sexes[starts[row]] == sexes[groups[row]]
            own.other_sex = not own.same_sex
        if generations[groups[row]]:
            generation = 0
            for word in range(starts[row], starts[row + 1]):
                generation = max(generation, word_generations[word])
            own.same_generation = generation == generations[groups[row]]
            own.other_generation = generation > 0 and not own.same_generation
            own.no_generation = generation == 0
