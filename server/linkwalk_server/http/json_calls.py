"""The gRPC calls as JSON. Requests and replies have the fields of the protobuf messages."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message
from starlette.responses import JSONResponse, Response

from linkwalk.rpc.messages import plain
from linkwalk.types import limits
from linkwalk.types.errors import InvalidInput
from linkwalk.v1 import linkwalk_pb2 as pb
from linkwalk_server.http.calls import Call, Handler, TooLarge
from linkwalk_server.service import Service

Request = TypeVar("Request", bound=Message)


def _unary(kind: type[Request], answer: Callable[..., Message]) -> Handler:
    def handle(call: Call) -> Response:
        return JSONResponse(
            plain(answer(call.service, _request(kind, call.body or b"{}", call.kb), call.deadline))
        )

    return handle


def link_stream(call: Call) -> Response:
    """A request on each line, and a reply on each line."""
    lines = call.body.rstrip().split(b"\n", limits.HTTP_DOCUMENTS)
    if len(lines) > limits.HTTP_DOCUMENTS:
        raise TooLarge(f"the request has over {limits.HTTP_DOCUMENTS:,} lines; split it")
    replies = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            reply = call.service.link_streamed(_request(pb.LinkStreamRequest, line, call.kb), call.deadline)
        except InvalidInput as error:
            reply = pb.LinkStreamResponse(failure=pb.Failure(error=f"line {number}: {error}"))
        replies.append(json.dumps(plain(reply)) + "\n")
    return Response("".join(replies), media_type="application/x-ndjson")


def parse_json(text: bytes | str, field: str = "the request") -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{field} is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise InvalidInput(f"{field} must be a JSON object")
    return value


def _request(kind: type[Request], body: bytes, kb: str) -> Request:
    fields = {"kb": kb} | parse_json(body)
    document = fields.get("document")
    if isinstance(document, dict) and isinstance(mentions := document.get("mentions"), list):
        if len(mentions) > limits.MENTIONS:
            raise InvalidInput(f"mentions: there are {len(mentions):,}, and the limit is {limits.MENTIONS:,}")
        document["mentions"] = [{"text": one} if isinstance(one, str) else one for one in mentions]
        document["mentions_given"] = True  # JSON, unlike protobuf, can tell an empty list from none
    try:
        return json_format.ParseDict(fields, kind())
    except (json_format.ParseError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())[:400]
        raise InvalidInput(cause.encode(errors="replace").decode()) from error


JSON_CALLS: dict[str, tuple[str, Handler]] = {
    "link": ("Link", _unary(pb.LinkRequest, Service.link)),
    "link-stream": ("LinkStream", link_stream),
    "candidates": ("ListCandidates", _unary(pb.ListCandidatesRequest, Service.candidates)),
    "match": ("Match", _unary(pb.MatchRequest, Service.match)),
    "describe": ("Describe", _unary(pb.DescribeRequest, Service.describe)),
}
