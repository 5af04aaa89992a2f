"""How the mention and the entity's name overlap where they differ."""

import numpy as np

from linkwalk.ranking.context import TITULAR
from linkwalk.ranking.view import Features, View
from linkwalk.store.extract import tables
from linkwalk.text.language import FUNCTION, marked
from linkwalk.types.arrays import Array, Ints
from linkwalk.types.ragged import Ragged, starts_of

ACRONYM_LETTERS = 6


def names(view: View) -> Features:
    found, context, title = view.candidates, view.context, view.title
    owners, slots = title.owners, found.slots
    in_name = np.arange(len(owners)) - title.starts[owners] < view.entity("name_size")[owners]
    is_telling = in_name & ~marked(title.values, TITULAR)
    telling, wanted = title.where(is_telling), context.telling.sizes[slots]
    has_all = (title.totals(is_telling & view.in_mention) >= wanted) & (wanted > 0)
    name_key, head_key, label_key = view.entity("keys").T
    key = context.names.name_keys[slots]

    differs = name_key != key
    whole_label = differs & (label_key == key)
    title_head = differs & ~whole_label & (head_key == key)
    same_bare = differs & ~whole_label & ~title_head & has_all & (telling.sizes == wanted)
    longer = differs & ~title_head & has_all & (telling.sizes > wanted)
    ends_title = longer & (_end(telling, -1) == _end(context.telling, -1)[slots])

    acronyms = np.array([_acronym(slot.text, slot.name, slot.lower_case) for slot in context.slots])[slots]
    initials = _initials(title.where(in_name & ~marked(title.values, FUNCTION))), _initials(telling)
    heads = context.written.language.read([slot.text.partition(",")[0] for slot in context.slots]).name_keys
    page_keys = view.extract.pages.column("key", found.pages)
    return {
        "whole_label": whole_label,
        "title_head": title_head & view.has(tables.HAS_COMMA),
        "same_bare": same_bare,
        "ends_title": ends_title,
        "starts_title": longer & ~ends_title & (_end(telling, 0) == _end(context.telling, 0)[slots]),
        "initials": (acronyms > 0) & ((acronyms == initials[0]) | (acronyms == initials[1])),
        "mention_head": (page_keys == heads[slots]) & (heads != context.written.name_keys)[slots],
        "missing_words": (~found.named & ~found.by("inherited") & ~found.by("clipped")) * (1 - found.covered),
        "part_of_mention": ((found.covering > 0.99) & (page_keys != key)) * found.similarity,
    }


def _end(lists: Ragged, side: int) -> Array:
    """The first or the last of each list. That of an empty one is of no use."""
    places = lists.starts[1:] - 1 if side else lists.starts[:-1]
    return np.asarray(np.append(lists.values, 0)[places])


def _acronym(text: str, name: str, lower_case: bool) -> int:
    fits = (text.isupper() or text.islower()) and not lower_case and 1 < len(name) <= ACRONYM_LETTERS
    return int.from_bytes(bytes(ord(letter) & 0xFF for letter in name), "little") if fits else 0


def _initials(words: Ragged) -> Ints:
    places = np.arange(len(words.values)) - words.starts[words.owners]
    running = starts_of((words.values >> 8 & 0xFF) << 8 * places.clip(max=ACRONYM_LETTERS))
    return np.asarray(np.diff(running[words.starts]))
