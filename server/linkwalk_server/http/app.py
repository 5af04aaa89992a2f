"""The routes."""

from collections.abc import Sequence
from importlib.resources import files

import anyio
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from linkwalk_client.errors import DeadlineExceeded, Overloaded, Unauthenticated
from linkwalk_server.access import LOOPBACK_ORIGIN, host_name
from linkwalk_server.http import correcting, nif_calls, reconciliation, spotlight
from linkwalk_server.http.calls import Handler, endpoint, refusal
from linkwalk_server.http.json_calls import JSON_CALLS
from linkwalk_server.readiness import Readiness
from linkwalk_server.service import Service

WAITING_SPOTLIGHT_CALLS = 256
_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/corrections.js": ("corrections.js", "text/javascript"),
    "/elements.js": ("elements.js", "text/javascript"),
    "/search.js": ("search.js", "text/javascript"),
    "/drawing.js": ("drawing.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:",
    "X-Content-Type-Options": "nosniff",
}


def application(
    service: Service, readiness: Readiness, hosts: frozenset[str] | None, origins: Sequence[str]
) -> Starlette:
    """Make the HTTP application.

    `hosts` are the names that it answers to, or None for any. Pages from `origins` and loopback may read replies.
    """

    def page(request: Request) -> Response:
        name, media_type = _PAGE[request.scope["route"].path]
        content = files("linkwalk_server.http").joinpath("page", name).read_bytes()
        return Response(content, media_type=media_type, headers=_PAGE_HEADERS)

    def metrics(request: Request) -> Response:
        try:
            service.authenticate(request.headers.get("authorization", ""))
        except Unauthenticated as error:
            return refusal(error)
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    async def live(_: Request) -> Response:
        return PlainTextResponse("alive\n")

    async def ready(_: Request) -> Response:
        return PlainTextResponse("not ready\n", 503) if readiness.problem else PlainTextResponse("ready\n")

    # These two APIs demand CORS. No other route allows it.
    cors = [
        Middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_origin_regex=LOOPBACK_ORIGIN,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
        )
    ]
    spotlight_places = anyio.Semaphore(-(-service.capacity.calls // 2))

    def reconciling(path: str, method: str, handler: Handler) -> Route:
        respond = endpoint(service, method, handler, token_in_url=True, any_origin=True)
        return Route(f"/reconcile{path}", respond, methods=["GET", "POST", "OPTIONS"], middleware=cors)

    def spotting(name: str, handler: Handler) -> Route:
        respond = endpoint(service, f"Spotlight{name.title()}", handler, token_in_url=True, any_origin=True)

        async def in_turn(request: Request) -> Response:
            """spaCy's client sends 128 calls at once and retries none, so these wait for a place."""
            if spotlight_places.statistics().tasks_waiting >= WAITING_SPOTLIGHT_CALLS:
                return refusal(Overloaded("too many calls are waiting; try again shortly"))
            try:
                with anyio.fail_after(service.capacity.seconds):
                    await spotlight_places.acquire()
            except TimeoutError:
                return refusal(DeadlineExceeded("the call's deadline passed while it waited for a place"))
            try:
                return await respond(request)
            finally:
                spotlight_places.release()

        return Route(f"/rest/{name}", in_turn, methods=["GET", "POST", "OPTIONS"], middleware=cors)

    return Starlette(
        routes=[
            *(Route(path, page) for path in _PAGE),
            *(
                Route(
                    f"/v1/{path}",
                    endpoint(service, *call),
                    methods=["POST", "GET"]
                    if path in ("describe", "knowledge-bases", "search")
                    else ["POST"],
                )
                for path, call in JSON_CALLS.items()
            ),
            Route(
                "/nif/link", endpoint(service, "NifLink", nif_calls.link, token_in_url=True), methods=["POST"]
            ),
            Route(
                "/nif/annotate",
                endpoint(service, "NifAnnotate", nif_calls.annotate, token_in_url=True),
                methods=["POST"],
            ),
            Route("/v1/choices", endpoint(service, "Choices", correcting.choices), methods=["POST"]),
            Route("/v1/correct", endpoint(service, "Correct", correcting.correct), methods=["POST"]),
            reconciling("", "Reconcile", reconciliation.service),
            reconciling("/suggest/entity", "SuggestEntities", reconciliation.suggest_entities),
            reconciling("/suggest/type", "SuggestTypes", reconciliation.suggest_types),
            reconciling("/suggest/property", "SuggestProperties", reconciliation.suggest_properties),
            *(spotting(name, handler) for name, handler in spotlight.ROUTES.items()),
            reconciling("/preview", "Preview", reconciliation.preview),
            Route("/metrics", metrics),
            Route("/healthz", live),
            Route("/readyz", ready),
        ],
        middleware=[Middleware(_answering_to, hosts)] if hosts else [],
    )


def _answering_to(app: ASGIApp, hosts: frozenset[str]) -> ASGIApp:
    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        name = host_name(Headers(scope=scope).get("host", "localhost"))
        cure = (
            f"this server does not answer to the name {name[:100]!r}; start it with --allow-host {name[:100]}"
        )
        answer = app if name in hosts else JSONResponse({"code": "PERMISSION_DENIED", "error": cure}, 403)
        await answer(scope, receive, send)

    return check
