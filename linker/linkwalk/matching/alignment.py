"""Pairs the words of a query with those of a name, in any order, surest kind of pairing first."""

from typing import NamedTuple

import numpy as np

from linkwalk.matching.spellings import FUNCTION_WORD, KEY, LEGAL_FORM, LENGTH, NUMBER, START, TRAITS
from linkwalk.matching.subsequences import Patterns, common_length
from linkwalk.matching.texts import Characters
from linkwalk.runtime.arrays import Floats, Ints, ShortInts
from linkwalk.runtime.compiled import non_allocating

# How a word is paired: Zu Tao, Zutao | Citroscuo, Citrosuco | Univ, University | Natl, National |
# R, Ramesh | INP, Institut National Polytechnique
UNPAIRED, EXACT, JOINED, MISSPELT, PREFIX, CONTRACTION, INITIAL, ACRONYM = range(8)
KINDS = 8

_CLOSE, _LOOSE = 0.8, 0.3


class Side(NamedTuple):
    """One name of a pair. `align` fills the last three, which have an item for each word."""

    text: Characters
    words: ShortInts
    weights: Floats
    kinds: Ints
    partners: Ints
    likeness: Floats


@non_allocating
def align(query: Side, name: Side, patterns: Patterns, shared: Ints) -> None:
    """Row `i` of `patterns` is prepared with word `i` of the query.

    `shared[i, j]` is left with the longest common subsequence of words `i` and `j`, if both stay unpaired.
    """
    query.kinds[: len(query.words)] = UNPAIRED
    name.kinds[: len(name.words)] = UNPAIRED
    for word in range(len(query.words)):
        for other in range(len(name.words)):
            if query.words[word, KEY] == name.words[other, KEY] and name.kinds[other] == UNPAIRED:
                _pair(query, word, name, other, EXACT, 1.0)
                break
    _pair_runs(query, name, JOINED)
    _pair_runs(name, query, JOINED)
    _count_shared(query, name, patterns, shared)
    _pair_alike(query, name, shared, _CLOSE)
    _pair_runs(query, name, ACRONYM)
    _pair_runs(name, query, ACRONYM)
    _pair_alike(query, name, shared, _LOOSE)


@non_allocating
def _count_shared(query: Side, name: Side, patterns: Patterns, shared: Ints) -> None:
    for other in range(len(name.words)):
        if name.kinds[other] == UNPAIRED:
            start, length = name.words[other, START], name.words[other, LENGTH]
            for word in range(len(query.words)):
                if query.kinds[word] == UNPAIRED:
                    shared[word, other] = common_length(patterns, word, name.text, start, length)


@non_allocating
def _pair(left: Side, one: int, right: Side, other: int, kind: int, likeness: float) -> None:
    left.kinds[one], left.partners[one], left.likeness[one] = kind, other, likeness
    right.kinds[other], right.partners[other], right.likeness[other] = kind, one, likeness


@non_allocating
def _pair_runs(whole: Side, parts: Side, kind: int) -> None:
    """Pair a word with a run of words that spell it out, in full (JOINED) or by their initials (ACRONYM)."""
    for word in range(len(whole.words)):
        start, length = whole.words[word, START], whole.words[word, LENGTH]
        if kind == ACRONYM and length > len(parts.words):
            continue
        for first in range(len(parts.words) - 1):
            if whole.kinds[word] != UNPAIRED:
                break
            if whole.text[start] != parts.text[parts.words[first, START]]:
                continue
            spelt, used, end = 0, 0, first
            while end < len(parts.words) and spelt < length:
                is_filler = kind == ACRONYM and end > first and parts.words[end, TRAITS] & FUNCTION_WORD != 0
                take = parts.words[end, LENGTH] if kind == JOINED else 1
                fits = parts.kinds[end] == UNPAIRED and spelt + take <= length
                for place in range(take):
                    if fits:
                        fits = (
                            whole.text[start + spelt + place] == parts.text[parts.words[end, START] + place]
                        )
                if fits:
                    spelt, used = spelt + take, used + 1
                elif not is_filler:
                    break
                end += 1
            if spelt == length and used > 1:
                for other in range(first, end):
                    if parts.kinds[other] == UNPAIRED:
                        _pair(whole, word, parts, other, kind, 1.0)


@non_allocating
def _pair_alike(query: Side, name: Side, shared: Ints, least: float) -> None:
    for word in range(len(query.words)):
        if query.kinds[word] != UNPAIRED:
            continue
        start, length = query.words[word, START], query.words[word, LENGTH]
        best, best_kind, best_likeness = -1, UNPAIRED, least
        for other in range(len(name.words)):
            if name.kinds[other] != UNPAIRED:
                continue
            other_start, other_length = name.words[other, START], name.words[other, LENGTH]
            shorter, prefix, common = min(length, other_length), 0, shared[word, other]
            if (query.text[start] != name.text[other_start]) & (3 * common < length + other_length):
                continue
            while prefix < shorter and query.text[start + prefix] == name.text[other_start + prefix]:
                prefix += 1
            likeness = 2 * common / (length + other_length)
            traits = query.words[word, TRAITS] | name.words[other, TRAITS]
            both = query.words[word, TRAITS] & name.words[other, TRAITS]
            if traits & NUMBER and (prefix < shorter or both & NUMBER):
                continue  # 2011 is no misspelling of 2012, and 2 is not short for 20
            short = query.words[word, TRAITS] if length == shorter else name.words[other, TRAITS]
            if short & ~both & LEGAL_FORM and shorter > 2 and likeness < _CLOSE:
                continue  # Inc is not short for Incentive
            if prefix == shorter:
                kind = INITIAL if shorter == 1 else PREFIX
                likeness = max(likeness, 0.4 + likeness / 2)
            elif prefix and common == shorter and likeness < 0.85:
                kind = CONTRACTION
            elif likeness >= 0.7 or (prefix >= 2 and likeness >= 0.55):
                kind = MISSPELT
            else:
                continue
            if likeness > best_likeness and (
                likeness >= _CLOSE or kind == INITIAL or not traits & FUNCTION_WORD
            ):
                best, best_kind, best_likeness = other, kind, likeness
        if best >= 0:
            _pair(query, word, name, best, best_kind, best_likeness)


@non_allocating
def acronym_cover(acronym: Characters, name: Side, best: Floats) -> float:
    """Return the share of an acronym that the starts of the name's words spell, in order, as `Benelux` is spelt."""
    best[: len(acronym) + 1] = 0
    for word in range(len(name.words)):
        start, length = name.words[word, START], name.words[word, LENGTH]
        for begin in range(len(acronym) - 1, -1, -1):
            taken = 0
            while taken < min(length, len(acronym) - begin):
                if acronym[begin + taken] != name.text[start + taken]:
                    break
                taken += 1
                best[begin + taken] = max(best[begin + taken], best[begin] + np.float32(0.2 + 0.8 * taken))
        for end in range(len(acronym)):
            best[end + 1] = max(best[end + 1], best[end])
    return float(best[len(acronym)] / len(acronym))
