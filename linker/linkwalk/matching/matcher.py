"""Matches queries to a list: pick a window, score it, answer."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from linkwalk.matching.catalogue import MAX_NAME_LENGTH, Catalogue
from linkwalk.matching.encoder import Vectors, compare
from linkwalk.matching.index import WINDOW, NameIndex, Pairs, build_index
from linkwalk.matching.model import BEST_INEXACT_SCORE, MatcherModel
from linkwalk.matching.ordering import best_pairs
from linkwalk.matching.ranker import default_ranker, log_odds
from linkwalk.matching.spellings import Spellings, spell
from linkwalk.matching.storage import Layout, read_arrays, write_arrays
from linkwalk.matching.texts import are_equal
from linkwalk.tables import FormalName
from linkwalk.types.arrays import Doubles, Flags
from linkwalk.types.errors import InvalidInput
from linkwalk.types.results import Match

DEFAULT_MIN_SCORE = 0.3
DEFAULT_TOP = 1
MAX_TOP = 1000

INDEX_FORMAT = 1
_NAMES, _ARRAYS, _VECTORS = "names.json", "index.npz", "vectors.npz"
INDEX_LAYOUT = Layout(
    "index",
    INDEX_FORMAT,
    frozenset({_NAMES, _ARRAYS, _VECTORS}),
    "make one with `linkwalk match --save-index`",
)

_PAIRS_AT_ONCE = 8_000
_DECIMALS = 4


class Matcher:
    """An index of formal names. Nothing in it changes once it is built, so threads may share it."""

    def __init__(self, names: Iterable[FormalName], model: MatcherModel | None = None) -> None:
        catalogue = Catalogue.of(names)
        self._adopt(catalogue, build_index(catalogue.spellings()), model, None)

    def _adopt(
        self, catalogue: Catalogue, index: NameIndex, model: MatcherModel | None, vectors: Vectors | None
    ) -> None:
        if vectors is None:
            texts = index.spellings.normalised
            vectors = model.encoder.encode_list(texts) if model else np.empty((0, 0), np.int8)
        self._catalogue, self._index, self._model, self._vectors = catalogue, index, model, vectors
        self._ranker = model.ranker if model else default_ranker()

    def __len__(self) -> int:
        return len(self._catalogue.ids)

    @property
    def types(self) -> frozenset[str]:
        """The types that names in the list have, case-folded."""
        return frozenset(self._catalogue.members)

    def match(
        self,
        queries: Sequence[str],
        top: int = DEFAULT_TOP,
        min_score: float = DEFAULT_MIN_SCORE,
        type: str | None = None,
    ) -> list[list[Match]]:
        """For each query its best matches, best first, once for each id. An empty list means no match.

        A score is 1 only where the query and the name or an alias are the same once normalised.
        """
        check_limits(top, min_score)
        _check_queries(queries)
        allowed = self._catalogue.allowed(type)
        width = self._width(top)
        step = max(_PAIRS_AT_ONCE // max(width, WINDOW), 1)
        answers: list[list[Match]] = []
        for start in range(0, len(queries), step):
            batch = queries[start : start + step]
            spellings = spell(batch)
            pairs = self._window(spellings, allowed, width)
            answers += self._answer(batch, pairs, self._scores(spellings, pairs), top, min_score)
        return answers

    def _width(self, top: int) -> int:
        if self._model and self._ranker is None:
            return self._model.window or self._index.size
        return max(WINDOW, top)

    def _window(self, queries: Spellings, allowed: Flags, width: int) -> Pairs:
        if self._model is None or self._ranker is not None:
            return self._index.wide_window(queries, allowed, width)
        if self._model.window:
            return self._index.paper_window(queries, allowed, width)
        asked, rows = np.flatnonzero(np.diff(queries.normalised.offsets)), np.flatnonzero(allowed)
        return Pairs(np.repeat(asked, len(rows)), np.tile(rows, len(asked)))

    def _scores(self, queries: Spellings, pairs: Pairs) -> Doubles:
        scores = np.zeros(len(pairs.rows))
        if model := self._model:
            vectors = model.encoder.encode_queries(queries.normalised)
            scores += compare(model.comparison, vectors, pairs.query_rows, self._vectors, pairs.rows)
        if self._ranker is not None:
            odds = log_odds(self._ranker, *self._index.describe(queries, pairs))
            scores = (1 + np.tanh((odds + scores * (model.encoder_weight if model else 0)) / 2)) / 2
        equal = are_equal(queries.normalised, pairs.query_rows, self._index.spellings.normalised, pairs.rows)
        return np.where(equal, 1.0, BEST_INEXACT_SCORE * scores)

    def _answer(
        self, queries: Sequence[str], pairs: Pairs, scores: Doubles, top: int, min_score: float
    ) -> list[list[Match]]:
        ids, names = self._catalogue.ids, self._catalogue.names
        query_rows, owners = pairs.query_rows, self._catalogue.owners[pairs.rows]
        merit = scores.copy()
        for pair in np.flatnonzero(scores == 1).tolist():  # among equals, the very spelling comes first
            merit[pair] += names[owners[pair]] == queries[query_rows[pair]].strip()
        best = best_pairs(query_rows, owners, merit, top)
        shown = scores.round(_DECIMALS)
        best = best[shown[best] >= min_score]
        matches = [
            Match(ids[owner], names[owner], score)
            for owner, score in zip(owners[best].tolist(), shown[best].tolist(), strict=True)
        ]
        bounds = np.searchsorted(query_rows[best], np.arange(len(queries) + 1)).tolist()
        return [matches[start:end] for start, end in pairwise(bounds)]

    def save(self, folder: Path) -> None:
        """Save the index, with the names' vectors if there is a model. The model itself stays apart."""
        facts = {"encoder_sha256": self._model.encoder_digest if self._model else None}
        with INDEX_LAYOUT.writing(Path(folder), facts) as new:
            self._catalogue.write(new / _NAMES)
            write_arrays(new / _ARRAYS, self._index)
            if self._model:
                np.savez(new / _VECTORS, vectors=self._vectors)

    @classmethod
    def load(cls, folder: Path, model: MatcherModel | None = None) -> Self:
        """Open a saved index. The names are encoded again if it was not saved with this model."""
        folder, vectors = Path(folder), None
        with INDEX_LAYOUT.reading(folder) as facts:
            catalogue, index = Catalogue.read(folder / _NAMES), read_arrays(folder / _ARRAYS, NameIndex)
            if model and model.encoder_digest == facts["encoder_sha256"]:
                with np.load(folder / _VECTORS, allow_pickle=False) as stored:
                    vectors = stored["vectors"]
            if len(catalogue.owners) != index.size or (vectors is not None and len(vectors) != index.size):
                raise ValueError("its files are from different lists")
        matcher = cls.__new__(cls)
        matcher._adopt(catalogue, index, model, vectors)
        return matcher


def check_limits(top: int, min_score: float) -> None:
    if not 1 <= top <= MAX_TOP:
        raise InvalidInput(f"top is {top}; give a number from 1 to {MAX_TOP:,}")
    if not 0 <= min_score <= 1:
        raise InvalidInput(f"the minimum score is {min_score}; give a number from 0 to 1")


def _check_queries(queries: Sequence[str]) -> None:
    if isinstance(queries, str):
        raise InvalidInput("queries must be a list of names, not one string; put it in a list")
    for number, query in enumerate(queries, start=1):
        if len(query) > MAX_NAME_LENGTH:
            raise InvalidInput(f"query {number} is longer than {MAX_NAME_LENGTH:,} characters; shorten it")
