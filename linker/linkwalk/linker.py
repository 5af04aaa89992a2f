"""The linker: find candidates, score them, optimise, answer."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from linkwalk import limits
from linkwalk.cache import Cache
from linkwalk.candidates.similarity import SIMILARITIES, Similarity
from linkwalk.candidates.slots import fill_slots
from linkwalk.clock import Clock, Deadline
from linkwalk.detection import Detector, detect
from linkwalk.documents import Document, Mention, check_text, checked_mentions
from linkwalk.errors import InvalidInput
from linkwalk.optimiser.search import optimise
from linkwalk.options import Options, Settings, settings_of
from linkwalk.ranking.answers import Outcome, answer
from linkwalk.ranking.context import Context
from linkwalk.ranking.learned import learned_contest
from linkwalk.ranking.model import Model, load_model, shipped_model
from linkwalk.ranking.paper import paper_contest
from linkwalk.results import Candidate, Description, Entity, Failure, LinkedDocument
from linkwalk.store.connection import Database, Neo4jSettings
from linkwalk.matchers import Matchers
from linkwalk.store.snapshot import Snapshot, Store

if TYPE_CHECKING:
    from linkwalk.matching import Match


class Linker:
    """Links documents against a knowledge base in Neo4j. Threads can share one.

    `kb` is the knowledge base of calls that name none: by default `default`, or the only one there is.
    `ranking` is a file from `linkwalk fit`, and `matcher` a folder from `linkwalk train-matcher`.
    `similarity` replaces the n-gram similarity, and `detector` the search for mentions in plain text.
    `threads` work on each document.
    """

    def __init__(
        self,
        kb: str | None = None,
        *,
        neo4j: Neo4jSettings | None = None,
        ranking: Path | str | None = None,
        matcher: Path | str | None = None,
        similarity: Similarity | None = None,
        detector: Detector | None = None,
        cache_mb: float = 256,
        threads: int | None = None,
    ) -> None:
        self._kb = kb
        self._model = load_model(Path(ranking)) if ranking else shipped_model()
        self._matchers = Matchers(Path(matcher) if matcher else None)
        self._similarities = dict(SIMILARITIES)
        if self._matchers.model:
            self._similarities["matcher"] = self._matchers.model.similarity
        self._own_similarity = similarity
        self._detector = detector
        threads = threads or os.cpu_count() or 1
        self._store = Store(Database(neo4j), Cache(cache_mb), ThreadPoolExecutor(threads), threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.pool.shutdown()
        self._store.database.close()

    def link(
        self,
        document: Document | str,
        options: Options | None = None,
        *,
        kb: str | None = None,
        deadline: Deadline | None = None,
    ) -> LinkedDocument:
        document = Document(document) if isinstance(document, str) else document
        settings, clock = settings_of(options or Options()), Clock(deadline)
        mentions = checked_mentions(document)
        with self._snapshot(kb, clock.deadline) as snapshot:
            if mentions is None:
                with clock.stage("detection"):
                    mentions = self._detect(snapshot, document)
            outcome = self._solve(snapshot, document.text, mentions, settings, self._model, clock)
            with clock.stage("answering"):
                links = answer(snapshot, mentions, outcome, settings, self._model.calibration)
        generation = snapshot.generation
        return LinkedDocument(document.id, document.text, links, generation.kb, generation.id, clock.timings())

    def link_many(
        self, documents: Iterable[Document | str], options: Options | None = None, *, kb: str | None = None
    ) -> Iterator[LinkedDocument | Failure]:
        """Link documents in order. A bad one yields a Failure, and the rest go on."""
        self._similarity(settings_of(options or Options()))
        for document in documents:
            try:
                yield self.link(document, options, kb=kb)
            except InvalidInput as error:
                yield Failure("" if isinstance(document, str) else document.id, str(error))

    def candidates(
        self,
        name: Mention | str,
        options: Options | None = None,
        *,
        kb: str | None = None,
        deadline: Deadline | None = None,
    ) -> list[Candidate]:
        """The entities that a name may mean, before any context: the most similar first, then the best known."""
        settings, clock = settings_of(options or Options()), Clock(deadline)
        mentions = checked_mentions(Document(mentions=[name])) or []
        with self._snapshot(kb, clock.deadline) as snapshot:
            (slot,) = fill_slots(snapshot, mentions, settings, self._similarity(settings), clock)
            details = snapshot.details(found.entity for found in slot.found)
            paths = snapshot.paths([(found.page, found.entity) for found in slot.found])
        return [
            Candidate(about.uri, found.label, found.similarity, found.pagerank, path, tuple(about.types or ()))
            for found, path in zip(slot.found, paths, strict=True)
            if (about := details.get(found.entity))
        ]

    def match(
        self,
        queries: Sequence[str],
        *,
        top: int = 5,
        min_score: float | None = None,
        type: str | None = None,
        kb: str | None = None,
        deadline: Deadline | None = None,
    ) -> "list[list[Match]]":
        """Match each name, on its own, against the entities' names and aliases. A match's id is a URI."""
        deadline = deadline or Deadline()
        with self._snapshot(kb, deadline) as snapshot:
            return self._matchers.match(snapshot, queries, top, min_score, type, deadline)

    def entities(self, uris: Sequence[str], *, kb: str | None = None) -> list[Entity | None]:
        """The entity that each URI names or redirects to, or None."""
        for uri in uris:
            check_text("uri", uri, limits.ID_CHARACTERS)
        with self._snapshot(kb, Deadline()) as snapshot:
            reached = snapshot.entities_at(uris)
            details = snapshot.details(one.entity for one in reached if one)
        return [
            Entity(about.uri, one.label, tuple(about.types or ()), about.abstract or "")
            if one and (about := details.get(one.entity))
            else None
            for one in reached
        ]

    def describe(self, *, kb: str | None = None, deadline: Deadline | None = None) -> Description:
        with self._snapshot(kb, deadline or Deadline()) as snapshot:
            known = vars(snapshot.generation) | {"generation": snapshot.generation.id}
        return Description(**{field.name: known[field.name] for field in fields(Description)})

    def _snapshot(self, kb: str | None, deadline: Deadline) -> AbstractContextManager[Snapshot]:
        return self._store.snapshot(kb or self._kb, deadline)

    def _detect(self, snapshot: Snapshot, document: Document) -> list[Mention]:
        spans = self._detector(document.text) if self._detector else detect(snapshot, document.text)
        found = [Mention(start=start, end=end) for start, end in spans]
        return checked_mentions(replace(document, mentions=found)) or []

    def _solve(
        self, snapshot: Snapshot, text: str, mentions: Sequence[Mention], settings: Settings, model: Model, clock: Clock
    ) -> Outcome:
        slots = fill_slots(snapshot, mentions, settings, self._similarity(settings), clock)
        if settings.shortlist:
            with clock.stage("scoring"):
                context = Context(text, mentions)
            contest = learned_contest(snapshot, slots, context, settings, model.weights, clock)
        else:
            contest = paper_contest(snapshot, slots, settings, clock)
        with clock.stage("optimisation"):
            pool = self._store.pool if self._store.threads > 1 and settings.restarts > 1 else None
            return Outcome(contest, optimise(contest.problem, settings, pool, clock.cancelled))

    def _similarity(self, settings: Settings) -> Similarity:
        if not settings.similarity:
            return self._own_similarity or SIMILARITIES["ngram"]
        if settings.similarity.lower() not in self._similarities:
            raise InvalidInput(f"similarity: {settings.similarity[:80]!r} is not one of {', '.join(self._similarities)}")
        return self._similarities[settings.similarity.lower()]
