"""The Reconciliation Service API 0.2, which OpenRefine speaks."""

from collections.abc import Sequence
from html import escape
from importlib.metadata import version
from typing import Any
from urllib.parse import parse_qs, urlencode

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.responses import HTMLResponse, JSONResponse, Response

from linkwalk.matching.reconciling import Proposal, reconcile
from linkwalk.types import limits
from linkwalk.types.documents import check_text
from linkwalk.types.errors import InvalidInput, NotFound
from linkwalk.types.results import Entity
from linkwalk_server.http.calls import Call, TooLarge
from linkwalk_server.http.json_calls import parse_json

BATCH_SIZE = 100
SUGGESTIONS = 10
MAX_CURSOR = 1000
DEFAULT_TYPES = ("Person", "Organisation", "Place")


class _Property(BaseModel):
    v: Any


class _Query(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    query: str = Field("", max_length=limits.MENTION_CHARACTERS)
    type: str | list[str] | None = Field(None, max_length=limits.ID_CHARACTERS)
    type_strict: str = Field("any", pattern="^(any|should|all)$")
    limit: int = Field(5, ge=1)
    properties: list[_Property] = Field([], max_length=100)


def service(call: Call) -> Response:
    """The manifest, or the answers to `queries`."""
    form = parse_qs(call.body.decode(errors="replace")) if call.body.count(b"&") < 100 else {}
    queries = form["queries"][0] if "queries" in form else call.request.query_params.get("queries")
    if queries is None and call.request.method == "POST":
        raise InvalidInput("queries: post them as a field of a URL-encoded form")
    return JSONResponse(
        _manifest(call) if queries is None else _answers(call, parse_json(queries, "queries"))
    )


def suggest_entities(call: Call) -> Response:
    prefix, skip = _prefix(call)
    with call.service.engine.session(call.kb, call.deadline) as session:
        found = session.starting_with(prefix, skip + SUGGESTIONS)[skip:]
    return JSONResponse(
        {"result": [_described(entity) | {"notable": _types(entity.types)} for entity in found]}
    )


def suggest_types(call: Call) -> Response:
    prefix, skip = _prefix(call)
    with call.service.engine.session(call.kb, call.deadline) as session:
        fitting = [name for name in session.describe().types if prefix.casefold() in name.casefold()]
    fitting.sort(key=lambda name: (not name.casefold().startswith(prefix.casefold()), len(name)))
    return JSONResponse({"result": _types(fitting[skip : skip + SUGGESTIONS])})


def preview(call: Call) -> Response:
    with call.service.engine.session(call.kb, call.deadline) as session:
        (entity,) = session.entities([call.request.query_params.get("id", "")])
    if not entity:
        raise NotFound("id: is no entity of this knowledge base")
    lines = [escape(text) for text in (entity.label, ", ".join(entity.types), entity.abstract, entity.uri)]
    page = "<!doctype html><meta charset=utf-8><title>{0}</title><b>{0}</b> <i>{1}</i><p>{2}<p><small>{3}</small>"
    return HTMLResponse(page.format(*lines), headers={"Content-Security-Policy": "default-src 'none'"})


def _manifest(call: Call) -> dict[str, Any]:
    with call.service.engine.session(call.kb, call.deadline) as session:
        about = session.describe()
    base = str(call.request.url.replace(query="")).rstrip("/")
    kept = urlencode(
        {name: value for name, value in call.request.query_params.items() if name in ("kb", "token")}
    )
    page = f"{base}/preview?{kept}{'&' if kept else ''}id={{{{id}}}}"
    return {
        "versions": ["0.2"],
        "name": f"linkwalk: {about.kb}",
        "serviceVersion": version("linkwalk"),
        "identifierSpace": f"urn:linkwalk:{about.kb}:entity",
        "schemaSpace": f"urn:linkwalk:{about.kb}:type",
        "defaultTypes": _types([name for name in DEFAULT_TYPES if name in about.types]),
        "batchSize": BATCH_SIZE,
        "view": {"url": page},
        "preview": {"url": page, "width": 400, "height": 160},
        "suggest": {
            kind: {"service_url": base, "service_path": f"/suggest/{kind}{'?' if kept else ''}{kept}"}
            for kind in ("entity", "type")
        },
    }


def _answers(call: Call, queries: dict[str, Any]) -> dict[str, Any]:
    if len(queries) > BATCH_SIZE:
        raise TooLarge(f"queries: there are {len(queries):,}, and batchSize is {BATCH_SIZE}")
    answers: dict[str, Any] = {}
    with call.service.engine.session(call.kb, call.deadline) as session:
        for key, given in queries.items():
            check_text("a key of queries", key, limits.ID_CHARACTERS)
            try:
                query = _query(given)
                types = [query.type] if isinstance(query.type, str) else query.type or []
                limit, context = min(query.limit, limits.MATCHES), _context(query.properties)
                found = reconcile(session, query.query, limit, types, query.type_strict, context)
                answers[key] = {"result": [_candidate(proposal) for proposal in found]}
            except InvalidInput as error:  # one cell's fault does not fail the batch
                answers[key] = {"result": [], "error": str(error)}
    return answers


def _query(given: object) -> _Query:
    try:
        return _Query.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInput(f"{'.'.join(map(str, first['loc'])) or 'query'}: {first['msg']}") from error


def _context(properties: list[_Property]) -> list[str]:
    """Other cells of the row. One that is already reconciled comes as an object with a name."""
    values = [value for one in properties for value in (one.v if isinstance(one.v, list) else [one.v])]
    names = [value.get("name") if isinstance(value, dict) else value for value in values]
    return [name for name in names if isinstance(name, str) and 0 < len(name) <= limits.MENTION_CHARACTERS][
        :100
    ]


def _candidate(proposal: Proposal) -> dict[str, Any]:
    judged = {"score": round(100 * proposal.score, 2), "match": proposal.certain}
    return _described(proposal.entity) | judged | {"type": _types(proposal.entity.types)}


def _described(entity: Entity) -> dict[str, Any]:
    return {"id": entity.uri, "name": entity.label, "description": entity.abstract}


def _types(names: Sequence[str]) -> list[dict[str, str]]:
    return [{"id": name, "name": name} for name in names]


def _prefix(call: Call) -> tuple[str, int]:
    prefix, cursor = (
        call.request.query_params.get("prefix", ""),
        call.request.query_params.get("cursor") or "0",
    )
    check_text("prefix", prefix, limits.MENTION_CHARACTERS)
    if not (cursor.isdecimal() and len(cursor) < 9 and int(cursor) <= MAX_CURSOR):
        raise InvalidInput(f"cursor: must be a whole number from 0 to {MAX_CURSOR:,}")
    return prefix, int(cursor)
