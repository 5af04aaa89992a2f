"""What a signal sees: the candidates of a batch, and the features that earlier signals gave them."""

from collections.abc import Mapping
from functools import cached_property
from typing import Protocol

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.features.relatedness import NO_RELATIONS
from linkwalk.linking.mentions.tables import Batch
from linkwalk.models.network import Inputs
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import dot, kernel
from linkwalk.runtime.ragged import Ragged, found_in, maxima, paired, shares
from linkwalk.text.language import FUNCTION, marked

MOST_FEATURES = 200
_AS_GOOD_AS_NAMED = (
    "same surname last_words acronym title_head same_bare initials whole_label clipped longer".split()
)

Features = Mapping[str, Array | float]


class Signal(Protocol):
    """Gives some features of every candidate."""

    def __call__(self, table: "FeatureTable", /) -> Features:
        """Return features by name: about 0 to 1, and 0 where the graph lacks the data."""


class FeatureTable:
    """A column for each candidate, which signals fill in turn. `scores` is the features' weighted sum so far.

    `sources` has the signal that gave each feature, in the order of the matrix's rows.
    """

    def __init__(self, kb: KnowledgeBase, batch: Batch, candidates: Candidates) -> None:
        self.kb = kb
        self.batch = batch
        self.candidates = candidates
        self.groups = candidates.groups
        self.entities = candidates.entities
        self.scores: Floats = np.zeros(len(self.groups), np.float32)
        self.relations = NO_RELATIONS
        self.sources: dict[str, str] = {}
        self._rows: dict[str, int] = {}
        self._trust = 0, candidates.similarity  # with the number of features that it rests on
        self._matrix = np.empty((MOST_FEATURES, len(self.groups)), np.float32)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, name: str) -> Floats:
        return self._matrix[self._rows[name]]  # type: ignore[no-any-return]

    def add(self, source: str, features: Features, weights: Mapping[str, float]) -> None:
        """Add features, and their weighted sum to the scores."""
        first = len(self._rows)
        for row, (name, values) in enumerate(features.items(), first):
            self._matrix[row] = values
            self._rows[name] = row
        self.sources.update(dict.fromkeys(features, source))
        own_weights = np.array([weights.get(name, 0) for name in features], np.float32)
        self.scores = _with_weighted(self.scores, self._matrix[first : len(self._rows)], own_weights)

    def take(self, rows: Ints) -> "FeatureTable":
        """Return some of the candidates, without their relations."""
        other = FeatureTable(self.kb, self.batch, self.candidates.take(rows))
        other.scores = self.scores[rows]
        other.sources = dict(self.sources)
        other._rows = dict(self._rows)
        self._matrix[: len(self._rows)].take(rows, axis=1, out=other._matrix[: len(self._rows)], mode="clip")
        return other

    def inputs(self) -> Inputs:
        """Return all the features, as a network reads them."""
        return Inputs(tuple(self._rows), self._matrix[: len(self._rows)].T)

    def has(self, marks: int) -> Flags:
        """Return whether each entity has any of the marks of `linkwalk.kb.schema`."""
        return np.asarray(self.marks & marks > 0)

    def best(self, values: Array, least: float = 0) -> Floats:
        """Return for each candidate the highest value in its group, or `least` if that is higher."""
        return maxima(self.groups, values, len(self.batch), least)[self.groups]

    def shares(self, flatness: float = 1) -> Floats:
        """Return each candidate's part of its group, by the scores so far."""
        return shares(self.groups, self.scores / np.float32(flatness), len(self.batch))

    def trust(self) -> Floats:
        """Return 1 for a candidate that has the name, and less for a loose match, which gives and gets less support."""
        rows = [self._rows[name] for name in _AS_GOOD_AS_NAMED if name in self._rows]
        if len(rows) != self._trust[0]:
            named = self.named | (self._matrix[rows].max(axis=0) > 0.5)
            self._trust = len(rows), np.where(named, np.float32(1), self.candidates.similarity)
        return self._trust[1]

    @cached_property
    def named(self) -> Flags:
        """Whether a page with the mention's name, or with a form of it, leads to each entity."""
        return self.candidates.named

    @cached_property
    def pieces(self) -> Ints:
        """Each candidate's piece."""
        return self.batch.groups.pieces[self.groups]

    @cached_property
    def names(self) -> Ints:
        """The row of each candidate's mention among the batch's names."""
        return self.batch.groups.names[self.groups]

    @cached_property
    def weights(self) -> Floats:
        """How likely each candidate's mention is to be one at all."""
        return self.batch.groups.weights[self.groups]

    @cached_property
    def fixed(self) -> Flags:
        """Whether the caller or a correction has chosen each candidate."""
        return self.batch.groups.fixed[self.groups]

    @cached_property
    def marks(self) -> Array:
        """Each entity's marks."""
        return self.kb.entities.marks(self.entities)

    @cached_property
    def keys(self) -> Ints:
        """The hashes of each entity's name, of what precedes its comma, and of its label."""
        return self.kb.entities.keys(self.entities)

    @cached_property
    def links(self) -> Array:
        """How many links each entity has."""
        return self.kb.entities.links(self.entities)

    @cached_property
    def profiles(self) -> Ragged:
        """Each entity's profile, as a list of one vector or of none."""
        return self.kb.entities.profile(self.entities)

    @cached_property
    def title(self) -> Ragged:
        """The words of each entity's label."""
        return self.kb.entities.title(self.entities)

    @cached_property
    def in_mention(self) -> Flags:
        """Whether each word of each title is one of its mention's."""
        return found_in(paired(self.groups[self.title.owners], self.title.values), self.batch.own_words)

    @cached_property
    def added(self) -> Ragged:
        """The words that each title adds to its mention."""
        return self.title.where(~self.in_mention & ~marked(self.title.values, FUNCTION))

    @cached_property
    def units(self) -> Floats:
        """Embeddings with the mean direction taken away, so that unrelated entities' cosines are about zero."""
        return _centred(self.kb.entities.embedding(self.entities), self.kb.about.mean_embedding.copy())


@kernel
def _with_weighted(scores: Floats, features: Floats, weights: Floats) -> Floats:
    sums = scores.copy()
    for feature in range(len(weights)):
        for candidate in range(len(sums)):
            sums[candidate] += weights[feature] * features[feature, candidate]
    return sums


@kernel
def _centred(vectors: Floats, mean: Floats) -> Floats:
    """Scale each vector to length 1, take the mean away, and scale it again. A vector of zeros stays so."""
    for vector in vectors:
        length = np.sqrt(dot(vector, vector))
        if length:
            for column in range(len(vector)):
                vector[column] = vector[column] / length - mean[column]
            length = max(np.sqrt(dot(vector, vector)), np.float32(1e-9))
            for column in range(len(vector)):
                vector[column] /= length
    return vectors
