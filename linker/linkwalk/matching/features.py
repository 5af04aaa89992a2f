"""Describes a pair of a query and a name in numbers, for the ranker.

Saved rankers depend on the order and meaning of these numbers: new ones go last, under a new MODEL_FORMAT.
"""

from typing import NamedTuple

import numpy as np

from linkwalk.matching.alignment import (
    CONTRACTION,
    EXACT,
    INITIAL,
    JOINED,
    KINDS,
    MISSPELT,
    PREFIX,
    UNPAIRED,
    Side,
    acronym_cover,
    align,
)
from linkwalk.matching.spellings import (
    AFTER_COMMA,
    FUNCTION_WORD,
    IN_BRACKETS,
    IN_ENGLISH,
    KEY,
    LEGAL_FORM,
    LENGTH,
    MAX_ACRONYM,
    MAX_WORDS,
    NUMBER,
    START,
    TRAITS,
    Spellings,
)
from linkwalk.matching.subsequences import PATTERN_LENGTH, PATTERN_SLOTS, Patterns, common_length, prepare
from linkwalk.matching.texts import Characters, common_prefix, fingerprint, text_at
from linkwalk.runtime.arrays import Floats, Ints, ShortInts
from linkwalk.runtime.compiled import inlined, kernel, non_allocating

# The features of one side. The first KINDS are the shares of its weight that are paired in each way.
(
    _WORDS, _CHARACTERS, _LIKENESS, _PAIRED_WEIGHT, _RAREST_PAIRED, _FIRST_PAIRED, _LAST_PAIRED,
    _SHORTENED, _LEFT_WORDS, _LEFT_WEIGHT, _RAREST_LEFT, _LEFT_LEADING, _LEFT_INSIDE, _LEFT_TRAILING,
    _LEFT_CONNECTORS, _LEFT_LEGAL_FORMS, _LEFT_NUMBERS, _LEFT_LETTERS, _LEFT_IN_BRACKETS,
    _LEFT_AFTER_COMMA, _HEAD_PAIRED, _SIDE,
) = range(KINDS, KINDS + 22)  # fmt: skip
# The features of the pair, after those of both sides.
(
    _COSINE, _QUERY_IN_COMMON, _NAME_IN_COMMON, _COMMON_PREFIX, SWAPS, _NEIGHBOURS, _SAME_FIRST, _SAME_LAST,
    RIVAL_WEIGHT, RIVAL_NUMBERS, _RIVAL_LETTERS, _RIVAL_LIKENESS, _INITIALS_IN_COMMON, _QUERY_ACRONYM,
) = range(2 * _SIDE, 2 * _SIDE + 14)  # fmt: skip
_ACRONYM_FEATURES = 8
_NAME_ACRONYM = _QUERY_ACRONYM + _ACRONYM_FEATURES
# What tells a contradiction from a slip.
(
    _SLIPS, _SLIP_SHORTNESS, _SLIP_OPENS, _SLIP_QUERY_COMMON, _SLIP_BOTH_COMMON, SLIP_BOTH_ENGLISH, _SLIP_EDITS,
    _CUT_COMMON, CUT_ENGLISH, _SAME_NUMBERS, SUBSTITUTED, _SUBSTITUTED_ENGLISH, _SUBSTITUTED_INITIAL,
    _QUERY_LEFT_UNSEEN, _QUERY_LEFT_ENGLISH, _NAME_LEFT_ENGLISH, _EXACT_WEIGHT, _EXACT_WORDS, _INITIALS, RIVAL_FORMS,
    _PLURALS, _SLIP_LAST, _SAME_LETTERS, _EXACT_FIRST, _EXACT_LAST, _QUERY_ENDS_SHORT, _NAME_ENDS_SHORT, FEATURES,
) = range(_NAME_ACRONYM + 2, _NAME_ACRONYM + 30)  # fmt: skip
EXACT_SHARES = [EXACT, _SIDE + EXACT]  # of the query and of the name

# A difference is a word that only one side has, or one such word from each side. Training weighs them.
_DIFFERENT_WORDS = 3
WORD_DIFFERENCES = 2 * _DIFFERENT_WORDS
DIFFERENCES = WORD_DIFFERENCES + 4

_TEXT_PATTERN, _ACRONYM_PATTERN, _INITIALS_PATTERN = range(MAX_WORDS, MAX_WORDS + 3)


class _Scratch(NamedTuple):
    patterns: Patterns
    pairings: Ints
    likeness: Floats
    shared: Ints
    covers: Floats


@kernel
def describe(
    queries: Spellings,
    query_weights: Floats,
    query_rows: Ints,
    names: Spellings,
    name_weights: Floats,
    rows: Ints,
    cosines: Floats,
) -> tuple[Floats, ShortInts]:
    """Return the features and differences of each pair. Pairs of one query come together."""
    features = np.zeros((len(rows), FEATURES), np.float32)
    differences = np.zeros((len(rows), DIFFERENCES), np.int32)
    patterns = np.zeros((MAX_WORDS + 3, PATTERN_SLOTS), np.uint64)
    pairings = np.zeros((4, MAX_WORDS), np.int64)
    likeness = np.zeros((2, MAX_WORDS), np.float32)
    shared = np.zeros((MAX_WORDS, MAX_WORDS), np.int64)
    covers = np.zeros(MAX_ACRONYM * 2 + 1, np.float32)
    _describe_all(
        queries, query_weights, query_rows, names, name_weights, rows,
        _Scratch(patterns, pairings, likeness, shared, covers), features, differences,
    )  # fmt: skip
    for pair in range(len(rows)):
        features[pair, _COSINE] = cosines[pair]
    return features, differences


@non_allocating
def _describe_all(
    queries: Spellings,
    query_weights: Floats,
    query_rows: Ints,
    names: Spellings,
    name_weights: Floats,
    rows: Ints,
    scratch: _Scratch,
    features: Floats,
    differences: ShortInts,
) -> None:
    patterns, pairings, likeness, shared, covers = scratch
    for pair in range(len(rows)):
        query_row, row, out = query_rows[pair], rows[pair], features[pair]
        query = _side(queries, query_weights, query_row, pairings[0], pairings[1], likeness[0])
        name = _side(names, name_weights, row, pairings[2], pairings[3], likeness[1])
        acronym = text_at(queries.acronyms, query_row)
        initials = text_at(queries.initials, query_row)
        name_acronym = text_at(names.acronyms, row)
        name_initials = text_at(names.initials, row)
        if pair == 0 or query_row != query_rows[pair - 1]:
            for word in range(len(query.words)):
                prepare(patterns, word, query.text, query.words[word, START], query.words[word, LENGTH])
            prepare(patterns, _TEXT_PATTERN, query.text, 0, len(query.text))
            prepare(patterns, _ACRONYM_PATTERN, acronym, 0, len(acronym))
            prepare(patterns, _INITIALS_PATTERN, initials, 0, len(initials))
        if len(query.words) and len(name.words):
            align(query, name, patterns, shared)
            _describe_side(query, name, out[:_SIDE])
            _describe_side(name, query, out[_SIDE:])
            _describe_pair(query, name, patterns, shared, out)
            _describe_contradictions(query, name, out)
            _describe_ends(query, name, out)
            _list_differences(query, name, differences[pair])
        if len(initials) and len(name_initials):
            common = common_length(patterns, _INITIALS_PATTERN, name_initials, 0, len(name_initials))
            out[_INITIALS_IN_COMMON] = 2 * common / (len(initials) + len(name_initials))
        if len(acronym) and len(name_initials):
            _describe_acronym(acronym, name, name_initials, patterns, covers, out[_QUERY_ACRONYM:])
        if len(name_acronym) and len(initials):
            common = common_length(patterns, _INITIALS_PATTERN, name_acronym, 0, len(name_acronym))
            out[_NAME_ACRONYM] = 2 * common / (len(initials) + len(name_acronym))
            out[_NAME_ACRONYM + 1] = acronym_cover(name_acronym, query, covers)


@inlined
def _side(names: Spellings, weights: Floats, row: int, kinds: Ints, partners: Ints, likeness: Floats) -> Side:
    first, end = names.word_offsets[row], names.word_offsets[row + 1]
    return Side(
        text_at(names.spaced, row), names.words[first:end], weights[first:end], kinds, partners, likeness
    )


@non_allocating
def _describe_side(side: Side, opposite: Side, out: Floats) -> None:
    total = head = 0.0
    last_of_head, paired, waiting = 0, 0, 0
    for word in range(len(side.words)):
        traits, length, kind = side.words[word, TRAITS], side.words[word, LENGTH], side.kinds[word]
        weight = side.weights[word] * (0.2 if traits & (FUNCTION_WORD | LEGAL_FORM) or length == 1 else 1.0)
        total += weight
        out[kind] += weight
        if not traits & (IN_BRACKETS | AFTER_COMMA | LEGAL_FORM):
            head += weight
            last_of_head = word
            out[_HEAD_PAIRED] += weight * side.likeness[word] if kind != UNPAIRED else 0.0
        if kind != UNPAIRED:
            out[_LIKENESS] += weight * side.likeness[word]
            out[_RAREST_PAIRED] = max(out[_RAREST_PAIRED], weight * side.likeness[word])
            out[_SHORTENED] += 0.5 * (kind > JOINED and length < opposite.words[side.partners[word], LENGTH])
            out[_LEFT_INSIDE if paired else _LEFT_LEADING] += 0.5 * waiting
            paired, waiting = paired + 1, 0
        elif traits & FUNCTION_WORD:
            out[_LEFT_CONNECTORS] += 0.5
        elif traits & LEGAL_FORM:
            out[_LEFT_LEGAL_FORMS] += 1
        elif length == 1 and not traits & NUMBER:
            out[_LEFT_LETTERS] += 1
        elif traits & IN_BRACKETS:
            out[_LEFT_IN_BRACKETS] += weight
        else:
            out[_LEFT_NUMBERS] += traits & NUMBER != 0
            out[_LEFT_AFTER_COMMA] += weight if traits & AFTER_COMMA else 0.0
            out[_LEFT_WORDS] += 1
            out[_LEFT_WEIGHT] += weight
            out[_RAREST_LEFT] = max(out[_RAREST_LEFT], weight)
            waiting += 1
    out[_LEFT_TRAILING] = 0.5 * waiting
    out[_PAIRED_WEIGHT] = np.sqrt(out[_LIKENESS])
    out[_LIKENESS] /= total
    for kind in range(KINDS):
        out[kind] /= total
    out[_HEAD_PAIRED] /= max(head, 1e-6)
    out[_LEFT_WORDS], out[_LEFT_WEIGHT] = np.sqrt(out[_LEFT_WORDS]), np.sqrt(out[_LEFT_WEIGHT])
    out[_WORDS] = 1 / len(side.words)
    out[_CHARACTERS] = np.sqrt(min(len(side.text), 100) / 50)
    out[_FIRST_PAIRED] = side.likeness[0] if side.kinds[0] != UNPAIRED else 0.0
    out[_LAST_PAIRED] = side.likeness[last_of_head] if side.kinds[last_of_head] != UNPAIRED else 0.0


@non_allocating
def _describe_pair(query: Side, name: Side, patterns: Patterns, shared: Ints, out: Floats) -> None:
    common = common_length(patterns, _TEXT_PATTERN, name.text, 0, len(name.text))
    out[_QUERY_IN_COMMON] = common / min(len(query.text), PATTERN_LENGTH)
    out[_NAME_IN_COMMON] = common / min(len(name.text), PATTERN_LENGTH)
    out[_COMMON_PREFIX] = common_prefix(query.text, name.text) / min(len(query.text), len(name.text))
    previous, last = -1, len(query.words) - 1
    for word in range(len(query.words)):
        if query.kinds[word] != UNPAIRED:
            partner = query.partners[word]
            out[SWAPS] += partner < previous
            out[_NEIGHBOURS] += (previous >= 0 and partner == previous + 1) / len(query.words)
            previous = partner
            continue
        for other in range(len(name.words)):
            if name.kinds[other] == UNPAIRED and query.words[word, LENGTH] > 2:
                likeness = 2 * shared[word, other] / (name.words[other, LENGTH] + query.words[word, LENGTH])
                out[_RIVAL_LIKENESS] = max(out[_RIVAL_LIKENESS], likeness)
    out[_SAME_FIRST] = query.text[0] == name.text[0]
    out[_SAME_LAST] = query.kinds[last] != UNPAIRED and query.partners[last] == len(name.words) - 1
    # Words left over on both sides contradict each other; on one side they may only say more.
    out[RIVAL_WEIGHT] = min(out[_RAREST_LEFT], out[_SIDE + _RAREST_LEFT])
    out[RIVAL_NUMBERS] = min(out[_LEFT_NUMBERS], out[_SIDE + _LEFT_NUMBERS])
    out[_RIVAL_LETTERS] = min(out[_LEFT_LETTERS], out[_SIDE + _LEFT_LETTERS])


@non_allocating
def _describe_contradictions(query: Side, name: Side, out: Floats) -> None:
    """Describe what tells a contradiction from a slip.

    Two words that are each in use are two words, however alike. So are two in one place that are not alike.
    """
    for word in range(len(query.words)):
        kind, traits, length = query.kinds[word], query.words[word, TRAITS], query.words[word, LENGTH]
        if kind == UNPAIRED:
            if traits & (FUNCTION_WORD | LEGAL_FORM):
                continue
            out[_QUERY_LEFT_UNSEEN] += 0.5 * (query.weights[word] > 0.99 and length > 1)
            out[_QUERY_LEFT_ENGLISH] += 0.5 * (traits & IN_ENGLISH != 0 and length > 1)
            other = query.partners[word - 1] + 1 if word and query.kinds[word - 1] != UNPAIRED else word
            if other < len(name.words) and name.kinds[other] == UNPAIRED:
                both = traits & name.words[other, TRAITS]
                shorter = min(length, name.words[other, LENGTH])
                if not name.words[other, TRAITS] & (FUNCTION_WORD | LEGAL_FORM):
                    out[SUBSTITUTED] = 1
                    out[_SUBSTITUTED_ENGLISH] = max(out[_SUBSTITUTED_ENGLISH], both & IN_ENGLISH != 0)
                    out[_SUBSTITUTED_INITIAL] = max(out[_SUBSTITUTED_INITIAL], shorter == 1)
            continue
        other = query.partners[word]
        both, other_length = traits & name.words[other, TRAITS], name.words[other, LENGTH]
        if kind == EXACT and not traits & (FUNCTION_WORD | LEGAL_FORM) and length > 1:
            out[_EXACT_WEIGHT] += query.weights[word] / 2
            out[_EXACT_WORDS] += 0.25
            out[_SAME_NUMBERS] += 0.5 * (traits & NUMBER != 0)
        elif kind != EXACT and _is_plural(query, word, name, other):
            out[_PLURALS] += 1
        elif kind == MISSPELT:
            out[_SLIP_LAST] = word == len(query.words) - 1 or other == len(name.words) - 1
            out[_SLIPS] += 0.5
            out[_SLIP_EDITS] += (1 - query.likeness[word]) * (length + other_length) / 4
            out[_SLIP_SHORTNESS] = max(out[_SLIP_SHORTNESS], 3 / length)
            out[_SLIP_OPENS] += query.text[query.words[word, START]] != name.text[name.words[other, START]]
            out[_SLIP_QUERY_COMMON] = max(out[_SLIP_QUERY_COMMON], 2 - 2 * query.weights[word])
            out[_SLIP_BOTH_COMMON] = max(
                out[_SLIP_BOTH_COMMON], 2 - 2 * max(query.weights[word], name.weights[other])
            )
            out[SLIP_BOTH_ENGLISH] = max(out[SLIP_BOTH_ENGLISH], both & IN_ENGLISH != 0)
        elif kind == INITIAL:
            out[_INITIALS] += 0.5
        elif PREFIX <= kind <= CONTRACTION:
            out[_CUT_COMMON] = max(out[_CUT_COMMON], 2 - 2 * max(query.weights[word], name.weights[other]))
            out[CUT_ENGLISH] = max(out[CUT_ENGLISH], both & IN_ENGLISH != 0)
    for other in range(len(name.words)):
        if name.kinds[other] == UNPAIRED and name.words[other, LENGTH] > 1:
            own_traits = name.words[other, TRAITS] & (IN_ENGLISH | FUNCTION_WORD | LEGAL_FORM)
            out[_NAME_LEFT_ENGLISH] += 0.5 * (own_traits == IN_ENGLISH)
    out[RIVAL_FORMS] = min(out[_LEFT_LEGAL_FORMS], out[_SIDE + _LEFT_LEGAL_FORMS])


@non_allocating
def _is_plural(query: Side, word: int, name: Side, other: int) -> bool:
    """Return whether the longer word is the shorter with an s, or with ies for its y."""
    one = query.text[query.words[word, START] : query.words[word, START] + query.words[word, LENGTH]]
    two = name.text[name.words[other, START] : name.words[other, START] + name.words[other, LENGTH]]
    shorter = min(len(one), len(two))
    extra = abs(len(one) - len(two))
    last = one[len(one) - 1] if len(one) > len(two) else two[len(two) - 1]
    return bool(
        shorter > 3 and 0 < extra < 3 and last == ord("s") and common_prefix(one, two) > shorter - extra
    )


@non_allocating
def _describe_ends(query: Side, name: Side, out: Floats) -> None:
    """Describe how the first and last words agree. A given name may shrink to an initial, and a surname seldom does."""
    last, name_last = len(query.words) - 1, len(name.words) - 1
    out[_SAME_LETTERS] = fingerprint(query.text, 0, len(query.text)) == fingerprint(
        name.text, 0, len(name.text)
    )
    out[_EXACT_FIRST] = query.words[0, KEY] == name.words[0, KEY]
    out[_EXACT_LAST] = query.words[last, KEY] == name.words[name_last, KEY]
    out[_QUERY_ENDS_SHORT] = PREFIX <= query.kinds[last] <= INITIAL
    out[_NAME_ENDS_SHORT] = PREFIX <= name.kinds[name_last] <= INITIAL


@non_allocating
def _describe_acronym(
    acronym: Characters, name: Side, initials: Characters, patterns: Patterns, covers: Floats, out: Floats
) -> None:
    common = common_length(patterns, _ACRONYM_PATTERN, initials, 0, len(initials))
    out[0], out[1] = common / len(acronym), common / len(initials)
    out[2] = common == len(acronym)
    out[3] = common == len(acronym) == len(initials)
    out[4] = common_prefix(acronym, initials) / len(acronym)
    out[5] = common_length(patterns, _ACRONYM_PATTERN, name.text, 0, len(name.text)) / len(acronym)
    out[6] = acronym_cover(acronym, name, covers)
    out[7] = common / 4


@non_allocating
def _list_differences(query: Side, name: Side, out: ShortInts) -> None:
    for slot, side in enumerate((query, name)):
        count = 0
        for word in range(len(side.words)):
            if side.kinds[word] != EXACT and side.kinds[word] != JOINED:
                key = side.words[word, KEY] | 1
                out[slot * _DIFFERENT_WORDS + min(count, _DIFFERENT_WORDS - 1)] = -key if slot else key
                count += 1
    for word in range(2):
        for other in range(2):
            left = np.int64(out[word])
            right = -np.int64(out[_DIFFERENT_WORDS + other])
            if left and right:  # even, unlike a word's key, and the same in both directions
                out[WORD_DIFFERENCES + 2 * word + other] = (left * right >> 20) & 0x7FFFFFFE
