"""How a subcommand reaches a linker, and Neo4j Browser."""

import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import linkwalk
from linkwalk.runtime.terminal import notices
from linkwalk.types.errors import InvalidInput

if TYPE_CHECKING:
    from linkwalk.linking.session import Session


def open_linker(
    server: str | None,
    kb: str | None,
    ranking: Path | None = None,
    matcher: Path | None = None,
    drawn: bool = False,
) -> "linkwalk.Linker | linkwalk.Client":
    if not server:
        return linkwalk.Linker(kb, ranking=ranking, matcher=matcher)
    if ranking or matcher:
        raise InvalidInput("with --server, give --ranking and --matcher to `linkwalk serve`")
    if drawn:
        raise InvalidInput("a Browser link needs Neo4j itself; leave out --server")
    return linkwalk.Client(server, kb)


def offer(kb: str | None, matcher: Path | None, url_of: "Callable[[Session], str]", open_it: bool) -> None:
    """Print a Browser link on standard error, and open it if asked."""
    from linkwalk.linking.engine import Engine

    with Engine(kb, matcher=matcher) as engine, engine.session() as session:
        url = url_of(session)
    notices.print(f"In Neo4j Browser: {url}")
    if open_it and not webbrowser.open(url):
        notices.print("No web browser could be opened here; copy the link")
