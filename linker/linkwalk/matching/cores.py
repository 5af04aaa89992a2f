"""Rewrites a name so that what says little looks alike, and what tells names apart is spelled one way."""

import re
from functools import cache
from importlib.resources import files

from linkwalk.text.word_lists import LEGAL_FORMS, NUMERALS

STEM_LETTERS = 6  # a form of several words may be inflected
ANY_FORM = "ltd"  # stands for a legal form that is not among LEGAL_FORMS
_LONGEST_FORM = 8  # words
_ROMAN = {
    "x" * tens + units: str(10 * tens + number)
    for tens in range(4)
    for number, units in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
    if tens or number
}
_NUMBERS = NUMERALS | _ROMAN


@cache
def _forms() -> tuple[frozenset[tuple[str, ...]], frozenset[str], re.Pattern[str]]:
    """Forms by their words' stems; the stems that open or close one; and forms of scripts with no spaces."""
    listed = files("linkwalk.matching").joinpath("legal_forms.txt").read_text(encoding="utf-8").splitlines()
    unspaced = "|".join(sorted((form for form in listed if form[0] >= "\u3000"), key=len, reverse=True))
    forms = frozenset(_stems(form.split()) for form in listed)
    ends = frozenset(stem[:STEM_LETTERS] for form in forms for stem in (form[0], form[-1]))
    return forms, ends, re.compile(f"^(?:{unspaced})|(?:{unspaced})$")


def _stems(parts: list[str]) -> tuple[str, ...]:
    return tuple(parts) if len(parts) == 1 else tuple(part[:STEM_LETTERS] for part in parts)


def core_words(name: str, parts: list[str], normal: str) -> tuple[list[str], bool]:
    """The words with numbers as digits and a legal form as one word at the end, and whether they were moved.

    `parts` and `normal` are the name's `words` and its normal form.
    """
    forms, ends, unspaced = _forms()
    changed = False
    if not normal.isascii() and (bare := unspaced.sub("", normal).strip()) != normal and bare:
        parts, changed = [*bare.split(), ANY_FORM], True
    elif len(joined := normal.split()) > 1 and not ends.isdisjoint(
        (joined[0][:STEM_LETTERS], joined[-1][:STEM_LETTERS])
    ):
        for size in range(min(len(joined) - 1, _LONGEST_FORM), 0, -1):
            closes = _stems(joined[-size:]) in forms and (
                size > 1 or _is_abbreviation(name, parts, joined[-1])
            )
            # In the Latin script, three letters that open a name are more often its acronym.
            opens = _stems(joined[:size]) in forms and (size > 1 or not joined[0].isascii())
            if closes and size == 1 and parts[-1] in LEGAL_FORMS:
                break
            if closes or opens:
                own = joined[-1] if closes and size == 1 and joined[-1] in LEGAL_FORMS else ANY_FORM
                parts, changed = [*(joined[:-size] if closes else joined[size:]), own], True
                break
    if not _NUMBERS.keys().isdisjoint(parts):
        parts = [_as_number(name, parts, place) for place in range(len(parts))]
    return parts, changed


def _is_abbreviation(name: str, parts: list[str], last: str) -> bool:
    """ "Sal" and "Tov" may be surnames, and "S.A." a person's initials after a comma."""
    return not (last.title() in name and last not in LEGAL_FORMS) and (
        len(parts) > 3 or "," not in name or len(parts[-1]) > 1
    )


def _as_number(name: str, parts: list[str], place: int) -> str:
    """ "Xi" is a name, and a lone letter is an initial unless it closes the name."""
    word = parts[place]
    if word not in _ROMAN:
        return _NUMBERS.get(word, word)
    if not place or (len(word) > 1 and word.title() in name and word not in ("ii", "iii")):
        return word
    closes = LEGAL_FORMS.issuperset(parts[place + 1 :]) and len(parts[place - 1]) > 1
    return (
        _ROMAN[word]
        if len(word) > 1
        or (closes and f"{word.upper()}." not in name and "," not in name.partition(f" {word.upper()}")[0])
        else word
    )
