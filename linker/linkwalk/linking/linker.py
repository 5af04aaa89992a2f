"""The linker as a library."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from linkwalk.candidates.similarity import Similarity
from linkwalk.linking.engine import Engine
from linkwalk.mentions.detection import Detector
from linkwalk.store.cache import DEFAULT_MEGABYTES
from linkwalk.store.connection import Neo4jSettings
from linkwalk.types.documents import Document, Mention
from linkwalk.types.errors import InvalidInput
from linkwalk.types.options import Options, settings_of
from linkwalk.types.results import Candidate, Description, Entity, Failure, LinkedDocument, Match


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
        cache_mb: float = DEFAULT_MEGABYTES,
        threads: int | None = None,
    ) -> None:
        self._engine = Engine(
            kb,
            neo4j=neo4j,
            ranking=ranking,
            matcher=matcher,
            similarity=similarity,
            detector=detector,
            cache_mb=cache_mb,
            threads=threads,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    def link(
        self, document: Document | str, options: Options | None = None, *, kb: str | None = None
    ) -> LinkedDocument:
        with self._engine.session(kb) as session:
            return session.link(
                Document(document) if isinstance(document, str) else document, options or Options()
            )

    def link_many(
        self,
        documents: Iterable[Document | str | Failure],
        options: Options | None = None,
        *,
        kb: str | None = None,
    ) -> Iterator[LinkedDocument | Failure]:
        """Link documents in order. A bad one yields a Failure, and the rest go on. A Failure passes through."""
        self._engine.tools.similarity(settings_of(options or Options()))
        for document in documents:
            try:
                yield document if isinstance(document, Failure) else self.link(document, options, kb=kb)
            except InvalidInput as error:
                yield Failure("" if isinstance(document, str) else document.id, str(error))

    def candidates(
        self, name: Mention | str, options: Options | None = None, *, kb: str | None = None
    ) -> list[Candidate]:
        """The entities that a name may mean, out of context: the most similar first, then the best known."""
        with self._engine.session(kb) as session:
            return session.candidates(name, options or Options())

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
        with self._engine.session(kb) as session:
            return session.match(queries, top, min_score, type, on)

    def entities(self, uris: Sequence[str], *, kb: str | None = None) -> list[Entity | None]:
        """The entity that each URI names or redirects to, or None."""
        with self._engine.session(kb) as session:
            return session.entities(uris)

    def describe(self, *, kb: str | None = None) -> Description:
        with self._engine.session(kb) as session:
            return session.describe()
