"""The life of generations: who may write, which one is live, and when the others go."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

from linkwalk.runtime.terminal import notices
from linkwalk.store.connection import Database, Transaction
from linkwalk.store.generation import Generation, check_kb_name, live_generation
from linkwalk.store.snapshot import REQUEST
from linkwalk.types.errors import NotFound, SetupError
from linkwalk_loader.publishing.writer import INDEXES

LOCK_ATTEMPTS = 8
DRAIN_SECONDS = 600


def list_generations(database: Database) -> list[tuple[Generation, str]]:
    """Each generation with its part: live, previous or unused."""
    return [(Generation.from_properties(found), part) for found, part in database.rows("load/generations")]


@dataclass(frozen=True)
class Generations:
    """The generations of one knowledge base, for the one loader that holds its lock."""

    database: Database
    kb: str
    _lock: Transaction

    def find(self, part: str) -> list[Generation]:
        return [
            found for found, its in list_generations(self.database) if found.kb == self.kb and its == part
        ]

    def live(self) -> Generation:
        return live_generation(self._lock, self.kb)

    def save(self, generation: Generation) -> None:
        self.database.rows("load/save_generation", properties=asdict(generation))

    def switch(self, generation: Generation) -> None:
        self._lock.rows("read/ping")  # fails if the lock went with its connection
        if not self.database.rows("load/switch", generation=generation.id):
            raise SetupError(f"generation {generation.id} was deleted before it went live; import again")

    def roll_back(self) -> Generation:
        self.live()
        if not (previous := self.find("previous")):
            raise NotFound(f"knowledge base {self.kb!r} has no previous generation to roll back to")
        self.switch(previous[0])
        return previous[0]

    def drop(self, *, keep_live: bool) -> None:
        if not self.find("unused"):
            self.live()
        self.database.rows("load/forget_previous" if keep_live else "load/delete_pointer", kb=self.kb)
        self.remove_unused()

    def remove_unused(self) -> None:
        """Delete what no pointer names: older generations, and what a loader that died left behind."""
        unused = self.find("unused")
        if not unused or not self._drain():
            return
        for generation in unused:
            notices.print(f"Removing generation {generation.id}")
            drops = [f"drop_{index}_index" for index in INDEXES]
            for query in [*drops, "drop_projection", "delete_links", "delete_pages"]:
                self.database.rows(f"load/{query}", generation.id)
            self.database.rows("load/delete_generation", generation=generation.id)

    def _drain(self) -> bool:
        """Wait for the requests now running. Later ones read the pointer, so they need no unused generation."""
        running, deadline = _tagged(self.database, REQUEST), time.monotonic() + DRAIN_SECONDS
        while running := running & _tagged(self.database, REQUEST):
            if time.monotonic() > deadline:
                notices.print("A request still reads an old generation; the next import will remove it")
                return False
            time.sleep(0.1)
        return True


@contextmanager
def locked(database: Database, kb: str) -> Iterator[Generations]:
    """The lock is an open, tagged transaction: every machine sees it, and it ends when its loader does.

    Two loaders that arrive together see each other, step back, and try again after a random pause.
    """
    check_kb_name(kb)
    tag = {"linkwalk_loader": kb}
    for _ in range(LOCK_ATTEMPTS):
        with database.transaction(tag=tag, timeout=0) as lock:
            lock.rows("read/ping")
            if len(_tagged(database, tag)) == 1:
                generations = Generations(database, kb, lock)
                for generation, _ in list_generations(database):
                    if generation.kb == kb:
                        generation.check_readable()
                yield generations
                return
        time.sleep(random.uniform(0.02, 0.2))
    raise SetupError(f"another loader is working on knowledge base {kb!r}; wait for it to finish")


def _tagged(database: Database, tag: dict[str, str]) -> set[str]:
    ((name, value),) = tag.items()
    rows = database.rows(
        "load/transactions", tag=name, value=value, database=database.settings.database.lower()
    )
    return {transaction for (transaction,) in rows}
