"""Runs an HTTP request as a call of the service: the same tokens, limits and cancellation as gRPC."""

import json
from base64 import urlsafe_b64decode
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import anyio
from grpc import StatusCode
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, Response

from linkwalk.kb.neo4j.generation import NoKnowledgeBase
from linkwalk.linker.request import Request
from linkwalk.runtime.clock import Deadline
from linkwalk_client import limits
from linkwalk_client.errors import DeadlineExceeded, InvalidInput, LinkwalkError
from linkwalk_client.status import code_of
from linkwalk_server.questions import ANY_VALUE, OfKb
from linkwalk_server.service import Service

Result = TypeVar("Result")
Message = TypeVar("Message", bound=OfKb)
_STATUS = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}


class Forbidden(InvalidInput):
    """Answered with status 403."""


class TooLarge(InvalidInput):
    """Answered with status 413."""


@dataclass(frozen=True)
class Call:
    """One HTTP request, with its body and its deadline."""

    service: Service
    request: HttpRequest
    body: bytes
    deadline: Deadline

    def ask(self, work: Callable[[Request], Result]) -> Result:
        """Do some work on the knowledge base that the URL names."""
        return self.service.ask(self.kb, work, self.deadline)

    def message(self, kind: type[Message], body: bytes | None = None) -> Message:
        """Return the call's JSON, or a line of it, as a request. The URL may name its knowledge base."""
        given = parse_json(body or self.body or b"{}")
        return kind.of(given | {"kb": self.kb} if given.get("kb") in (None, "") else given)

    @property
    def kb(self) -> str:
        """The knowledge base that the URL names, or nothing."""
        return self.request.query_params.get("kb", "")


Handler = Callable[[Call], Response]
to_json = ANY_VALUE.dump_json


def parse_json(text: bytes | str, field: str = "the request") -> dict[str, Any]:
    """Return the value of some JSON, or refuse it by the name of its field."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{field} is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise InvalidInput(f"{field} must be a JSON object")
    return value


def json_reply(content: object) -> Response:
    """Return a reply in JSON, in which a dataclass is an object."""
    return Response(to_json(content), media_type="application/json")


def endpoint(
    service: Service, method: str, handler: Handler, *, token_in_url: bool = False, any_origin: bool = False
) -> Callable[[HttpRequest], Awaitable[Response]]:
    """Wrap a handler as an endpoint.

    `token_in_url` is for GERBIL and OpenRefine, where a URL is all that a user can set.
    """
    threads = anyio.CapacityLimiter(service.capacity.calls)

    async def respond(request: HttpRequest) -> Response:
        authorization = request.headers.get("authorization", "")
        if token_in_url and not authorization:
            authorization = f"Bearer {token_in(request)}"
        try:
            with service.call(method, authorization):
                return await _until_disconnect(
                    handler, Call(service, request, await _body(request), Deadline()), threads
                )
        except NoKnowledgeBase as error:
            # A route that other web pages may call does not list the knowledge bases.
            return refusal(NoKnowledgeBase(error.kb) if any_origin else error)
        except Exception as error:
            return refusal(error)

    return respond


def token_in(request: HttpRequest) -> str:
    """Return the token that a URL carries.

    `token64` is in URL-safe Base64, which a client that escapes a URL a second time leaves as it is.
    """
    try:
        packed = urlsafe_b64decode(request.query_params.get("token64", "") + "==").decode()
    except ValueError:
        packed = ""
    return packed or request.query_params.get("token", "")


def refusal(error: Exception) -> Response:
    """Return an error as a reply."""
    code = StatusCode.PERMISSION_DENIED if isinstance(error, Forbidden) else code_of(error)
    message = (
        str(error) if isinstance(error, LinkwalkError) else "a fault in linkwalk; the server's log has it"
    )
    status = 413 if isinstance(error, TooLarge) else _STATUS.get(code, 500)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse(
        {"code": code.name, "error": message.encode(errors="replace").decode()}, status, headers
    )


async def _body(request: HttpRequest) -> bytes:
    body = bytearray()
    declared = request.headers.get("content-length", "0")
    try:
        if int(declared) <= limits.MESSAGE_BYTES:
            with anyio.fail_after(limits.UPLOAD_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limits.MESSAGE_BYTES:
                        break
                else:
                    return bytes(body)
    except (ClientDisconnect, TimeoutError) as error:
        raise DeadlineExceeded(
            f"the request did not arrive whole within {limits.UPLOAD_SECONDS} s"
        ) from error
    raise TooLarge(f"the request is over {limits.MESSAGE_BYTES // 2**20} MB; split it")


async def _until_disconnect(handler: Handler, call: Call, threads: anyio.CapacityLimiter) -> Response:
    async def watch() -> None:
        await call.request.receive()
        call.deadline.cancel()

    outcome: Any = None
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch)
        try:
            outcome = await anyio.to_thread.run_sync(handler, call, limiter=threads)
        except Exception as error:  # the task group would wrap it
            outcome = error
        tasks.cancel_scope.cancel()
    if isinstance(outcome, Response):
        return outcome
    raise outcome
