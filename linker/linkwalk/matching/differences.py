"""Says what sets two names apart, beyond the ways of writing one name.

One letter can reverse a meaning in any language, as in hypertension and hypotension. So nothing here guesses at a
typo: two names count as the same only where their words are.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from linkwalk.matching.core_words import core_words
from linkwalk.matching.spellings import as_typed
from linkwalk.text.names import join_initials, normalise, words
from linkwalk.text.word_lists import CONNECTORS, LEGAL_FORMS, PLACEHOLDERS

WORD_DIFFERS, NUMBER_DIFFERS, SIGN_DIFFERS = "a word differs", "a number differs", "a sign differs"
SHORTEST_ABBREVIATION = 4  # letters before the full stop; "Univ." tells more than "J." does
SHORTEST_PART = 3  # letters of a word that the other name joins to the next: "a typical" is not "atypical"
_SAME_SIGNS = str.maketrans({"′": "'", "’": "'", "‘": "'", "−": "-", "–": "-", "‐": "-", "‑": "-", "″": '"'})
_SIGN = re.compile(
    r"""
      [^\w\s.,;:()\[\]"'“”„«»&!?/™®—·・、。「」（）-]  # a symbol
    | (?<=\d)[.,:/](?=\d)                          # inside a number
    | (?<=\d)['"]+(?!s\b) | (?<=\b[^\W\d])'+(?!\w)   # a prime
    | (?<=\()- | (?<=\w)-(?![\w(\[]) | (?<![\w)\]'])-(?=\d)  # a minus
    """,
    re.VERBOSE,
)
_FILLER = re.compile(r"[-?. ]*|0+|9+")
_DOTTED = re.compile(rf"([^\W\d]{{{SHORTEST_ABBREVIATION},}})\.")
_LONE_NUMERAL = re.compile(r"\b[ivx]\b")


@dataclass(frozen=True)
class _Name:
    """`words` has numbers as digits, and lacks a leading "the" and the closing legal `forms`."""

    text: str
    words: list[str]
    forms: frozenset[str]

    @classmethod
    def of(cls, text: str) -> Self:
        parts = join_initials(" ".join(core_words(text, words(text), normalise(text))[0])).split()
        forms = set()
        while parts[1:] and parts[-1] in LEGAL_FORMS:
            forms.add(parts.pop())
        return cls(text, parts[1:] if parts[1:] and parts[0] == "the" else parts, frozenset(forms))


def is_placeholder(name: str) -> bool:
    """Return whether a cell stands for a missing value, so that two such cells need not mean one thing."""
    normal = normalise(name)
    return normal in PLACEHOLDERS or bool(_FILLER.fullmatch(normal))


def difference(query: str, name: str, *, among_firms: bool) -> str | None:
    """Return in words how two names differ, or None if they are one name written in two ways.

    Outside a list of firms, two closing letters such as the AB of a blood group are no legal form.
    """
    if is_placeholder(query):
        return "the name stands for a missing value"
    query, name = as_typed(query), as_typed(name)
    if query == name:
        return None
    first, second = _Name.of(query), _Name.of(name)
    if _numbers(first) != _numbers(second):
        return NUMBER_DIFFERS
    if reason := _word_difference(first, second):
        return reason
    if _signs(query) != _signs(name):
        return SIGN_DIFFERS
    if (accents := _accented(query)) and (other_accents := _accented(name)) and accents != other_accents:
        return "an accent differs"
    if not (first.forms <= second.forms or second.forms <= first.forms):
        return "the legal form differs"
    if not among_firms and first.forms != second.forms and max(map(len, first.forms | second.forms)) <= 2:
        return "one name has a word that the other lacks"
    if not first.forms | second.forms and _lone_numerals(query) != _lone_numerals(name):
        return "one name has a letter where the other has a number"
    return None


def _word_difference(first: _Name, second: _Name) -> str | None:
    if (
        first.words in (second.words, _turned(second))
        or _turned(first) == second.words
        or _is_respaced(first, second)
    ):
        return None
    if len(first.words) == len(second.words) and all(
        word == counterpart
        or _abbreviates(word, counterpart, first.text)
        or _abbreviates(counterpart, word, second.text)
        for word, counterpart in zip(first.words, second.words, strict=True)
    ):
        return None
    only_first = Counter(first.words) - Counter(second.words)
    only_second = Counter(second.words) - Counter(first.words)
    if only_first and only_second:
        return WORD_DIFFERS
    extra = only_first or only_second
    shared = [[word for word in side.words if word not in extra] for side in (first, second)]
    if shared[0] != shared[1] and CONNECTORS.issuperset(extra):
        return "the words are in another order"
    return f"one name has a {'letter' if max(map(len, extra)) == 1 else 'word'} that the other lacks"


def _turned(name: _Name) -> list[str] | None:
    """Return the words of "Last, First" as those of "First Last"."""
    last, comma, first = name.text.partition(",")
    return _Name.of(f"{first} {last}").words if comma and not name.forms else None


def _is_respaced(first: _Name, second: _Name) -> bool:
    if "".join(first.words) != "".join(second.words):
        return False
    ends, other_ends = (set(accumulate(map(len, side.words))) for side in (first, second))
    cuts = sorted({0} | ends | other_ends)
    return all(
        min(cuts[at] - cuts[at - 1], cuts[at + 1] - cuts[at]) >= SHORTEST_PART
        for at in map(cuts.index, ends ^ other_ends)
    )


def _abbreviates(short: str, long: str, text: str) -> bool:
    """Return whether `text` marks `short` as cut, with a full stop, and `long` can be the whole word."""
    if short not in map(normalise, _DOTTED.findall(text)):
        return False
    letters = iter(long)
    is_contraction = (
        short[0] == long[0] and short[-1] == long[-1] and all(letter in letters for letter in short)
    )
    return len(long) > len(short) + 2 and (long.startswith(short) or is_contraction)


def _numbers(name: _Name) -> list[str]:
    return re.findall(r"\d+", " ".join(name.words))


def _signs(text: str) -> list[str]:
    found = _SIGN.findall(text.translate(_SAME_SIGNS))
    return [sign for sign in found if unicodedata.category(sign[0])[0] in "SP"]


def _accented(text: str) -> list[str]:
    """List the letters with an accent. A name typed without any may still be the same."""
    return sorted(re.findall(r".[\u0300-\u036f]+", unicodedata.normalize("NFD", text.casefold())))


def _lone_numerals(text: str) -> list[str]:
    return _LONE_NUMERAL.findall(normalise(text))
