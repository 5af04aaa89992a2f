"""Describes a span by its words and their neighbours: how they are written here, and how they are used elsewhere."""

from functools import cache
from keyword import iskeyword

import numpy as np

from linkwalk.linking.spans.spans import Spans
from linkwalk.linking.spans.usage import Usage
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.ragged import numbered
from linkwalk.text import casing
from linkwalk.text.language import CALENDAR, DIGITS, FIRM, FUNCTION, HONORIFIC, PLACE_CUE
from linkwalk.text.passage import (
    APOSTROPHE,
    AT,
    BRACKET,
    COMMA,
    DOT,
    HASH,
    HYPHEN,
    LINE,
    OTHER,
    SPACE,
    STOP,
    WordTable,
)
from linkwalk.text.tokens import CASELESS, LOWER, UPPER, code_points, tokens_of

THE, OF, AND, NON = tokens_of(code_points("the of and non")).hashes.tolist()
_IS_ADJECTIVE = np.zeros((128, 128), np.bool_)  # by the last two letters of an English word
for _pair in "al ic ar us ry ve an".split():
    _IS_ADJECTIVE[ord(_pair[0]), ord(_pair[1])] = True

# Which words a feature is read from. _BEFORE and _AFTER count only within the span's sentence, and _NEXT always.
_FIRST, _LAST, _BEFORE, _AFTER, _NEXT, _MEAN, _INSIDE = range(7)
_PLACES = {
    "first": _FIRST, "last": _LAST, "before": _BEFORE, "after": _AFTER, "mean": _MEAN,
    "gap_before": _FIRST, "gap_after": _NEXT, "gap_inside": _INSIDE,
}  # fmt: skip
_GATHERED = {
    "first": """whole name_odds uses honorific lower_inside adjective given_name shouted calendar acronym
        capital_elsewhere before_name opens caseless""",
    "last": """whole acronym lower_inside name_odds family_name calendar before_name opening letters
        lower_elsewhere in_longer_name firm""",
    "before": """the non and function place_cue honorific given_name adjective acronym before_name name_odds
        capital_elsewhere""",
    "after": "and of function firm uses high lower_elsewhere digits name_odds acronym after_name whole given_name",
    "mean": "and function name_odds capital_inside",
    "gap_before": "comma other dot space hyphen hash at",
    "gap_after": "comma hyphen bracket apostrophe stop line space",
    "gap_inside": "hyphen comma dot",
}


def word_features(spans: Spans, used: Usage, is_capitalised: Flags) -> Inputs:
    """Describe each span by some of its words. `is_capitalised` says whether its best page's name is."""
    passage, words = spans.passage, spans.passage.table
    is_long_name = is_capitalised & (spans.stops - spans.firsts > 1)
    spellings = numbered(passage.own_codes)[1]
    described = _as_written(len(passage), words, passage.words.points).beside(
        _as_used(len(passage), used),
        _elsewhere(len(passage), words, spellings, spans.firsts[is_long_name], spans.stops[is_long_name]),
    )
    names, places, columns = _layout(described.names)
    return Inputs(names, _gathered(described.values, places, columns, spans.firsts, spans.stops, words.opens))


@feature_kernel
def _as_written(features: Array, words: WordTable, points: Array) -> None:
    for word, own in enumerate(features):
        shape, code, gap, end = words.shapes[word], words.codes[word], words.gaps[word], words.ends[word]
        own.high = words.high[word]
        own.opens = words.opens[word]
        own.caseless = shape == CASELESS
        own.shouted = shape == UPPER and words.in_cased[word]
        own.capital_inside = words.capital_inside[word]
        own.lower_inside = shape == LOWER and words.tells_case[word]
        own.letters = np.log(np.float32(end - words.starts[word])) / 2
        if end - words.starts[word] > 4:
            own.adjective = _IS_ADJECTIVE[min(points[end - 2], 127) | 32, min(points[end - 1], 127) | 32]
        own.the, own.of = words.hashes[word] == THE, words.hashes[word] == OF
        own.and_, own.non = words.hashes[word] == AND, words.hashes[word] == NON
        own.function, own.digits = code & FUNCTION != 0, code & DIGITS != 0
        own.firm, own.honorific = code & FIRM != 0, code & HONORIFIC != 0
        own.calendar, own.place_cue = code & CALENDAR != 0, code & PLACE_CUE != 0
        own.space, own.line, own.stop = gap & SPACE != 0, gap & LINE != 0, gap & STOP != 0
        own.hyphen, own.dot, own.comma = gap & HYPHEN != 0, gap & DOT != 0, gap & COMMA != 0
        own.apostrophe, own.bracket = gap & APOSTROPHE != 0, gap & BRACKET != 0
        own.hash, own.at, own.other = gap & HASH != 0, gap & AT != 0, gap & OTHER != 0


@feature_kernel
def _as_used(features: Array, used: Usage) -> None:
    for word, own in enumerate(features):
        counts, uses, share = used.counts[word], used.total[word], used.name_share[word]
        own.uses = np.log1p(uses) / 5
        own.name_odds = np.log(share / (1 - share + 1e-6)) / 3
        own.whole = _rate(counts[casing.WHOLE], uses)
        own.acronym = _rate(counts[casing.ACRONYM], uses)
        own.opening = _rate(counts[casing.OPENING], uses)
        own.before_name = _rate(counts[casing.BEFORE_NAME], uses)
        own.after_name = _rate(counts[casing.AFTER_NAME], uses)
        own.given_name = np.log1p(counts[casing.GIVEN_NAME]) / 3
        own.family_name = np.log1p(counts[casing.FAMILY_NAME]) / 3


@non_allocating
def _rate(count: float, uses: float) -> float:
    return float(np.log(np.float32((count + 0.2) / (uses + 1))) / 3)


@feature_kernel
def _elsewhere(features: Array, words: WordTable, spellings: Ints, firsts: Ints, stops: Ints) -> None:
    """Describe how each word's text has it anywhere. The spans are those of long names."""
    seen = np.zeros((len(spellings), 3), np.bool_)
    for word, spelling in enumerate(spellings):
        seen[spelling, 0] |= words.shapes[word] == LOWER
        seen[spelling, 1] |= words.capital_inside[word]
    for span, first in enumerate(firsts):
        for word in range(first, stops[span]):
            seen[spellings[word], 2] = True
    for word, own in enumerate(features):
        own.lower_elsewhere = seen[spellings[word], 0] and words.in_cased[word]
        own.capital_elsewhere = seen[spellings[word], 1]
        own.in_longer_name = seen[spellings[word], 2]


@cache
def _layout(of_words: tuple[str, ...]) -> tuple[tuple[str, ...], Ints, Ints]:
    """Return the names of the gathered features, the place that each is read from, and its column there."""
    pairs = [(title, name) for title, names in _GATHERED.items() for name in names.split()]
    places = [_PLACES[title] for title, _ in pairs]
    columns = [of_words.index(f"{name}_" if iskeyword(name) else name) for _, name in pairs]
    return tuple(map(".".join, pairs)), np.array(places), np.array(columns)


@kernel
def _gathered(words: Floats, places: Ints, columns: Ints, firsts: Ints, stops: Ints, opens: Flags) -> Floats:
    """Return for each span a column of the words at each of the `places`."""
    found = np.empty((len(firsts), len(places)), np.float32)
    rows = np.empty(_MEAN, np.int64)
    scales = np.ones(_MEAN, np.float32)
    for span in range(len(firsts)):
        first, stop = firsts[span], stops[span]
        rows[_FIRST], rows[_LAST] = first, stop - 1
        rows[_BEFORE], scales[_BEFORE] = first - 1, not opens[first]
        rows[_AFTER], scales[_AFTER] = stop, not opens[stop]
        rows[_NEXT] = stop
        for feature in range(len(places)):
            place, column = places[feature], columns[feature]
            if place < _MEAN:
                value = words[rows[place], column] * scales[place]
            else:
                value = np.float32(0)
                for word in range(first + (place == _INSIDE), stop):
                    value += words[word, column]
                value = value / np.float32(stop - first) if place == _MEAN else min(value, np.float32(1))
            found[span, feature] = value
    return found
