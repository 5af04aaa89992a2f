"""Serves the calls over gRPC."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from linkwalk.runtime.clock import Deadline
from linkwalk_client import limits
from linkwalk_client.errors import LinkwalkError
from linkwalk_client.status import ANSWERED, code_of
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_client.v1.linkwalk_pb2_grpc import add_LinkerServiceServicer_to_server
from linkwalk_server.grpc import calls
from linkwalk_server.grpc.stream import Stream
from linkwalk_server.questions import Describe, GetEntities, ListCandidates, Match, Search
from linkwalk_server.readiness import Readiness
from linkwalk_server.service import Service

SPARE_THREADS = 32  # answer health checks and refusals while every call's place is taken
ENDLESS_SECONDS = 10**8  # gRPC reports no deadline as a very distant one


def grpc_server(service: Service, readiness: Readiness) -> grpc.Server:
    """Return a server that has the service, health checks and reflection, and no port yet."""
    threads = service.capacity.calls + SPARE_THREADS
    server = grpc.server(
        ThreadPoolExecutor(threads),
        maximum_concurrent_rpcs=threads,
        options=[
            ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
            ("grpc.so_reuseport", 0),
            ("grpc.http2.min_ping_interval_without_data_ms", 5000),
        ],
    )
    add_LinkerServiceServicer_to_server(_Servicer(service), server)  # type: ignore[no-untyped-call]
    health_pb2_grpc.add_HealthServicer_to_server(readiness.health, server)
    names = (
        pb.DESCRIPTOR.services_by_name["LinkerService"].full_name,
        health.SERVICE_NAME,
        reflection.SERVICE_NAME,
    )
    reflection.enable_server_reflection(names, server)
    return server


class _Servicer:
    def __init__(self, service: Service) -> None:
        self._service = service
        self.Link = self._unary("Link", calls.link)
        for kind in (Search, ListCandidates, Match, Describe, GetEntities):
            setattr(self, kind.__name__, self._unary(kind.__name__, partial(calls.answer, kind)))

    def LinkStream(
        self, requests: Iterator[pb.LinkStreamRequest], context: grpc.ServicerContext
    ) -> Iterator[pb.LinkStreamResponse]:
        with self._call("LinkStream", context) as deadline:
            yield from Stream(self._service, deadline).replies(requests)

    def _unary(self, method: str, answer: Callable[[Service, Any, Deadline], Any]) -> Callable[..., Any]:
        def handle(request: Any, context: grpc.ServicerContext) -> Any:
            with self._call(method, context) as deadline:
                return answer(self._service, request, deadline)

        return handle

    @contextmanager
    def _call(self, method: str, context: grpc.ServicerContext) -> Iterator[Deadline]:
        left = context.time_remaining()
        deadline = Deadline(left if left is not None and left < ENDLESS_SECONDS else None)
        if not context.add_callback(deadline.cancel):
            deadline.cancel()
        authorization = next(
            (value for key, value in context.invocation_metadata() if key == "authorization"), ""
        )
        try:
            with self._service.call(method, str(authorization)):
                yield deadline
        except Exception as error:
            known = isinstance(error, LinkwalkError)
            context.set_trailing_metadata(((ANSWERED, "1"),))
            context.abort(
                code_of(error), str(error) if known else "a fault in linkwalk; the server's log has it"
            )
