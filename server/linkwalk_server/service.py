"""The calls that gRPC and HTTP share, with their admission, deadlines, logs and metrics."""

import hmac
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar, cast

from grpc import StatusCode

from linkwalk.linker.batching import size_of
from linkwalk.linker.linker import Linker
from linkwalk.linker.request import Request
from linkwalk.linking.settings import settings_of
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.workers import Workers
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput, Overloaded, Unauthenticated
from linkwalk_client.options import Options
from linkwalk_client.results import LinkedDocument
from linkwalk_client.status import code_of
from linkwalk_server.linking import BATCH_CHARACTERS, Linking, Renderer, is_long
from linkwalk_server.logs import log
from linkwalk_server.metrics import Metrics
from linkwalk_server.queues import Job, WorkQueue

Result = TypeVar("Result")


@dataclass(frozen=True)
class Capacity:
    """How much the server does at once."""

    calls: int  # in flight
    processes: int  # each links a batch of short documents and one long one
    questions: int  # calls that link nothing
    seconds: float  # of a call that sets no deadline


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
        self._short = WorkQueue(capacity.processes, BATCH_CHARACTERS)
        self._long = WorkQueue(capacity.processes)
        self._matching = WorkQueue(capacity.questions)
        self._other = WorkQueue(capacity.questions)
        self.read_ahead = 2 * capacity.processes * BATCH_CHARACTERS  # by one stream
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
        """Refuse a call that lacks a right token, if the server has any."""
        scheme, _, token = authorization.partition(" ")
        given = token.strip().encode(errors="replace") if scheme.lower() == "bearer" else b""
        if self._tokens and not any(hmac.compare_digest(given, known) for known in self._tokens):
            raise Unauthenticated("the token is missing or wrong; send it as `authorization: Bearer TOKEN`")

    def link(
        self,
        kb: str,
        document: Document,
        options: Options,
        deadline: Deadline,
        render: Callable[[Request, LinkedDocument], Result],
    ) -> Result:
        """Link a document, and return the reply that `render` makes of it."""
        return cast(Result, self.begin_link(kb, document, options, deadline, render).result())

    def begin_link(
        self, kb: str, document: Document, options: Options, deadline: Deadline, render: Renderer
    ) -> Job:
        """Queue a document, to be linked in a batch with the others that are waiting."""
        work = Linking(self.linker, self.workers, self.metrics, kb, options, render)
        job = Job(work, document, deadline.or_within(self.capacity.seconds), size_of(document, options))
        try:
            settings_of(options).check_work(len(document.mentions or ()))
        except InvalidInput as error:
            job.outcome.set_exception(error)
            return job
        if not is_long(document, options):
            return self._short.submit(job)
        job.size = max(job.size, BATCH_CHARACTERS)  # so that a stream queues few of them at once
        return self._long.submit(job)

    def is_stuck(self) -> bool:
        """Return whether no document can begin, because of work that should have stopped."""
        return self._short.is_stuck() or self._long.is_stuck()

    def ask(self, kb: str, work: Callable[[Request], Result], deadline: Deadline) -> Result:
        """Do some work that links nothing, in this process."""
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
        self, queue: WorkQueue, kb: str, work: Callable[[Request], Result], deadline: Deadline
    ) -> Result:
        deadline = deadline.or_within(self.capacity.seconds)

        def opened() -> Result:
            with self.linker.request(kb, deadline) as request:
                return work(request)

        return self._run(queue, opened, deadline)

    def _run(self, queue: WorkQueue, work: Callable[[], Result], deadline: Deadline) -> Result:
        """Work on another thread, so that the call ends on time even where Neo4j hangs."""
        job = Job(lambda *_: [work()], None, deadline)
        return cast(Result, queue.submit(job).result())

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
