"""How alike two normalised names are, from 0 to 1."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import JaroWinkler, Levenshtein

from linkwalk.runtime.compiled import kernel
from linkwalk.types.arrays import Floats, Ints


class Similarity(Protocol):
    def __call__(self, name: str, others: Sequence[str], /) -> Floats:
        """The similarity of `name` to each of `others`."""


def ngram_similarity(name: str, others: Sequence[str]) -> Floats:
    """Dice's coefficient over the 2-grams and 3-grams of the two names, counted with repeats."""
    codes = np.frombuffer(f" {'  '.join([name, *others])} ".encode("utf-32-le"), np.uint32).astype(np.int64)
    return _dice(codes, np.array([len(name), *map(len, others)], np.int64))


@kernel
def _dice(codes: Ints, lengths: Ints) -> Floats:
    """`codes` holds each name between two spaces."""
    wanted = np.sort(_gram_codes(codes[: lengths[0] + 2]))
    matched_by = np.zeros(len(wanted), np.int64)
    scores = np.empty(len(lengths) - 1, np.float32)
    start = lengths[0] + 2
    for other in range(1, len(lengths)):
        offered = _gram_codes(codes[start : start + lengths[other] + 2])
        shared = 0
        for gram in offered:
            place = np.searchsorted(wanted, gram)
            while place < len(wanted) and wanted[place] == gram and matched_by[place] == other:
                place += 1
            if place < len(wanted) and wanted[place] == gram:
                matched_by[place] = other
                shared += 1
        scores[other - 1] = 2 * shared / (len(wanted) + len(offered))
        start += lengths[other] + 2
    return scores


@kernel
def _gram_codes(padded: Ints) -> Ints:
    """A code point takes 21 bits, so a gram fits one number. 2-grams are the negative ones."""
    pairs = len(padded) - 1
    found = np.empty(2 * pairs - 1, np.int64)
    for place in range(pairs):
        pair = padded[place] << 21 | padded[place + 1]
        found[place] = -pair - 1
        if place + 1 < pairs:
            found[pairs + place] = pair << 21 | padded[place + 2]
    return found


def _rapidfuzz(scorer: Any, top: float) -> Similarity:
    def similarity(name: str, others: Sequence[str]) -> Floats:
        return np.asarray(process.cdist([name], others, scorer=scorer)[0] / top, np.float32)

    return similarity


_FUZZ = ("ratio", "partial_ratio", "token_sort_ratio", "token_set_ratio", "token_ratio", "WRatio", "QRatio")
SIMILARITIES: dict[str, Similarity] = {
    "ngram": ngram_similarity,
    "levenshtein": _rapidfuzz(Levenshtein.normalized_similarity, 1),
    "jaro_winkler": _rapidfuzz(JaroWinkler.normalized_similarity, 1),
    **{name.lower(): _rapidfuzz(getattr(fuzz, name), 100) for name in _FUZZ},
}
