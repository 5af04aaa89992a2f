"""Keeps a name matcher for the live revision of each knowledge base."""

import threading
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING

from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.parallel import in_background
from linkwalk.store.connection import REQUEST, Database
from linkwalk.store.generation import Generation, live_generation

if TYPE_CHECKING:
    from linkwalk.matching import Matcher, MatcherModel

PATIENCE_SECONDS = (
    5.0  # how long after a change calls wait for the new index, before the old one answers them
)


class Matchers:
    def __init__(self, model: Path | None) -> None:
        self.model: MatcherModel | None = None
        if model:
            from linkwalk import matching

            self.model = matching.MatcherModel.load(model)
        self._latest: dict[str, tuple[object, Future[Matcher]]] = {}
        self._ready: dict[str, Matcher] = {}
        self._slow: set[str] = set()
        self._lock = threading.Lock()
        self._one_at_a_time = threading.Lock()

    def of(self, database: Database, generation: Generation, deadline: Deadline) -> "Matcher":
        """A request that began before a refresh gets the live index, and never has its own built."""
        kb = generation.kb
        if self._latest.get(kb, (None,))[0] != generation.scope:
            with database.transaction() as transaction:
                generation = live_generation(transaction, kb)
        building = self.prepare(database, generation)
        if kb in self._ready and not wait([building], 0 if kb in self._slow else PATIENCE_SECONDS).done:
            self._slow.add(kb)
            return self._ready[kb]
        return deadline.wait_for(building)

    def follow(self, database: Database, generation: Generation) -> None:
        """Start on a new revision's matcher before it is asked for, if an earlier one was."""
        if generation.kb in self._latest:
            self.prepare(database, generation)

    def prepare(self, database: Database, generation: Generation) -> "Future[Matcher]":
        """Building goes on when its caller gives up, so that a later call finds it done."""
        kb = generation.kb

        def build() -> "Matcher":
            from linkwalk.matching import Matcher
            from linkwalk.store.formal_names import formal_names

            with self._one_at_a_time:
                with self._lock:
                    scope, later = self._latest[kb]
                if scope == generation.scope:
                    with database.transaction(tag=REQUEST) as transaction:
                        transaction.rows("read/ping")
                        self._ready[kb] = built = Matcher(formal_names(database, generation), self.model)
                    self._slow.discard(kb)
                    return built
            return later.result()  # it was outdated while it waited

        with self._lock:
            scope, building = self._latest.get(kb, (None, None))
            if building is None or scope != generation.scope or (building.done() and building.exception()):
                building = in_background(build)
                self._latest[kb] = generation.scope, building
            return building
