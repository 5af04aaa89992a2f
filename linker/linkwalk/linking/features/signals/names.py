"""How the mention and the entity's name overlap where they differ."""

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.candidates.candidates import NAMED, ROUTES, Candidates
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.mentions.tables import TITULAR
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Ints
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.ragged import Lists, holds, list_of
from linkwalk.text.language import FUNCTION

ACRONYM_LETTERS = 6
_NOT_BY_WORDS = NAMED | ROUTES["inherited"] | ROUTES["clipped"]


def names(table: FeatureTable) -> Inputs:
    """Describe how the mention is a part, a shortening or the initials of the entity's name."""
    batch, kb, rows = table.batch, table.kb, table.batch.groups.names
    may_be_acronym = (batch.names.is_upper | batch.names.is_lower)[rows] & ~batch.groups.lower_case
    acronyms = _acronyms(batch.names.words.points, batch.names.words.offsets)[rows] * may_be_acronym
    mentions = batch.distinctive.lists, batch.name_keys, acronyms
    entities = (
        kb.entities.name_size(table.entities),
        table.keys,
        table.marks,
        kb.pages.key(table.candidates.pages),
    )
    return _described(len(table), table.candidates, table.title.lists, mentions, entities)


@feature_kernel
def _described(
    features: Array,
    found: Candidates,
    titles: Lists,
    mentions: tuple[Lists, Ints, Ints],
    entities: tuple[Array, ...],
) -> None:
    distinctive, mention_keys, acronyms = mentions
    name_sizes, keys, marks, page_keys = entities
    for row, own in enumerate(features):
        group = found.groups[row]
        wanted, key = list_of(distinctive, group), mention_keys[group]
        size = shared = first = last = initials = words = distinctive_initials = 0
        for word in list_of(titles, row)[: name_sizes[row]]:
            if not word & FUNCTION:
                initials = _with_letter(initials, words, word >> 8)
                words += 1
            if not word & TITULAR:
                distinctive_initials = _with_letter(distinctive_initials, size, word >> 8)
                first, last = first if size else word, word
                size += 1
                shared += holds(wanted, word)
        own.initials = acronyms[group] > 0 and acronyms[group] in (initials, distinctive_initials)
        if found.routes[row] & _NOT_BY_WORDS == 0 and not found.uses[row]:
            own.missing_words = 1 - found.covered[row]
        if found.covering[row] > 0.99 and page_keys[row] != key:
            own.part_of_mention = found.similarity[row]

        name_key, head_key, label_key = keys[row, 0], keys[row, 1], keys[row, 2]
        if name_key != key:
            is_head = head_key == key and label_key != key
            has_all = shared >= len(wanted) > 0
            own.whole_label = label_key == key
            own.title_head = is_head and marks[row] & schema.HAS_COMMA != 0
            own.same_bare = has_all and size == len(wanted) and key not in (head_key, label_key)
            if has_all and size > len(wanted) and not is_head:
                own.ends_title = last == wanted[-1]
                own.starts_title = last != wanted[-1] and first == wanted[0]


@kernel
def _acronyms(points: Array, offsets: Ints) -> Ints:
    """Return one number for the letters of each name that is short enough for an acronym, and otherwise 0."""
    packed = np.zeros(len(offsets) - 1, np.int64)
    for name in range(len(packed)):
        letters = points[offsets[name] : offsets[name + 1] - 1]
        for place in range(len(letters) if 1 < len(letters) <= ACRONYM_LETTERS else 0):
            packed[name] = _with_letter(packed[name], place, letters[place])
    return packed


@non_allocating
def _with_letter(packed: int, place: int, letter: int) -> int:
    """Return a number that has a byte for each of a few letters, with one more."""
    return packed + ((letter & 0xFF) << 8 * min(place, ACRONYM_LETTERS))
