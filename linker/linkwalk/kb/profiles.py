"""Writes what an extract knows of meaning: each entity's profile, and the vectors of a vocabulary's names.

A *profile* is one vector for an entity's description, its cells, its types and its neighbours' names.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.cells import BETWEEN_CELLS, cells_of, statable
from linkwalk.kb.columns import Layer, LayerWriter
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.ragged import Ragged, found_in, paired, places_in_runs, starts_of
from linkwalk.text.encoder import unit
from linkwalk.text.language import Language
from linkwalk.text.word_vectors import WordVectors, as_directions, summed

BATCH = 25_000
DESCRIPTION_CHARACTERS = 500  # a description opens with what its entity is
NEIGHBOURS = 8
# In a graph of more entities the links say enough, and reading names would slow an import.
NAMED_NEIGHBOURS = 100_000
# How much each part counts beside a description. Set by hand.
CELLS, TYPES, QUALIFIER, NEIGHBOURHOOD = 1.0, 0.5, 0.6, 0.4
_GENERAL_TYPES = frozenset("person place organisation organization agent thing entity location work".split())
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def write_profiles(
    writer: LayerWriter,
    layer: Layer,
    tables: Sequence[Entities],
    language: Language,
    vectors: WordVectors | None,
) -> None:
    """Write a profile for each entity that has anything to say. `tables` are the base, if any, and this layer."""
    writer.add_index("entities.by_value", layer["entities.values"], layer["entities.value_columns"])
    own = tables[-1]
    has_profile = np.zeros(own.size, np.bool_)
    writer.add("entities.profile", np.zeros((0, vectors.dimensions if vectors else 0), np.int8))
    if vectors:
        neighbourhood = tables if tables[0].size <= NAMED_NEIGHBOURS else []
        may_have = layer["entities.marks"] & (schema.DESCRIBED | schema.QUALIFIED) > 0
        may_have |= np.diff(layer["entities.values.starts"]) + np.diff(layer["entities.type_keys.starts"]) > 0
        may_have |= (layer["entities.links"] > 0) & bool(neighbourhood)
        for rows in np.array_split(may_have.nonzero()[0], np.count_nonzero(may_have) // BATCH + 1):
            profiles = as_directions(_profiles(own, rows, neighbourhood, language, vectors))
            has_profile[rows] = profiles.any(axis=1)
            writer.add("entities.profile", profiles[has_profile[rows]])
    writer.add("entities.profile.starts", starts_of(has_profile))


def _profiles(
    entities: Entities,
    rows: Ints,
    neighbourhood: Sequence[Entities],
    language: Language,
    vectors: WordVectors,
) -> Floats:
    def of_texts(texts: Sequence[str]) -> Floats:
        return unit(vectors.of_texts(language.read(texts)))

    words = language.read([text[:DESCRIPTION_CHARACTERS] for text in entities.abstract(rows)])
    title = entities.title(rows)
    name = title.where(places_in_runs(title.owners) < entities.name_size(rows)[title.owners])
    in_name = found_in(
        paired(words.by_text(words.codes).owners, words.codes), paired(name.owners, name.values)
    )
    profiles = unit(vectors.of_texts(words, ~in_name))
    profiles += CELLS * of_texts(list(map(_cell_words, entities.attributes(rows))))
    profiles += TYPES * of_texts(list(map(_type_words, entities.types(rows))))
    qualifiers = [label.partition(" (")[2] if label.endswith(")") else "" for label in entities.label(rows)]
    profiles += QUALIFIER * of_texts(qualifiers)
    if neighbourhood:
        neighbours = entities.neighbours(rows)
        neighbours = neighbours.where(places_in_runs(neighbours.owners) < NEIGHBOURS)
        keys, numbers = np.unique(neighbours.values.astype(np.int64), return_inverse=True)
        labels = np.full(len(keys), "", object)
        for table in neighbourhood:
            which, found = table.by_link_key(keys, 1)
            labels[which] = table.label(found)
        of_neighbours = summed(of_texts(labels.tolist()), Ragged(neighbours.starts, numbers))
        profiles += NEIGHBOURHOOD * unit(of_neighbours)
    return profiles


def _cell_words(attributes: str) -> str:
    cells = cells_of(attributes.split(BETWEEN_CELLS))
    return " ".join(part for cell in cells for part in statable(cell.value))


@lru_cache(10_000)
def _type_words(types: str) -> str:
    specific = [name for name in types.split(schema.SEPARATOR) if name.lower() not in _GENERAL_TYPES]
    return _CAMEL_HUMP.sub(" ", " ".join(specific))[:DESCRIPTION_CHARACTERS].lower()


def write_name_vectors(writer: LayerWriter, layer: Layer, language: Language, vectors: WordVectors) -> None:
    """Write a vector for each page's name, by which a term is found that shares no word with its mention."""
    pages = Pages(layer)
    for rows in np.array_split(np.arange(pages.size), pages.size // BATCH + 1):
        writer.add("pages.name_vector", as_directions(vectors.of_texts(language.read(pages.name(rows)))))
