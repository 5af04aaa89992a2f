"""How a subcommand reaches a linker, and Neo4j Browser."""

import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import linkwalk
from linkwalk.runtime.terminal import notices
from linkwalk_client.errors import InvalidInput

if TYPE_CHECKING:
    from linkwalk.linker.request import Request


def open_linker(
    server: str | None,
    kb: str | None,
    matcher: Path | None = None,
    drawn: bool = False,
) -> "linkwalk.Linker | linkwalk.Client":
    """Return a client if a server is named, and otherwise a linker in this process."""
    if not server:
        return linkwalk.Linker(kb, matcher=matcher)
    return client_of(server, kb, has_models=bool(matcher), drawn=drawn)


def client_of(server: str, kb: str | None, *, has_models: bool, drawn: bool) -> "linkwalk.Client":
    """Return a client, or refuse flags that a server cannot follow."""
    if has_models:
        raise InvalidInput("with --server, give --ranking, --matcher and --detector to `linkwalk serve`")
    if drawn:
        raise InvalidInput("a Browser link needs Neo4j itself; leave out --server")
    return linkwalk.Client(server, kb)


BROWSER_HINT = (
    "`linkwalk db status --show-password` signs you in. Run the link that `linkwalk db style` prints first: "
    "it captions each node with its title, and adds colours."
)


def offer(kb: str | None, matcher: Path | None, url_of: "Callable[[Request], str]", open_it: bool) -> None:
    """Print a Browser link on standard error, and open it if asked."""
    from linkwalk.linker.linker import Linker

    with Linker(kb, matcher=matcher) as linker, linker.request() as request:
        url = url_of(request)
    notices.print(f"In Neo4j Browser: {url}")
    if open_it and not webbrowser.open(url):
        notices.print("No web browser could be opened here; copy the link")
