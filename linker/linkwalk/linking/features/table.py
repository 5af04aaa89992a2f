"""What a signal sees: the candidates of a batch, and the features that earlier signals gave them."""

from collections.abc import Callable
from functools import cache

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.features.relatedness import NO_RELATIONS
from linkwalk.linking.mentions.tables import Batch
from linkwalk.models.network import Inputs, Network
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import dot, kernel
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import Lists, Ragged, maxima, shares

_AS_GOOD_AS_NAMED = (
    "same surname last_words acronym title_head same_bare initials whole_label clipped longer".split()
)

# Describes every candidate by some features, which run from about 0 to 1, and are 0 where the graph lacks the data.
Signal = Callable[["FeatureTable"], Inputs]


class FeatureTable:
    """The candidates, to which signals add features in turn. `scores` is the features' weighted sum so far.

    `trust` is 1 for a candidate that has the name, and less for a loose match, which gives and gets less support.
    """

    def __init__(self, kb: KnowledgeBase, batch: Batch, candidates: Candidates) -> None:
        self.kb = kb
        self.batch = batch
        self.candidates = candidates
        self.groups = candidates.groups
        self.entities = candidates.entities
        self.named = candidates.named
        self.trust: Floats = np.maximum(candidates.similarity, self.named)
        self.scores: Floats = np.zeros(len(self.groups), np.float32)
        self.relations = NO_RELATIONS
        self._by_signal: dict[str, Inputs] = {}

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, signal: str) -> Array:
        """Return the features that a signal gave, as records."""
        return self._by_signal[signal].records()

    def add(self, signal: str, features: Inputs, weights: Network) -> None:
        """Add features, and their weighted sum to the scores."""
        self._by_signal[signal] = features
        names, values = features
        _add(self.scores, self.trust, values, weights.first_layer(names), _trusted(names))

    def take(self, rows: Ints) -> "FeatureTable":
        """Return some of the candidates, without their relations."""
        other = FeatureTable(self.kb, self.batch, self.candidates.take(rows))
        other.scores, other.trust = self.scores[rows], self.trust[rows]
        other._by_signal = {signal: features.take(rows) for signal, features in self._by_signal.items()}
        return other

    def best(self, values: Array, least: float = 0) -> Floats:
        """Return for each candidate the highest value in its group, or `least` if that is higher."""
        return maxima(self.groups, values, len(self.batch), least)[self.groups]

    def shares(self, flatness: float = 1) -> Floats:
        """Return each candidate's part of its group, by the scores so far."""
        return shares(self.groups, self.scores if flatness == 1 else self.scores / flatness, len(self.batch))

    @cached_property
    def inputs(self) -> Inputs:
        """All the features, as a network reads them. It is read once all signals have run."""
        return Inputs.beside(*self._by_signal.values())

    @cached_property
    def sources(self) -> dict[str, str]:
        """The signal that gave each of the `inputs`."""
        return {name: signal for signal, features in self._by_signal.items() for name in features.names}

    @cached_property
    def starts(self) -> Ints:
        """The first candidate of each group, and then the number of candidates."""
        return self.groups.searchsorted(np.arange(len(self.batch) + 1))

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
    def units(self) -> Floats:
        """Embeddings with the mean direction taken away, so that unrelated entities' cosines are about zero."""
        return _centred(self.kb.entities.direction(self.entities).lists, self.kb.about.mean_embedding.copy())


@cache
def _trusted(names: tuple[str, ...]) -> Ints:
    return np.isin(names, _AS_GOOD_AS_NAMED).nonzero()[0]


@kernel
def _add(scores: Floats, trust: Floats, features: Floats, layer: Floats, trusted: Ints) -> None:
    weights = layer.reshape(-1)
    for row in range(len(scores)):
        scores[row] += dot(features[row], weights)
        for column in trusted:
            if features[row, column] > 0.5:
                trust[row] = 1


@kernel
def _centred(directions: Lists, mean: Floats) -> Floats:
    """Scale each vector to length 1, take the mean away, and scale it again. An entity with none gets zeros."""
    starts, stored = directions
    vectors = np.zeros((len(starts) - 1, stored.shape[1]), np.float32)
    for row in range(len(vectors)):
        vector = vectors[row]
        for column in range(len(vector) * (starts[row + 1] - starts[row])):
            vector[column] = stored[starts[row], column]
        length = np.sqrt(dot(vector, vector))
        if length:
            for column in range(len(vector)):
                vector[column] = vector[column] / length - mean[column]
            length = max(np.sqrt(dot(vector, vector)), np.float32(1e-9))
            for column in range(len(vector)):
                vector[column] /= length
    return vectors
