"""The calls that gRPC and HTTP share, with their admission, logs and metrics."""

import hmac
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

from grpc import StatusCode

from linkwalk.linking.engine import Engine
from linkwalk.rpc import messages
from linkwalk.rpc.status import code_of
from linkwalk.runtime.clock import Deadline
from linkwalk.types.documents import Document, Mention
from linkwalk.types.errors import InvalidInput, Overloaded, Unauthenticated
from linkwalk.types.options import Options, settings_of
from linkwalk.types.results import LinkedDocument
from linkwalk.v1 import linkwalk_pb2 as pb
from linkwalk_server.logs import log
from linkwalk_server.metrics import Metrics
from linkwalk_server.turns import Turns

DEFAULT_MATCHES = 5


class Service:
    def __init__(self, engine: Engine, tokens: Sequence[str], max_calls: int, documents_at_once: int) -> None:
        self.engine = engine
        self.metrics = Metrics(engine.store.cache)
        self.max_calls = max_calls
        self.turns = Turns(documents_at_once)
        self._tokens = [token.encode() for token in tokens]
        self._calls = threading.Semaphore(max_calls)

    @contextmanager
    def call(self, method: str, authorization: str) -> Iterator[None]:
        """Admits a call or refuses it at once, and records how it ended. Users' text is never logged."""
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

    def link_document(
        self, kb: str, document: Document, options: Options, deadline: Deadline
    ) -> LinkedDocument:
        with self.turns.take(deadline), self.engine.session(kb, deadline) as session:
            linked = session.link(document, options)
        self.metrics.record_document(linked)
        return linked

    def link(self, request: pb.LinkRequest, deadline: Deadline) -> pb.LinkResponse:
        document, options = messages.document_from(request.document), messages.options_from(request.options)
        linked = self.link_document(request.kb, document, options, deadline)
        return pb.LinkResponse(document=messages.linked_message(linked))

    def link_streamed(self, request: pb.LinkStreamRequest, deadline: Deadline) -> pb.LinkStreamResponse:
        """Bad options end the stream, since the next document would fail too. A bad document does not."""
        document, options = messages.document_from(request.document), messages.options_from(request.options)
        self.engine.similarity(settings_of(options))
        try:
            linked = self.link_document(request.kb, document, options, deadline)
        except InvalidInput as error:
            return pb.LinkStreamResponse(failure=pb.Failure(id=document.id, error=str(error)))
        return pb.LinkStreamResponse(document=messages.linked_message(linked))

    def candidates(self, request: pb.ListCandidatesRequest, deadline: Deadline) -> pb.ListCandidatesResponse:
        if not request.name:
            raise InvalidInput("name: is empty")
        name, options = Mention(request.name, type=request.type), messages.options_from(request.options)
        with self.engine.session(request.kb, deadline) as session:
            found = [pb.Candidate(**vars(one)) for one in session.candidates(name, options)]
            return pb.ListCandidatesResponse(candidates=found, generation=session.snapshot.generation.id)

    def match(self, request: pb.MatchRequest, deadline: Deadline) -> pb.MatchResponse:
        top = request.top if request.HasField("top") else DEFAULT_MATCHES
        min_score = request.min_score if request.HasField("min_score") else None
        with self.engine.session(request.kb, deadline) as session:
            found = session.match(list(request.queries), top, min_score, request.type)
            results = [
                pb.MatchResult(query=query, matches=[pb.Match(**asdict(one)) for one in matches])
                for query, matches in zip(request.queries, found, strict=True)
            ]
            return pb.MatchResponse(results=results, generation=session.snapshot.generation.id)

    def describe(self, request: pb.DescribeRequest, deadline: Deadline) -> pb.DescribeResponse:
        with self.engine.session(request.kb, deadline) as session:
            return pb.DescribeResponse(**vars(session.describe()))

    @contextmanager
    def _place(self) -> Iterator[None]:
        if not self._calls.acquire(blocking=False):
            raise Overloaded(f"{self.max_calls} calls are in flight, which is the limit; try again shortly")
        try:
            with self.metrics.in_flight.track_inprogress():
                yield
        finally:
            self._calls.release()
