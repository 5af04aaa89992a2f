"""Matches queries to a list: pick a window, score it, answer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.affiliations import MOST_PARTS, with_parts
from linkwalk.matching.calibration import calibration_inputs, chances, in_rankers_order, shipped_calibration
from linkwalk.matching.catalogue import MAX_NAME_LENGTH, Catalogue
from linkwalk.matching.contrasts import Contrasts, contrasts_of
from linkwalk.matching.differences import difference
from linkwalk.matching.encoder import Vectors, compare
from linkwalk.matching.index import WINDOW, NameIndex, Pairs, build_index
from linkwalk.matching.model import BEST_INEXACT_SCORE, MatcherModel
from linkwalk.matching.ordering import best_pairs
from linkwalk.matching.query_cells import Cells, agreeing_rows, evidence
from linkwalk.matching.ranker import default_ranker, log_odds
from linkwalk.matching.spellings import Spellings, spell
from linkwalk.matching.storage import Layout, read_arrays, write_arrays
from linkwalk.matching.texts import are_equal
from linkwalk.matching.verdicts import LEAST_SCORE, NO_MATCH, REVIEW, TIE, Standing
from linkwalk.models.network import Inputs, probability
from linkwalk.runtime.arrays import Doubles, Flags
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Match

DEFAULT_MIN_SCORE = LEAST_SCORE
DEFAULT_TOP = 1
MAX_TOP = 1000

INDEX_FORMAT = 3
_NAMES, _ARRAYS, _VECTORS = "names.json", "index.npz", "vectors.npz"
INDEX_LAYOUT = Layout(
    "index",
    INDEX_FORMAT,
    frozenset({_NAMES, _ARRAYS, _VECTORS}),
    "make one with `linkwalk match --save-index`",
)

_PAIRS_AT_ONCE = 8_000
_MORE_WITH_COLUMNS = 4  # times as many, since the columns are weighed by the queries that are scored together
_DECIMALS = 4
_FIRMS_SHARE = 0.01  # of the names with a legal form, from which a list is one of firms
_CERTAIN_FIRST = 1000.0


class Window(NamedTuple):
    """Pairs of a query and a spelling, by query. `equal` is for a whole query alone, and never for a part of one.

    With a ranker, the calibration sees `inputs` and adds to `odds`.
    """

    pairs: Pairs
    odds: Doubles
    equal: Flags
    inputs: Inputs | None


class _Scores(NamedTuple):
    """Of pairs. `merit` is log odds, `order` sorts a query's, and `differing` names a column that disagrees."""

    shown: Doubles
    order: Doubles
    merit: Doubles
    equal: Flags
    differing: dict[int, str]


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
        self._holds_firms = index.spellings.count_legal_forms() >= _FIRMS_SHARE * index.size

    def __len__(self) -> int:
        return len(self._catalogue.ids)

    @property
    def types(self) -> frozenset[str]:
        """The types that names in the list have, case-folded."""
        return frozenset(self._catalogue.members)

    @property
    def columns(self) -> frozenset[str]:
        """The titles of the other columns that names in the list have, case-folded."""
        return frozenset(self._catalogue.columns)

    def match(
        self,
        queries: Sequence[str],
        top: int = DEFAULT_TOP,
        min_score: float = DEFAULT_MIN_SCORE,
        type: str | None = None,
        on: Sequence[Mapping[str, str]] = (),
        without: Collection[str] = (),
    ) -> list[list[Match]]:
        """Return for each query its best matches, best first, once for each id. An empty list means no match.

        A score is the probability that the name is meant, and 1 only where it or an alias equals the query.
        `on` holds each query's other cells by their titles, to be compared with the formal names' `columns`.
        `without` holds ids that are no answer.
        """
        check_limits(top, min_score)
        _check_queries(queries)
        if on and len(on) != len(queries):
            raise InvalidInput(
                f"on: has {len(on):,} rows for {len(queries):,} queries; give one for each, or none"
            )
        allowed = self._catalogue.allowed(type, without)
        width = self._width(top)
        step = max(_PAIRS_AT_ONCE * (_MORE_WITH_COLUMNS if on else 1) // max(width, WINDOW), 1)
        answers: list[list[Match]] = []
        for start in range(0, len(queries), step):
            batch, cells = queries[start : start + step], on[start : start + step]
            window = self.window(batch, allowed, width, cells)
            answers += self._answer(batch, window.pairs, self._scores(window, cells), top, min_score)
        return answers

    def window(self, queries: Sequence[str], allowed: Flags, width: int, on: Sequence[Cells] = ()) -> Window:
        """Pick and rank the names that are worth scoring. Fitting the calibration needs this step alone."""
        asked = with_parts(queries, 0 if self._ranker is None else MOST_PARTS)
        spellings = spell(asked.texts)
        pairs = self._window(spellings, allowed, width)
        if on:
            pairs = self._widened(
                pairs, asked.texts, [on[number] for number in asked.queries], allowed, width
            )
        likeness = np.zeros(len(pairs.rows))
        if model := self._model:
            vectors = model.encoder.encode_queries(spellings.normalised)
            likeness += compare(model.comparison, vectors, pairs.query_rows, self._vectors, pairs.rows)
        equal = are_equal(
            spellings.normalised, pairs.query_rows, self._index.spellings.normalised, pairs.rows
        )
        equal &= asked.places[pairs.query_rows] == 0
        of_queries = Pairs(asked.queries[pairs.query_rows], pairs.rows)
        if self._ranker is None:
            return Window(of_queries, np.log((likeness + 1e-9) / np.maximum(1 - likeness, 1e-9)), equal, None)
        description = self._index.describe(spellings, pairs)
        outputs = log_odds(self._ranker, *description)
        outputs[0] += likeness * (model.encoder_weight if model else 0)
        inputs, odds = calibration_inputs(
            self._index, self._contrasts, asked, spellings, pairs, description, outputs
        )
        return Window(of_queries, odds.astype(np.float64), equal, inputs)

    @cached_property
    def _contrasts(self) -> Contrasts:
        return contrasts_of(self._index.spellings, self._catalogue.owners)

    def _width(self, top: int) -> int:
        if self._model and self._ranker is None:
            return self._model.window or self._index.size
        return max(WINDOW, top)

    def _window(self, queries: Spellings, allowed: Flags, width: int) -> Pairs:
        if self._model is None or self._ranker is not None:
            return self._index.wide_window(queries, allowed, width)
        if self._model.window:
            return self._index.paper_window(queries, allowed, width)
        asked = np.flatnonzero(np.diff(queries.normalised.offsets))
        rows = np.flatnonzero(allowed)
        return Pairs(np.repeat(asked, len(rows)), np.tile(rows, len(asked)))

    def _widened(
        self, pairs: Pairs, queries: Sequence[str], on: Sequence[Cells], allowed: Flags, width: int
    ) -> Pairs:
        """Add the closest among the names that agree in a column, which may be far from the closest of all."""
        keys = [pairs.query_rows << 32 | pairs.rows]
        for asked, holders in agreeing_rows(self._catalogue.columns, on):
            agreeing = np.zeros(len(self), np.bool_)
            agreeing[holders] = True
            spellings = spell([queries[number] for number in asked])
            more = self._window(spellings, allowed & agreeing[self._catalogue.owners], width)
            keys.append(asked[more.query_rows] << 32 | more.rows)
        joined = np.unique(np.concatenate(keys))
        return Pairs(joined >> 32, joined & 0xFFFFFFFF)

    def _scores(self, window: Window, on: Sequence[Cells]) -> _Scores:
        queries, owners = window.pairs.query_rows, self._catalogue.owners[window.pairs.rows]
        merit = window.odds
        if window.inputs:
            merit = (merit + shipped_calibration()(window.inputs)[:, 0].astype(np.float64)).round(6)
        of_cells, differing = evidence(self._catalogue.columns, on, queries, owners, merit)
        merit = merit + of_cells
        certain = window.equal.copy()
        certain[list(differing)] = False
        chance = chances(queries, owners, merit) if window.inputs else probability(merit).astype(np.float64)
        shown = np.where(certain, 1.0, np.minimum(chance, BEST_INEXACT_SCORE))
        order = (
            in_rankers_order(queries, window.inputs, window.odds + of_cells, merit)
            if window.inputs
            else merit
        )
        return _Scores(shown.round(_DECIMALS), order, merit, window.equal, differing)

    def _answer(
        self,
        queries: Sequence[str],
        pairs: Pairs,
        scores: _Scores,
        top: int,
        min_score: float,
    ) -> list[list[Match]]:
        ids, names = self._catalogue.ids, self._catalogue.names
        query_rows, owners = pairs.query_rows, self._catalogue.owners[pairs.rows]
        order = scores.order + _CERTAIN_FIRST * (scores.shown == 1)
        for pair in np.flatnonzero(scores.equal).tolist():  # among equals, the very spelling comes first
            order[pair] += 1e-3 * (names[owners[pair]] == queries[query_rows[pair]].strip())
        best = best_pairs(query_rows, owners, order, max(top, 2))
        bounds = np.searchsorted(query_rows[best], np.arange(len(queries) + 1)).tolist()
        shown = scores.shown[best].tolist()
        merit = scores.merit[best].tolist()
        places = owners[best].tolist()
        answers = []
        for start, end in pairwise(bounds):
            matches = []
            shown[start:end] = accumulate(shown[start:end], min)  # none is likelier than a better fit
            if start < end and shown[start] >= min_score:
                pair = int(best[start])
                is_tie = end - start > 1 and merit[start] - merit[start + 1] < TIE
                tied = f"{names[places[start + 1]]} ({ids[places[start + 1]]})" if is_tie else None
                query, is_equal = queries[query_rows[pair]], scores.equal[pair]
                doubt = self._doubt(query, pairs.rows[pair], scores.differing.get(pair), is_equal)
                standing = Standing(shown[start], is_equal, tied, doubt)
                matches.append(
                    Match(ids[places[start]], names[places[start]], shown[start], *standing.verdict())
                )
                for n in range(start + 1, min(end, start + top)):
                    if shown[n] >= min_score:
                        verdict = NO_MATCH if shown[n] < LEAST_SCORE else REVIEW
                        reason = (
                            "a tie with the first" if merit[start] - merit[n] < TIE else "another fits better"
                        )
                        matches.append(Match(ids[places[n]], names[places[n]], shown[n], verdict, reason))
            answers.append(matches)
        return answers

    def _doubt(self, query: str, row: int, differing_column: str | None, is_equal: bool) -> str | None:
        if differing_column:
            return f"the {differing_column} differs"
        if self._ranker is None and not is_equal:
            return "this model's scores are similarities"
        return difference(query.strip(), self._catalogue.spelling(row), among_firms=self._holds_firms)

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
            catalogue = Catalogue.read(folder / _NAMES)
            # Earlier formats took names apart in other ways, and hold all that is needed to do it again.
            is_current = facts["format"] == INDEX_FORMAT
            index = (
                read_arrays(folder / _ARRAYS, NameIndex) if is_current else build_index(catalogue.spellings())
            )
            if is_current and model and model.encoder_digest == facts["encoder_sha256"]:
                with np.load(folder / _VECTORS, allow_pickle=False) as stored:
                    vectors = stored["vectors"]
            if len(catalogue.owners) != index.size or (vectors is not None and len(vectors) != index.size):
                raise ValueError("its files are from different lists")
        matcher = cls.__new__(cls)
        matcher._adopt(catalogue, index, model, vectors)
        return matcher


def check_limits(top: int, min_score: float) -> None:
    """Refuse a number of matches or a score that is out of range."""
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
