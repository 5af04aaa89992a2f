"""Fits the ranker: a softmax over each window and one more choice, "no name", whose log odds are 0."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.features import DIFFERENCES, FEATURES, WORD_DIFFERENCES
from linkwalk.matching.index import NameIndex, Pairs
from linkwalk.matching.ranker import Ranker, log_odds, slots_of
from linkwalk.matching.texts import are_equal
from linkwalk.matching.training.contradictions import near_misses
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples, mean_reciprocal_rank
from linkwalk.models.descent import Adam, Descent
from linkwalk.models.network import Network, probability
from linkwalk.runtime.arrays import Array, Doubles, Flags, Floats, Ints, ShortInts
from linkwalk.runtime.ragged import Ragged, ranges

_HIDDEN = 128, 32
_BATCH = 128
_LEARNING_RATE = 0.003
_DIFFERENCE_LEARNING_RATE = 0.02
_DIFFERENCE_PENALTY = 1.0
_FEWEST_USES = 3
_WEIGHT_OF_AGREEMENT = 0.5
_RANKER_ALONE = np.array([1.0, 0.0, 0.0])
_BLEND_PENALTIES = np.array([10.0, 0.1, 0.5])
_PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Windows:
    """The described windows of `queries` aliases. A near miss has one pair, which is `contradicting`."""

    queries: int
    pairs: Pairs
    right: Flags
    contradicting: Flags
    equal: Flags  # these score 1 whatever the ranker says, so it does not learn from them
    features: NDArray[np.float16]
    differences: ShortInts

    @classmethod
    def of(cls, index: NameIndex, examples: Examples) -> Self:
        """Return each example's closest names, with their features."""
        pairs = index.wide_window(examples.spellings, np.ones(index.size, np.bool_))
        return cls._described(index, examples, pairs)

    @classmethod
    def without_answers(cls, index: NameIndex, examples: Examples) -> Self:
        """Return what "no match" looks like, for every other answer.

        Its words go from the counts, or they would tell.
        """
        gone = np.unique(examples.answers.rows)[::2]
        allowed = ~np.isin(examples.owners, gone)
        asked = examples.answers.query_rows[np.isin(examples.answers.rows, gone)]
        pairs = index.wide_window(examples.spellings, allowed)
        kept = np.isin(pairs.query_rows, asked)
        return cls._described(index.counting(allowed), examples, Pairs(*(side[kept] for side in pairs)))

    @classmethod
    def of_near_misses(cls, index: NameIndex, misses: Examples) -> Self:
        """Return the closest names of queries that only look like them."""
        rows = np.unique(misses.owners, return_index=True)[1][misses.answers.rows]
        windows = cls._described(index, misses, Pairs(misses.answers.query_rows, rows))
        return replace(windows, right=~windows.right, contradicting=windows.right)

    @classmethod
    def _described(cls, index: NameIndex, examples: Examples, pairs: Pairs) -> Self:
        queries = examples.spellings
        features = np.empty((len(pairs.rows), FEATURES), np.float16)
        differences = np.empty((len(pairs.rows), DIFFERENCES), np.int32)
        for start in range(0, len(features), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            features[part], differences[part] = index.describe(
                queries, Pairs(*(side[part] for side in pairs))
            )
        equal = are_equal(queries.normalised, pairs.query_rows, index.spellings.normalised, pairs.rows)
        return cls(
            len(examples),
            pairs,
            examples.are_right(pairs),
            np.zeros_like(equal),
            equal,
            features,
            differences,
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Return the windows of several lists as one training set."""
        firsts = np.cumsum([0, *(part.queries for part in parts)])
        query_rows = np.concatenate(
            [part.pairs.query_rows + firsts[place] for place, part in enumerate(parts)]
        )
        return cls(
            int(firsts[-1]),
            Pairs(query_rows, np.concatenate([part.pairs.rows for part in parts])),
            np.concatenate([part.right for part in parts]),
            np.concatenate([part.contradicting for part in parts]),
            np.concatenate([part.equal for part in parts]),
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.differences for part in parts]),
        )

    def figure(self, odds: Floats) -> float:
        """Return the mean reciprocal rank that some odds give."""
        scores = np.where(self.equal, np.inf, odds).astype(np.float32)
        return mean_reciprocal_rank(self.pairs.query_rows, self.right, scores, self.queries)

    def pairs_of(self, queries: Ints) -> Ragged:
        """Return for each query its pairs that can be learned from."""
        starts, ends = (self.pairs.query_rows.searchsorted(queries, side) for side in ("left", "right"))
        pairs = ranges(starts, ends - starts)
        return pairs.where(~self.equal[pairs.values])

    def loss(self, pairs: Ragged, odds: Array) -> tuple[float, Doubles]:
        """Return the mean cross-entropy of some queries' choices, and how it moves with each pair's log odds."""
        right = self.right[pairs.values]
        raised = np.exp(odds.astype(np.float64).clip(-80, 80)) * ~self.contradicting[pairs.values]
        of_all = 1 + pairs.totals(raised)
        of_answer = np.where(pairs.totals(right) > 0, pairs.totals(raised * right), 1)
        slopes = raised * (1 / of_all[pairs.owners] - right / of_answer[pairs.owners])
        return float(np.log(of_all / of_answer).mean()), slopes / len(pairs)


class _RankerLearner:
    """Trains the layers, and beside them a weight for each difference, which adds to both outputs."""

    def __init__(self, start: Ranker, train: Windows, dev: Windows, random: np.random.Generator) -> None:
        self.queries = np.unique(train.pairs.query_rows[~train.equal])
        self._keys = start.difference_keys
        self._train, self._dev, self._random = train, dev, random
        self._slots = slots_of(train.differences, self._keys)
        self._descent = Descent(Network((), start.layers), penalty=0, dropped=0)
        penalty = _DIFFERENCE_PENALTY / max(len(self.queries), 1)
        self._differences = Adam(start.difference_weights, start.difference_weights, penalty)

    def learn(self, batch: Ints, pace: float) -> None:
        """Take one step on some of the `queries`."""
        pairs = self._train.pairs_of(self.queries[batch])
        rows, slots = pairs.values, self._slots[pairs.values]
        learned = np.append(0, self._differences.values)[slots].sum(axis=1)
        right, contradicting = self._train.right[rows], self._train.contradicting[rows]

        def errors_of(outputs: Floats) -> Array:
            _, of_ranking = self._train.loss(pairs, outputs[:, 0] + learned)
            misjudged = (probability(outputs[:, 1] + learned) - right) * (right | contradicting)
            of_agreement = _WEIGHT_OF_AGREEMENT * misjudged / len(pairs)
            of_slots = (of_ranking + of_agreement).repeat(DIFFERENCES)
            gradient = np.bincount(slots.ravel(), of_slots, len(self._keys) + 1)[1:]
            self._differences.step(gradient.astype(np.float32), pace * _DIFFERENCE_LEARNING_RATE)
            return np.column_stack([of_ranking, of_agreement])

        self._descent.step(self._train.features[rows], errors_of, pace * _LEARNING_RATE, self._random)

    def snapshot(self) -> Ranker:
        """Return the ranker as it is now."""
        first, second, last = self._descent.network().layers
        return Ranker(first, second, last, self._keys, self._differences.values.copy())

    def figure(self) -> float:
        """Return the mean average precision on dev."""
        return self._dev.figure(log_odds(self.snapshot(), self._dev.features, self._dev.differences)[0])


def training_windows(
    index: NameIndex, catalogue: Catalogue, examples: Examples, misses: int, random: Random
) -> Windows:
    """Return the examples with their answers and without, and about as many near misses as are asked for."""
    parts = [Windows.of(index, examples), Windows.without_answers(index, examples)]
    if rows := near_misses(catalogue, misses, random):
        parts.append(Windows.of_near_misses(index, Examples.of(rows, catalogue, "training")))
    return Windows.joined(parts)


def fit_ranker(
    train: Windows, dev: Windows, start: Ranker | None, keys: ShortInts, schedule: Schedule
) -> Ranker:
    """Fit on from `start`, with a weight for each of its differences and of those in `keys`."""
    if start is None:
        first, second, last = Network.untrained(("",) * FEATURES, (*_HIDDEN, 2)).layers
        start = Ranker(first, second, last, keys[:0], np.zeros(0, np.float32))
    keys = np.union1d(keys, start.difference_keys)
    weights = np.zeros(len(keys), np.float32)
    weights[keys.searchsorted(start.difference_keys)] = start.difference_weights
    learner = _RankerLearner(
        start._replace(difference_keys=keys, difference_weights=weights), train, dev, schedule.random
    )
    return schedule.run("Ranker", learner, len(learner.queries), _BATCH) if len(learner.queries) else start


def recurring_differences(index: NameIndex, train: Windows) -> ShortInts:
    """Return the differences worth a weight: words common in the list, and swaps seen between true pairs.

    A weight for a rare word would only remember which names the examples happen to cover.
    """
    common = index.word_keys[index.word_counts >= 5 * _FEWEST_USES] | 1
    keys, counts_seen = np.unique(train.differences[train.right], return_counts=True)
    seen = np.unique(train.differences[:, :WORD_DIFFERENCES])
    worthy = np.union1d(keys[counts_seen >= _FEWEST_USES], seen[np.isin(np.abs(seen), common)])
    return np.asarray(worthy[worthy != 0], np.int32)


def recurring_swaps(train: Windows) -> ShortInts:
    """Return words that stand for each other in several true pairs, as Bob and Robert do.

    These carry over to other lists.
    """
    keys, counts_seen = np.unique(train.differences[train.right, WORD_DIFFERENCES:], return_counts=True)
    return np.asarray(keys[(counts_seen >= _FEWEST_USES) & (keys != 0)], np.int32)


def blend(dev: Windows, odds: Floats, likeness: Floats) -> tuple[float, float, float]:
    """Return the weights of the ranker, of the encoder and of 1. Fitted on dev, since both have seen train."""
    pairs = dev.pairs_of(np.unique(dev.pairs.query_rows[~dev.equal]))
    inputs = np.column_stack([odds, likeness, np.ones_like(odds)])[pairs.values]

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        value, slopes = dev.loss(pairs, inputs @ weights)
        pull = _BLEND_PENALTIES * (weights - _RANKER_ALONE) / len(pairs)
        return value + pull @ (weights - _RANKER_ALONE), slopes @ inputs + 2 * pull

    weights = minimize(loss, _RANKER_ALONE, jac=True, method="L-BFGS-B").x if len(pairs) else _RANKER_ALONE
    ranker_weight, encoder_weight, bias = weights.tolist()
    return ranker_weight, encoder_weight, bias
