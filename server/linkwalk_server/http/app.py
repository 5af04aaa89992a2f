"""The routes."""

from importlib.resources import files

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from linkwalk.types.errors import Unauthenticated
from linkwalk_server.http import nif_calls, reconciliation
from linkwalk_server.http.calls import Handler, endpoint, refusal
from linkwalk_server.http.json_calls import JSON_CALLS
from linkwalk_server.readiness import Readiness
from linkwalk_server.service import Service

_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:",
    "X-Content-Type-Options": "nosniff",
}


def application(service: Service, readiness: Readiness) -> Starlette:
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

    def reconciling(path: str, method: str, handler: Handler) -> Route:
        """The API demands CORS. No other route allows it."""
        cors = Middleware(
            CORSMiddleware, allow_origins=["*"], allow_methods=["GET", "POST"], allow_headers=["*"]
        )
        respond = endpoint(service, method, handler, token_in_url=True)
        return Route(f"/reconcile{path}", respond, methods=["GET", "POST", "OPTIONS"], middleware=[cors])

    return Starlette(
        routes=[
            *(Route(path, page) for path in _PAGE),
            *(
                Route(
                    f"/v1/{path}",
                    endpoint(service, *call),
                    methods=["POST", "GET"] if path == "describe" else ["POST"],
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
            reconciling("", "Reconcile", reconciliation.service),
            reconciling("/suggest/entity", "SuggestEntities", reconciliation.suggest_entities),
            reconciling("/suggest/type", "SuggestTypes", reconciliation.suggest_types),
            reconciling("/preview", "Preview", reconciliation.preview),
            Route("/metrics", metrics),
            Route("/healthz", live),
            Route("/readyz", ready),
        ]
    )
