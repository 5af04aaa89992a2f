"""The calls that gRPC and HTTP share, with their admission, deadlines, logs and metrics."""

import hmac
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from grpc import StatusCode

from linkwalk.linker.linker import Linker
from linkwalk.linker.request import Request
from linkwalk.linking.settings import settings_of
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.workers import Workers
from linkwalk_client.documents import Document
from linkwalk_client.errors import Overloaded, Unauthenticated
from linkwalk_client.options import Options
from linkwalk_client.results import LinkedDocument
from linkwalk_client.status import code_of
from linkwalk_server.admission import AdmissionQueue
from linkwalk_server.logs import log
from linkwalk_server.metrics import Metrics, Tally
from linkwalk_server.turns import in_turn

DEFAULT_MATCHES = 5
MENTION_EVERY = 100  # characters of plain text, as a guess at its work
LONG_MENTIONS, LONG_LOOKUP, LONG_SEARCH = 500, 30_000, 60_000
EAGER_SEARCH = 400  # of one mention; twice any preset's, so the guess above cannot be far out

Result = TypeVar("Result")
Renderer = Callable[[Request, LinkedDocument], Result]


@dataclass(frozen=True)
class Capacity:
    """Calls in flight, short and long documents at work at once, and the seconds of a call that sets none."""

    calls: int
    short: int
    long: int
    seconds: float


class Service:
    """Documents are linked by the `workers`, if there are any. All else is done in this process."""

    def __init__(
        self,
        linker: Linker,
        workers: Workers[Linker] | None,
        tokens: Sequence[str],
        capacity: Capacity,
        *,
        allows_corrections: bool = False,
    ) -> None:
        self.allows_corrections = allows_corrections
        self.linker, self.workers, self.capacity = linker, workers, capacity
        self.metrics = Metrics(linker.catalog.cache, workers)
        # Each kind of work has its own queue, so that short calls are answered beside long ones.
        self._short, self._long, self._other = (
            AdmissionQueue(capacity.short),
            AdmissionQueue(capacity.long),
            AdmissionQueue(capacity.short),
        )
        self._matching = AdmissionQueue(capacity.short)
        self._threads = ThreadPoolExecutor(
            capacity.calls * (capacity.short + 1) + 3 * capacity.short + capacity.long
        )
        self._tokens = [token.encode() for token in tokens]
        self._calls = threading.Semaphore(capacity.calls)

    @contextmanager
    def call(self, method: str, authorization: str) -> Iterator[None]:
        """Admit a call or refuse it at once, and record how it ended. Users' text is never logged."""
        started, code = time.perf_counter(), StatusCode.CANCELLED
        try:
            self.authenticate(authorization)
            with self._place():
                yield
            code = StatusCode.OK
        except Exception as error:
            code = code_of(error)
            if code is StatusCode.INTERNAL:
                log.exception("fault", method=method)
            raise
        finally:
            seconds = time.perf_counter() - started
            self.metrics.record_call(method, code.name, seconds)
            log.info("call", method=method, code=code.name, ms=round(1000 * seconds, 1))

    def authenticate(self, authorization: str) -> None:
        scheme, _, token = authorization.partition(" ")
        given = token.strip().encode(errors="replace") if scheme.lower() == "bearer" else b""
        if self._tokens and not any(hmac.compare_digest(given, known) for known in self._tokens):
            raise Unauthenticated("the token is missing or wrong; send it as `authorization: Bearer TOKEN`")

    def link(
        self, kb: str, document: Document, options: Options, deadline: Deadline, render: Renderer[Result]
    ) -> Result:
        """Link a document in a worker.

        `render` makes the reply where the document was linked, which spares this process the work.
        """
        settings = settings_of(options)
        mentions = len(document.mentions or ()) + len(document.text) // MENTION_EVERY
        settings.check_work(len(document.mentions or ()))
        is_long = (
            mentions > LONG_MENTIONS
            or mentions * settings.candidates > LONG_LOOKUP
            or settings.search_work(mentions + 1) > LONG_SEARCH
            or settings.search_work(1) > EAGER_SEARCH
        )
        queue = self._long if is_long else self._short
        deadline = deadline.or_within(self.capacity.seconds)
        work = partial(_link, kb, self.linker.catalog.default_kb, document, options, render)
        workers = self.workers
        reply, tally = self._run(
            queue, lambda: workers.run(work, deadline) if workers else work(self.linker, deadline), deadline
        )
        self.metrics.record_document(tally)
        return reply

    def is_stuck(self) -> bool:
        """Return whether no document can begin, because of work that should have stopped."""
        return self._short.is_stuck() or self._long.is_stuck()

    def ask(self, kb: str, work: Callable[[Request], Result], deadline: Deadline) -> Result:
        return self._run_here(self._other, kb, work, deadline)

    def match(self, kb: str, work: Callable[[Request], Result], deadline: Deadline) -> Result:
        """Run work that needs the index of names, which is built once and so is not the workers'."""
        return self._run_here(self._matching, kb, work, deadline)

    def knowledge_bases(self, deadline: Deadline) -> tuple[list[str], str | None]:
        """Return their names, and that of the default one."""
        catalog = self.linker.catalog
        deadline = deadline.or_within(self.capacity.seconds)
        names, default = self._run(
            self._other,
            lambda: (catalog.names(deadline), self.linker.kb or catalog.default(deadline)),
            deadline,
        )
        return names, default if default in names else None

    def _run_here(
        self, queue: AdmissionQueue, kb: str, work: Callable[[Request], Result], deadline: Deadline
    ) -> Result:
        deadline = deadline.or_within(self.capacity.seconds)

        def opened() -> Result:
            with self.linker.request(kb, deadline) as request:
                return work(request)

        return self._run(queue, opened, deadline)

    def _run(self, queue: AdmissionQueue, work: Callable[[], Result], deadline: Deadline) -> Result:
        """Work on another thread, so that the call ends on time even where Neo4j hangs. That thread keeps its place."""

        def admitted() -> Result:
            with queue.take(deadline):
                return work()

        return deadline.wait_for(self._threads.submit(admitted))

    @contextmanager
    def _place(self) -> Iterator[None]:
        if not self._calls.acquire(blocking=False):
            raise Overloaded(
                f"{self.capacity.calls} calls are in flight, which is the limit; try again shortly"
            )
        try:
            with self.metrics.in_flight.track_inprogress():
                yield
        finally:
            self._calls.release()


def _link(
    kb: str,
    default_kb: str | None,
    document: Document,
    options: Options,
    render: Renderer[Result],
    linker: Linker,
    deadline: Deadline,
) -> tuple[Result, Tally]:
    """`default_kb` is the one that the server keeps to, which a worker may never have seen alone."""
    catalog = linker.catalog
    catalog.default_kb = default_kb or catalog.default_kb
    with in_turn(), linker.request(kb, deadline) as request:
        linked = request.link(document, options)
        reply = render(request, linked)
    count = sum(link.uri is not None for link in linked.mentions)
    return reply, Tally(
        linked.timings, count, len(linked.mentions) - count, os.getpid(), catalog.cache.figures()
    )
