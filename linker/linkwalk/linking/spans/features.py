"""Describes proposed spans, before anything is linked: their words, their neighbours and their pages."""

from functools import cache
from math import log

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.linking.spans.runs import continues
from linkwalk.linking.spans.spans import NAME_LIKE, Spans, name_parts, shouted
from linkwalk.linking.spans.usage import name_share, total, usage
from linkwalk.models.network import Inputs, inputs_of
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import maxima, numbered, paired, run_starts, sums
from linkwalk.text import casing, language, writing
from linkwalk.text.passage import APOSTROPHE, AT, BRACKET, COMMA, DOT, HASH, HYPHEN, LINE, OTHER, SPACE, STOP
from linkwalk.text.tokens import CASELESS, LOWER, MIXED, UPPER, code_points, tokens_of

WORDS_A_LINK = 25  # about how much running text lies behind each use of an anchor
MOST_REPEATS = 8  # more say nothing new, and would lie outside all that a model was fitted on
_MARKS = {
    "function": language.FUNCTION, "firm": language.FIRM, "honorific": language.HONORIFIC, "digits": language.DIGITS,
    "calendar": language.CALENDAR, "place_cue": language.PLACE_CUE,
}  # fmt: skip
_TOLD_APART = "the of and non"
_WORDS = dict(zip(_TOLD_APART.split(), tokens_of(code_points(_TOLD_APART)).hashes, strict=True))
_IS_ADJECTIVE = np.zeros((128, 128), np.bool_)  # by the last two letters of an English word
for _pair in "al ic ar us ry ve an".split():
    _IS_ADJECTIVE[ord(_pair[0]), ord(_pair[1])] = True
_ENTITY_MARKS = {
    "organisation": schema.ORGANISATION,
    "described": schema.DESCRIBED,
    "lower_case": schema.LOWER_CASE,
}
_SHOWN_WAYS = """exact defined firm with_form misspelt mistaken extended shortened stemmed inflected reordered
    rephrased headless lettered elliptical""".split()
_GAPS = {
    "space": SPACE, "line": LINE, "hyphen": HYPHEN, "dot": DOT, "comma": COMMA, "apostrophe": APOSTROPHE,
    "bracket": BRACKET, "hash": HASH, "at": AT, "stop": STOP, "other": OTHER,
}  # fmt: skip

# Which words a feature is read from. _BEFORE and _AFTER count only within the span's sentence, and _NEXT always.
_FIRST, _LAST, _BEFORE, _AFTER, _NEXT, _MEAN, _INSIDE = range(7)
_GATHERED = {
    (
        "first",
        _FIRST,
    ): """whole name_odds uses honorific capital_inside lower_inside adjective high given_name shouted
        calendar acronym capital_elsewhere upper before_name opens caseless function""",
    (
        "last",
        _LAST,
    ): """whole uses acronym capital_inside lower_inside name_odds family_name calendar before_name digits
        opening letters upper capital_elsewhere lower_elsewhere in_longer_name firm""",
    ("before", _BEFORE): """the non and function place_cue uses whole honorific given_name adjective acronym
        lower_inside before_name name_odds capital_elsewhere""",
    (
        "after",
        _AFTER,
    ): """and of function firm uses high lower_elsewhere digits name_odds acronym after_name whole
        opening given_name""",
    ("mean", _MEAN): "and function uses name_odds capital_inside high",
    ("gap_before", _FIRST): "comma other dot space hyphen stop hash at",
    ("gap_after", _NEXT): "comma hyphen bracket apostrophe stop line space",
    ("gap_inside", _INSIDE): "hyphen comma dot",
}

Columns = dict[str, Array | float]


def span_features(kb: KnowledgeBase, spans: Spans, counts: Floats) -> Inputs:
    """Describe each span. `counts` is the `usage` of each word."""
    passage, firsts, stops = spans.passage, spans.firsts, spans.stops
    own = {**_of_pages(kb, spans), **_of_phrases(kb, spans, counts), **_of_overlaps(spans, counts)}
    own |= _of_text(kb, spans, counts)
    words = _of_words(spans, counts, np.asarray(own["capitalised_page"]) > 0)
    words |= dict(zip(_GAPS, passage.gaps[:-1] & np.array([*_GAPS.values()])[:, None] > 0, strict=True))
    of_spans, of_words = inputs_of(own, len(spans)), inputs_of(words, len(passage))
    names, places, columns = _layout(of_spans.names, of_words.names)
    by_word = np.ascontiguousarray(of_words.values)
    return Inputs(names, _gathered(of_spans.values.T, by_word, places, columns, firsts, stops, passage.opens))


@cache
def _layout(of_spans: tuple[str, ...], of_words: tuple[str, ...]) -> tuple[tuple[str, ...], Ints, Ints]:
    """Return the names of all features. For those that come from words, also return the place and the column."""
    gathered = [
        (f"{title}.{name}", place, name)
        for (title, place), names in _GATHERED.items()
        for name in names.split()
    ]
    names, places, sources = zip(*gathered, strict=True)
    return of_spans + names, np.array(places), np.array(list(map(of_words.index, sources)))


@kernel
def _gathered(
    own: Floats, words: Floats, places: Ints, columns: Ints, firsts: Ints, stops: Ints, opens: Flags
) -> Floats:
    """Fill the matrix of features: each span's `own`, and then a column of the words at each of the `places`."""
    found = np.empty((len(firsts), len(own) + len(places)), np.float32)
    rows, scales = np.empty(_MEAN, np.int64), np.ones(_MEAN, np.float32)
    for span in range(len(firsts)):
        first, stop = firsts[span], stops[span]
        for feature in range(len(own)):
            found[span, feature] = own[feature, span]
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
            found[span, len(own) + feature] = value
    return found


def _of_words(spans: Spans, counts: Floats, capitalised: Flags) -> Columns:
    passage = spans.passage
    tokens, codes, high = passage.words.tokens, passage.words.codes, passage.high
    is_capital_inside = high & passage.tells_case & ~passage.opens
    uses, share = total(counts), name_share(counts)
    longer = np.zeros(len(passage), np.bool_)
    longer[spans.covered.values[(capitalised & (spans.covered.sizes > 1))[spans.covered.owners]]] = True

    letters = (
        passage.words.points.take(tokens.ends[:, None] - np.arange(2, 0, -1), mode="clip").clip(max=127) | 32
    )

    spellings = numbered(passage.own_codes)[1]

    def elsewhere(flags: Flags) -> Flags:
        return np.asarray(maxima(spellings, flags, len(passage))[spellings] > 0)

    def rate(column: int) -> Floats:
        return np.asarray(np.log((counts[:, column] + 0.2) / (uses + 1)) / 3)

    return {
        "high": high,
        "upper": (tokens.shapes == UPPER) & passage.tells_case,
        "capital_inside": is_capital_inside,
        "lower_inside": (tokens.shapes == LOWER) & passage.tells_case,
        "opens": passage.opens,
        "letters": np.log(tokens.ends - tokens.starts) / 2,
        "uses": np.log1p(uses) / 5,
        "name_odds": np.log(share / (1 - share + 1e-6)) / 3,
        "whole": rate(casing.WHOLE),
        "acronym": rate(casing.ACRONYM),
        "opening": rate(casing.OPENING),
        "before_name": rate(casing.BEFORE_NAME),
        "after_name": rate(casing.AFTER_NAME),
        "given_name": np.log1p(counts[:, casing.GIVEN_NAME]) / 3,
        "family_name": np.log1p(counts[:, casing.FAMILY_NAME]) / 3,
        "lower_elsewhere": elsewhere(tokens.shapes == LOWER) & passage.in_cased,
        "capital_elsewhere": elsewhere(is_capital_inside),
        "in_longer_name": elsewhere(longer),
        "caseless": tokens.shapes == CASELESS,
        "shouted": (tokens.shapes == UPPER) & passage.in_cased,
        "adjective": _IS_ADJECTIVE[letters[:, 0], letters[:, 1]] & (tokens.ends - tokens.starts > 4),
        **{name: codes & mark > 0 for name, mark in _MARKS.items()},
        **{word: tokens.hashes == key for word, key in _WORDS.items()},
    }


def _of_pages(kb: KnowledgeBase, spans: Spans) -> Columns:
    pages, owners, count = spans.pages.values, spans.pages.owners, len(spans)
    kinds, ranks = kb.pages.kind(pages), kb.pages.rank(pages)
    titles = (kinds < schema.LISTING).nonzero()[0]
    best = titles[run_starts(owners[titles])]
    behind = kb.pages.entities(pages)
    best = best[behind.sizes[best] > 0]
    entities = kb.entities.rows_of(behind.values[behind.starts[best]])
    best, entities = best[entities >= 0], entities[entities >= 0]

    def of_best(values: Array) -> Floats:
        return maxima(owners[best], values, count)

    written, marks = kb.pages.written(pages), kb.entities.marks(entities)
    are_symbols, written = written & writing.SYMBOL > 0, written[best]
    tokens = spans.passage.words.tokens
    is_symbolic = (tokens.shapes == MIXED) | shouted(spans.passage)
    is_symbol = sums(is_symbolic, spans.firsts, spans.stops) > 0
    uses, seen = (maxima(owners, column(pages), count) for column in (kb.pages.uses, kb.pages.seen))
    # Where the source does not say how often a link's text occurs, its descriptions give an estimate.
    scale = WORDS_A_LINK * kb.about.anchor_uses / max(kb.about.casing.words, 1)
    seen = np.where(seen > 0, seen, scale * total(kb.about.casing.of(spans.keys).astype(np.float32)))
    return {
        "entity": maxima(owners, kinds == schema.ENTITY, count),
        "anchor": maxima(owners, kinds == schema.ANCHOR, count),
        **{name: of_best(marks & mark > 0) for name, mark in _ENTITY_MARKS.items()},
        "known": spans.pages.sizes > 0,
        **{way: spans.by(way) for way in _SHOWN_WAYS},
        "term": of_best(kb.entities.is_term(entities)),
        "symbol_kept": maxima(owners, are_symbols & is_symbol[owners], count),
        "symbol_lost": (spans.pages.totals(~are_symbols) == 0) & (spans.pages.sizes > 0) & ~is_symbol,
        "as_titled": of_best(
            (kb.entities.keys(entities)[:, 0] == spans.keys[owners[best]])
            & (kb.entities.name_size(entities) == (spans.stops - spans.firsts)[owners[best]])
        ),
        "capitalised_page": of_best(written & writing.CAPITALISED > 0),
        "page_in_capitals": of_best(written & writing.IN_CAPITALS > 0),
        "pagerank": np.log(maxima(owners, ranks / UNLINKED_PAGERANK, count, 1)) / 4,
        "popularity": np.log1p(of_best(kb.entities.popularity(entities))) / 10,
        "other_names": np.log1p(of_best(kb.entities.redirects(entities))) / 3,
        "senses": np.log1p(np.bincount(owners, behind.sizes, count)) / 2,
        "link_uses": np.log1p(uses.clip(max=200)) / 3,
        "link_rate": np.log((uses + 0.2) / (np.maximum(seen, uses) + 1)) / 3 * (kb.about.anchor_uses > 0),
    }


def _of_phrases(kb: KnowledgeBase, spans: Spans, of_words: Floats) -> Columns:
    counts = usage(kb, spans.keys) * (total(of_words[spans.firsts]) > 0)[:, None]
    sizes = spans.covered.sizes
    phrases = numbered(paired(spans.pieces, spans.keys))[1]
    share = name_share(of_words)[spans.covered.values]
    tokens = spans.passage.words.tokens
    letters = np.log(sums(tokens.ends - tokens.starts, spans.firsts, spans.stops)) - 2
    letters *= tokens.shapes[spans.firsts] != CASELESS  # in many such scripts a letter is a whole syllable
    return {
        **{f"words_{size}": sizes == size for size in (1, 2)},
        "words": np.log(sizes),
        "letters": letters,
        "misspelt_letters": letters * spans.by("misspelt"),
        "rarest_word": maxima(
            spans.covered.owners, 1 / np.sqrt(1 + total(of_words))[spans.covered.values], len(spans)
        ),
        "repeats": np.log(np.bincount(phrases)[phrases].clip(max=MOST_REPEATS)) / 2,
        "phrase_lower": np.log1p(counts[:, casing.IN_LOWER]) / 4,
        "phrase_whole": np.log1p(counts[:, casing.WHOLE] + counts[:, casing.ACRONYM]) / 4,
        "phrase_part": np.log1p(counts[:, casing.PART]) / 4,
        "most_name_share": maxima(spans.covered.owners, share, len(spans)),
    }


def _of_overlaps(spans: Spans, counts: Floats) -> Columns:
    """Describe whether a span's ends cut through a run or a known name, and whether it consists of known names."""
    passage, firsts, stops, covered = spans.passage, spans.firsts, spans.stops, spans.covered
    known, sizes = spans.pages.sizes > 0, stops - firsts
    inside = covered.values != firsts[covered.owners]
    bridged = maxima(covered.values[inside], (sizes * known)[covered.owners[inside]], len(passage) + 1)
    goes_on = np.append(continues(passage, name_parts(passage, counts)), False)
    opening, closing = (maxima(ends, sizes * known, len(passage) + 1) for ends in (firsts, stops))
    is_and = np.append(passage.words.tokens.hashes == _WORDS["and"], False)
    is_listed = passage.gaps & (COMMA | LINE) > 0
    longest = maxima(spans.pieces, sizes * known, len(passage.texts))[spans.pieces]
    return {
        "longest_name": known & (sizes >= longest),
        "cuts_run_before": goes_on[firsts],
        "cuts_run_after": goes_on[stops],
        "cuts_name_before": np.log1p(bridged[firsts]),
        "cuts_name_after": np.log1p(bridged[stops]),
        "opens_with_name": np.minimum(opening[firsts] / sizes, 2),
        "closes_with_name": np.minimum(closing[stops] / sizes, 2),
        "unbridged": covered.totals(inside & (bridged[covered.values] == 0)).clip(max=3) / 2,
        "after_known": np.log1p(closing[firsts]),
        "after_listed": np.log1p(closing[firsts - is_and[firsts - 1]])
        * (is_listed[firsts] | is_and[firsts - 1]),
        "before_listed": np.log1p(opening[stops + is_and[stops]]) * (is_listed[stops] | is_and[stops]),
    }


def _of_text(kb: KnowledgeBase, spans: Spans, counts: Floats) -> Columns:
    """Describe how the whole text uses capitals.

    A capital says less where ordinary words have one too, and its lack says less where names lack one.
    """
    passage, share = spans.passage, name_share(counts)
    middle = passage.content & ~passage.opens
    ordinary, names = middle & (share < NAME_LIKE), middle & (share > 0.9) & (total(counts) > 0)

    def overall(flags: Flags, counted: Flags) -> Array:
        return np.asarray(passage.count(flags & counted) / (passage.count(counted) + 1))[spans.pieces]

    return {
        "sentence_capitals": passage.capital_share[spans.firsts],
        "cased": passage.cased[spans.pieces],
        "needless_capitals": overall(passage.high, ordinary),
        "missing_capitals": overall(~passage.high, names),
        "pages": _size(kb.pages.size),
        "few_pages": smallness(kb),
        "anchors": float(kb.about.anchor_uses > 0),
        "links": float(kb.about.has_links),
        "names_in_capitals": kb.about.in_capitals,
        "names_too": float(kb.about.holds.has_names),
        "foreign": float(not kb.about.language.is_english),
        "declining": float(kb.about.language.declines_names),
        "short_text": 1 / np.sqrt((passage.stops - passage.firsts)[spans.pieces]),
    }


def smallness(kb: KnowledgeBase) -> float:
    """Return 1 for a list of ten names or fewer, falling to 0 for one of ten thousand."""
    return 1 - log(min(max(kb.pages.size, 10), 10**4) / 10) / log(1000)


def _size(pages: int) -> float:
    """Return the size of a knowledge base from 0 to 1. The more names there are, the more phrases are names by
    chance.
    """
    return log(min(max(pages, 10**4), 10**6) / 10**4) / log(100)
