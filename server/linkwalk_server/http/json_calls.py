"""The gRPC calls as JSON, and the two more that the page needs."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from pydantic import Field
from starlette.responses import Response

from linkwalk.files.jsonl import JsonMention
from linkwalk.files.table import conditions_of
from linkwalk.linker.request import Request
from linkwalk_client import limits
from linkwalk_client.documents import Document
from linkwalk_client.errors import DeadlineExceeded, InvalidInput
from linkwalk_client.results import LinkedDocument
from linkwalk_server import questions
from linkwalk_server.http.calls import Call, Handler, TooLarge, json_reply, to_json
from linkwalk_server.queues import Job


class _Mention(questions.Body, JsonMention):
    """A mention that may have no other fields."""


class _Document(questions.Body):
    id: str = ""
    text: str = ""
    mentions: list[_Mention] | None = Field(default=None, max_length=limits.MENTIONS)
    mentions_given: bool = False
    detect: bool = False
    context: str = ""

    def document(self) -> Document:
        mentions = [given.mention() for given in self.mentions or ()]
        is_given = self.mentions is not None or self.mentions_given
        return Document(self.text, mentions if is_given else None, self.id, self.detect, self.context)


class _LinkRequest(questions.WithOptions):
    document: _Document = _Document()


def link(call: Call) -> Response:
    """Link one document."""
    return Response(b'{"document":%b}' % _begun(call, call.body).result(), media_type="application/json")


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
            job = _begun(call, line)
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


def _begun(call: Call, body: bytes) -> Job:
    message = call.message(_LinkRequest, body)
    return call.service.begin_link(
        message.kb, message.document.document(), message.chosen(), call.deadline, _as_json
    )


def _as_json(_: Request, linked: LinkedDocument) -> bytes:
    return to_json({name: value for name, value in vars(linked).items() if name != "text"})


def answer(kind: type[questions.Question], call: Call) -> Response:
    """Answer a call that links nothing."""
    return json_reply(call.message(kind).ask(call.service, call.deadline))


def search(call: Call) -> Response:
    """Rank entities for a few words, which come in the URL or in a body."""
    if call.request.method == "POST":
        return answer(questions.Search, call)
    given = call.request.query_params
    if unknown := set(given).difference(["q", "top", "type", "where", "kb"]):
        raise InvalidInput(f"{min(unknown)[:80]}: is none of the parameters q, top, type, where and kb")
    options = {"types": given.getlist("type"), "where": conditions_of(given.getlist("where"))}
    fields = {"kb": call.kb, "query": given.get("q"), "top": given.get("top"), "options": options}
    return json_reply(questions.Search.of(fields).ask(call.service, call.deadline))


def knowledge_bases(call: Call) -> Response:
    """List the knowledge bases. `default` is the one that a call with no `kb` gets, if any."""
    names, default = call.service.knowledge_bases(call.deadline)
    return json_reply({"names": names, "default": default, "corrections": call.service.allows_corrections})


JSON_CALLS: dict[str, tuple[str, Handler]] = {
    "link": ("Link", link),
    "link-stream": ("LinkStream", link_stream),
    "candidates": ("ListCandidates", partial(answer, questions.ListCandidates)),
    "search": ("Search", search),
    "match": ("Match", partial(answer, questions.Match)),
    "describe": ("Describe", partial(answer, questions.Describe)),
    "entities": ("GetEntities", partial(answer, questions.GetEntities)),
    "links-among": ("LinksAmong", partial(answer, questions.LinksAmong)),
    "knowledge-bases": ("KnowledgeBases", knowledge_bases),
}
