"""Takes names apart into what the matcher compares: normal form, words, initials and acronym.

Letter case plays almost no part, since lists and queries so often come in capitals.
"""

import re
from collections.abc import Iterable
from html import unescape
from typing import NamedTuple

import numpy as np

from linkwalk.matching.core_words import core_words
from linkwalk.matching.texts import SPACE, Texts, fingerprint, fingerprints, pack
from linkwalk.runtime.arrays import Ints, ShortInts
from linkwalk.runtime.compiled import kernel
from linkwalk.text.casing import english_casing
from linkwalk.text.names import join_initials, normalise, words
from linkwalk.text.tokens import BASE
from linkwalk.text.word_lists import CONNECTORS, GREEK_LETTERS, LEGAL_FORMS

MAX_WORDS = 24
MAX_ACRONYM = 12

# The columns of `Spellings.words`, and the bits of its TRAITS.
START, LENGTH, KEY, TRAITS = range(4)
FUNCTION_WORD, LEGAL_FORM, NUMBER, IN_BRACKETS, AFTER_COMMA, IN_ENGLISH = (1 << bit for bit in range(6))

_BRACKETS = re.compile(r"(?<=.)\([^)]*\)?")
_ELISION = re.compile(r"\b(?:d|l|dell|all)['’]", re.IGNORECASE)
_REFERENCE = re.compile(r"&#?\w{2,8};")
_LONE_GREEK = re.compile(rf"(?<![Ͱ-Ͽἀ-῿])[{''.join(GREEK_LETTERS)}](?![Ͱ-Ͽἀ-῿])")
_NO_INITIAL = CONNECTORS | LEGAL_FORMS


class Spellings(NamedTuple):
    """The words of name `i` are `words[word_offsets[i] : word_offsets[i + 1]]`, and point into `spaced`."""

    normalised: Texts
    cores: Texts  # with numbers as digits, and no legal form
    spaced: Texts  # the same with initials apart, and a legal form at the end
    initials: Texts
    acronyms: Texts  # the name itself, where it is short enough to be one
    words: ShortInts
    word_offsets: Ints

    def count_legal_forms(self) -> int:
        """Count the legal forms of over two letters, which can hardly be anything else."""
        return int(np.count_nonzero((self.words[:, TRAITS] & LEGAL_FORM > 0) & (self.words[:, LENGTH] > 2)))


def as_typed(name: str) -> str:
    """Return a name with HTML's character references read, and a Greek letter that stands alone spelt out."""
    if "&" in name:
        name = _REFERENCE.sub(lambda found: unescape(found[0]), name)
    return name if name.isascii() else _LONE_GREEK.sub(_spelt_out, name)


def _spelt_out(letter: re.Match[str]) -> str:
    """Return a Greek letter's name, set apart from a letter or digit beside it."""
    text, (start, end) = letter.string, letter.span()
    before, after = (" " if side.isalnum() else "" for side in (text[start - 1 : start], text[end : end + 1]))
    return f"{before}{GREEK_LETTERS[letter[0]]}{after}"


def spell(names: Iterable[str]) -> Spellings:
    """Return the forms in which some names are compared."""
    normalised, cores, spaced, initials, acronyms = [], [], [], [], []
    marks: list[int] = []
    for name in map(as_typed, names):
        normal = normalise(name)
        parts, moved = core_words(name, words(name), normal)
        bare = parts
        while bare[1:] and bare[-1] in LEGAL_FORMS:
            bare = bare[:-1]
        text = " ".join(parts)
        spaced.append(text)
        normalised.append(text if normal == text else normal)
        cores.append(
            core := normalised[-1] if text == normal and bare is parts else join_initials(" ".join(bare))
        )
        initials.append(_initials("" if moved else name, parts))
        short = core if " " not in core else normal
        is_acronym = 2 <= len(short) <= MAX_ACRONYM - 2 * short.count(" ")
        acronyms.append(short.replace(" ", "") if is_acronym else "")
        marks += _marks("" if moved else name)
    packed = pack(spaced)
    table, offsets = _split(packed, np.array(marks, np.int64))
    for trait, keys in _LISTED:
        nearest = keys[np.searchsorted(keys[:-1], table[:, KEY])]
        table[nearest == table[:, KEY], TRAITS] |= trait
    # A connector that ends a name connects nothing, as in "Ribera Sur", unless a comma or brackets put it there.
    last = offsets[1:][np.diff(offsets) > 0] - 1
    table[last[table[last, TRAITS] & (AFTER_COMMA | IN_BRACKETS) == 0], TRAITS] &= ~FUNCTION_WORD
    _mark_english(packed, table, offsets, english_casing().keys)
    return Spellings(pack(normalised), pack(cores), packed, pack(initials), pack(acronyms), table, offsets)


def _initials(name: str, parts: list[str]) -> str:
    if "(" in name or "'" in name or "’" in name:
        parts = words(_ELISION.sub(" ", _BRACKETS.sub(" ", name)))
    letters = [part[0] for part in parts if part not in _NO_INITIAL]
    if len(letters) < 2:
        letters = [part[0] for part in parts]
    return "".join(letters[:MAX_WORDS]) if len(letters) > 1 else ""


def _marks(name: str) -> tuple[int, int, int]:
    """Return how many words come before the first opening bracket, its closing one, and the first comma."""
    brackets = _BRACKETS.search(name) if "(" in name else None
    opening, closing = (len(words(name[:end])) for end in brackets.span()) if brackets else (0, 0)
    return opening, closing, len(words(name.partition(",")[0])) if "," in name else MAX_WORDS


@kernel
def _split(texts: Texts, marks: Ints) -> tuple[ShortInts, Ints]:
    characters, text_offsets = texts
    offsets = np.zeros(len(text_offsets), np.int64)
    most = len(offsets)
    for character in characters:
        most += character == SPACE
    table = np.empty((most, 4), np.int32)
    count = 0
    for row in range(len(offsets) - 1):
        start, last = text_offsets[row], text_offsets[row + 1]
        while start < last and count - offsets[row] < MAX_WORDS:
            end, traits, place = start, 0, count - offsets[row]
            while end < last and characters[end] != SPACE:
                traits |= NUMBER * (48 <= characters[end] <= 57)
                end += 1
            traits |= IN_BRACKETS * (marks[3 * row] <= place < marks[3 * row + 1])
            traits |= AFTER_COMMA * (place >= marks[3 * row + 2])
            table[count, START], table[count, LENGTH] = start - text_offsets[row], end - start
            table[count, KEY] = fingerprint(characters, start, end) & 0x7FFFFFFF
            table[count, TRAITS] = traits
            count += 1
            start = end + 1
        offsets[row + 1] = count
    return table[:count], offsets


@kernel
def _mark_english(texts: Texts, table: ShortInts, offsets: Ints, known: Ints) -> None:
    """Mark the words that English uses.

    A word or name that English text uses is less likely to be another's misspelling.
    """
    for row in range(len(offsets) - 1):
        for word in range(offsets[row], offsets[row + 1]):
            start, key = texts.offsets[row] + table[word, START], 0
            for character in texts.characters[start : start + table[word, LENGTH]]:
                key = key * BASE + int(character)
            if known[min(int(np.searchsorted(known, key)), len(known) - 1)] == key:
                table[word, TRAITS] |= IN_ENGLISH


def keys_of(listed: Iterable[str]) -> Ints:
    """Return the sorted keys that some words have in `Spellings.words`."""
    return np.sort(fingerprints(pack(list(listed))) & 0x7FFFFFFF)


_LISTED = (FUNCTION_WORD, keys_of(CONNECTORS)), (LEGAL_FORM, keys_of(LEGAL_FORMS))
