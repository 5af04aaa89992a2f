"""`linkwalk candidates`"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices
from linkwalk_cli.commands import flags
from linkwalk_cli.commands.connecting import BROWSER_HINT, offer, open_linker
from linkwalk_cli.commands.printing import columns
from linkwalk_client.documents import Mention

TABLE_ROWS = 20


def candidates(
    name: str,
    kb: flags.Kb = None,
    preset: flags.PresetFlag = flags.Preset.ACCURATE,
    kind: Annotated[
        str | None, typer.Option("--type", help="person, place, organisation or another type.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(min=1, help=f"How many to list. Default: {TABLE_ROWS} in a table, else all.")
    ] = None,
    output: flags.ListingFlag = flags.Listing.TABLE,
    server: flags.Server = None,
    settings: flags.Set = None,
    matcher: flags.MatcherFolder = None,
    browser: flags.Browser = False,
    open_it: flags.Open = False,
) -> None:
    """List the entities that a name may mean, and the path to each."""
    mention = Mention(name, type=kind)
    options = flags.options_of(preset, settings)
    with open_linker(server, kb, matcher=matcher, drawn=browser or open_it) as linker:
        found = linker.candidates(mention, options)
    if output is flags.Listing.JSONL:
        for item in found[:top]:
            print(json.dumps(asdict(item)))
    elif found:
        shown = found[: top or TABLE_ROWS]
        rows = [
            (f"{row.similarity:.2f}", f"{row.pagerank:.2f}", " > ".join(row.path), row.uri) for row in shown
        ]
        print("\n".join(columns([("similarity", "PageRank", "path", "URI"), *rows])))
        if len(found) > len(shown):
            notices.print(f"{len(found) - len(shown)} more; raise --top to see them")
    else:
        notices.print("No entity has a name like that")
    if found and (browser or open_it):
        from linkwalk.linker.drawing import candidates_url

        offer(
            kb, matcher, lambda request: candidates_url(request, mention, options, top or TABLE_ROWS), open_it
        )
        notices.print(BROWSER_HINT)
