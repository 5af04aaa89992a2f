"""Answers a stream of documents in order, while reading ahead far enough to fill batches."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue

import grpc

from linkwalk.kb.conditions import BadCondition
from linkwalk.runtime.clock import LOOK_SECONDS, Deadline
from linkwalk_client import messages
from linkwalk_client.errors import InvalidInput
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_server.grpc.calls import serialised
from linkwalk_server.queues import Job
from linkwalk_server.service import Service


class Stream:
    """A thread reads the requests, so that a client may send many documents or wait for each reply."""

    def __init__(self, service: Service, deadline: Deadline) -> None:
        self._service = service
        self._deadline = deadline
        self._jobs: SimpleQueue[Job | Exception | None] = SimpleQueue()
        self._unanswered = 0  # the size of the jobs that have been read
        self._answered = threading.Condition()

    def replies(self, requests: Iterator[pb.LinkStreamRequest]) -> Iterator[pb.LinkStreamResponse]:
        """Yield a reply to each request. Bad options end the stream, and a bad document does not."""
        threading.Thread(target=self._read, args=(requests,), daemon=True).start()
        try:
            while job := self._jobs.get():
                if isinstance(job, Exception):
                    raise job
                yield _reply(job)
                with self._answered:
                    self._unanswered -= job.size
                    self._answered.notify()
        finally:
            self._deadline.cancel()

    def _read(self, requests: Iterator[pb.LinkStreamRequest]) -> None:
        try:
            with suppress(grpc.RpcError):  # the call has ended
                for request in requests:
                    self._begin(request)
        except Exception as error:
            self._jobs.put(error)
        self._jobs.put(None)

    def _begin(self, request: pb.LinkStreamRequest) -> None:
        document = messages.document_from(request.document)
        options = messages.options_from(request.options)
        self._service.linker.similarity(options)
        job = self._service.begin_link(request.kb, document, options, self._deadline, serialised)
        self._jobs.put(job)
        with self._answered:
            self._unanswered += job.size
            while self._unanswered > self._service.read_ahead:
                self._answered.wait(LOOK_SECONDS)
                self._deadline.remaining()


def _reply(job: Job) -> pb.LinkStreamResponse:
    try:
        return pb.LinkStreamResponse(document=pb.LinkedDocument.FromString(job.result()))
    except BadCondition:
        raise
    except InvalidInput as error:
        return pb.LinkStreamResponse(failure=pb.Failure(id=job.item.id, error=str(error)))
