"""`linkwalk serve`"""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from linkwalk.kb.neo4j.search_cache import DEFAULT_MEGABYTES
from linkwalk_cli.commands import flags
from linkwalk_client import limits


class Mode(StrEnum):
    """The values of `--mode`."""

    THROUGHPUT = auto()
    LATENCY = auto()


class Level(StrEnum):
    """The values of `--log-level`."""

    INFO = auto()
    WARNING = auto()
    ERROR = auto()


def _file(about: str, variable: str) -> Any:
    return typer.Option(help=about, envvar=variable, exists=True, dir_okay=False, rich_help_panel="Access")


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="For gRPC. 0 takes a free one.")] = 50051,
    http_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="For JSON, the page, Spotlight, NIF, OpenRefine and metrics."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    kb: flags.Kb = None,
    mode: Annotated[
        Mode, typer.Option(help="Many documents at once, or all cores on one.", case_sensitive=False)
    ] = Mode.THROUGHPUT,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes that link. Default: one for each core.")
    ] = None,
    deadline: Annotated[
        float, typer.Option(min=0.001, max=86_400, help="Seconds for a call that sets none.")
    ] = limits.DEADLINE_SECONDS,
    index_names: Annotated[
        bool, typer.Option("--index-names", help="Prepare for matching at the start, however many the names.")
    ] = False,
    cache_mb: Annotated[
        int, typer.Option(min=0, help="For the results of full-text searches.")
    ] = DEFAULT_MEGABYTES,
    max_calls: Annotated[int, typer.Option(min=1, help="Calls in flight at once.")] = limits.CONCURRENT_CALLS,
    ranking: flags.Ranking = None,
    matcher: flags.MatcherFolder = None,
    detector: flags.Detector = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            help="Another name to answer to on loopback. Repeatable.",
            envvar="LINKWALK_ALLOW_HOST",
            rich_help_panel="Access",
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            help="A web site, other than loopback, whose pages may read /reconcile and /rest. Repeatable.",
            envvar="LINKWALK_ALLOW_ORIGIN",
            rich_help_panel="Access",
        ),
    ] = None,
    allow_corrections: Annotated[
        bool,
        typer.Option(
            "--allow-corrections", help="Let the page pin, ignore and block.", rich_help_panel="Access"
        ),
    ] = False,
    log_level: Annotated[Level, typer.Option(case_sensitive=False)] = Level.INFO,
    tls_cert: Annotated[
        Path | None, _file("The server's certificate chain, as PEM.", "LINKWALK_TLS_CERT")
    ] = None,
    tls_key: Annotated[Path | None, _file("Its private key.", "LINKWALK_TLS_KEY")] = None,
    client_ca: Annotated[
        Path | None, _file("Demand certificates from this CA.", "LINKWALK_CLIENT_CA")
    ] = None,
    token_file: Annotated[
        Path | None, _file("Demand one of these bearer tokens.", "LINKWALK_TOKEN_FILE")
    ] = None,
) -> None:
    """Serve the linker over gRPC, and over HTTP if asked. SIGTERM lets calls in flight finish."""
    from linkwalk_server import serving
    from linkwalk_server.access import allowed_origins, read_tokens, tls_of
    from linkwalk_server.logs import configure_logs

    configure_logs(log_level)
    tls = tls_of(tls_cert, tls_key, client_ca)
    tokens = read_tokens(token_file)
    serving.serve(
        serving.ServerSettings(
            host,
            port,
            http_port,
            kb,
            mode,
            cache_mb,
            max_calls,
            ranking,
            matcher,
            tls,
            tokens,
            workers,
            deadline,
            detector,
            allow_host or (),
            index_names,
            allowed_origins(allow_origin or ()),
            allow_corrections,
        )
    )
