"""Keeps a name matcher for the live revision of each knowledge base, built on first use."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

from linkwalk.runtime.clock import Deadline
from linkwalk.store.connection import REQUEST, Database
from linkwalk.store.formal_names import formal_names
from linkwalk.store.generation import Generation

if TYPE_CHECKING:
    from linkwalk.matching import Matcher, MatcherModel


class Matchers:
    def __init__(self, model: Path | None) -> None:
        self.model: MatcherModel | None = None
        if model:
            from linkwalk import matching

            self.model = matching.MatcherModel.load(model)
        self._built: dict[str, tuple[object, Future[Matcher]]] = {}
        self._lock = threading.Lock()
        self._builder = ThreadPoolExecutor(1)

    def of(self, database: Database, generation: Generation, deadline: Deadline) -> "Matcher":
        """Building goes on when its caller gives up, so that a later call finds it done."""
        building = self._building(database, generation)
        while not wait([building], 0.1).done:
            deadline.remaining()
        return building.result()

    def follow(self, database: Database, generation: Generation) -> None:
        """Start on a new revision's matcher before it is asked for, if an earlier one was used."""
        if generation.settled and generation.kb in self._built:
            self._building(database, generation)

    def _building(self, database: Database, generation: Generation) -> "Future[Matcher]":
        from linkwalk.matching import Matcher

        def build() -> Matcher:
            with database.transaction(tag=REQUEST) as transaction:
                transaction.rows("read/ping")
                return Matcher(formal_names(database, generation), self.model)

        with self._lock:
            scope, building = self._built.get(generation.kb, (None, None))
            if building is None or scope != generation.scope or (building.done() and building.exception()):
                building = self._builder.submit(build)
                self._built[generation.kb] = generation.scope, building
            return building
