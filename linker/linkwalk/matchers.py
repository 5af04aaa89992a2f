"""Keeps a name matcher for the live revision of each knowledge base, built on first use."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

from linkwalk.candidates.slots import type_named
from linkwalk.clock import Deadline
from linkwalk.results import Match
from linkwalk.store.formal_names import formal_names
from linkwalk.store.snapshot import REQUEST, Snapshot

if TYPE_CHECKING:
    from linkwalk.matching import Matcher, MatcherModel

BATCH = 100  # the deadline is looked at between batches


class Matchers:
    def __init__(self, model: Path | None) -> None:
        self.model: MatcherModel | None = None
        if model:
            from linkwalk import matching

            self.model = matching.MatcherModel.load(model)
        self._built: dict[str, tuple[object, Future[Matcher]]] = {}
        self._lock = threading.Lock()
        self._builder = ThreadPoolExecutor(1)

    def match(
        self,
        snapshot: Snapshot,
        queries: Sequence[str],
        top: int,
        min_score: float | None,
        type_name: str | None,
        deadline: Deadline,
    ) -> list[list[Match]]:
        from linkwalk.matching import DEFAULT_MIN_SCORE

        threshold = DEFAULT_MIN_SCORE if min_score is None else min_score
        wanted = type_named(type_name, snapshot.generation, "type") if type_name else None
        building = self._matcher(snapshot)
        while not wait([building], 0.1).done:
            deadline.remaining()
        found = []
        for start in range(0, len(queries), BATCH):
            deadline.remaining()
            found += building.result().match(queries[start : start + BATCH], top, threshold, wanted)
        return found

    def _matcher(self, snapshot: Snapshot) -> "Future[Matcher]":
        """Building goes on when its caller gives up, so that a later call finds it done."""
        from linkwalk.matching import Matcher

        def build() -> Matcher:
            database = snapshot.store.database
            with database.transaction(tag=REQUEST) as transaction:
                transaction.rows("read/ping")
                return Matcher(formal_names(database, snapshot.generation), self.model)

        with self._lock:
            scope, building = self._built.get(snapshot.generation.kb, (None, None))
            if building is None or scope != snapshot.scope or (building.done() and building.exception()):
                building = self._builder.submit(build)
                self._built[snapshot.generation.kb] = snapshot.scope, building
            return building
