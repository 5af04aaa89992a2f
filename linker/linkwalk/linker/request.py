"""One request: what a caller can ask of a linker, on one state of one knowledge base."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linkwalk.kb.base import KnowledgeBase, entities_named
from linkwalk.kb.conditions import BadCondition, keeping_to
from linkwalk.kb.type_names import type_named
from linkwalk.linker.name_indexes import Indexed, NameIndexes
from linkwalk.linker.searching import search
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.candidates.filters import allowed, wanted
from linkwalk.linking.methods import Method
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import link_documents
from linkwalk.matching.rules import match_corrected
from linkwalk.matching.verdicts import LEAST_SCORE, REVIEW, SAFE
from linkwalk.runtime.blas import one_blas_thread
from linkwalk.runtime.clock import Clock, Deadline
from linkwalk_client.documents import (
    Document,
    Mention,
    check_queries,
    check_search,
    check_uris,
    checked_mention,
)
from linkwalk_client.errors import InvalidInput
from linkwalk_client.offsets import in_code_points, in_unit
from linkwalk_client.options import Options
from linkwalk_client.results import Candidate, Description, Entity, Hit, LinkedDocument, Match

MATCH_BATCH = 100  # the deadline is looked at between batches


@dataclass(frozen=True)
class Request:
    """Answers calls from one unchanging state of a knowledge base.

    `method_for` and `name_indexes` are the linker's, which all its requests share.
    """

    kb: KnowledgeBase
    clock: Clock
    method_for: Callable[[KnowledgeBase, Options, Deadline], Method]
    name_indexes: NameIndexes

    def method(self, options: Options) -> Method:
        """Return the way of linking that the options ask for."""
        return self.method_for(self.kb, options, self.clock.deadline)

    def link(self, document: Document, options: Options) -> LinkedDocument:
        """Link one document."""
        return self._link([document], options)[0]

    def link_each(
        self, documents: Sequence[Document], options: Options
    ) -> list[LinkedDocument | InvalidInput]:
        """Link a batch of documents. One that is refused gets its error, and the others their answers."""
        try:
            return list(self._link(documents, options))
        except BadCondition:
            raise
        except InvalidInput as error:
            if len(documents) == 1:
                return [error]
        half = len(documents) // 2
        return [*self.link_each(documents[:half], options), *self.link_each(documents[half:], options)]

    def _link(self, documents: Sequence[Document], options: Options) -> list[LinkedDocument]:
        counted = [in_code_points(document, options.offsets) for document in documents]
        with one_blas_thread():
            linked = link_documents(
                counted, keeping_to(self.kb, options.where), self.method(options), self.clock
            )
        return [in_unit(document, options.offsets) for document in linked]

    def found(self, name: Mention | str, options: Options) -> Candidates:
        """Return a name's candidates: the most similar first, and among those the best known."""
        kb = keeping_to(self.kb, options.where)
        method = self.method(options)
        batch = method.find_mentions(kb, [Piece("", [checked_mention(name, "", 0)], [0])])
        found, _ = allowed(kb, batch.groups, method.find_candidates(kb, batch, self.clock.deadline.remaining))
        found = found.take(wanted(kb, method.settings, found.entities))
        return found.take(np.lexsort((-kb.entities.pagerank(found.entities), -found.similarity)))

    def candidates(self, name: Mention | str, options: Options) -> list[Candidate]:
        """Return the entities that a name may mean, in the order of `found`."""
        found = self.found(name, options)
        columns = (
            self.kb.entities.described(found.entities),
            found.similarity.tolist(),
            self.kb.entities.pagerank(found.entities).tolist(),
            self.kb.paths(found.pages, found.entities),
        )
        return [
            Candidate(entity.uri, entity.label, similarity, pagerank, path, entity.types)
            for entity, similarity, pagerank, path in zip(*columns, strict=True)
        ]

    def match(
        self,
        queries: Sequence[str],
        top: int,
        min_score: float | None = None,
        type_name: str | None = None,
        on: Sequence[Mapping[str, str]] = (),
    ) -> list[list[Match]]:
        """Match each name, on its own, against the entities' names and aliases."""
        check_queries(queries, top, min_score, on)
        threshold = LEAST_SCORE if min_score is None else min_score
        kind = type_named(type_name, self.kb, "type") if type_name else None
        found = []
        for start in self.clock.paced(range(0, len(queries), MATCH_BATCH)):
            batch = slice(start, start + MATCH_BATCH)
            found += match_corrected(
                self._indexed.matcher, self.kb, queries[batch], top, threshold, kind, on[batch]
            )
        return found if self._indexed.version == self.kb.about.version else list(map(self._checked, found))

    @property
    def matched_generation(self) -> str:
        """The generation whose names `match` searches, which just after a refresh can be the one before."""
        return self._indexed.generation

    def entities(self, uris: Sequence[str]) -> list[Entity | None]:
        """Return the entity that each URI names or redirects to, or None."""
        check_uris(uris)
        return entities_named(self.kb, uris)

    def search(self, query: str, options: Options, top: int) -> list[Hit]:
        """Rank entities for a few words."""
        check_search(query, top)
        return search(keeping_to(self.kb, options.where), query, self.method(options).settings, top)

    def links_among(self, uris: Sequence[str]) -> list[tuple[str, str]]:
        """Return the pairs among some URIs that a link joins."""
        check_uris(uris)
        known = {
            row: uri for uri, row in zip(uris, self.kb.entities_at(uris).tolist(), strict=True) if row >= 0
        }
        ends = list(known.values())
        return [(ends[a], ends[b]) for a, b in self.kb.links_among(np.array(list(known), np.int64))]

    def describe(self) -> Description:
        """Return what the knowledge base holds."""
        return self.kb.describe()

    @cached_property
    def _indexed(self) -> Indexed:
        """The index of names, which is held for the whole request since a refresh meanwhile replaces it."""
        return self.name_indexes.of(self.kb, self.clock.deadline)

    def _checked(self, matches: Sequence[Match]) -> list[Match]:
        """Keep those answers of another revision's index that this one has too, and call none of them safe."""
        entities = self.entities([match.id for match in matches])
        reason = "the knowledge base has just changed, and its names are being indexed"
        return [
            replace(match, verdict=REVIEW, reason=reason) if match.verdict == SAFE else match
            for match, entity in zip(matches, entities, strict=True)
            if entity and entity.label == match.name
        ]
