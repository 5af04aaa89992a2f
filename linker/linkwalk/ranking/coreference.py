"""Finds the longer names that a short one may stand for: a surname, a first word or an acronym."""

from collections import defaultdict
from collections.abc import Sequence

from linkwalk.candidates.slots import Slot
from linkwalk.text import english

WAYS = ("same", "surname", "last_words", "first_words", "acronym")
ANTECEDENTS = 3  # the nearest ones


def antecedents(slots: Sequence[Slot]) -> list[list[tuple[int, str]]]:
    """For each slot, other slots and how it shortens them. Those are always fuller."""
    longer: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for number, slot in enumerate(slots):
        for short, how in _short_forms(slot).items():
            longer[short].append((number, how))
    found = []
    for number, slot in enumerate(slots):
        shortened = (
            longer.get(slot.name)
            or longer.get(slot.name.removesuffix("s"))
            or longer.get(_untitled(slot.name))
            or []
        )
        fitting = [
            (other, how)
            for other, how in shortened
            if fullness(slots[other]) > fullness(slot)
            and (how != "acronym" or slot.mention.text[:2].isupper())
            and not (slot.fixed or slot.mention.text.islower())
        ]
        found.append(sorted(fitting, key=lambda pair: abs(pair[0] - number))[:ANTECEDENTS])
    return found


def fullness(slot: Slot) -> tuple[bool, int, int]:
    """Orders slots so that each inherits only from fuller ones. "Ada Quill" is fuller than "Professor Quill"."""
    return slot.fixed, len(_untitled(slot.name)), len(slot.name)


def _short_forms(slot: Slot) -> dict[str, str]:
    bare = english.bare(slot.name)
    parts = bare.split()
    forms = {bare: "same"} if bare != slot.name or slot.fixed else {}
    if len(parts) > 1 and not slot.mention.text.islower():
        forms |= {english.initials(name): "acronym" for name in (bare, slot.name)}
        for size in range(1, min(len(parts), 4)):
            forms[" ".join(parts[:size])] = "first_words"
            # "America" is not short for "Bank of America", nor "Ohio" for "Utica, Ohio".
            if english.FUNCTION_WORDS.isdisjoint(parts) and "," not in slot.mention.text:
                forms[" ".join(parts[-size:])] = "last_words"
        if english.may_be_personal(slot.name) and "," not in slot.mention.text:
            forms[
                next(part for part in reversed(parts) if part not in english.GENERATIONS or part == parts[0])
            ] = "surname"
    return forms


def _untitled(name: str) -> str:
    title, _, rest = name.partition(" ")
    return rest if title in english.HONORIFICS else name
