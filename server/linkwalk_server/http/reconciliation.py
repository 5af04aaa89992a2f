"""The Reconciliation Service API 0.2, which OpenRefine speaks."""

from base64 import b64encode, urlsafe_b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.metadata import version
from typing import Any
from urllib.parse import parse_qs, unquote, urlencode

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.responses import HTMLResponse, JSONResponse, Response

from linkwalk.linker.request import Request
from linkwalk_client import limits
from linkwalk_client.documents import check_text
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import Description, Entity
from linkwalk_server.http.calls import Call, TooLarge, parse_json, token_in
from linkwalk_server.reconciling import Proposal, reconcile

BATCH_SIZE = 100
SUGGESTIONS = 10
MAX_CURSOR = 1000
_SCRIPT = "if (location.hash) location.replace(location.search + '%23' + location.hash.slice(1))"
_SCRIPT_HASH = b64encode(sha256(_SCRIPT.encode()).digest()).decode()
DEFAULT_TYPES = ("Person", "Organisation", "Place")


class _Property(BaseModel):
    pid: Any = None
    v: Any


class _Query(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    query: str = Field("", max_length=limits.MENTION_CHARACTERS)
    type: str | list[str] | None = Field(None, max_length=limits.ID_CHARACTERS)
    type_strict: str = Field("any", pattern="^(any|should|all)$")
    limit: int = Field(5, ge=1)
    properties: list[_Property] = Field([], max_length=100)


def service(call: Call) -> Response:
    """Return the manifest, or the answers to `queries`."""
    form = parse_qs(call.body.decode(errors="replace")) if call.body.count(b"&") < 100 else {}
    queries = form["queries"][0] if "queries" in form else call.request.query_params.get("queries")
    if queries is None and call.request.method == "POST":
        raise InvalidInput("queries: post them as a field of a URL-encoded form")
    return JSONResponse(
        _manifest(call) if queries is None else _answers(call, parse_json(queries, "queries"))
    )


def suggest_entities(call: Call) -> Response:
    """Suggest the entities that a search for the typed words finds."""
    prefix, skip = _prefix(call)
    hits = call.ask(lambda request: request.search(prefix, Options(), skip + SUGGESTIONS))[skip:]
    results = [
        {"id": hit.uri, "name": hit.label, "description": hit.description, "notable": _types(hit.types)}
        for hit in hits
    ]
    return JSONResponse({"result": results})


def suggest_types(call: Call) -> Response:
    """Suggest the types that fit a prefix."""
    prefix, skip = _prefix(call)
    fitting = [name for name in call.ask(Request.describe).types if prefix.casefold() in name.casefold()]
    fitting.sort(key=lambda name: (not name.casefold().startswith(prefix.casefold()), len(name)))
    return JSONResponse({"result": _types(fitting[skip : skip + SUGGESTIONS])})


def suggest_properties(call: Call) -> Response:
    """Return the columns that the loader kept. Any other name will do too, and its cell is then context."""
    prefix, skip = _prefix(call)
    kept = [name for name in call.ask(lambda request: request.kb.about.columns) if prefix.casefold() in name]
    typed = [prefix] if prefix.strip() and prefix.casefold() not in kept else []
    return JSONResponse({"result": _types([*kept, *typed][skip : skip + SUGGESTIONS])})


def preview(call: Call) -> Response:
    """OpenRefine writes the id in with `encodeURI`, which leaves `&`, `+` and `#` as they are.

    So the id is all that follows `id=`, and a script sends on the fragment, which a browser keeps back.
    """
    as_written = unquote(
        f"&{call.request.scope['query_string'].decode(errors='replace')}".partition("&id=")[2]
    )
    found = call.ask(lambda request: request.entities([as_written, call.request.query_params.get("id", "")]))
    headers = {"Content-Security-Policy": f"default-src 'none'; script-src 'sha256-{_SCRIPT_HASH}'"}
    if not (entity := found[0] or found[1]):
        page = f"<!doctype html><script>{_SCRIPT}</script><title>Unknown</title>No entity has this id."
        return HTMLResponse(page, 404, headers)
    lines = [escape(text) for text in (entity.label, ", ".join(entity.types), entity.abstract, entity.uri)]
    page = "<!doctype html><meta charset=utf-8><title>{0}</title><b>{0}</b> <i>{1}</i><p>{2}<p><small>{3}</small>"
    return HTMLResponse(f"{page.format(*lines)}<script>{_SCRIPT}</script>", headers=headers)


def _manifest(call: Call) -> dict[str, Any]:
    """Return the service's manifest. OpenRefine exports `view.url`, so that has no token."""

    def look(request: Request) -> tuple[Description, bool]:
        (first,) = request.kb.entities.described(np.zeros(1, np.int64))
        return request.describe(), first.uri.startswith(("http://", "https://"))

    about, ids_are_addresses = call.ask(look)
    base = str(call.request.url.replace(query="")).rstrip("/")
    kb = {"kb": call.kb} if call.kb else {}
    token = urlsafe_b64encode(token_in(call.request).encode(errors="replace")).decode().rstrip("=")
    kept = urlencode(kb | ({"token64": token} if token else {}))
    page, open_page = (
        f"{base}/preview?{query}{'&' if query else ''}id={{{{id}}}}" for query in (kept, urlencode(kb))
    )
    return {
        "versions": ["0.2"],
        "name": f"linkwalk: {about.kb}",
        "serviceVersion": version("linkwalk"),
        "identifierSpace": f"urn:linkwalk:{about.kb}:entity",
        "schemaSpace": f"urn:linkwalk:{about.kb}:type",
        "defaultTypes": _types([name for name in DEFAULT_TYPES if name in about.types]),
        "batchSize": BATCH_SIZE,
        "view": {"url": "{{id}}" if token and ids_are_addresses else open_page},
        "preview": {"url": page, "width": 400, "height": 160},
        "suggest": {
            kind: {"service_url": base, "service_path": f"/suggest/{kind}{'?' if kept else ''}{kept}"}
            for kind in ("entity", "type", "property")
        },
    }


def _answers(call: Call, queries: dict[str, Any]) -> dict[str, Any]:
    if len(queries) > BATCH_SIZE:
        raise TooLarge(f"queries: there are {len(queries):,}, and batchSize is {BATCH_SIZE}")
    for key in queries:
        check_text("a key of queries", key, limits.ID_CHARACTERS)
    return call.service.match(
        call.kb,
        lambda request: {key: _answer(request, given) for key, given in queries.items()},
        call.deadline,
    )


def _answer(request: Request, given: object) -> dict[str, Any]:
    try:
        query = _query(given)
        types = [query.type] if isinstance(query.type, str) else query.type or []
        found = reconcile(
            request,
            query.query,
            min(query.limit, limits.MATCHES),
            types,
            query.type_strict,
            _cells(query.properties),
        )
    except InvalidInput as error:  # one cell's fault does not fail the batch
        return {"result": [], "error": str(error)}
    return {"result": [_candidate(proposal) for proposal in found]}


def _query(given: object) -> _Query:
    try:
        return _Query.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInput(f"{'.'.join(map(str, first['loc'])) or 'query'}: {first['msg']}") from error


def _cells(properties: list[_Property]) -> list[tuple[str, str]]:
    """Return the row's other cells, each with its property.

    One that is already reconciled comes as an object with a name.
    """
    values = [
        (str(given.pid), value)
        for given in properties
        for value in (given.v if isinstance(given.v, list) else [given.v])
    ]
    names = [(title, value.get("name") if isinstance(value, dict) else value) for title, value in values]
    texts = [
        (title, str(name).removesuffix(".0") if isinstance(name, float) else str(name))
        for title, name in names
        if isinstance(name, str | int | float)
    ]
    return [(title, text) for title, text in texts if 0 < len(text) <= limits.MENTION_CHARACTERS][:100]


def _candidate(proposal: Proposal) -> dict[str, Any]:
    judged = {"score": round(100 * proposal.score, 2), "match": proposal.certain}
    return _described(proposal.entity) | judged | {"type": _types(proposal.entity.types)}


def _described(entity: Entity) -> dict[str, Any]:
    return {"id": entity.uri, "name": entity.label, "description": entity.abstract}


def _types(names: Sequence[str]) -> list[dict[str, str]]:
    return [{"id": name, "name": name} for name in names]


def _prefix(call: Call) -> tuple[str, int]:
    prefix = call.request.query_params.get("prefix", "")
    cursor = call.request.query_params.get("cursor") or "0"
    check_text("prefix", prefix, limits.MENTION_CHARACTERS)
    if not (cursor.isdecimal() and len(cursor) < 9 and int(cursor) <= MAX_CURSOR):
        raise InvalidInput(f"cursor: must be a whole number from 0 to {MAX_CURSOR:,}")
    return prefix, int(cursor)
