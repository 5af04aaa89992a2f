"""The gRPC calls as JSON, and the two more that the page needs."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from starlette.responses import Response

from linkwalk.linker.request import Request
from linkwalk_client import limits
from linkwalk_client.documents import Mention
from linkwalk_client.errors import DeadlineExceeded, InvalidInput
from linkwalk_client.results import LinkedDocument
from linkwalk_server.http import json_requests as requests
from linkwalk_server.http.calls import Call, Handler, TooLarge, json_reply, to_json
from linkwalk_server.http.json_requests import request_of
from linkwalk_server.queues import Job


def link(call: Call) -> Response:
    """Link one document."""
    message = request_of(requests.LinkRequest, call.body, call.kb)
    return Response(b'{"document":%b}' % _begun(call, message).result(), media_type="application/json")


def link_stream(call: Call) -> Response:
    """Answer a request on each line with a reply on each line. One that runs out of time ends the work."""
    lines = call.body.rstrip().split(b"\n", limits.HTTP_DOCUMENTS)
    if len(lines) > limits.HTTP_DOCUMENTS:
        raise TooLarge(f"the request has over {limits.HTTP_DOCUMENTS:,} lines; split it")
    numbered, replies = [(number, line) for number, line in enumerate(lines, 1) if line.strip()], []
    try:
        for begun in _read_ahead(call, numbered):
            replies.append(_streamed(begun))
    except DeadlineExceeded:
        if not replies:
            raise
        cause = f"not linked, since line {numbered[len(replies)][0]} passed its deadline"
        replies += [_failure("", f"line {later}: {cause}") for later, _ in numbered[len(replies) :]]
    return Response(b"".join(reply + b"\n" for reply in replies), media_type="application/x-ndjson")


def _read_ahead(call: Call, lines: Sequence[tuple[int, bytes]]) -> Iterator[Job | bytes]:
    """Yield each line's job, or the reply that refuses it, once enough later lines are queued to fill batches."""
    begun: deque[tuple[Job | bytes, int]] = deque()
    queued = 0
    for number, line in lines:
        try:
            job = _begun(call, request_of(requests.LinkRequest, line, call.kb))
            begun.append((job, job.size))
            queued += job.size
        except InvalidInput as error:
            begun.append((_failure("", f"line {number}: {error}"), 0))
        while queued > call.service.read_ahead:
            first, size = begun.popleft()
            queued -= size
            yield first
    yield from (rest for rest, _ in begun)


def _streamed(begun: Job | bytes) -> bytes:
    if isinstance(begun, bytes):
        return begun
    try:
        return b'{"document":%b,"failure":null}' % begun.result()
    except InvalidInput as error:
        return _failure(begun.item.id, str(error))


def _failure(name: str, error: str) -> bytes:
    name, error = (text.encode(errors="replace").decode() for text in (name, error))
    return to_json({"document": None, "failure": {"id": name, "error": error}})


def _begun(call: Call, message: requests.LinkRequest) -> Job:
    return call.service.begin_link(
        message.kb, message.document.document(), message.chosen(), call.deadline, _as_json
    )


def _as_json(_: Request, linked: LinkedDocument) -> bytes:
    return to_json({name: value for name, value in vars(linked).items() if name != "text"})


def candidates(call: Call) -> Response:
    """List a name's candidates."""
    message = request_of(requests.CandidatesRequest, call.body, call.kb)
    name, options = Mention(message.name, type=message.type), message.chosen()
    return json_reply(
        call.service.ask(
            message.kb,
            _naming("candidates", lambda request: request.candidates(name, options)),
            call.deadline,
        )
    )


def search(call: Call) -> Response:
    """Rank entities for a few words, which come in the URL or in a body."""
    body = call.body if call.request.method == "POST" else requests.search_body(call.request.query_params)
    message = request_of(requests.SearchRequest, body, call.kb)
    work = _naming("hits", lambda request: request.search(message.query, message.chosen(), message.top))
    return json_reply(call.service.ask(message.kb, work, call.deadline))


def match(call: Call) -> Response:
    """Match some names."""
    message = request_of(requests.MatchRequest, call.body, call.kb)

    def work(request: Request) -> dict[str, object]:
        found = request.match(
            message.queries,
            message.top,
            message.min_score,
            message.type,
            [cells.values for cells in message.on],
        )
        results = [
            {"query": query, "matches": matches}
            for query, matches in zip(message.queries, found, strict=True)
        ]
        return {"results": results, "generation": request.matched_generation}

    return json_reply(call.service.match(message.kb, work, call.deadline))


def describe(call: Call) -> Response:
    """Describe the knowledge base."""
    return json_reply(
        call.service.ask(request_of(requests.OfKb, call.body, call.kb).kb, Request.describe, call.deadline)
    )


def entities(call: Call) -> Response:
    """Give the entity at each URI."""
    message = request_of(requests.UrisRequest, call.body, call.kb)
    work = _naming(
        "results", lambda request: [{"entity": entity} for entity in request.entities(message.uris)]
    )
    return json_reply(call.service.ask(message.kb, work, call.deadline))


def links_among(call: Call) -> Response:
    """List the links among some entities."""
    message = request_of(requests.UrisRequest, call.body, call.kb)
    return json_reply(
        call.service.ask(
            message.kb, _naming("links", lambda request: request.links_among(message.uris)), call.deadline
        )
    )


def knowledge_bases(call: Call) -> Response:
    """List the knowledge bases. `default` is the one that a call with no `kb` gets, if any."""
    names, default = call.service.knowledge_bases(call.deadline)
    return json_reply({"names": names, "default": default, "corrections": call.service.allows_corrections})


def _naming(field: str, work: Callable[[Request], object]) -> Callable[[Request], dict[str, object]]:
    return lambda request: {field: work(request), "generation": request.kb.about.generation}


JSON_CALLS: dict[str, tuple[str, Handler]] = {
    "link": ("Link", link),
    "link-stream": ("LinkStream", link_stream),
    "candidates": ("ListCandidates", candidates),
    "search": ("Search", search),
    "match": ("Match", match),
    "describe": ("Describe", describe),
    "entities": ("GetEntities", entities),
    "links-among": ("LinksAmong", links_among),
    "knowledge-bases": ("KnowledgeBases", knowledge_bases),
}
