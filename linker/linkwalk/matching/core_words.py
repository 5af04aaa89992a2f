"""Rewrites a name so that what says little looks alike, and what tells names apart is spelled one way."""

import re
from functools import cache
from importlib.resources import files

from linkwalk.text.word_lists import LEGAL_FORMS, NUMERALS

STEM_LETTERS = 6  # a form of several words may be inflected
# Letters. A form of one word that has so many is no surname or acronym, and may be inflected too.
LONG_FORM = 10
ANY_FORM = "co"  # stands for a legal form that has no abbreviation among LEGAL_FORMS
_LONGEST_FORM = 8  # words
_ROMAN = {
    tens + units: str(10 * ten + unit)
    for ten, tens in enumerate(("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"))
    for unit, units in enumerate(("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))
    if tens + units not in ("", "l", "li", "liv", "lv")  # an initial, and common names
}
_SHORT_FORMS = {
    "incorporated": "inc",
    "corporation": "corp",
    "company": "co",
    "companies": "cos",
    "limited": "ltd",
}
_ALSO_NAMES = "xi", "vi"
_DOTTED = re.compile(r"(?<!\S)(?:[A-Za-z]\.){1,3}[A-Za-z]\.?$")
_NUMBERS = NUMERALS | _ROMAN


@cache
def _forms() -> tuple[dict[tuple[str, ...], str], frozenset[str], re.Pattern[str]]:
    """Return abbreviations by their forms' stems; the stems that open or close one; and forms of scripts with no
    spaces.
    """
    lines = files("linkwalk.matching").joinpath("legal_forms.txt").read_text(encoding="utf-8").splitlines()
    listed = dict(line.partition("\t")[::2] for line in lines)
    unspaced = "|".join(sorted((form for form in listed if form[0] >= "\u3000"), key=len, reverse=True))
    forms = {
        _stems(form.split()): form if form in LEGAL_FORMS else short or ANY_FORM
        for form, short in listed.items()
    }
    ends = frozenset(stem[:STEM_LETTERS] for form in forms for stem in (form[0], form[-1]))
    return forms, ends, re.compile(f"^(?:{unspaced})|(?:{unspaced})$")


def _stems(parts: list[str]) -> tuple[str, ...]:
    return tuple(part[: LONG_FORM if len(parts) == 1 else STEM_LETTERS] for part in parts)


def core_words(name: str, parts: list[str], normal: str) -> tuple[list[str], bool]:
    """Return the words with numbers as digits and a legal form as one word at the end, and whether they were moved.

    `parts` and `normal` are the name's `words` and its normal form.
    """
    forms, ends, unspaced = _forms()
    changed = False
    if parts[2:] and parts[-2:] == ["et", "al"]:
        parts, normal = parts[:-2], normal.removesuffix(" et al")
    # The V of "Fund V, L.P." is no part of the form.
    if "." in name and (dotted := _DOTTED.search(name.rstrip())):
        form = dotted[0].replace(".", "").lower()
        if form in LEGAL_FORMS and len(parts) > len(form) + 2 and parts[-len(form) - 1] in ("i", "v", "x"):
            parts, changed = [*parts[: -len(form)], form], True
            normal = " ".join(parts)
    if not normal.isascii() and (bare := unspaced.sub("", normal).strip()) != normal and bare:
        parts, changed = [*bare.split(), ANY_FORM], True
    elif len(joined := normal.split()) > 1 and not ends.isdisjoint(
        (joined[0][:STEM_LETTERS], joined[-1][:STEM_LETTERS])
    ):
        for size in range(min(len(joined) - 1, _LONGEST_FORM), 0, -1):
            is_form = _stems(joined[-size:]) in forms
            closes = is_form and (size > 1 or _is_abbreviation(name, parts, joined[-1]))
            # In the Latin script, a few letters that open a name are more often its acronym.
            is_long = size > 1 or (len(joined[0]) >= LONG_FORM and joined[0] not in LEGAL_FORMS)
            opens = _stems(joined[:size]) in forms and (is_long or not joined[0].isascii())
            if closes and size == 1 and parts[-1] in LEGAL_FORMS:
                break
            if closes or opens:
                found, rest = (joined[-size:], joined[:-size]) if closes else (joined[:size], joined[size:])
                parts, changed = [*rest, forms[_stems(found)]], True
                break
    if not _SHORT_FORMS.keys().isdisjoint(parts[1:]):
        parts = [
            _SHORT_FORMS.get(part, part) if place and LEGAL_FORMS.issuperset(parts[place:]) else part
            for place, part in enumerate(parts)
        ]
    if not _NUMBERS.keys().isdisjoint(parts):
        parts = [_as_number(name, parts, place) for place in range(len(parts))]
    return parts, changed


def _is_abbreviation(name: str, parts: list[str], last: str) -> bool:
    """Return whether the last word is a legal form.

    "Sal" and "Tov" may be surnames, and "S.A." a person's initials after a comma.
    """
    is_short_word = last.title() in name and last not in LEGAL_FORMS and len(last) < LONG_FORM
    are_initials = len(parts) <= 3 and "," in name and len(parts[-1]) <= 1
    return not (is_short_word or are_initials)


def _as_number(name: str, parts: list[str], place: int) -> str:
    """Return a word with a number written in digits.

    "Xi" is a name, and a lone letter is an initial unless it closes the name.
    """
    word = parts[place]
    if word not in _ROMAN:
        return _NUMBERS.get(word, word)
    if not place or (word in _ALSO_NAMES and word.title() in name):
        return word
    closes = LEGAL_FORMS.issuperset(parts[place + 1 :]) and len(parts[place - 1]) > 1
    is_initial = f" {word.upper()}." in name or "," in name.partition(f" {word.upper()}")[0]
    return _ROMAN[word] if len(word) > 1 or (closes and not is_initial) else word
