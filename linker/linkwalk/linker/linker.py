"""The linker as a library."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from linkwalk.kb.base import About, KnowledgeBase
from linkwalk.kb.kinds import KB_KINDS
from linkwalk.kb.neo4j.catalog import Catalog
from linkwalk.kb.neo4j.connection import Neo4jSettings
from linkwalk.kb.neo4j.search_cache import DEFAULT_MEGABYTES
from linkwalk.linker.batching import BATCH_DOCUMENTS, batches
from linkwalk.linker.detectors import detector_named
from linkwalk.linker.name_indexes import NameIndexes
from linkwalk.linker.request import Request
from linkwalk.linking.candidates.similarity import SIMILARITIES, Similarity
from linkwalk.linking.methods import Method, method_for
from linkwalk.linking.spans.detection import Detector
from linkwalk.models.ranking import Model, load_model, shipped_model
from linkwalk.runtime.clock import Clock, Deadline
from linkwalk.runtime.cores import cores
from linkwalk_client import limits
from linkwalk_client.documents import Document, Mention
from linkwalk_client.errors import InvalidInput, NotFound, SetupError, Unavailable
from linkwalk_client.options import Options
from linkwalk_client.results import Candidate, Description, Entity, Failure, Hit, LinkedDocument, Match


class Linker:
    """Links documents against a knowledge base. Threads can share one.

    `kb` names the knowledge base in Neo4j for calls that name none: by default `default`, or the only one there is.
    It may also be a `MemoryKnowledgeBase`, and then no database is used.
    `ranking` is a file from `linkwalk fit`, and `matcher` a folder from `linkwalk train-matcher`.
    `similarity` replaces the n-gram similarity, and `detector` the search for mentions in plain text.
    `threads` work on each document.
    """

    def __init__(
        self,
        kb: str | KnowledgeBase | None = None,
        *,
        neo4j: Neo4jSettings | None = None,
        ranking: Path | str | None = None,
        matcher: Path | str | None = None,
        similarity: Similarity | None = None,
        detector: Detector | str | None = None,
        cache_mb: float = DEFAULT_MEGABYTES,
        threads: int | None = None,
    ) -> None:
        threads = threads or cores()
        self.name_indexes = NameIndexes(Path(matcher) if matcher else None)
        self._models = (
            {name: load_model(Path(ranking), shipped_model(kind.model)) for name, kind in KB_KINDS.items()}
            if ranking
            else {}
        )
        self._detector = detector_named(detector) if isinstance(detector, str) else detector
        self._similarities = {"": similarity or SIMILARITIES["ngram"], **SIMILARITIES}
        if self.name_indexes.model:
            self._similarities["matcher"] = self.name_indexes.model.similarity
        self._threads = ThreadPoolExecutor(threads) if threads > 1 else None
        self.view: Callable[[KnowledgeBase], KnowledgeBase] = lambda whole: whole  # what each request sees
        self._source: Catalog | KnowledgeBase
        if kb is None or isinstance(kb, str):
            self.kb = kb
            self._source = Catalog(neo4j, cache_mb, threads)
        else:
            self.kb = kb.about.name
            self._source = kb

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the threads and close the connections."""
        if self._threads:
            self._threads.shutdown()
        if isinstance(self._source, Catalog):
            self._source.close()

    def link(
        self, document: Document | str, options: Options | None = None, *, kb: str | None = None
    ) -> LinkedDocument:
        """Link one document, or one text."""
        with self.request(kb, is_brief=True) as request:
            return request.link(
                Document(document) if isinstance(document, str) else document, options or Options()
            )

    def link_many(
        self,
        documents: Iterable[Document | str | Failure],
        options: Options | None = None,
        *,
        kb: str | None = None,
        batch_size: int = BATCH_DOCUMENTS,
    ) -> Iterator[LinkedDocument | Failure]:
        """Link documents in order. A bad one yields a Failure, and the rest go on. A Failure passes through.

        Up to `batch_size` documents are read ahead and linked together, which changes no answer.
        """
        options = options or Options()
        self.similarity(options)
        for batch in batches(documents, options, batch_size):
            yield from self._link_batch(batch, options, kb)

    def _link_batch(
        self, batch: Sequence[Document | Failure], options: Options, kb: str | None
    ) -> Iterator[LinkedDocument | Failure]:
        if documents := [document for document in batch if not isinstance(document, Failure)]:
            with self.request(kb, is_brief=True) as request:
                results = iter(request.link_each(documents, options))
        for document in batch:
            result = document if isinstance(document, Failure) else next(results)
            yield Failure(document.id, str(result)) if isinstance(result, InvalidInput) else result

    def candidates(
        self, name: Mention | str, options: Options | None = None, *, kb: str | None = None
    ) -> list[Candidate]:
        """Return the entities that a name may mean, out of context: the most similar first, then the best known."""
        with self.request(kb) as request:
            return request.candidates(name, options or Options())

    def search(
        self, query: str, options: Options | None = None, *, top: int = 10, kb: str | None = None
    ) -> list[Hit]:
        """Rank entities for the few words of a search box. Of the options, `where`, `types` and `entities` count."""
        with self.request(kb, is_brief=True) as request:
            return request.search(query, options or Options(), top)

    def match(
        self,
        queries: Sequence[str],
        *,
        top: int = 5,
        min_score: float | None = None,
        type: str | None = None,
        on: Sequence[Mapping[str, str]] = (),
        kb: str | None = None,
    ) -> list[list[Match]]:
        """Match each name, on its own, against the entities' names and aliases. A match's id is a URI.

        `on` holds each query's other cells by their titles, to be compared with the columns that the loader kept.
        """
        with self.request(kb) as request:
            return request.match(queries, top, min_score, type, on)

    def entities(self, uris: Sequence[str], *, kb: str | None = None) -> list[Entity | None]:
        """Return the entity that each URI names or redirects to, or None."""
        with self.request(kb) as request:
            return request.entities(uris)

    def describe(self, *, kb: str | None = None) -> Description:
        """Return what the knowledge base holds."""
        with self.request(kb) as request:
            return request.kb.describe()

    @property
    def catalog(self) -> Catalog:
        """The knowledge bases in Neo4j."""
        if not isinstance(self._source, Catalog):
            raise SetupError(f"the knowledge base {self.kb!r} is in memory, and this needs one in Neo4j")
        return self._source

    @contextmanager
    def request(
        self, kb: str | None = None, deadline: Deadline | None = None, *, is_brief: bool = False
    ) -> Iterator[Request]:
        """Yield a request, for which the knowledge base stays in one state until the block ends.

        A brief one starts sooner, and fails in the rare case that its generation is deleted before its first query.
        """
        clock = Clock(deadline, self._threads)
        if isinstance(self._source, Catalog):
            with self._source.open(kb or self.kb, clock.deadline, is_brief=is_brief) as opened:
                yield Request(self.view(opened), clock, self.method, self.name_indexes)
        elif kb in (None, "", self.kb):
            yield Request(self.view(self._source), clock, self.method, self.name_indexes)
        else:
            raise NotFound(f"there is no knowledge base {kb!r}; this linker has only {self.kb!r}")

    def method(self, kb: KnowledgeBase, options: Options, deadline: Deadline) -> Method:
        """Return the way of linking that the options ask for, with the user's own model where it applies."""
        return method_for(
            kb, options, self._own_model(kb.about, deadline), self.similarity(options), self._detector
        )

    def similarity(self, options: Options) -> Similarity:
        """Return the similarity that the options name."""
        name = options.similarity or ""
        if name.lower() not in self._similarities:
            raise InvalidInput(
                f"similarity: {name[:80]!r} is not one of {', '.join(filter(None, self._similarities))}"
            )
        return self._similarities[name.lower()]

    def warm(self, kb: str | None = None) -> None:
        """Do once what a first request would pay for: load the kernels, open the extract and plan the queries."""
        with suppress(NotFound, Unavailable), self.request(kb) as request:
            # With known names in the text, the graph is read too.
            linked = request.kb.entities.label(request.kb.entities.best_known()[:2])
            names = ["Dorrit Vantongel", *(label[: limits.MENTION_CHARACTERS] for label in linked)]
            request.link(Document("Ada Quill left Paris.", names, detect=True), Options(explain=True))

    def _own_model(self, about: About, deadline: Deadline) -> Model | None:
        """Return the user's model if it is for this knowledge base. One that names none is for the default one."""
        kb = about.name
        model = self._models.get(about.holds.name)
        if not model or kb in model.knowledge_bases:
            return model
        if kb != (self.kb or self.catalog.default_kb or self.catalog.default(deadline)):
            return None
        if model.knowledge_bases:
            raise SetupError(
                f"the ranking was fitted for {', '.join(map(repr, model.knowledge_bases))}, not for {kb!r}; "
                'choose that with --kb, or add this one to "knowledge_bases" in its file'
            )
        return model
