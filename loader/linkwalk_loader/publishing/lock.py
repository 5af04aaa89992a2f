"""One loader works on a knowledge base at a time.

The lock is an open, tagged transaction: every machine sees it, and it ends when its loader does.
"""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, Self

from neo4j.exceptions import DriverError, Neo4jError

from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk_client.errors import SetupError

ATTEMPTS = 8
PING_SECONDS = 30.0  # firewalls and load balancers drop a connection that idles for minutes


class Lock:
    """Holds the lock on a knowledge base for the length of a `with` block."""

    def __init__(self, database: Database, kb: str) -> None:
        self._take = partial(_held, database, kb)
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._ping = self._stack.enter_context(self._take())
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def check(self) -> None:
        """Fail if the lock has gone with its connection."""
        self._ping()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let go of the lock while the server restarts, and take it again."""
        self._stack.close()
        yield
        self.__enter__()


@contextmanager
def _held(database: Database, kb: str) -> Iterator[Callable[[], None]]:
    """Take the lock, and yield a function that fails if it has gone with its connection.

    Two loaders that arrive together see each other, step back, and try again after a random pause.
    """
    tag = {"linkwalk_loader": kb}
    for _ in range(ATTEMPTS):
        # A cluster sends writers to its leader, which is also where `tagged` looks.
        with database.transaction(write=True, tag=tag, timeout=0) as transaction:
            transaction.rows("read/ping")
            if not (holders := tagged(database, tag)):
                raise SetupError(
                    "the loader cannot see its own lock; let NEO4J_URI name one server or one cluster"
                )
            if len(holders) == 1:
                with _kept_alive(transaction) as ping:
                    yield ping
                return
        time.sleep(random.uniform(0.02, 0.2))
    raise SetupError(f"another loader is working on knowledge base {kb!r}; wait for it to finish")


def tagged(database: Database, tag: dict[str, str]) -> set[str]:
    """Return the open transactions that carry the tag."""
    ((name, value),) = tag.items()
    rows = database.rows(
        "load/transactions", tag=name, value=value, database=database.settings.database.lower()
    )
    return {transaction for (transaction,) in rows}


@contextmanager
def _kept_alive(transaction: Transaction) -> Iterator[Callable[[], None]]:
    turn = threading.Lock()
    released = threading.Event()

    def ping() -> None:
        with turn:
            transaction.rows("read/ping")

    def keep() -> None:
        with suppress(DriverError, Neo4jError):  # the loader's own next ping reports it
            while not released.wait(PING_SECONDS):
                ping()

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield ping
    finally:
        released.set()
        keeper.join()
