"""The distinct names of a batch. Each is normalised and analysed once, however many mentions have it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from linkwalk.kb.schema import spelling_key
from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.properties import cached_property
from linkwalk.text import english
from linkwalk.text.language import Language, Words
from linkwalk.text.names import normalise, without_qualifier
from linkwalk.text.writing import uninverted, writing_of


def column_of(values: Iterable[Any]) -> Array:
    """Return texts as a column, so that rows of it can be taken at once."""
    return np.fromiter(values, object)


class Names:
    """The distinct names of a batch.

    `texts` are as written, `normalised` as they are indexed, and `bare` without a title or a legal form.
    """

    def __init__(self, language: Language, texts: Sequence[str]) -> None:
        self.language = language
        self.texts = column_of(texts)
        self.normalised = column_of(map(normalise, map(without_qualifier, map(uninverted, texts))))
        self.bare = column_of(map(language.bare, self.normalised))

    def __len__(self) -> int:
        return len(self.texts)

    def are(self, test: Callable[[str], object], texts: Array | None = None) -> Flags:
        """Return whether each name passes a test, by default as it is written."""
        return np.fromiter(map(test, self.texts if texts is None else texts), np.bool_, len(self))

    @cached_property
    def written(self) -> Words:
        """The words of each name as it is written."""
        return self.language.read(self.texts.tolist())

    @cached_property
    def words(self) -> Words:
        """The words of each normalised name."""
        return self.language.read(self.normalised.tolist())

    @cached_property
    def letters(self) -> Ints:
        """The length of each normalised name."""
        return self.words.offsets[1:] - self.words.offsets[:-1] - 1

    @cached_property
    def is_lower(self) -> Flags:
        """Whether each name is all in small letters."""
        return self.are(str.islower)

    @cached_property
    def is_upper(self) -> Flags:
        """Whether each name is all in capitals."""
        return self.are(str.isupper)

    @cached_property
    def is_several(self) -> Flags:
        """Whether each normalised name has a space."""
        return self.are(lambda name: " " in name, self.normalised)

    @cached_property
    def is_personal(self) -> Flags:
        """Whether each name has the form of a person's full name."""
        found = self.is_several.copy()
        found[found] = list(map(english.may_be_personal, self.normalised[found]))
        return found

    @cached_property
    def writings(self) -> Ints:
        """The marks of `linkwalk.text.writing`."""
        return np.fromiter(map(writing_of, self.texts), np.int64, len(self))

    @cached_property
    def spellings(self) -> Ints:
        """The `spelling_key` of each name."""
        return np.fromiter(map(spelling_key, self.texts), np.int64, len(self))
