"""A knowledge base that is made from rows and held in memory. It needs no database."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.files.table import title_of
from linkwalk.kb import schema
from linkwalk.kb.base import About
from linkwalk.kb.cells import Cell
from linkwalk.kb.columns import LayerWriter
from linkwalk.kb.corrections import Corrections, Rule
from linkwalk.kb.indexing import learned_facts, write_base
from linkwalk.kb.rows import MOST_TARGETS, PageRow, Rows, page_row
from linkwalk.kb.schema import UNLINKED_PAGERANK, Entities, Pages
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Doubles, Floats, Ints
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.encoder import unit
from linkwalk.text.grams import grams, halves
from linkwalk.text.language import language_of
from linkwalk.text.names import normalise, page_identity, without_qualifier
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Description, Entity

MOST_HOPS = 4  # through redirects and disambiguation pages, as in cypher/extract/pages.cypher
PAGERANK_TOLERANCE = 1e-4


class Pointer(NamedTuple):
    """A page that leads to others, given by their URIs. Its `kind` is REDIRECT, RELATED or LISTING."""

    label: str
    targets: Sequence[str]
    kind: int = schema.REDIRECT
    uri: str | None = None


class Anchor(NamedTuple):
    """A text that links have used, with its uses for each URI, and how often it occurs linked or not."""

    text: str
    uses: Mapping[str, int]
    seen: int = 0


class MemoryKnowledgeBase:
    """Implements `KnowledgeBase`. `links` are pairs of URIs, and `popularity`, `columns` and `embeddings` go by URI.

    PageRank is computed here. Embeddings are not, so without them only names, types and links are evidence.
    """

    def __init__(
        self,
        entities: Sequence[Entity],
        links: Iterable[tuple[str, str]] = (),
        pointers: Sequence[Pointer] = (),
        anchors: Sequence[Anchor] = (),
        *,
        popularity: Mapping[str, float] | None = None,
        columns: Mapping[str, Mapping[str, object]] | None = None,
        embeddings: Mapping[str, Floats] | None = None,
        rules: Sequence[Rule] = (),
        language: str = "en",
        holds: str = "",
        name: str = "memory",
        word_vectors: Path | str = "",
    ) -> None:
        if not entities:
            raise InvalidInput("a knowledge base needs at least one entity")
        self._given = entities
        self._cells = {
            uri: [
                Cell(title_of(title), str(value).strip())
                for title, value in row.items()
                if value not in (None, "")
            ]
            for uri, row in (columns or {}).items()
        }
        self._pointers = pointers
        self._labels = [*(entity.label for entity in entities), *(pointer.label for pointer in pointers)]
        uris = [*(entity.uri for entity in entities), *(pointer.uri for pointer in pointers)]
        self._nodes = {page_identity(uri): node for node, uri in enumerate(uris) if uri}
        self._targets: list[list[int]] = [[] for _ in entities]
        self._targets += [list(map(self._node, pointer.targets)) for pointer in pointers]
        self._links = self._distinct_links(links)
        ranks = _pagerank(self._links, len(entities))
        vectors = {self._node(uri): np.asarray(vector, "<f4") for uri, vector in (embeddings or {}).items()}
        dimensions = max(map(len, vectors.values()), default=1)
        rows = Rows(language_of(language), dimensions, word_vectors=str(word_vectors))
        writer = LayerWriter()
        batch = rows.batch(
            [*self._page_rows(), *self._anchor_rows(anchors)],
            self._entity_rows(ranks, popularity or {}, vectors),
        )
        learned = write_base(writer, rows, [batch], holds)
        layer = writer.written()
        self.pages = Pages(layer)
        self.entities = Entities(layer)
        self.about = About(
            name=name,
            generation="",
            version=object(),
            opened=time.monotonic(),
            language=language_of(language),
            max_pagerank=float(ranks.max()),
            mean_embedding=unit(np.array([*vectors.values()] or [np.zeros(1)])).mean(axis=0),
            types=frozenset(kind.lower() for entity in entities for kind in entity.types),
            columns=tuple(sorted({cell.title for cells in self._cells.values() for cell in cells})),
            **learned_facts(layer, learned, language_of(language)),
        )
        ruled = self.entities_at([rule.entity for rule in rules])
        self.corrections = Corrections.of(rules, ruled, self.entities, self.about.language, self.about.holds)
        self.model: Model | None = None

    def entities_at(self, uris: Sequence[str]) -> Ints:
        nodes = (self._nodes.get(page_identity(uri)) for uri in uris)
        rows = [-1 if node is None else self._redirected(node) for node in nodes]
        return self.entities.shown(np.array(rows, np.int64))

    def sharing_grams(self, names: Sequence[str], limit: int) -> Ragged:
        return Ragged.of([self._by_grams(name)[:limit] for name in names])

    def sharing_half(self, names: Sequence[str], limit: int) -> Ragged:
        def has_half(name: str, page: int) -> bool:
            own = set(grams(self._names[page], 3))
            return any(own.issuperset(half) for half in halves(name))

        return Ragged.of(
            [[page for page in self._by_grams(name) if has_half(name, page)][:limit] for name in names]
        )

    def nearest(self, vectors: Floats, limit: int) -> Ragged:
        """Return nothing, since no name has the text encoder's vector."""
        return Ragged.of([()] * len(vectors))

    def paths(self, pages: Ints, entities: Ints) -> list[tuple[str, ...]]:
        ends = zip(self.pages.id(pages).tolist(), entities.tolist(), strict=True)
        return [
            tuple(self._labels[node] for node in self._ways(page).get(entity, ())) for page, entity in ends
        ]

    def links_among(self, entities: Ints) -> list[tuple[int, int]]:
        places = {entity: place for place, entity in enumerate(entities.tolist())}
        inside = np.sort(self._links[np.isin(self._links, entities).all(axis=1)], axis=1)
        return [(places[first], places[other]) for first, other in inside.tolist()]

    def formal_names(self) -> Iterator[FormalName]:
        aliases = defaultdict(list)
        for node, pointer in enumerate(self._pointers, len(self._given)):
            aliases[self._redirected(node)].append(pointer.label)
        for node, entity in enumerate(self._given):
            columns = tuple((cell.title, cell.value) for cell in self._cells.get(entity.uri, ()))
            yield FormalName(entity.uri, entity.label, tuple(sorted(aliases[node])), entity.types, columns)

    def describe(self) -> Description:
        listings = sum(pointer.kind == schema.LISTING for pointer in self._pointers)
        return Description(
            kb=self.about.name,
            generation="",
            revision=0,
            format=0,
            created="",
            entities=len(self._given),
            redirects=len(self._pointers) - listings,
            disambiguations=listings,
            links=len(self._links),
            anchors=self.pages.size - len(self._labels),
            abstracts=sum(bool(entity.abstract) for entity in self._given),
            types=tuple(sorted({kind for entity in self._given for kind in entity.types})),
            embedder="",
            dimensions=len(self.about.mean_embedding),
            language=self.about.language.code,
            holds=self.about.holds.name,
        )

    def without_rules(self) -> Self:
        other = copy(self)
        other.corrections = Corrections(self.about.language)
        return other

    def with_tables(self, pages: Pages, entities: Entities) -> Self:
        other = copy(self)
        other.pages, other.entities = pages, entities
        other.corrections = self.corrections.within(entities)
        return other

    def _node(self, uri: str) -> int:
        """Return a page's number. Entities come first, so an entity's number is also its row."""
        if (node := self._nodes.get(page_identity(uri))) is None:
            raise InvalidInput(
                f"{uri[:200]!r} is the URI of no entity or pointer; add it, or leave out what names it"
            )
        return node

    def _redirected(self, node: int) -> int:
        """Return the entity that a page is or redirects to, or -1."""
        for _ in range(MOST_HOPS + 1):
            if node < len(self._given):
                return node
            if not self._targets[node] or self._pointers[node - len(self._given)].kind == schema.LISTING:
                break
            node = self._targets[node][0]
        return -1

    def _ways(self, page: int) -> dict[int, tuple[int, ...]]:
        """Return the shortest way from a page to each entity that it leads to."""
        ways: dict[int, tuple[int, ...]] = {page: (page,)}
        waiting = deque([page] if page < len(self._labels) else [])
        while waiting:
            way = ways[waiting.popleft()]
            for target in self._targets[way[-1]] if len(way) <= MOST_HOPS else ():
                if target not in ways:
                    ways[target] = (*way, target)
                    waiting.append(target)
        return {node: way for node, way in ways.items() if node < len(self._given)}

    def _distinct_links(self, links: Iterable[tuple[str, str]]) -> Ints:
        pairs = ([self._redirected(self._node(uri)) for uri in link] for link in links)
        distinct = {frozenset(pair): pair for pair in pairs if pair[0] != pair[1] and -1 not in pair}
        return np.array(list(distinct.values()), np.int64).reshape(-1, 2)

    def _page_rows(self) -> Iterator[PageRow]:
        kinds = [schema.ENTITY] * len(self._given) + [pointer.kind for pointer in self._pointers]
        for node, (label, kind) in enumerate(zip(self._labels, kinds, strict=True)):
            yield page_row(node, self._names[node], kind, label, list(self._ways(node)), (), 0, None)

    def _anchor_rows(self, anchors: Sequence[Anchor]) -> Iterator[PageRow]:
        for node, anchor in enumerate(anchors, len(self._labels)):
            entities = [self._redirected(self._node(uri)) for uri in anchor.uses]
            yield PageRow(
                node,
                normalise(anchor.text),
                schema.ANCHOR,
                0,
                entities,
                [*anchor.uses.values()],
                anchor.seen,
                None,
            )

    def _entity_rows(
        self, ranks: Doubles, popularity: Mapping[str, float], vectors: Mapping[int, Array]
    ) -> list[tuple[object, ...]]:
        """Return for each entity the fields of `EntityColumns`."""
        keys = [schema.page_key(entity.uri) for entity in self._given]
        redirects = Counter(
            node
            for pointer in self._pointers
            if pointer.kind != schema.LISTING
            for node in map(self._node, pointer.targets)
        )
        targets, sources = defaultdict(list), defaultdict(list)
        for source, target in self._links.tolist():
            targets[source].append(keys[target])
            sources[target].append(keys[source])
        return [
            (
                node,
                keys[node],
                entity.uri,
                entity.label,
                ranks[node],
                popularity.get(entity.uri),
                None,
                entity.types,
                entity.abstract,
                entity.same_as,
                [cell.stored() for cell in self._cells.get(entity.uri, ())],
                redirects[node],
                targets[node] + sources[node],
                sorted(targets[node])[:MOST_TARGETS],
                vectors[node].tobytes() if node in vectors else None,
            )
            for node, entity in enumerate(self._given)
        ]

    @cached_property
    def _names(self) -> list[str]:
        return [normalise(without_qualifier(label)) for label in self._labels]

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for page, name in enumerate(self._names):
            for gram in {*grams(name, 2), *grams(name, 3)}:
                postings[gram].append(page)
        return dict(postings)

    def _by_grams(self, name: str) -> list[int]:
        """Return the pages that share a gram with the name, those with the highest Dice coefficient first."""
        own = {*grams(name, 2), *grams(name, 3)}
        shared = Counter(page for gram in own for page in self._postings.get(gram, ()))
        return sorted(
            shared, key=lambda page: (-shared[page] / (len(name) + len(self._names[page]) + 1), page)
        )


def _pagerank(links: Ints, size: int) -> Doubles:
    """Compute PageRank on the undirected graph, on the scale that GDS uses."""
    sources = np.append(links[:, 0], links[:, 1])
    targets = np.append(links[:, 1], links[:, 0])
    degrees = np.bincount(sources, minlength=size)
    ranks = np.full(size, UNLINKED_PAGERANK)
    while True:
        passed = np.bincount(targets, ranks[sources] / degrees[sources], size)
        new = UNLINKED_PAGERANK + (1 - UNLINKED_PAGERANK) * passed
        if abs(new - ranks).max() < PAGERANK_TOLERANCE:
            return np.asarray(new, np.float64)
        ranks = new
