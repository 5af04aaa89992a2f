"""What all the requests on one Neo4j database share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import NamedTuple

from linkwalk.kb.corrections import Corrections
from linkwalk.kb.neo4j.connection import REQUEST, Database, Neo4jSettings, Transaction
from linkwalk.kb.neo4j.extracts import ExtractCache
from linkwalk.kb.neo4j.search_cache import Cache
from linkwalk.models.ranking import Model
from linkwalk.runtime.clock import Deadline


class OwnWork(NamedTuple):
    """What the user has added to a knowledge base, as it was read for one `version` of it."""

    version: object
    corrections: Corrections
    model: Model | None


class Shared:
    """Connections and caches. With several `threads`, one request's full-text searches use as many connections."""

    def __init__(self, settings: Neo4jSettings | None, cache_mb: float, threads: int) -> None:
        self.database = Database(settings)
        self.cache = Cache(cache_mb)
        self.extracts = ExtractCache(self.database)
        self.threads = threads
        self.pool = ThreadPoolExecutor(threads)
        self.own_work: dict[str, OwnWork] = {}

    def close(self) -> None:
        """Close the connections."""
        self.pool.shutdown()
        self.database.close()

    def transaction(self, deadline: Deadline) -> AbstractContextManager[Transaction]:
        """Return a read transaction that ends at the deadline."""
        return self.database.transaction(tag=REQUEST, timeout=deadline.remaining())
