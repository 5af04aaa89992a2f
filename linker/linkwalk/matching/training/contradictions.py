"""Hard negatives made out of the list itself: names with one thing changed, which then name nothing in it."""

import re
from collections import defaultdict
from random import Random

from rapidfuzz.fuzz import ratio

from linkwalk.matching.catalogue import Catalogue
from linkwalk.text.names import normalise
from linkwalk.text.word_lists import CONNECTORS, LEGAL_FORMS

LOOKED_AT = 200_000  # names
DRAWN = 300  # words, among which one that is alike is sought
ROUGH = 0.4  # of near misses, which also differ in a way that says nothing. Set by hand.
_FORMS = "Inc", "Ltd", "LLC", "LP", "GmbH"
_ROMAN = "I II III IV V VI VII VIII IX X XI XII".split()


def near_misses(catalogue: Catalogue, count: int, random: Random) -> list[tuple[str, str]]:
    """Return rows of a changed name, and the id of the name that it contradicts.

    A word gives way to one that another name has in the same place between the same neighbours. So the list's
    own "East" and "West" teach what a contradiction looks like.
    """
    known = set(map(normalise, catalogue.names))
    names = list(zip(catalogue.ids, catalogue.names, strict=True))
    split = [
        (key, name.split()) for key, name in random.sample(names, min(len(names), LOOKED_AT)) if " " in name
    ]
    alternatives = defaultdict(list)
    for _, words in split:
        for place in range(len(words)):
            alternatives[_setting(words, place)].append(words[place])
    rows = []
    for key, words in random.choices(split, k=4 * count if split else 0):
        numbered = [
            place for place, word in enumerate(words) if word in _ROMAN or any(map(str.isdigit, word))
        ]
        place = random.choice(numbered if numbered and random.random() < 0.7 else range(len(words)))
        other = (
            _renumbered(words[place], random)
            if place in numbered
            else _another(words[place], alternatives[_setting(words, place)], random)
        )
        old, new = normalise(words[place]), normalise(other)
        says_little = not {old, new}.isdisjoint(CONNECTORS | LEGAL_FORMS) or "(" in words[place] + other
        changed = [*words[:place], other, *words[place + 1 :]]
        alias = " ".join(changed)
        if (
            not says_little
            and (place in numbered or not (old.startswith(new[:4]) or new.startswith(old[:4])))
            and normalise(alias) not in known
        ):
            rows.append((_roughened(changed, place, random) if random.random() < ROUGH else alias, key))
    return rows[:count]


def _roughened(words: list[str], kept: int, random: Random) -> str:
    """Return the name with another legal form, or with a word cut or misspelt. The word at `kept` stays."""
    place = random.randrange(len(words))
    has_form = normalise(words[-1]) in LEGAL_FORMS
    word = words[place]
    if place != kept and len(word) > 4 and word.isalpha():
        at = random.randrange(2, len(word) - 1)
        rough = random.choice([word[:at], word[:at] + word[at + 1 :]])
        return " ".join([*words[:place], rough, *words[place + 1 :]])
    return " ".join(
        [*words[: len(words) - has_form], *random.sample(_FORMS, random.randint(not has_form, 1))]
    )


def _another(word: str, alternatives: list[str], random: Random) -> str:
    """Often one that is spelt much alike, since those are the ones that pass for typos."""
    drawn = [
        alternative
        for alternative in random.choices(alternatives, k=random.choice([1, DRAWN]))
        if alternative[:4] != word[:4]
    ]
    return max(drawn, key=lambda spelling: ratio(spelling.lower(), word.lower()), default=word)


def _setting(words: list[str], place: int) -> tuple[bool, str]:
    """Return whether the word is last, and the word after it or else before it."""
    is_last = place == len(words) - 1
    return is_last, words[place - 1 if is_last else place + 1].lower()


def _renumbered(word: str, random: Random) -> str:
    if word in _ROMAN:
        return random.choice([*_ROMAN, *map(str, range(1, 9))])
    return re.sub(
        r"\d{1,9}",
        lambda found: str(abs(int(found[0]) + random.choice([-3, -2, -1, 1, 2, 10]))),
        word,
        count=1,
    )
