"""The life of generations: who may write, which one is live, and when the others go."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime

from linkwalk.kb.neo4j.connection import REQUEST, Database
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.extracts import remove_stale
from linkwalk.kb.neo4j.generation import Generation, check_kb_name, live_generation
from linkwalk.kb.neo4j.leases import outwait_leases
from linkwalk.kb.neo4j.rules import follow_rules, migrate_rules
from linkwalk.runtime.terminal import notices
from linkwalk_client.errors import InvalidInput, NotFound, SetupError
from linkwalk_loader.publishing.deleting import delete_pages
from linkwalk_loader.publishing.lock import Lock, tagged
from linkwalk_loader.publishing.writer import INDEXES

DRAIN_SECONDS = 600


def list_generations(database: Database) -> list[tuple[Generation, str]]:
    """Return each generation with its part: live, previous or unused."""
    return [(Generation.from_properties(found), part) for found, part in database.rows("load/generations")]


@dataclass(frozen=True)
class Generations:
    """The generations of one knowledge base, for the one loader that holds its lock.

    `taken` gathers the ids that a stored update had created, and that the source now uses for something else.
    """

    database: Database
    kb: str
    lock: Lock
    taken: set[str] = field(default_factory=set)

    def find(self, part: str) -> list[Generation]:
        """Return the generations that are live, previous or unused."""
        return [
            found
            for found, own_part in list_generations(self.database)
            if found.kb == self.kb and own_part == part
        ]

    def live(self) -> Generation:
        """Return the live generation."""
        with self.database.transaction(write=True) as transaction:  # a follower may lag behind
            return live_generation(transaction, self.kb)

    def new(self) -> Generation:
        """Return a generation with a new id, which is not stored yet."""
        now = datetime.now(UTC)
        return Generation(self.kb, f"{now:%Y%m%d_%H%M%S}_{secrets.token_hex(3)}", created=now.isoformat())

    def check_size(self, entities: int) -> None:
        """Refuse a generation that has under half of the live one's entities."""
        for live in self.find("live"):
            if 2 * entities < live.entities:
                raise InvalidInput(
                    f"this import would shrink {live.kb!r} from {live.entities:,} to {entities:,} entities; "
                    "pass --force if that is meant, --update to add to it, or --kb for another knowledge base"
                )

    def save(self, generation: Generation) -> None:
        """Store what a generation says of itself."""
        self.database.rows("load/save_generation", properties=asdict(generation))

    def settle(self, generation: Generation) -> Generation:
        """Finish an update that is committed: delete what it removed."""
        delete_pages(self.database, generation.id, "update/removed_ids")
        settled = replace(generation, settled=True)
        self.save(settled)
        return settled

    def check_whole(self, generation: Generation) -> None:
        """Refuse a generation of which Neo4j lacks any node or link."""
        counts = [
            self.database.rows(f"load/count_{what}", generation.id)[0][0] for what in ("pages", "links")
        ]
        if counts != [generation.pages, generation.links]:
            raise SetupError(
                f"generation {generation.id} is not whole in Neo4j, so it was not made live; import again"
            )

    def switch(self, generation: Generation) -> None:
        """Make a generation live, and check the rules against it."""
        self.lock.check()
        replaced = self.find("live")
        with self.database.transaction(write=True) as transaction:
            if not transaction.rows("load/switch", generation=generation.id):
                raise SetupError(f"generation {generation.id} was deleted before it went live; import again")
            for earlier in replaced:
                now = GenerationDirectory(transaction, generation.id)
                before = GenerationDirectory(transaction, earlier.id)
                follow_rules(transaction, self.kb, now, before, self.taken)

    def previous(self) -> Generation:
        """Return the generation that a rollback would bring back."""
        self.live()
        if not (previous := self.find("previous")):
            raise NotFound(f"knowledge base {self.kb!r} has no previous generation to roll back to")
        return previous[0]

    def drop(self, *, keep_live: bool) -> None:
        """Delete the knowledge base with all its generations."""
        if not self.find("unused"):
            self.live()
        self.database.rows("load/forget_previous" if keep_live else "load/delete_pointer", kb=self.kb)
        self.forget_temporary_updates()
        self.remove_unused()

    def forget_temporary_updates(self) -> None:
        """Delete the updates that were stored only for a rollback."""
        self.database.rows("update/forget_temporary", kb=self.kb)

    def remove_unused(self) -> None:
        """Delete what no pointer names: older generations, and what a loader that died left behind."""
        unused = self.find("unused")
        if not unused or not self._drain():
            return
        for generation in unused:
            notices.print(f"Removing generation {generation.id}")
            drops = [f"drop_{index}_index" for index in (*INDEXES, "meaning")]
            for query in [*drops, "drop_projection"]:
                self.database.rows(f"load/{query}", generation.id)
            delete_pages(self.database, generation.id, "read/page_ids")
            self.database.rows("load/delete_generation", generation=generation.id)
        remove_stale(self.database)

    def _drain(self) -> bool:
        """Wait for the requests now running. Later ones read the pointer, so they need no unused generation."""
        running = tagged(self.database, REQUEST)
        deadline = time.monotonic() + DRAIN_SECONDS
        while running := running & tagged(self.database, REQUEST):
            if time.monotonic() > deadline:
                notices.print("A request still reads an old generation; the next import will remove it")
                return False
            time.sleep(0.1)
        return True


@contextmanager
def locked(database: Database, kb: str) -> Iterator[Generations]:
    """Yield a knowledge base's generations, while other loaders of it are refused."""
    check_kb_name(kb)
    with Lock(database, kb) as lock:
        generations = Generations(database, kb, lock)
        for generation, _ in list_generations(database):
            if generation.kb == kb:
                generation.check_readable()
                if not generation.settled:  # a loader died after it had committed an update
                    generations.settle(generation)
        migrate_rules(database, kb)
        yield generations
    outwait_leases()
