"""Words as numbers, by the rules of one language.

A word's code is its hash, with its first letter in bits 8 to 15 and the lists that it is on in bits 0 to 7.
In a language that declines names the hash is that of its stem, so that "Москве" is the same word as "Москва".
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from zlib import crc32

import numpy as np
import Stemmer

from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import Ragged, numbered
from linkwalk.runtime.searching import place_of
from linkwalk.text import english, word_lists
from linkwalk.text.names import folded
from linkwalk.text.tokens import (
    BASE,
    NUMBER,
    Tokens,
    code_points,
    first_spelt_alike,
    mixed,
    phrase_keys,
    spread,
    tokens_of,
)

FUNCTION, FIRM, HONORIFIC, DIGITS, WORK, IMPERSONAL, CALENDAR, PLACE_CUE = (1 << bit for bit in range(8))
FILLER = FUNCTION  # the one mark that a stem has
_ENGLISH = {
    FUNCTION: word_lists.FUNCTION_WORDS | {"s"},
    FIRM: word_lists.FIRM_WORDS,
    HONORIFIC: word_lists.HONORIFICS,
    WORK: word_lists.WORKS,
    IMPERSONAL: word_lists.IMPERSONAL,
    CALENDAR: word_lists.CALENDAR,
    PLACE_CUE: word_lists.PLACE_CUES,
}
_GERMAN = {FUNCTION: word_lists.GERMAN_FUNCTION_WORDS, FIRM: word_lists.LEGAL_FORMS}
_MARKS = {"en": _ENGLISH, "simple": _ENGLISH, "de": _GERMAN}
# The languages that have a stemmer and no cases for nouns. There "Mario" and "Maria" are two names.
_UNDECLINED = frozenset("en simple ca es fr id it pt".split())
# A declined name is stemmed repeatedly, since it may look inflected already: "Иванова", "Иванов", "Иван".
_STEMMINGS = 3
_REMEMBERED_WORDS = 200_000
_APOSTROPHES = tuple("'’‘`´ʼ")


def marked(codes: Ints, marks: int) -> Flags:
    """Return whether each word has any of the marks."""
    return (codes & marks).astype(np.bool_)


@dataclass(eq=False)
class Words:
    """The words of several texts, end to end. Text `i` has those from `firsts[i]` to `firsts[i + 1]`."""

    language: "Language"
    text: str
    points: Array
    tokens: Tokens
    offsets: Ints
    firsts: Ints
    codes: Ints

    def __len__(self) -> int:
        return len(self.codes)

    def by_text(self, values: Array) -> Ragged:
        """Return a value for each word as a list for each text."""
        return Ragged(self.firsts, values)

    def keys(self, firsts: Ints, stops: Ints) -> Ints:
        """Return the key of the words from each of `firsts` up to its stop."""
        return phrase_keys(self.tokens.hashes, self.tokens.powers, firsts, stops)

    def written(self, places: Ints) -> list[str]:
        """Return some of the words as the text has them."""
        stretches = map(slice, self.tokens.starts[places].tolist(), self.tokens.ends[places].tolist())
        return list(map(self.text.__getitem__, stretches))

    def plain(self, places: Ints) -> list[str]:
        """Return some of the words with no capitals, accents or signs."""
        return list(map(_plain, self.written(places)))

    @cached_property
    def spellings(self) -> Ints:
        """A number for each word, which only words that are written exactly alike share.

        Work is shared among texts by this and never by a hash, so that no text changes how another is read.
        """
        return first_spelt_alike(self.points, self.tokens.starts, self.tokens.ends)

    @cached_property
    def sizes(self) -> Ints:
        """The number of words in each text."""
        return self.firsts[1:] - self.firsts[:-1]

    @cached_property
    def name_keys(self) -> Ints:
        """Each text's key. A name of signs alone, such as "!!!", is keyed by those."""
        keys = self.keys(self.firsts[:-1], self.firsts[1:])
        for number in (self.sizes == 0).nonzero()[0].tolist():
            keys[number] = crc32(self.points[self.offsets[number] : self.offsets[number + 1] - 1].tobytes())
        return keys

    @cached_property
    def spacings(self) -> Ints:
        """Tells apart texts that have one key: "the rapist" and "therapist"."""
        words = self.by_text(self.tokens.hashes)
        return words.totals(mixed(words.values))

    @cached_property
    def forms(self) -> Ints:
        """Each word's key when its number and its spelling do not count: "tumours" is "tumor"."""
        return self._of_words(self.language.forms)

    @cached_property
    def stems(self) -> Ints:
        """Each word's key when no English ending counts: "shortly" is "short"."""
        return self._of_words(self.language.stems)

    @cached_property
    def roots(self) -> Ints:
        """Each word's key when no Latin ending counts either: "retinal" is "retina"."""
        return self._of_words(self.language.roots)

    def form_keys(self, firsts: Ints, stops: Ints) -> Ints:
        """Return the key of the `forms` from each of `firsts` up to its stop, in their order."""
        is_counted = ~marked(self.forms, FILLER)
        return phrase_keys(self.forms * is_counted, np.where(is_counted, BASE, 1), firsts, stops)

    def bags(self, keys: Ints) -> Ints:
        """Return one key for each text from those of its words, in which order and fillers do not count."""
        return self.by_text(keys).totals(keys * ~marked(keys, FILLER))

    def _of_words(self, table: "_WordTable") -> Ints:
        keys = table.keys_of(self)
        for word in (self.tokens.hashes == ord("s")).nonzero()[0].tolist():
            if self.text.endswith(_APOSTROPHES, 0, self.tokens.starts[word]):  # a possessive
                keys[word] |= FILLER
        return keys


class _WordTable:
    """Remembers the key that a function gives each word, by its spelling."""

    def __init__(self, compute: Callable[[list[str]], Ints]) -> None:
        self._compute = compute
        self._keys: dict[str, int] = {}
        self._lock = threading.Lock()

    def keys_of(self, words: Words) -> Ints:
        places, back = numbered(words.spellings)
        spellings = words.written(places)
        with self._lock:
            if len(self._keys) > _REMEMBERED_WORDS:
                self._keys.clear()
            if new := [word for word in spellings if word not in self._keys]:
                computed = self._compute(list(map(_plain, new))).tolist()
                self._keys.update(zip(new, computed, strict=True))
            keys = np.fromiter(map(self._keys.__getitem__, spellings), np.int64, len(spellings))
        return keys[back]


def _plain(word: str) -> str:
    return word.lower() if word.isascii() and word.isalnum() else "".join(map(folded, word)).replace(" ", "")


@kernel
def _coded(tokens: Tokens, lengths: Ints, listed: Ints, marks: Ints) -> tuple[Ints, Ints, Ints]:
    """Return where each text starts among the code points and among the words, and the words' codes."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    firsts = np.zeros(len(lengths) + 1, np.int64)
    word = 0
    for number, length in enumerate(lengths):
        offsets[number + 1] = offsets[number] + length + 1
        while word < len(tokens.starts) and tokens.starts[word] < offsets[number + 1]:
            word += 1
        firsts[number + 1] = word
    codes = np.empty(len(tokens.hashes), np.int64)
    for word, key in enumerate(tokens.hashes):
        place = place_of(listed, key)
        own = marks[place] * (listed[place] == key) | DIGITS * (tokens.shapes[word] == NUMBER)
        codes[word] = spread(key) & ~0xFFFF | (tokens.initials[word] & 0xFF) << 8 | own
    return offsets, firsts, codes


class Language:
    """One language's word lists and stemmer."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.is_english = code in ("en", "simple")
        try:
            self._stemmer = Stemmer.Stemmer("en" if self.is_english else code, 0)
        except (KeyError, UnicodeEncodeError):  # Snowball has about thirty languages
            self._stemmer = None
        self.declines_names = self._stemmer is not None and code not in _UNDECLINED
        self.capitalises_nouns = code in ("de", "lb")
        self.stems = _WordTable(lambda words: self._keys(words, self._stemmed(words)))
        self.forms = self.roots = self.stems
        self._stem_hashes = _WordTable(lambda words: mixed(self.split(self._stemmed(words)).name_keys))
        if self.is_english:
            self.forms = _WordTable(lambda words: self._keys(words, list(map(english.form, words))))
            self.roots = _WordTable(self._roots)
        self._lock = threading.Lock()  # a stemmer has state
        marks: dict[int, int] = {}
        for mark, listed in _MARKS.get(code, {FIRM: word_lists.LEGAL_FORMS}).items():
            for word in tokens_of(code_points(" ".join(listed))).hashes.tolist():
                marks[word] = marks.get(word, 0) | mark
        self._listed, self._marks = np.array(sorted(marks.items())).T.copy()

    def read(self, texts: Sequence[str]) -> Words:
        """Split some texts into words, and give each its code."""
        words = self.split(texts)
        if not self.declines_names:
            return words
        return replace(words, codes=self._stem_hashes.keys_of(words) & ~0xFFFF | words.codes & 0xFFFF)

    def split(self, texts: Sequence[str]) -> Words:
        """Do as `read`, with codes in which endings count."""
        text = "\0".join(texts)
        points = code_points(text)
        tokens = tokens_of(points, is_ascii=text.isascii())
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        return Words(self, text, points, tokens, *_coded(tokens, lengths, self._listed, self._marks))

    def _stemmed(self, words: list[str]) -> list[str]:
        spelt = list(map(english.american, words)) if self.is_english else words
        with self._lock:
            for _ in range(_STEMMINGS if self.declines_names else self._stemmer is not None):
                spelt = self._stemmer.stemWords(spelt)
        return spelt

    def _roots(self, words: list[str]) -> Ints:
        stems = self._stemmed(list(map(english.form, words)))
        return self._keys(words, list(map(english.root, stems)))

    def _keys(self, words: list[str], reduced: list[str]) -> Ints:
        """Return the keys of what words were reduced to. Roman numbers, and English ones in words, become digits."""
        with_digits = [
            word_lists.NUMERALS.get(word, reduction)
            if self.is_english or not word.strip("ivx")
            else reduction
            for word, reduction in zip(words, reduced, strict=True)
        ]
        fillers = np.array([self.is_english and word in word_lists.FILLERS for word in words])
        return np.asarray(mixed(self.split(with_digits).name_keys) & ~0xFF | fillers * FILLER, np.int64)

    def undeclined(self, name: str) -> str:
        """Return a normalised name with the stem of each word, if the language declines names."""
        return " ".join(self._stemmed(name.split())) if self.declines_names else name

    def bare(self, name: str) -> str:
        """Return a normalised name less a title, an article or a legal form."""
        return english.bare(name) if self.is_english else name


def language_of(code: str) -> Language:
    """Return the language of a code such as `en` or `pt-BR`."""
    return _language(code.lower().partition("-")[0])


@cache
def _language(code: str) -> Language:
    return Language(code)
