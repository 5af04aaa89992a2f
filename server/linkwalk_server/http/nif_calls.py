"""GERBIL's NIF web service. A request does not name its task, so each task has a URL."""

from dataclasses import replace

from starlette.responses import Response

from linkwalk.files.nif import read_nif, write_nif
from linkwalk.linker.request import Request
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import LinkedDocument
from linkwalk_server.http.calls import Call, TooLarge


def link(call: Call) -> Response:
    """D2KB: every mention gets an answer, and no mention is added."""
    return _answer(call, detect=False)


def annotate(call: Call) -> Response:
    """A2KB: mentions are found in the text."""
    return _answer(call, detect=True)


def _answer(call: Call, *, detect: bool) -> Response:
    options = _options(call)
    documents = read_nif(call.body)
    if len(documents) > limits.HTTP_DOCUMENTS:
        raise TooLarge(f"the request has over {limits.HTTP_DOCUMENTS:,} documents; split it")
    turtle = []
    for document, _ in documents:
        asked = replace(document, mentions=None) if detect else document
        turtle.append(call.service.link(call.kb, asked, options, call.deadline, _as_nif))
    return Response("".join(turtle), media_type="application/x-turtle; charset=utf-8")


def _as_nif(_: Request, linked: LinkedDocument) -> str:
    return write_nif(linked)


def _options(call: Call) -> Options:
    given = call.request.query_params
    try:
        threshold = float(given["min_confidence"]) if "min_confidence" in given else None
    except ValueError as error:
        raise InvalidInput("min_confidence: must be a number from 0 to 1") from error
    return Options(preset=given.get("preset", Options.preset), min_confidence=threshold)
