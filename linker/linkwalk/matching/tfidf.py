"""tf-idf over character 2-, 3- and 4-grams (section 3 of the paper), as an inverted index.

Grams are hashed into buckets, so there is no vocabulary to hold. A text is posted once for each time that
it holds a gram, so postings need no weights: four bytes each.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkwalk.matching.texts import SPACE, Characters, Texts, text_at
from linkwalk.runtime.arrays import Flags, Floats, Ints, ShortInts
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.hashing import new_table, slot_of

_BUCKET_BITS = 22
_MAX_CHARACTERS = 255
_MAX_GRAMS = 3 * (_MAX_CHARACTERS + 1)
_PLACE_BITS = _MAX_GRAMS.bit_length()
ALL_POSTINGS = 2**62


class TfidfIndex(NamedTuple):
    """The texts that hold gram `g` are `postings[starts[g] : starts[g + 1]]`."""

    starts: Ints
    postings: NDArray[np.uint32]  # unsigned, which spares each look-up a test for a negative index
    idf: Floats
    norms: Floats


def build_tfidf(texts: Texts) -> TfidfIndex:
    """Index some texts by their n-grams, the rare ones counting for more."""
    buckets = 1 << min(max((16 * len(texts.characters)).bit_length(), 16), _BUCKET_BITS)
    occurrences, holders = _count(texts, buckets)
    size = len(texts.offsets) - 1
    idf = (np.log((1 + size) / (1 + holders)) + 1).astype(np.float32)
    starts = np.concatenate([[0], np.cumsum(occurrences)])
    index = TfidfIndex(starts, np.empty(starts[-1], np.uint32), idf, np.ones(size, np.float32))
    _post(texts, index)
    return index


@non_allocating
def _grams(text: Characters, buckets: int, grams: Ints) -> int:
    """Write the buckets of the grams of the text, with a space at each end, and return how many."""
    length = min(len(text), _MAX_CHARACTERS)
    count = 0
    recent = np.uint64(SPACE)
    for position in range(length + 1 if length else 0):
        recent = recent << np.uint64(16) | np.uint64(text[position] if position < length else SPACE)
        for size in range(2, min(position + 2, 4) + 1):
            mixed = (recent & (~np.uint64(0) >> np.uint64(64 - 16 * size))) * np.uint64(0x9E3779B97F4A7C15)
            mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
            grams[count] = np.int64(mixed >> np.uint64(32)) & (buckets - 1)
            count += 1
    return count


@kernel
def _count(texts: Texts, buckets: int) -> tuple[ShortInts, ShortInts]:
    occurrences, holders = np.zeros(buckets, np.int32), np.zeros(buckets, np.int32)
    last_holder = np.zeros(buckets, np.int32)
    grams = np.empty(_MAX_GRAMS, np.int64)
    for row in range(len(texts.offsets) - 1):
        for gram in grams[: _grams(text_at(texts, row), buckets, grams)]:
            occurrences[gram] += 1
            holders[gram] += last_holder[gram] != row + 1
            last_holder[gram] = row + 1
    return occurrences, holders


@kernel
def _post(texts: Texts, index: TfidfIndex) -> None:
    starts, postings, idf, norms = index
    filled = starts.copy()
    grams = np.empty(_MAX_GRAMS, np.int64)
    for row in range(len(norms)):
        squares = 0.0
        for gram in grams[: _grams(text_at(texts, row), len(idf), grams)]:
            repeats = 0
            while filled[gram] - repeats > starts[gram] and postings[filled[gram] - repeats - 1] == row:
                repeats += 1
            squares += (2 * repeats + 1) * idf[gram] ** 2  # from repeats² to (repeats + 1)²
            postings[filled[gram]] = row
            filled[gram] += 1
        if squares:
            norms[row] = np.sqrt(squares)


@non_allocating
def _sort_rarest_first(grams: Ints, starts: Ints, keys: Ints) -> None:
    """Sort grams by counting the rarer ones, which needs no branches and so beats sorting a few dozen."""
    for place, gram in enumerate(grams):
        keys[place] = ((starts[gram + 1] - starts[gram]) << _BUCKET_BITS | gram) << _PLACE_BITS | place
    for key in keys[: len(grams)]:
        rarer = 0
        for other in range(len(grams)):
            rarer += keys[other] < key
        grams[rarer] = key >> _PLACE_BITS & ((1 << _BUCKET_BITS) - 1)


@kernel
def closest(index: TfidfIndex, queries: Texts, allowed: Flags, width: int, budget: int) -> Ints:
    """Return for each query, the `width` allowed texts of highest cosine, best first, padded with -1.

    The rarest grams are read first, and reading stops after `budget` postings: common grams cost the most
    and say the least. With ALL_POSTINGS the answer is exact.
    """
    starts, postings, idf, norms = index
    found = np.full((len(queries.offsets) - 1, width), -1, np.int64)
    dots = np.zeros(len(norms), np.float32)
    touched = np.empty(len(norms) + 1, np.uint32)
    grams, keys = np.empty(_MAX_GRAMS, np.int64), np.empty(_MAX_GRAMS, np.int64)
    scores = np.zeros(width, np.float32)
    for query in range(len(found)):
        own = grams[: _grams(text_at(queries, query), len(idf), grams)]
        _sort_rarest_first(own, starts, keys)
        seen = spent = 0
        for gram in own:
            weight = idf[gram] * idf[gram]
            for row in postings[starts[gram] : starts[gram + 1]]:
                if allowed[row]:
                    before = dots[row]
                    touched[np.uint64(seen)], dots[row] = row, before + weight
                    seen += before == 0
                    spent += 1
            if spent >= budget:
                break
        best = found[query]
        scores[:] = 0
        for row in touched[:seen]:
            score = dots[row] / norms[row]
            dots[row] = 0
            if score >= scores[width - 1]:
                _insert(best, scores, row, score)
    return found


@non_allocating
def _insert(rows: Ints, scores: Floats, row: int, score: float) -> None:
    """Keep the best scores in order. Ties fall in list order."""
    slot = len(rows)
    while slot and (score > scores[slot - 1] or (score == scores[slot - 1] and row < rows[slot - 1])):
        if slot < len(rows):
            rows[slot], scores[slot] = rows[slot - 1], scores[slot - 1]
        slot -= 1
    if slot < len(rows):
        rows[slot], scores[slot] = row, score


@kernel
def cosines(index: TfidfIndex, texts: Texts, queries: Texts, query_rows: Ints, rows: Ints) -> Floats:
    """Return the exact cosine of each pair. `texts` are the indexed ones; pairs of one query come together."""
    idf, norms = index.idf, index.norms
    found = np.zeros(len(rows), np.float32)
    grams = np.empty(_MAX_GRAMS, np.int64)
    table = new_table(0)
    weights = np.zeros(0, np.float32)
    squares = 0.0
    for pair in range(len(rows)):
        if pair == 0 or query_rows[pair] != query_rows[pair - 1]:
            count = _grams(text_at(queries, query_rows[pair]), len(idf), grams)
            table = new_table(4 * count)
            weights = np.zeros(len(table), np.float32)
            squares = 0.0
            for gram in grams[:count]:
                slot = slot_of(table, gram)
                squares += 2 * weights[slot] + idf[gram] ** 2
                table[slot] = gram
                weights[slot] += idf[gram] ** 2
        dot = 0.0
        for gram in grams[: _grams(text_at(texts, rows[pair]), len(idf), grams)]:
            dot += weights[slot_of(table, gram)]
        if dot:
            found[pair] = min(dot / (norms[rows[pair]] * np.sqrt(squares)), 1.0)
    return found
