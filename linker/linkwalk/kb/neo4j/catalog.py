"""The knowledge bases of one Neo4j database."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache

from linkwalk.kb.neo4j.connection import Neo4jSettings, Transaction
from linkwalk.kb.neo4j.generation import Generation, live_generation
from linkwalk.kb.neo4j.knowledge_base import Neo4jKnowledgeBase
from linkwalk.kb.neo4j.leases import Leases
from linkwalk.kb.neo4j.shared import Shared
from linkwalk.runtime.clock import Deadline
from linkwalk_client.errors import NotFound, Unavailable


class Catalog(Shared):
    """Opens knowledge bases by name."""

    def __init__(self, settings: Neo4jSettings | None, cache_mb: float, threads: int) -> None:
        super().__init__(settings, cache_mb, threads)
        self.default_kb: str | None = None
        self._known: dict[str, Generation] = {}
        self._leases = Leases()

    @contextmanager
    def open(
        self, kb: str | None, deadline: Deadline, *, is_brief: bool = False
    ) -> Iterator[Neo4jKnowledgeBase]:
        """Yield the live generation, which the loader will not delete until the block ends.

        Most brief work needs only the extract, so its transaction begins with its first query, if it has any.
        """
        with ExitStack() as stack:

            @cache
            def begun() -> Transaction:
                transaction = stack.enter_context(self.transaction(deadline))
                if is_brief and not transaction.rows("read/is_kept", generation=generation.id):
                    raise Unavailable(
                        f"{generation.kb!r} was replaced or dropped during this call; try again"
                    )
                return transaction

            deadline.remaining()
            generation = self._leased(kb) if is_brief else self.live(begun(), kb)
            yield Neo4jKnowledgeBase(generation, self, begun, deadline)

    def live(self, transaction: Transaction, kb: str | None) -> Generation:
        """Return a live generation. The only knowledge base stays the default once a second is imported."""
        asked = time.monotonic()
        try:
            generation = live_generation(transaction, kb, self.default_kb, self._known)
        except NotFound:  # it may have been dropped from another machine
            self.extracts.forget_deleted()
            raise
        if kb is None:
            self.default_kb = generation.kb
        self._leases.note((kb, self.default_kb), asked, generation)
        return generation

    def _leased(self, kb: str | None) -> Generation:
        """Return the generation that was live a moment ago, or else read which one is."""
        if generation := self._leases.current((kb, self.default_kb)):
            return generation
        with self.database.single_reads() as reader:
            return self.live(reader, kb)

    def default(self, deadline: Deadline) -> str | None:
        """Return the knowledge base that a request gets if it names none."""
        with suppress(NotFound), self.transaction(deadline) as transaction:
            return self.live(transaction, None).kb
        return None

    def names(self, deadline: Deadline) -> list[str]:
        """Return the names of the knowledge bases."""
        with self.transaction(deadline) as transaction:
            return [name for (name,) in transaction.rows("read/knowledge_bases")]
