"""How alike two normalised names are, from 0 to 1."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from linkwalk.kb.columns import packed
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import kernel, kernel_function, non_allocating
from linkwalk.runtime.hashing import new_table, slot_of
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.tokens import code_points


class Similarity(Protocol):
    """Compares a name with others."""

    def __call__(self, name: str, others: Sequence[str], /) -> Floats:
        """Return the similarity of `name` to each of `others`."""


def ngram_similarity(name: str, others: Sequence[str]) -> Floats:
    """Return Dice's coefficient over the 2-grams and 3-grams of the two names, counted with repeats."""
    return compare(ngram_similarity, [name], np.zeros(len(others), np.int64), packed(others))


def compare(similarity: Similarity, names: Sequence[str], owners: Ints, others: Ragged) -> Floats:
    """Compare each of the `packed` others with the name that the sorted `owners` gives it."""
    text = others.values.tobytes().decode()
    if similarity is ngram_similarity:
        return _dice(code_points("\0".join(names) + "\0"), owners, code_points(text))
    texts = text.split("\0")
    starts = owners.searchsorted(np.arange(len(names) + 1)).tolist()
    parts = [
        similarity(name, texts[a:b]) for name, (a, b) in zip(names, pairwise(starts), strict=True) if b > a
    ]
    return np.concatenate([np.zeros(0), *parts]).astype(np.float32)


@kernel
def _dice(names: Array, owners: Ints, others: Array) -> Floats:
    """Compute Dice's coefficient for each pair.

    Each text ends in a zero. The name's grams are counted in a hash table, which is stamped and not cleared.
    """
    name_ends, ends = _ends(names), _ends(others)
    scores = np.empty(len(owners), np.float32)
    grams = np.empty(2 * max(len(names), len(others)) + 2, np.int64)
    table, tallies = new_table(0), np.zeros((0, 3), np.int64)  # a gram's count, its stamp, and matches since
    owner, wanted = -1, 0
    for other in range(len(owners)):
        if owners[other] != owner:
            owner = owners[other]
            wanted = _grams(names, name_ends[owner - 1] + 1 if owner else 0, name_ends[owner], grams)
            table = new_table(4 * wanted)
            tallies = np.zeros((len(table), 3), np.int64)
            for gram in grams[:wanted]:
                slot = slot_of(table, gram)
                table[slot] = gram
                tallies[slot, 0] += 1
        offered, shared = _grams(others, ends[other - 1] + 1 if other else 0, ends[other], grams), 0
        for gram in grams[:offered]:
            slot = slot_of(table, gram)
            met = tallies[slot, 2] * (tallies[slot, 1] == other)
            shared += met < tallies[slot, 0]
            tallies[slot, 1] = other
            tallies[slot, 2] = met + 1
        scores[other] = 2 * shared / (wanted + offered)
    return scores


@kernel_function
def _ends(points: Array) -> Ints:
    ends, count = np.empty(len(points), np.int64), 0
    for place in range(len(points)):
        ends[count] = place
        count += points[place] == 0
    return ends


@non_allocating
def _grams(points: Array, start: int, end: int, found: Ints) -> int:
    """Write the grams of a text, with a space at each end. A code point takes 21 bits, so a gram fits one number."""
    count, older, old = 0, 0, 32
    for place in range(start, end + 1):
        point = int(points[place]) if place < end else 32
        found[count] = -(old << 21 | point)
        count += 1
        if older:
            found[count] = (older << 21 | old) << 21 | point
            count += 1
        older, old = old, point
    return count


def _rapidfuzz(name: str) -> Similarity:
    def similarity(text: str, others: Sequence[str]) -> Floats:
        from rapidfuzz import distance, fuzz, process

        is_ratio = hasattr(fuzz, name)
        scorer = getattr(fuzz, name) if is_ratio else getattr(distance, name).normalized_similarity
        return np.asarray(
            process.cdist([text], others, scorer=scorer)[0] / (100 if is_ratio else 1), np.float32
        )

    return similarity


_FUZZ = ("ratio", "partial_ratio", "token_sort_ratio", "token_set_ratio", "token_ratio", "WRatio", "QRatio")
SIMILARITIES: dict[str, Similarity] = {
    "ngram": ngram_similarity,
    "levenshtein": _rapidfuzz("Levenshtein"),
    "jaro_winkler": _rapidfuzz("JaroWinkler"),
    **{name.lower(): _rapidfuzz(name) for name in _FUZZ},
}
