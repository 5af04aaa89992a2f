"""What a signal sees: candidates, their document, and the features that earlier signals gave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from linkwalk.candidates.candidates import Candidates
from linkwalk.mentions.network import Inputs
from linkwalk.ranking.context import Context
from linkwalk.store.extract.tables import Extract
from linkwalk.text.encoder import unit
from linkwalk.text.language import FUNCTION, marked
from linkwalk.types.arrays import Array, Flags, Floats
from linkwalk.types.ragged import Ragged, among, paired, shares

Features = Mapping[str, Array]
_AS_GOOD_AS_NAMED = (
    "same",
    "surname",
    "last_words",
    "acronym",
    "title_head",
    "same_bare",
    "initials",
    "whole_label",
    "clipped",
)


class Signal(Protocol):
    def __call__(self, view: "View", /) -> Features:
        """Features by name, with a value for each candidate: about 0 to 1, and 0 where the graph lacks the data."""


@dataclass
class View:
    """`scores` is the weighted sum of the features so far, and `sources` names the signal of each."""

    extract: Extract
    context: Context
    candidates: Candidates
    scores: Floats
    features: dict[str, Floats] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, name: str) -> Floats:
        return self.features[name] if name in self.features else np.zeros(len(self), np.float32)

    def add(self, source: str, features: Features, weights: Mapping[str, float]) -> None:
        if features:
            values = np.array(list(features.values()), np.float32)
            self.scores = (
                self.scores + np.array([weights.get(name, 0) for name in features], np.float32) @ values
            )
            self.features.update(zip(features, values, strict=True))
            self.sources.update(dict.fromkeys(features, source))

    def take(self, rows: Array) -> "View":
        features = {name: values[rows] for name, values in self.features.items()}
        return View(
            self.extract, self.context, self.candidates.take(rows), self.scores[rows], features, self.sources
        )

    def inputs(self) -> Inputs:
        values = np.array(list(self.features.values()), np.float32).reshape(len(self.features), len(self))
        return Inputs(tuple(self.features), values.T)

    def entity(self, column: str) -> Array:
        return self.extract.entities.column(column, self.candidates.entities)

    def slot(self, name: str) -> Array:
        return np.asarray(self.context.column(name)[self.candidates.slots])

    def has(self, marks: int) -> Flags:
        return np.asarray(self._marks & marks > 0)

    def shares(self, flatness: float = 1) -> Floats:
        """Each candidate's part of its slot, by the scores so far."""
        return shares(self.candidates.slots, self.scores / flatness, len(self.context.slots))

    def trust(self) -> Floats:
        """Under 1 for a loose match, which neither gains much from its neighbours nor lends them much."""
        named = self.candidates.named | (np.max([self[name] for name in _AS_GOOD_AS_NAMED], axis=0) > 0.5)
        return np.asarray(np.where(named, 1, self.candidates.similarity), np.float32)

    @cached_property
    def title(self) -> Ragged:
        return self.extract.entities.lists("title", self.candidates.entities)

    @cached_property
    def in_mention(self) -> Flags:
        """For each word of each title."""
        return among(
            paired(self.candidates.slots.repeat(self.title.sizes), self.title.values), self.context.own
        )

    @cached_property
    def added(self) -> Ragged:
        """The words that each title adds to its mention."""
        return self.title.where(~self.in_mention & ~marked(self.title.values, FUNCTION))

    @cached_property
    def units(self) -> Floats:
        """Embeddings with the mean direction taken away, so that unrelated entities' cosines are about zero."""
        vectors = unit(self.entity("embedding"))
        return unit(vectors - self.extract.mean_embedding * vectors.any(axis=1, keepdims=True))

    @cached_property
    def _marks(self) -> Array:
        return self.entity("marks")
