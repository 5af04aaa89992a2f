"""Finds the longer names that a short one may stand for: a surname, a first name or an acronym."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.candidates.slots import Slot
from linkwalk.text import english
from linkwalk.text.language import Language
from linkwalk.text.word_lists import FUNCTION_WORDS, GENERATIONS, HONORIFICS
from linkwalk.types.arrays import Ints

WAYS = ("same", "surname", "last_words", "first_words", "acronym")
SAME, SURNAME, LAST_WORDS, FIRST_WORDS, ACRONYM = range(len(WAYS))
NEAREST = 3
HEARD = 0.5  # a span that is less likely to be a mention is nothing's antecedent


class Antecedents(NamedTuple):
    """Slot `short[i]` may stand for the fuller slot `long[i]`, in the way `WAYS[ways[i]]`."""

    short: Ints
    long: Ints
    ways: Ints


def antecedents(slots: Sequence[Slot], language: Language) -> Antecedents:
    longer: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, slot in enumerate(slots):
        if slot.name and slot.voice >= HEARD and (slot.fixed or " " in slot.name):
            for short, way in _short_forms(slot, language).items():
                longer[short].append((number, way))
    found = [(0, 0, 0)]
    for number, slot in enumerate(slots):
        shortened = (
            longer.get(slot.name)
            or longer.get(slot.name.removesuffix("s"))
            or longer.get(_untitled(slot.name))
        )
        if not shortened or slot.fixed or slot.lower_case:
            continue
        fitting = [
            (number, other, way)
            for other, way in shortened
            if _fullness(slots[other]) > _fullness(slot)
            and (way != ACRONYM or slot.text[:2].isupper() or slot.text.islower())
        ]
        found += sorted(fitting, key=lambda one: abs(one[1] - number))[:NEAREST]
    return Antecedents(*np.array(found)[1:].T)


def _fullness(slot: Slot) -> tuple[bool, int, int]:
    """ "Ada Quill" is fuller than "Professor Quill"."""
    return slot.fixed, len(_untitled(slot.name)), len(slot.name)


def _short_forms(slot: Slot, language: Language) -> dict[str, int]:
    bare = language.bare(slot.name)
    parts = bare.split()
    forms = {bare: SAME} if bare != slot.name or slot.fixed else {}
    if len(parts) > 1 and not slot.lower_case:
        forms |= {english.initials(name): ACRONYM for name in (bare, slot.name)}
        for size in range(1, min(len(parts), 4)):
            forms[" ".join(parts[:size])] = FIRST_WORDS
            # "America" is not short for "Bank of America", nor "Ohio" for "Utica, Ohio".
            if FUNCTION_WORDS.isdisjoint(parts) and "," not in slot.text:
                forms[" ".join(parts[-size:])] = LAST_WORDS
        if english.may_be_personal(slot.name) and "," not in slot.text:
            forms[next(part for part in reversed(parts) if part not in GENERATIONS or part == parts[0])] = (
                SURNAME
            )
    return forms


def _untitled(name: str) -> str:
    title, _, rest = name.partition(" ")
    return rest if title in HONORIFICS else name
