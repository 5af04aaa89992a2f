"""The two tables of a knowledge base, and what each of their columns means."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

import numpy as np

from linkwalk.kb.columns import Layer, Table
from linkwalk.kb.lexicon import Lexicon
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.ragged import Ragged
from linkwalk.runtime.searching import closest_rows, occurrences
from linkwalk.text.names import page_identity
from linkwalk_client.results import Entity

# The kinds of page. RELATED is a synonym that is not exact, and ANCHOR a text that links have used.
ENTITY, REDIRECT, RELATED, LISTING, ANCHOR = range(5)
# The marks of an entity.
PERSON, PLACE, ORGANISATION, BIOGRAPHY, QUALIFIED, HAS_COMMA, LOWER_CASE, DESCRIBED = (
    1 << bit for bit in range(8)
)
KINDS = {"Person": PERSON, "Place": PLACE, "Organisation": ORGANISATION}
UNLINKED_PAGERANK = 0.15  # what the damping factor leaves to an entity with no links
_UNLISTED = 20  # entities that are added to a list, since in a short one any value is rare
_RARE_VALUE = 4.0  # the log of how many entities there are for each with a value that counts in full
SEPARATOR = "\x1f"  # between an entity's types, and between its other ids


def type_key(name: str) -> int:
    """Return the number that stands for a type, in any letter case."""
    return crc32(name.lower().encode(errors="replace"))


def column_key(title: str) -> int:
    """Return the number that stands for a column."""
    return type_key(title) >> 1


def page_key(uri: str) -> int:
    """Return the indexed `key` of a page: 64 bits of its identity, far smaller to index than a URI."""
    return int.from_bytes(blake2b(page_identity(uri).encode(), digest_size=8).digest(), signed=True)


def link_keys(page_keys: Ints) -> Array:
    """Return the keys by which entities list their neighbours.

    They are hashes, so the lowest of a list are a fair sample of it, and the same sample in every database.
    """
    return (page_keys >> 32 & 0xFFFFFFFF).astype(np.uint32)


def spelling_key(label: str) -> int:
    """Return a hash of a label's exact spelling.

    The first letter is left out, since titles and sentences capitalise it.
    """
    return crc32(label[1:].encode(errors="replace"))


class Adjacency(NamedTuple):
    """The entities' links, in the form that kernels read.

    Row `i` has the neighbours from `starts[i]` to `starts[i + 1]`, each with its key and its number of links.
    """

    starts: Ints
    keys: Array
    links: Array


class Pages(Table):
    """Everything that has a name: entities, redirects, disambiguation pages and anchor texts.

    A column is called with rows. An index is called with keys and a limit, and gives pairs of a key's place and a row.
    """

    def __init__(self, base: Layer, patch: Layer | None = None) -> None:
        super().__init__("pages", base, patch)
        self.id = self._column("id")  # of its node
        self.name = self._text_column("name")  # normalised
        self.packed_name = self._list_column("name")  # the same as UTF-8
        self.kind = self._column("kind")
        self.written = self._column("written")  # the marks of `linkwalk.text.writing`
        self.entities = self._list_column("entities")  # the ids of those that it leads to
        self.counts = self._list_column("counts")  # for an anchor, its uses for each of those
        self.uses = self._column("uses")  # their sum
        self.seen = self._column("seen")  # how often an anchor's text occurs, linked or not
        self.rank = self._column("rank")  # the highest PageRank among its entities
        self.key = self._column("key")  # the hash of its letters
        self.spacing = self._column("spacing")  # tells apart names that have one key
        self.stems = self._list_column("stems")
        self.weight = self._column("weight")  # the summed rarity of its stems
        self.meaning = self._column("meaning")  # the text encoder's vector, where names are encoded
        self.name_vector = self._column("name_vector")  # its words' vector, where there are terms
        self.by_key = self._index("key")
        self.by_bag = self._index("bag")  # by its stems in any order, or by its roots where there are terms
        self.by_stem = self._index("stem")  # by each one of its stems

    @cached_property
    def lexicon(self) -> Lexicon:
        """The words of the names that `by_stem` has."""
        return Lexicon(self.base, self.patch)

    def closest(self, vectors: Array, limit: int) -> Ragged:
        """Return for each of some `name_vector`s the pages whose own are closest to it."""
        rows = self.shown(self.all_rows())
        rows = rows[rows >= 0]
        base, patch = (layer["pages.name_vector"] for layer in (self.base, self.patch or self.base))
        found = closest_rows(base, patch, rows, vectors, min(limit, len(rows)))
        return Ragged(np.arange(len(found) + 1) * found.shape[1], found.ravel())

    def stem_counts(self, stems: Ints) -> Ints:
        """Count the base's pages that have each stem."""
        known = self.base["pages.by_stem.keys"]
        return occurrences(known, stems)


class Entities(Table):
    """What a name can mean. Each entity is also one of the `pages`."""

    def __init__(self, base: Layer, patch: Layer | None = None) -> None:
        super().__init__("entities", base, patch)
        self.id = self._column("id")  # of its node
        self.uri = self._text_column("uri")
        self.label = self._text_column("label")
        self.abstract = self._text_column("abstract")
        self.types = self._text_column("types")
        self.attributes = self._text_column("attributes")  # its cells, as `linkwalk.kb.cells` stores them
        self.values = self._list_column("values")  # the key of each part of those that a text may state
        # For each value, the `column_key` of its column.
        self.value_columns = self._list_column("value_columns")
        self.direction = self._list_column("vector")  # of its embedding: one vector of bytes, or none
        self.profile = self._list_column("profile")  # one vector or none; see `linkwalk.kb.profiles`
        self.has_values = any(
            len(layer["entities.values"]) for layer in (base, patch) if layer and "entities.values" in layer
        )
        self.marks = self._column("marks")
        self.pagerank = self._column("pagerank")
        self.popularity = self._column("popularity")
        self.redirects = self._column("redirects")  # how many other names it has
        self.links = self._column("links")  # its degree
        self.link_key = self._column("link_key")  # by which its neighbours list it
        # The sorted link keys of all that it is linked with.
        self.neighbours = self._list_column("neighbours")
        self.uses = self._column("uses")  # how often anchors lead to it
        self.targets = self._list_column("targets")  # the link keys of a few entities that it links to
        self.by_link_key = self._index("link_key")  # has only those with links
        self.meaning = self._column("meaning")  # the text encoder's vector, if there is an encoder
        self.title = self._list_column("title")  # the codes of its label's words
        self.name_size = self._column("name_size")  # how many of those come before any qualifier
        self.keys = self._column("keys")  # the hashes of its name, of what precedes a comma, and of its label
        self.spelling = self._column("spelling")  # the `spelling_key` of its label
        self.description = self._list_column("description")  # the codes of its abstract's content words
        self.by_end = self._index("end")  # by the first or last word of a name of a few, the best known first
        # Whether running text writes it in small letters, and inflects it.
        self.is_term = self._column("is_term")
        self.by_firm = self._index("firm")  # by the key of a name less its legal form, where it has one
        self.by_head = self._index("head")  # by the key of what precedes a comma

    def embedding(self, rows: Ints) -> Floats:
        """Return each entity's vector, or zeros. One is stored as a byte for each dimension, and a scale."""
        stored = self.direction(rows)
        vectors = np.zeros((len(rows), stored.values.shape[1]), np.float32)
        vectors[stored.sizes > 0] = stored.values
        vectors *= self._values("entities.vector_scale", rows)[:, None]
        return vectors

    def column_of_value(self, keys: Ints) -> Ints:
        """Return for each key a column in which some entity has such a value, or -1."""
        known, columns, _ = self._value_index
        if not len(known):
            return np.full(len(keys), -1)
        places = known.searchsorted(keys).clip(max=len(known) - 1)
        return np.where(known[places] == keys, columns[places].astype(np.int64), -1)

    def value_rarity(self, keys: Ints) -> Floats:
        """Return how far each value narrows the entities down, from 0 to 1."""
        known, _, size = self._value_index
        counts = (known.searchsorted(keys, "right") - known.searchsorted(keys)).clip(1)
        surprise = np.log((size + _UNLISTED) / counts)
        return np.asarray(np.minimum(surprise / _RARE_VALUE, 1), np.float32)

    @cached_property
    def _value_index(self) -> tuple[Ints, Array, int]:
        """The sorted keys of the shown entities' values, the column of each, and the number of those entities."""
        if self.kept is None and self.patch is None:
            return self.base["entities.by_value.keys"], self.base["entities.by_value.rows"], self.size
        rows = self.all_rows()
        rows = rows[self.shown(rows) >= 0]
        keys = self.values(rows).values
        order = np.argsort(keys, kind="stable")
        return keys[order], self.value_columns(rows).values[order], len(rows)

    def linked_to(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return for each of the entities' `targets`, the row that it starts from and the row that it leads to."""
        targets = self.targets(rows)
        which, found = self.by_link_key(targets.values.astype(np.int64), 1)
        return rows[targets.owners[which]], found

    def adjacency(self) -> tuple[Adjacency, Adjacency]:
        """Return the neighbours of the base's rows and of the patch's, for kernels that read a few of each."""
        base, patch = (
            Adjacency(
                *(
                    layer[f"entities.{name}"]
                    for name in ("neighbours.starts", "neighbours", "neighbour_links")
                )
            )
            for layer in (self.base, self.patch or self.base)
        )
        return base, patch

    def best_known(self) -> Ints:
        """Return the few hundred entities with the highest PageRank."""
        rows = self.rows_of(self.base["entities.famous"])
        return rows[rows >= 0]

    def of_type(self, rows: Ints, types: Sequence[str]) -> Flags:
        """Return whether each entity has any of the types."""
        held = self._lists("entities.type_keys", rows)
        is_wanted = np.isin(held.values, list(map(type_key, types)))
        return np.asarray(held.totals(is_wanted) > 0)

    def described(self, rows: Ints, *, details: bool = True) -> list[Entity]:
        """Return entities as a caller sees them. Without `details` they have a URI and a label alone."""
        if not details:
            return list(map(Entity, self.uri(rows), self.label(rows)))
        types, same_as = (map(_several, self._text_column(name)(rows)) for name in ("types", "same_as"))
        return list(map(Entity, self.uri(rows), self.label(rows), types, self.abstract(rows), same_as))


def rarity(counts: Ints, pages: int) -> Floats:
    """Return the inverse document frequency of stems that so many names have."""
    return np.asarray(np.log1p((pages + 1) / (counts + 1)), np.float32)


def _several(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(SEPARATOR)) if joined else ()
