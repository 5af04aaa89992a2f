"""Splits text into words and hashes them, in compiled code.

A word's hash is a polynomial of its folded letters, so the hash of a phrase follows from those of its words,
and spaces do not count: "U.S.", "US" and "#us" have one key. So have "TNFα" and "TNF-alpha".
"""

import re
from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.hashing import EMPTY, new_table, slot_of
from linkwalk.text.names import folded
from linkwalk.text.word_lists import GREEK_LETTERS, PARTICLES

BASE = 0x100000001B3
_POSITIVE = 2**63 - 1  # the bits of a key that cannot be EMPTY
_UNSEEN, _GAP, _SILENT, _APOSTROPHE, _SIGN, _ALONE, _SMALL, _CAPITAL, _DIGIT, _CASELESS, _PARTICLE = range(11)
LOWER, TITLE, UPPER, MIXED, NUMBER, CASELESS = range(6)  # the shapes of words
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f]")
ALPHABET = 32  # code points; the small letters of most scripts lie in one such block
ALPHABETS = 3
_LONGEST_PARTICLE = 3
_MOST_SPELT = 2  # Greek letters; a word with more is Greek, and no symbol

# For each code point: its class, hash, power of BASE and first letter, and for a Greek letter the hash and power
# of its name. A row is filled when it is first met.
_CHARACTERS = np.zeros((0x110000, 6), np.int64)


class Tokens(NamedTuple):
    """A row for each word. `powers` lets the hashes of words be joined into that of a phrase."""

    starts: Ints
    ends: Ints
    hashes: Ints
    powers: Ints
    initials: Ints
    shapes: Ints


def code_points(text: str) -> Array:
    """Return a text as an array of its code points."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def tokens_of(points: Array, *, is_ascii: bool = False) -> Tokens:
    """Split code points into words.

    A closing "'s", a Korean particle and a letter of a script with no spaces are each a word of their own.
    """
    for point in () if is_ascii else set(_unseen(points, _CHARACTERS).tolist()):
        _learn(point)
    return Tokens(*_split(points, _CHARACTERS))


@kernel
def _unseen(points: Array, table: Ints) -> Ints:
    found, count = np.empty(len(points), np.int64), 0
    for point in points:
        found[count] = point
        count += table[point, 0] == _UNSEEN
    return found[:count]


def _learn(point: int) -> None:
    character = chr(point)
    letters = folded(character).replace(" ", "")
    row = [*_hashed(letters), ord(letters[:1] or "\0"), *_hashed(GREEK_LETTERS.get(letters, letters))]
    _CHARACTERS[point, 1:] = np.array(row, np.uint64).view(np.int64)
    _CHARACTERS[point, 0] = _class_of(character, letters)  # last, since other threads may be reading


def _hashed(letters: str) -> tuple[int, int]:
    value, power = 0, 1
    for letter in letters:
        value = (value * BASE + ord(letter)) % 2**64
        power = power * BASE % 2**64
    return value, power


def _class_of(character: str, letters: str) -> int:
    if not letters:
        return _APOSTROPHE if character in "'’‘`´ʼ" else _GAP if folded(character) else _SILENT
    if character in "+#":
        return _SIGN
    if " " in folded(character) or _UNSPACED.match(character):
        return _ALONE
    if character.isupper() or character.islower():
        return _CAPITAL if character.isupper() else _SMALL
    return _DIGIT if character.isdigit() else _PARTICLE if character in PARTICLES else _CASELESS


for _point in range(128):
    _learn(_point)


@kernel
def _split(points: Array, table: Ints) -> Ints:
    found = np.empty((6, len(points)), np.int64)
    count = place = 0
    while place < len(points):
        kind = table[points[place], 0]
        if kind < _ALONE:
            place += 1
            continue
        end = place + 1 if kind == _ALONE else _word_end(points, table, place)
        bare = end
        while bare - place > 2 and end - bare < _LONGEST_PARTICLE and table[points[bare - 1], 0] == _PARTICLE:
            bare -= 1
        while place < end:
            stop = max(bare, place + 1)
            _describe(points, table, place, stop, found, count)
            place, count = stop, count + 1
    return found[:, :count].copy()


@non_allocating
def _kind_at(points: Array, table: Ints, place: int) -> int:
    return table[points[place], 0] if place < len(points) else _GAP


@non_allocating
def _word_end(points: Array, table: Ints, start: int) -> int:
    end = place = start + 1
    while place < len(points):
        kind = _kind_at(points, table, place)
        following = place + 1
        if kind >= _SMALL:
            end = following
        elif kind == _SILENT:
            if 0x300 <= points[place] < 0x370:  # an accent belongs to the word, and a ® does not
                end = following
        elif kind == _APOSTROPHE:
            if _kind_at(points, table, following) < _SMALL:
                break
            if points[following] | 32 == ord("s") and _kind_at(points, table, place + 2) < _SMALL:
                break
        elif kind == _SIGN:
            while _kind_at(points, table, following) == _SIGN:
                following += 1
            if min(_kind_at(points, table, following), _kind_at(points, table, following + 1)) >= _SMALL:
                break
            end = following
        elif points[place] == ord("-") and following < len(points) and points[following] in (10, 13):
            following += 1 + (points[following] == 13)  # a hyphen at the end of a line
            if _kind_at(points, table, following) != _SMALL:
                break
        else:
            break
        place = following
    return end


@non_allocating
def _describe(points: Array, table: Ints, start: int, end: int, found: Ints, column: int) -> None:
    greek = 0
    for place in range(start, end):
        greek += table[points[place], 1] != table[points[place], 4]
    at = 4 if greek <= _MOST_SPELT else 1
    value, power, capitals, small, digits = 0, 1, 0, 0, 0
    for place in range(start, end):
        row = points[place]
        value = value * table[row, at + 1] + table[row, at]
        power *= table[row, at + 1]
        capitals += table[row, 0] == _CAPITAL
        small += table[row, 0] == _SMALL
        digits += table[row, 0] == _DIGIT
    opens_high = table[points[start], 0] == _CAPITAL
    if not capitals:
        shape = NUMBER if digits > small else LOWER if small or points[start] == ord("&") else CASELESS
    else:
        shape = TITLE if opens_high and capitals == 1 and not digits else MIXED if small else UPPER
    found[0, column], found[1, column], found[2, column] = start, end, value
    found[3, column], found[4, column], found[5, column] = power, table[points[start], 3], shape


@kernel
def mixed(hashes: Ints) -> Ints:
    """Return hashes with their bits spread, so that sums of them seldom collide."""
    found = np.empty(len(hashes), np.int64)
    for number in range(len(hashes)):
        found[number] = spread(hashes[number])
    return found


@non_allocating
def spread(value: int) -> int:
    """Spread a hash over all 64 bits, so that sums of them do not collide."""
    bits = np.uint64(value) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(bits ^ (bits >> np.uint64(29)))  # type: ignore[return-value]


@kernel
def phrase_keys(hashes: Ints, powers: Ints, firsts: Ints, stops: Ints) -> Ints:
    """Return the key of the words from each of `firsts` up to its stop."""
    keys = np.zeros(len(firsts), np.int64)
    for number in range(len(firsts)):
        for word in range(firsts[number], stops[number]):
            keys[number] = keys[number] * powers[word] + hashes[word]
    return keys


@kernel
def first_spelt_alike(points: Array, starts: Ints, ends: Ints) -> Ints:
    """Return for each word the first one with the same code points. One whose hash is another's stands for itself."""
    table = new_table(len(starts))
    holders = np.empty(len(table), np.int64)
    firsts = np.arange(len(starts))
    for word, start in enumerate(starts):
        key = 0
        for place in range(start, ends[word]):
            key = key * BASE + points[place]
        key &= _POSITIVE
        slot = slot_of(table, key)
        if table[slot] == EMPTY:
            table[slot] = key
            holders[slot] = word
        elif _are_alike(points, start, ends[word], starts[holders[slot]], ends[holders[slot]]):
            firsts[word] = holders[slot]
    return firsts


@non_allocating
def _are_alike(points: Array, start: int, end: int, other_start: int, other_end: int) -> bool:
    length = end - start
    if other_end - other_start != length:
        return False
    shared = 0
    while shared < length and points[start + shared] == points[other_start + shared]:
        shared += 1
    return shared == length


@kernel
def one_edit_keys_of_each(letters: Array, starts: Ints, is_letter: Flags) -> tuple[Ints, Ints]:
    """Return the `one_edit_keys` of several words as lists. Each word's alphabet is the blocks that its letters lie in.

    One code point lies between two words. A word with no letter, or with letters of many blocks, gets none.
    """
    key_starts = np.zeros(len(starts), np.int64)
    keys = np.empty((len(letters) + len(starts)) * (2 * ALPHABET * ALPHABETS + 2), np.int64)
    alphabet = np.empty(ALPHABET * (ALPHABETS + 1), np.int64)
    for word in range(len(starts) - 1):
        size = 0
        for place in range(starts[word], starts[word + 1] - 1):
            block = letters[place] // ALPHABET * ALPHABET
            is_new = is_letter[place] and size < len(alphabet)
            for known in range(0, size, ALPHABET):
                is_new &= alphabet[known] != block
            for letter in range(ALPHABET * is_new):
                alphabet[size] = block + letter
                size += 1
        filled = key_starts[word]
        if 0 < size < len(alphabet):
            # The Latin block has signs too, which no word has.
            is_latin = size == ALPHABET and alphabet[1] == ord("a")
            tried = alphabet[1:27] if is_latin else alphabet[:size]
            for key in one_edit_keys(letters[starts[word] : starts[word + 1] - 1], tried):
                keys[filled] = key
                filled += 1
        key_starts[word + 1] = filled
    return key_starts, keys[: key_starts[-1]]


def are_letters(points: Array) -> Flags:
    """Return whether each code point is a letter. `tokens_of` must have seen them."""
    classes = _CHARACTERS[points, 0]
    return np.asarray((classes >= _ALONE) & (classes != _DIGIT))


@kernel
def one_edit_keys(letters: Ints, alphabet: Ints) -> Ints:
    """Return the keys of all spellings with a letter changed, added or dropped, or two swapped."""
    size = len(letters)
    heads = np.zeros(size + 1, np.int64)
    tails = np.zeros(size + 1, np.int64)
    powers = np.ones(size + 1, np.int64)
    for place in range(size):
        back = size - 1 - place
        heads[place + 1] = heads[place] * BASE + letters[place]
        tails[back] = letters[back] * powers[back + 1] + tails[back + 1]
        powers[back] = powers[back + 1] * BASE
    keys, count = np.empty((size + 1) * (2 * len(alphabet) + 2), np.int64), 0
    for place in range(size + 1):
        for letter in alphabet:
            for rest in range(place, min(place + 1, size) + 1):
                keys[count] = (heads[place] * BASE + letter) * powers[rest] + tails[rest]
                count += 1
        if place < size:
            keys[count] = heads[place] * powers[place + 1] + tails[place + 1]
            count += 1
        if place + 1 < size:
            swapped = (heads[place] * BASE + letters[place + 1]) * BASE + letters[place]
            keys[count] = swapped * powers[place + 2] + tails[place + 2]
            count += 1
    return keys[:count]
