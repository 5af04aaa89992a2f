"""A typed client with the methods of `Linker`, and the same errors."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from linkwalk_client import limits, messages
from linkwalk_client.documents import (
    Document,
    Mention,
    check_queries,
    check_search,
    check_uris,
    checked_mentions,
)
from linkwalk_client.errors import InvalidInput, LinkwalkError, Unavailable
from linkwalk_client.offsets import in_code_points, in_unit
from linkwalk_client.options import Options
from linkwalk_client.results import Candidate, Description, Entity, Failure, Hit, LinkedDocument, Match
from linkwalk_client.status import ANSWERED, ERRORS
from linkwalk_client.v1 import linkwalk_pb2 as pb
from linkwalk_client.v1.linkwalk_pb2_grpc import LinkerServiceStub

DEFAULT_PORT = 50051

_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.lb_policy_name", "round_robin"),  # spreads calls over every address that the name resolves to
    ("grpc.max_reconnect_backoff_ms", 2000),
    # A stream has no deadline, so pings find out a server that froze or vanished.
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]


class Client:
    """Calls a `linkwalk serve` at `HOST:PORT`. Threads can share one.

    TLS is used for `tls://HOST:PORT`, or when `ca` or `cert` is given. `token`, `ca`, `cert` and `key` default
    to LINKWALK_TOKEN, LINKWALK_CA, LINKWALK_CLIENT_CERT and LINKWALK_CLIENT_KEY.
    `timeout` is the seconds allowed for each call but `link_many`.
    """

    def __init__(
        self,
        address: str = f"localhost:{DEFAULT_PORT}",
        kb: str | None = None,
        *,
        token: str | None = None,
        ca: Path | str | None = None,
        cert: Path | str | None = None,
        key: Path | str | None = None,
        timeout: float | None = 60,
    ) -> None:
        self._address, self._kb, self._timeout = address, kb or "", timeout
        token = (token or os.environ.get("LINKWALK_TOKEN", "")).strip()
        if not (token.isascii() and token.isprintable()):
            raise InvalidInput("token: must be printable ASCII")
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        pems = [_pem(ca, "LINKWALK_CA"), _pem(key, "LINKWALK_CLIENT_KEY"), _pem(cert, "LINKWALK_CLIENT_CERT")]
        if bool(pems[1]) != bool(pems[2]):
            raise InvalidInput("a client certificate and its key go together; give both or neither")
        target = address.removeprefix("tls://")
        if target != address or any(pems):
            self._channel = grpc.secure_channel(target, grpc.ssl_channel_credentials(*pems), _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        self._stub: Any = LinkerServiceStub(self._channel)  # type: ignore[no-untyped-call]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection."""
        self._channel.close()

    def link(
        self, document: Document | str, options: Options | None = None, *, kb: str | None = None
    ) -> LinkedDocument:
        """Link one document, or one text."""
        document = Document(document) if isinstance(document, str) else document
        request = pb.LinkRequest(**self._link_fields(document, options, kb))
        return _linked(self._call(self._stub.Link, request).document, document, options)

    def link_many(
        self,
        documents: Iterable[Document | str | Failure],
        options: Options | None = None,
        *,
        kb: str | None = None,
    ) -> Iterator[LinkedDocument | Failure]:
        """Link documents in order, over one stream. `documents` is read ahead, on another thread."""
        order: SimpleQueue[Document | Failure | Exception | None] = SimpleQueue()

        def requests() -> Iterator[pb.LinkStreamRequest]:
            try:
                for given in documents:
                    document = Document(given) if isinstance(given, str) else given
                    request = self._stream_request(document, options, kb)
                    order.put(request if isinstance(request, Failure) else document)
                    if not isinstance(request, Failure):
                        yield request
            except Exception as error:  # gRPC would swallow it
                order.put(error)

        call = self._stub.LinkStream(requests(), metadata=self._metadata)
        call.add_done_callback(lambda _: order.put(None))
        try:
            with self._translated():
                while (item := order.get()) is not None:
                    if isinstance(item, Exception):
                        raise item
                    yield item if isinstance(item, Failure) else _result(next(call), item, options)
                call.result()
        finally:
            call.cancel()

    def candidates(
        self, name: Mention | str, options: Options | None = None, *, kb: str | None = None
    ) -> list[Candidate]:
        """Return the entities that a name may mean, out of context."""
        (mention,) = checked_mentions(Document(mentions=[name])) or []
        request = pb.ListCandidatesRequest(
            kb=kb or self._kb, name=mention.text, type=mention.type, options=messages.options_message(options)
        )
        reply = self._call(self._stub.ListCandidates, request)
        return [Candidate(**messages.plain(candidate)) for candidate in reply.candidates]

    def search(
        self, query: str, options: Options | None = None, *, top: int = 10, kb: str | None = None
    ) -> list[Hit]:
        """Rank entities for the few words of a search box. Of the options, `where`, `types` and `entities` count."""
        check_search(query, top)
        request = pb.SearchRequest(
            kb=kb or self._kb, query=query, top=top, options=messages.options_message(options)
        )
        return [Hit(**messages.plain(hit)) for hit in self._call(self._stub.Search, request).hits]

    def match(
        self,
        queries: Sequence[str],
        *,
        top: int = 5,
        min_score: float | None = None,
        type: str | None = None,
        on: Sequence[Mapping[str, str]] = (),
        kb: str | None = None,
    ) -> list[list[Match]]:
        """Match each name, on its own, against the entities' names and aliases."""
        check_queries(queries, top, min_score, on)
        columns = [pb.Columns(values=values) for values in on]
        request = pb.MatchRequest(
            kb=kb or self._kb, queries=queries, top=top, min_score=min_score, type=type, on=columns
        )
        results = self._call(self._stub.Match, request).results
        return [[Match(**messages.plain(match)) for match in result.matches] for result in results]

    def entities(self, uris: Sequence[str], *, kb: str | None = None) -> list[Entity | None]:
        """Return the entity that each URI names or redirects to, or None."""
        check_uris(uris)
        found: list[Entity | None] = []
        for start in range(0, len(uris), limits.MATCH_QUERIES):
            request = pb.GetEntitiesRequest(
                kb=kb or self._kb, uris=uris[start : start + limits.MATCH_QUERIES]
            )
            results = self._call(self._stub.GetEntities, request).results
            found += [
                Entity(**messages.plain(result.entity)) if result.HasField("entity") else None
                for result in results
            ]
        return found

    def describe(self, *, kb: str | None = None) -> Description:
        """Return what the knowledge base holds."""
        reply = self._call(self._stub.Describe, pb.DescribeRequest(kb=kb or self._kb))
        return Description(**messages.plain(reply))

    def _link_fields(self, document: Document, options: Options | None, kb: str | None) -> dict[str, Any]:
        message = messages.document_message(in_code_points(document, (options or Options()).offsets))
        if message.ByteSize() > limits.MESSAGE_BYTES - 2**12:
            raise InvalidInput(f"the document is over {limits.MESSAGE_BYTES // 2**20} MB; split it")
        return {"kb": kb or self._kb, "document": message, "options": messages.options_message(options)}

    def _stream_request(
        self, document: Document | Failure, options: Options | None, kb: str | None
    ) -> pb.LinkStreamRequest | Failure:
        if isinstance(document, Failure):
            return document
        try:
            return pb.LinkStreamRequest(**self._link_fields(document, options, kb))
        except InvalidInput as error:
            return Failure(document.id, str(error))

    def _call(self, method: Any, request: Message) -> Any:
        with self._translated():
            return method(request, timeout=self._timeout, metadata=self._metadata)

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            kind = ERRORS.get(error.code(), LinkwalkError)
            details = error.details() or error.code().name
            from_server = any(entry.key == ANSWERED for entry in error.trailing_metadata() or ())
            if error.code() is grpc.StatusCode.CANCELLED or (kind is Unavailable and not from_server):
                cure = "check that `linkwalk serve` runs there, and that both sides agree on TLS"
                raise Unavailable(f"no answer from {self._address} ({details}); {cure}") from error
            raise kind(details) from error


def _result(
    reply: pb.LinkStreamResponse, document: Document, options: Options | None
) -> LinkedDocument | Failure:
    if reply.HasField("failure"):
        return Failure(reply.failure.id, reply.failure.error)
    return _linked(reply.document, document, options)


def _linked(message: pb.LinkedDocument, document: Document, options: Options | None) -> LinkedDocument:
    return in_unit(messages.linked_from(message, document.text), (options or Options()).offsets)


def _pem(given: Path | str | None, variable: str) -> bytes | None:
    path = given or os.environ.get(variable)
    return Path(path).read_bytes() if path else None
