"""Finds the abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re

from linkwalk.text.word_lists import FUNCTION_WORDS

_SHORT = r"\w[\w.&/+-]{1,10}"
_BRACKETED = re.compile(rf"[(\[]\s?({_SHORT})\s?[)\];,]")
_SPELT_OUT = re.compile(r"\(([^(),;]{6,160})[),;]")
_SHORT_BEFORE = re.compile(rf"(?<![\w.&/+-])({_SHORT})\s?\Z")
_CLAUSE_END = re.compile(r"[(){}\[\];:!?\"“”]|\.\s|\n\s*\n")
_WORD = re.compile(r"[^\s/-]+")
_LONGEST_SHORT = 12  # characters, with a space after it
LOOK_BACK = 160  # characters


def abbreviations(text: str) -> dict[str, str]:
    """Return the long form of each, as in "World Health Organization (WHO)" or the reverse.

    The first definition holds.
    """
    defined: dict[str, str] = {}
    if "(" not in text and "[" not in text:
        return defined
    for found in _BRACKETED.finditer(text):
        if found[1] not in defined and _is_abbreviation(found[1]):
            clause = _CLAUSE_END.split(text[max(found.start() - LOOK_BACK, 0) : found.start()])[-1].rstrip()
            if long := _long_form(found[1], clause):
                defined[found[1]] = long
    for found in _SPELT_OUT.finditer(text):
        if not (before := _SHORT_BEFORE.search(text, max(found.start() - _LONGEST_SHORT, 0), found.start())):
            continue
        short, spaced = before[1], " ".join(found[1].split())
        if short not in defined and _is_abbreviation(short) and _long_form(short, spaced) == spaced:
            defined[short] = spaced
    singulars = {
        short[:-1]: long
        for short, long in defined.items()
        if short[2:] and short[-1] == "s" and short[:-1].isupper()
    }
    return singulars | {f"{short}s": long for short, long in defined.items() if short.isupper()} | defined


def _is_abbreviation(word: str) -> bool:
    return word[1:] != word[1:].lower() or (word[0].isupper() and word[-1].isdigit())


def _long_form(short: str, clause: str) -> str:
    """Return the ending of the clause that `short` stands for, or nothing."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    starts = [word.start() for word in _WORD.finditer(clause)][-min(len(letters) + 5, 2 * len(letters)) :]
    start = _by_initials(letters, clause, starts)
    start = _in_order(letters, clause, starts) if start is None else start
    if start is None or len(clause) - start <= len(short) + 2 or short in clause[start:]:
        return ""
    return " ".join(clause[start:].split())


def _by_initials(letters: list[str], clause: str, starts: list[int]) -> int | None:
    """Find a long form by its initials, in any order: "myotonic dystrophy (DM)" keeps the order of another language."""
    distinctive = [start for start in starts if _WORD.findall(clause, start)[0].lower() not in FUNCTION_WORDS]
    for chosen in (distinctive[-len(letters) :], starts[-len(letters) :]):
        if sorted(clause[start].lower() for start in chosen) == sorted(letters):
            return chosen[0]
    return None


def _in_order(letters: list[str], clause: str, starts: list[int]) -> int | None:
    """Return the shortest ending of the clause that opens with the first letter and holds the others."""
    for start in reversed(starts):
        rest = iter(clause[start + 1 :].lower())
        opens = clause[start].lower() == letters[0] and _WORD.findall(clause, start)[0] not in FUNCTION_WORDS
        if opens and all(letter in rest for letter in letters[1:]):
            return start
    return None
