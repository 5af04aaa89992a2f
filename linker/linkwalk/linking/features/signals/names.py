"""How the mention and the entity's name overlap where they differ."""

import numpy as np

from linkwalk.kb import schema
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.linking.mentions.tables import TITULAR
from linkwalk.runtime.arrays import Array
from linkwalk.runtime.ragged import Ragged, slices
from linkwalk.text.language import FUNCTION, marked

ACRONYM_LETTERS = 6


def names(table: FeatureTable) -> Features:
    """Describe how the mention is a part, a shortening or the initials of the entity's name."""
    found, batch, title = table.candidates, table.batch, table.title
    owners, groups = title.owners, found.groups
    in_name = (
        np.arange(len(owners)) - title.starts[owners] < table.kb.entities.name_size(table.entities)[owners]
    )
    is_distinctive = in_name & ~marked(title.values, TITULAR)
    distinctive, wanted = title.where(is_distinctive), batch.distinctive.sizes[groups]
    has_all = (title.totals(is_distinctive & table.in_mention) >= wanted) & (wanted > 0)
    name_key, head_key, label_key = table.keys.T
    key = batch.name_keys[groups]

    differs = name_key != key
    whole_label = differs & (label_key == key)
    title_head = differs & ~whole_label & (head_key == key)
    same_bare = differs & ~whole_label & ~title_head & has_all & (distinctive.sizes == wanted)
    longer = differs & ~title_head & has_all & (distinctive.sizes > wanted)
    ends_title = longer & (_end(distinctive, -1) == _end(batch.distinctive, -1)[groups])

    letters = batch.names.letters[batch.groups.names]
    is_one_case = (batch.names.is_upper | batch.names.is_lower)[batch.groups.names]
    may_be_acronym = is_one_case & ~batch.groups.lower_case & (letters > 1) & (letters <= ACRONYM_LETTERS)
    spelt = slices(
        batch.names.words.points, batch.names.words.offsets[batch.groups.names], letters * may_be_acronym
    )
    acronyms = _packed(spelt, spelt.values & 0xFF)[groups]
    initials = _initials(title.where(in_name & ~marked(title.values, FUNCTION))), _initials(distinctive)
    page_keys = table.kb.pages.key(found.pages)
    return {
        "whole_label": whole_label,
        "title_head": title_head & table.has(schema.HAS_COMMA),
        "same_bare": same_bare,
        "ends_title": ends_title,
        "starts_title": longer & ~ends_title & (_end(distinctive, 0) == _end(batch.distinctive, 0)[groups]),
        "initials": (acronyms > 0) & ((acronyms == initials[0]) | (acronyms == initials[1])),
        "missing_words": (~table.named & ~found.by("inherited") & ~found.by("clipped")) * (1 - found.covered),
        "part_of_mention": ((found.covering > 0.99) & (page_keys != key)) * found.similarity,
    }


def _end(lists: Ragged, side: int) -> Array:
    """Return the first or the last of each list. That of an empty one is of no use."""
    places = lists.starts[1:] - 1 if side else lists.starts[:-1]
    return np.asarray(np.append(lists.values, 0)[places])


def _initials(words: Ragged) -> Array:
    return _packed(words, words.values >> 8 & 0xFF)


def _packed(lists: Ragged, letters: Array) -> Array:
    """Return one number for the first few letters of each list, which are a byte each."""
    places = np.arange(len(letters)) - lists.starts[lists.owners]
    return lists.totals(letters.astype(np.int64) << 8 * np.minimum(places, ACRONYM_LETTERS))
