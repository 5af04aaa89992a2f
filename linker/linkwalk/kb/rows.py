"""Turns nodes, as the cypher/extract/ queries return them or as the loader holds them, into an extract's columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.cells import BETWEEN_CELLS, cells_of, statable
from linkwalk.kb.columns import packed
from linkwalk.kb.schema import KINDS, SEPARATOR, UNLINKED_PAGERANK, spelling_key, type_key
from linkwalk.runtime.arrays import Array
from linkwalk.runtime.ragged import Ragged, run_starts, starts_of
from linkwalk.text import english
from linkwalk.text.language import FIRM, FUNCTION, Language, marked
from linkwalk.text.names import normalise, without_qualifier
from linkwalk.text.writing import uninverted, writing_of

LEGAL_WORDS = 2  # at the end of a name, as in "Acme Holdings Ltd"

MOST_TARGETS = 8  # as in cypher/extract/entities.cypher

Columns = dict[str, Array | Ragged]


class PageRow(NamedTuple):
    """One page or anchor, before it is turned into columns.

    `counts` is for an anchor: its uses for each entity. `seen` is how often its text occurs, linked or not.
    """

    id: int
    name: str
    kind: int
    written: int
    entities: Sequence[int]
    counts: Sequence[int]
    seen: int
    meaning: bytes | None


def page_row(node: int, name: str, kind: int, label: str | None, *rest: Any) -> PageRow:
    """Make a page's row from its label, which an anchor lacks. `rest` are the fields after `written`."""
    name, written = spoken(name, label) if label else (name, 0)
    return PageRow(node, name, kind, written, *rest)


def spoken(name: str, label: str) -> tuple[str, int]:
    """Return a page's name as a text would have it, and the marks of how its label is written."""
    if (upright := uninverted(label)) != label:
        name = normalise(without_qualifier(upright))
    return name, writing_of(upright)


class PageColumns(NamedTuple):
    """The fields of many `PageRow`s."""

    ids: Sequence[int]
    names: Sequence[str]
    kinds: Sequence[int]
    written: Sequence[int]
    entities: Ragged
    counts: Ragged
    seen: Sequence[int]
    meanings: Sequence[bytes | None]

    @classmethod
    def of(cls, rows: Sequence[PageRow]) -> Self:
        """Gather rows into columns."""
        columns = cls(*_transposed(rows, len(cls._fields)))
        return columns._replace(
            entities=Ragged.of([row.entities for row in rows]), counts=Ragged.of([row.counts for row in rows])
        )


class EntityColumns(NamedTuple):
    """Many entities. `keys`, `neighbours` and `targets` are page keys, and `vectors` has a row or none for each."""

    ids: Sequence[int]
    keys: Sequence[int]
    uris: Sequence[str]
    labels: Sequence[str]
    pageranks: Sequence[float | None]
    popularity: Sequence[float | None]
    meanings: Sequence[bytes | None]
    types: Sequence[Sequence[str] | None]
    abstracts: Sequence[str | None]
    same_as: Sequence[Sequence[str] | None]
    attributes: Sequence[Sequence[str] | None]
    redirects: Sequence[int]
    neighbours: Ragged
    targets: Ragged
    vectors: Ragged

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]], dimensions: int) -> Self:
        """Gather rows that have a list for each ragged field, and the vector as float32 bytes or None."""
        *plain, neighbours, targets, vectors = _transposed(rows, len(cls._fields))
        stacked = _matrix(list(filter(None, vectors)), dimensions, "<f4")
        starts = starts_of(np.array(list(map(bool, vectors))))
        return cls._make([*plain, Ragged.of(neighbours), Ragged.of(targets), Ragged(starts, stacked)])


class Batch(NamedTuple):
    """Some nodes of a generation."""

    pages: PageColumns
    entities: EntityColumns


@dataclass(frozen=True)
class Rows:
    """Turns rows into columns. `meaning_dimensions` is 0 without a text encoder."""

    language: Language
    dimensions: int
    meaning_dimensions: int = 0
    encoded_names: bool = False
    word_vectors: str = ""  # the user's folder

    def batch(self, pages: Sequence[PageRow], entities: Sequence[Sequence[Any]] = ()) -> Batch:
        """Gather the rows of some pages and entities."""
        return Batch(PageColumns.of(pages), EntityColumns.of(entities, self.dimensions))

    def pages(self, given: PageColumns) -> Columns:
        """Return the extract's columns for some pages."""
        ids, names, kinds, written, entities, counts, seen, meanings = given
        entities, counts = _in_order(entities, counts)
        words = self.language.read(names)
        columns: Columns = {
            "id": np.array(ids, np.int64),
            "name": packed(names),
            "kind": np.array(kinds, np.int8),
            "written": np.array(written, np.int8),
            "entities": entities,
            "counts": counts,
            "uses": counts.totals(counts.values).astype(np.int32),
            "seen": np.array(seen, np.int32),
            "key": words.name_keys,
            "spacing": words.spacings,
            "bag": words.bags(words.stems),
            "stems": words.by_text(words.stems),
        }
        if self.encoded_names:
            columns["meaning"] = _matrix(meanings, self.meaning_dimensions, "i1")
        return columns

    def entities(self, given: EntityColumns) -> Columns:
        """Return the extract's columns for some entities."""
        labels, types = given.labels, given.types
        abstracts = [abstract or "" for abstract in given.abstracts]
        columns: Columns = {
            "id": np.array(given.ids, np.int64),
            "link_key": schema.link_keys(np.array(given.keys, np.int64)),
            "uri": packed(given.uris),
            "label": packed(labels),
            "abstract": packed(abstracts),
            "types": packed([SEPARATOR.join(own_types) if own_types else "" for own_types in types]),
            "same_as": packed(
                [SEPARATOR.join(other_ids) if other_ids else "" for other_ids in given.same_as]
            ),
            "type_keys": Ragged.of(
                [list(map(type_key, own_types)) if own_types else () for own_types in types], np.uint32
            ),
            "pagerank": np.array([rank or UNLINKED_PAGERANK for rank in given.pageranks], np.float64),
            "popularity": np.array([value or 0 for value in given.popularity], np.float32),
            "redirects": np.array(given.redirects, np.int32),
            "links": given.neighbours.sizes.astype(np.int32),
            "neighbours": _sorted_keys(given.neighbours),
            "targets": _sorted_keys(given.targets),
            "marks": np.array(list(map(self._marks, labels, types, abstracts)), np.uint8),
            "spelling": np.array(list(map(spelling_key, labels)), np.uint32),
            "description": self._content_words(abstracts),
        }
        if self.meaning_dimensions:
            columns["meaning"] = _matrix(given.meanings, self.meaning_dimensions, "i1")
        columns |= quantised(given.vectors) | self._titles(list(map(uninverted, labels)))
        return columns | self._cells(given.attributes)

    def _cells(self, attributes: Sequence[Sequence[str] | None]) -> Columns:
        stored = [sorted(cell.replace(BETWEEN_CELLS, " ") for cell in cells or ()) for cells in attributes]
        parts = [
            [(cell.title, part) for cell in cells_of(cells) for part in statable(cell.value)] if cells else ()
            for cells in stored
        ]
        columns = Ragged.of(
            [[schema.column_key(title) for title, _ in of_entity] for of_entity in parts], np.int32
        )
        keys = self.language.read([part for of_entity in parts for _, part in of_entity]).name_keys
        return {
            "attributes": packed(list(map(BETWEEN_CELLS.join, stored))),
            "values": Ragged(columns.starts, keys),
            "value_columns": columns,
        }

    def _marks(self, label: str, types: Sequence[str] | None, abstract: str) -> int:
        marks = schema.QUALIFIED * label.endswith(")") | schema.HAS_COMMA * ("," in label)
        marks |= schema.LOWER_CASE * label[1:].islower()
        if types:
            marks |= sum(mark for kind, mark in KINDS.items() if kind in types)
        if abstract:
            is_biography = self.language.is_english and english.is_biography(abstract)
            marks |= schema.DESCRIBED | schema.BIOGRAPHY * is_biography
        return marks

    def _titles(self, labels: Sequence[str]) -> Columns:
        """Return the columns of each label's words.

        The name is the title less its qualifier, and the head is what precedes a comma.
        """
        words = self.language.read(labels)
        firsts = words.firsts[:-1]

        def stops(lengths: list[int]) -> Array:
            return words.tokens.starts.searchsorted(words.offsets[:-1] + np.array(lengths, np.int64))

        names = stops([len(without_qualifier(label)) for label in labels])
        heads = stops([len(label.partition(",")[0]) for label in labels])
        is_legal_form = np.append(marked(words.codes, FIRM), False)
        bare = names
        for _ in range(LEGAL_WORDS):
            bare = bare - (is_legal_form[bare - 1] & (bare - firsts > 1))
        return {
            "firm_key": words.keys(firsts, bare) * (bare < names),
            "title": words.by_text(words.codes),
            "name_size": (names - firsts).astype(np.int16),
            "keys": np.stack([words.keys(firsts, names), words.keys(firsts, heads), words.name_keys], axis=1),
        }

    def _content_words(self, texts: Sequence[str]) -> Ragged:
        words = self.language.read(texts)
        content = words.by_text(words.codes).where(~marked(words.codes, FUNCTION))
        owners = content.owners
        order = np.lexsort((content.values, owners))
        distinct = order[run_starts(content.values[order] + owners[order])]
        return Ragged.grouped(owners[distinct], content.values[distinct], len(texts))


def quantised(vectors: Ragged) -> Columns:
    """Return the columns that keep each vector as signed bytes and a scale, which moves a cosine by about 0.001."""
    steps = np.maximum(abs(vectors.values).max(axis=1, initial=0), 1e-30) / np.float32(127)
    scales = np.zeros(len(vectors), np.float32)
    scales[vectors.sizes > 0] = steps
    values = np.rint(vectors.values / steps[:, None]).astype(np.int8)
    return {"vector": Ragged(vectors.starts, values), "vector_scale": scales}


def _in_order(entities: Ragged, counts: Ragged) -> tuple[Ragged, Ragged]:
    """Sort each page's entities, with the counts of those that have some, since Neo4j gives them in any order."""
    order = np.lexsort((entities.values, entities.owners))
    is_counted = (counts.sizes > 0)[entities.owners]
    spread = np.zeros(len(order), np.int32)
    spread[is_counted] = counts.values
    return Ragged(entities.starts, entities.values[order]), Ragged(counts.starts, spread[order][is_counted])


def _sorted_keys(page_keys: Ragged) -> Ragged:
    ordered = np.sort(page_keys.owners << 32 | schema.link_keys(page_keys.values))
    return Ragged(page_keys.starts, ordered.astype(np.uint32))


def _transposed(rows: Sequence[Sequence[Any]], width: int) -> list[Any]:
    return list(zip(*rows, strict=True)) or [()] * width


def _matrix(vectors: Sequence[bytes | None], width: int, dtype: str) -> Array:
    """Stack vectors that are given as bytes. What has no vector gets zeros."""
    blank = bytes(width * np.dtype(dtype).itemsize)
    joined = b"".join([vector or blank for vector in vectors])
    return np.frombuffer(joined, dtype).reshape(len(vectors), width)
