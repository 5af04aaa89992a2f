"""What requests share: connections, the cache, threads and models. `Linker` and the server each wrap one."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from linkwalk.candidates.similarity import SIMILARITIES, Similarity
from linkwalk.linking.session import Session
from linkwalk.matching.live_index import Matchers
from linkwalk.mentions.detection import Detector
from linkwalk.ranking.model import load_model, shipped_model
from linkwalk.runtime.clock import Clock, Deadline
from linkwalk.store.cache import DEFAULT_MEGABYTES, Cache
from linkwalk.store.connection import Database, Neo4jSettings
from linkwalk.store.snapshot import Store
from linkwalk.types.errors import InvalidInput
from linkwalk.types.options import Settings


class Engine:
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
        self.kb = kb
        self.model = load_model(Path(ranking)) if ranking else shipped_model()
        self.matchers = Matchers(Path(matcher) if matcher else None)
        self.detector = detector
        self._similarities = {"": similarity or SIMILARITIES["ngram"], **SIMILARITIES}
        if self.matchers.model:
            self._similarities["matcher"] = self.matchers.model.similarity
        threads = threads or os.cpu_count() or 1
        self.store = Store(Database(neo4j), Cache(cache_mb), ThreadPoolExecutor(threads), threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.pool.shutdown()
        self.store.database.close()

    @contextmanager
    def session(self, kb: str | None = None, deadline: Deadline | None = None) -> Iterator[Session]:
        clock = Clock(deadline)
        with self.store.snapshot(kb or self.kb, clock.deadline) as snapshot:
            yield Session(self, snapshot, clock)

    def similarity(self, settings: Settings) -> Similarity:
        if settings.similarity.lower() not in self._similarities:
            known = ", ".join(filter(None, self._similarities))
            raise InvalidInput(f"similarity: {settings.similarity[:80]!r} is not one of {known}")
        return self._similarities[settings.similarity.lower()]
