"""Connects to Neo4j and turns the driver's failures into linkwalk's."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, TransientError

from linkwalk.kb.neo4j.queries import Query, cypher
from linkwalk_client.errors import DeadlineExceeded, LinkwalkError, SetupError, Unavailable

# A request keeps one transaction open under this tag. The loader waits for those before it deletes.
REQUEST = {"linkwalk": "request"}
CONNECT_SECONDS = 2.0
FETCHED_ROWS = 10_000
MORE_HEAP = "restart Neo4j with a larger LINKWALK_HEAP_MB (on your own server, server.memory.heap.max_size)"

Result = TypeVar("Result")


@dataclass(frozen=True)
class Neo4jSettings:
    """Where a Neo4j database is, and how to sign in."""

    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str = "neo4j"
    prefix: str = field(default="NEO4J", repr=False)  # of the environment variables that errors name

    @classmethod
    def from_environment(cls) -> Self:
        """Return the server named by NEO4J_URI, or else the private one, which is started if need be."""
        if named := cls.named_by("NEO4J"):
            return named
        from linkwalk.kb.neo4j.private.server import PrivateServer

        access = PrivateServer().start()
        return cls(access.uri, password=access.password)

    @classmethod
    def named_by(cls, prefix: str) -> Self | None:
        """Return the server that PREFIX_URI names, with PREFIX_USERNAME, PREFIX_PASSWORD and PREFIX_DATABASE."""
        names = ("uri", "username", "password", "database")
        given = {name: value for name in names if (value := os.environ.get(f"{prefix}_{name.upper()}"))}
        return cls(**given, prefix=prefix) if "uri" in given else None


@dataclass(frozen=True)
class Transaction:
    """Runs the queries of the folder `cypher` in one transaction."""

    _driver_transaction: neo4j.Transaction | neo4j.ManagedTransaction | neo4j.Session

    def rows(self, query: Query, generation: str | None = None, /, **parameters: Any) -> list[list[Any]]:
        """Run a query, and return all its rows."""
        return self._driver_transaction.run(cypher(query, generation), parameters).values()

    def stream(self, query: Query, /, **parameters: Any) -> Iterator[neo4j.Record]:
        """Run a query, and yield its rows as they come."""
        return iter(self._driver_transaction.run(cypher(query), parameters))

    def roll_back(self) -> None:
        """Undo all that the transaction has done."""
        assert isinstance(self._driver_transaction, neo4j.Transaction)
        self._driver_transaction.rollback()


class Database:
    """A pool of connections. Queries are named by their file under cypher/.

    With `bookmarks`, each transaction sees what the earlier ones wrote, whichever member of a cluster answers it.
    `driver` is one that the caller has opened, and will close.
    """

    def __init__(
        self,
        settings: Neo4jSettings | None = None,
        *,
        bookmarks: bool = False,
        driver: neo4j.Driver | None = None,
    ) -> None:
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if bookmarks else None
        self.settings = settings or Neo4jSettings.from_environment()
        self._drivers = {os.getpid(): driver or self._connect()}

    @property
    def _driver(self) -> neo4j.Driver:
        """A forked child connects anew. It keeps its parent's driver, since closing that would say goodbye."""
        return self._drivers.get(os.getpid()) or self._drivers.setdefault(os.getpid(), self._connect())

    def _connect(self) -> neo4j.Driver:
        try:
            return neo4j.GraphDatabase.driver(
                self.settings.uri,
                auth=(self.settings.username, self.settings.password),
                connection_timeout=CONNECT_SECONDS,
                liveness_check_timeout=5,
                max_connection_pool_size=-1,  # the server bounds calls, and a call may need several
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError) as error:
            raise SetupError(
                f"{self.settings.prefix}_URI is not an address such as bolt://localhost:7687"
            ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections."""
        self._driver.close()

    def reconnect(self) -> None:
        """Drop the pooled connections, which a restart of the server has broken."""
        self.close()
        self._drivers[os.getpid()] = self._connect()

    def rows(self, query: Query, generation: str | None = None, /, **parameters: Any) -> list[list[Any]]:
        """Run a query in a transaction of its own."""
        with self._session(neo4j.WRITE_ACCESS) as session:
            return session.run(cypher(query, generation), parameters).values()

    def stream(
        self,
        query: Query,
        generation: str | None = None,
        /,
        fetch: int = FETCHED_ROWS,
        *,
        write: bool = False,
        **parameters: Any,
    ) -> Iterator[neo4j.Record]:
        """Read a result too large to hold, `fetch` rows at a time. With `write`, a cluster's leader answers."""
        with self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS, fetch_size=fetch) as session:
            yield from session.run(cypher(query, generation), parameters)

    def retried(self, work: Callable[[Transaction], Result], *, write: bool = False) -> Result:
        """Do work in a transaction, and again for up to 30 seconds after a deadlock, a restart or a new leader."""
        with self._session(
            neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS, fetch_size=FETCHED_ROWS
        ) as session:
            execute = session.execute_write if write else session.execute_read
            return execute(lambda transaction: work(Transaction(transaction)))

    @contextmanager
    def transaction(
        self, *, write: bool = False, tag: Mapping[str, str] | None = None, timeout: float | None = None
    ) -> Iterator[Transaction]:
        """Yield one transaction, which `SHOW TRANSACTIONS` lists with its tag. Neo4j refuses writes unless asked."""
        with (
            self._session(neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS) as session,
            session.begin_transaction(dict(tag or {}), timeout) as transaction,
        ):
            yield Transaction(transaction)

    @contextmanager
    def single_reads(self) -> Iterator[Transaction]:
        """Yield what runs each query in a transaction of its own, which takes one round trip in place of three."""
        with self._session(neo4j.READ_ACCESS) as session:
            yield Transaction(session)

    @contextmanager
    def _session(self, access: str, fetch_size: int = -1) -> Iterator[neo4j.Session]:
        session = self._driver.session(
            database=self.settings.database or None,
            notifications_min_severity="OFF",  # a caller's own driver may have them on
            default_access_mode=access,
            fetch_size=fetch_size,
            bookmark_manager=self._bookmarks,
        )
        try:
            yield session
            session.close()
        except (DriverError, Neo4jError) as error:
            raise self._explain(error) from error
        finally:
            with suppress(DriverError, Neo4jError):
                session.close()

    def _explain(self, error: DriverError | Neo4jError) -> LinkwalkError:
        code, prefix = getattr(error, "code", None) or "", self.settings.prefix
        message = (getattr(error, "message", None) or str(error)).partition("\n")[0]
        if isinstance(error, AuthError) or ".Security.Authentication" in code:
            return SetupError(
                f"Neo4j refused the user name or password; check {prefix}_USERNAME and {prefix}_PASSWORD"
            )
        # The driver says so of a protocol that lacks what it asks for.
        if isinstance(error, ConfigurationError):
            return SetupError(f"the Neo4j at {self.settings.uri} is older than 5.7; upgrade it to 5.26")
        if code.endswith("ProcedureNotFound") or "Unknown function 'gds." in message:
            return SetupError(
                "this Neo4j lacks the Graph Data Science plugin; install GDS 2.13, or name this server with "
                "LINKWALK_GRAPH_URI in place of NEO4J_URI, so that linkwalk keeps its own data in its private one"
            )
        if code.endswith("DatabaseNotFound"):
            return SetupError(f"Neo4j has no database {self.settings.database!r}; check {prefix}_DATABASE")
        if "No space left" in message or code.endswith(("TransactionLogError", "TransactionCommitFailed")):
            return SetupError(
                f"Neo4j cannot write ({message}); if its disk is full, free space and restart it"
            )
        if code.endswith(("NotALeader", "ForbiddenOnReadOnlyDatabase")):
            return SetupError(f"this Neo4j takes no writes; in a cluster, begin {prefix}_URI with neo4j://")
        if "OutOfMemory" in code:
            return SetupError(f"Neo4j is out of memory ({message}); {MORE_HEAP}")
        if "TransactionTimedOut" in code:
            return DeadlineExceeded("the deadline passed while Neo4j was answering")
        if isinstance(error, DriverError | TransientError) or ".Transaction." in code or "shut" in message:
            cure = (
                "check NEO4J_URI, or run `linkwalk db start`" if prefix == "NEO4J" else f"check {prefix}_URI"
            )
            return Unavailable(f"Neo4j does not answer at {self.settings.uri}; {cure}")
        return SetupError(f"Neo4j failed with {code}: {message}")
