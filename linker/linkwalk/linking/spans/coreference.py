"""Finds the longer names that a short one may stand for: a surname, a first name or an acronym."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.linking.spans.groups import MentionGroup
from linkwalk.runtime.arrays import Ints
from linkwalk.text import english
from linkwalk.text.language import Language
from linkwalk.text.word_lists import FUNCTION_WORDS, GENERATIONS, HONORIFICS

WAYS = ("same", "surname", "last_words", "first_words", "acronym")
SAME, SURNAME, LAST_WORDS, FIRST_WORDS, ACRONYM = range(len(WAYS))
NEAREST = 3
LIKELY_MENTION = 0.5  # a span that is less likely to be a mention is nothing's antecedent


class Antecedents(NamedTuple):
    """Group `short[i]` may stand for the fuller group `long[i]`, in the way `WAYS[ways[i]]`."""

    short: Ints
    long: Ints
    ways: Ints


def antecedents(groups: Sequence[MentionGroup], language: Language) -> Antecedents:
    longer: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, group in enumerate(groups):
        # A qualifier in brackets sets a name apart from its bare namesake, and is no fuller form of that.
        is_full = (group.fixed or " " in group.name) and not group.text.endswith(")")
        if group.name and group.weight >= LIKELY_MENTION and is_full:
            for short, way in _short_forms(group, language).items():
                longer[short].append((number, way))
    found = [(0, 0, 0)]
    for number, group in enumerate(groups):
        shortened = (
            longer.get(group.name)
            or longer.get(group.name.removesuffix("s"))
            or longer.get(_untitled(group.name))
        )
        if not shortened or group.fixed or group.lower_case:
            continue
        fitting = [
            (number, other, way)
            for other, way in shortened
            if _fullness(groups[other]) > _fullness(group)
            and (way != ACRONYM or group.text[:2].isupper() or group.text.islower())
        ]
        fitting.sort(key=lambda one: (groups[one[1]].name != group.referent, abs(one[1] - number)))
        found += fitting[:NEAREST]
    return Antecedents(*np.array(found)[1:].T)


def _fullness(group: MentionGroup) -> tuple[bool, int, int]:
    """Return how full a name is. "Ada Quill" is fuller than "Professor Quill"."""
    return group.fixed, len(_untitled(group.name)), len(group.name)


def _short_forms(group: MentionGroup, language: Language) -> dict[str, int]:
    bare = language.bare(group.name)
    parts = bare.split()
    forms = {bare: SAME} if bare != group.name or group.fixed else {}
    if len(parts) > 1 and not group.lower_case:
        forms |= {english.initials(name): ACRONYM for name in (bare, group.name)}
        for size in range(1, min(len(parts), 4)):
            forms[" ".join(parts[:size])] = FIRST_WORDS
            # "America" is not short for "Bank of America", nor "Ohio" for "Utica, Ohio".
            if FUNCTION_WORDS.isdisjoint(parts) and "," not in group.text:
                forms[" ".join(parts[-size:])] = LAST_WORDS
        if english.may_be_personal(group.name) and "," not in group.text:
            forms[next(part for part in reversed(parts) if part not in GENERATIONS or part == parts[0])] = (
                SURNAME
            )
    return forms


def _untitled(name: str) -> str:
    title, _, rest = name.partition(" ")
    return rest if title in HONORIFICS else name
