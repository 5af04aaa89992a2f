"""`linkwalk search`"""

import json
from dataclasses import asdict
from textwrap import shorten
from typing import Annotated

import typer

from linkwalk.files.table import conditions_of
from linkwalk.runtime.terminal import notices
from linkwalk_cli.commands import flags
from linkwalk_cli.commands.connecting import open_linker
from linkwalk_cli.commands.printing import columns
from linkwalk_client.options import Options

DESCRIPTION_CHARACTERS = 60


def search(
    words: Annotated[list[str], typer.Argument(help="Parts of a name, and words that describe the entity.")],
    kb: flags.Kb = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", help="Keep only this type. Repeatable.")
    ] = None,
    where: flags.Where = None,
    top: Annotated[int, typer.Option(help="How many to list.")] = 10,
    output: flags.ListingFlag = flags.Listing.TABLE,
    server: flags.Server = None,
) -> None:
    """Find entities by a few words, as a search box does."""
    with open_linker(server, kb) as linker:
        hits = linker.search(" ".join(words), Options(types=types or (), where=conditions_of(where)), top=top)
    if output is flags.Listing.JSONL:
        for hit in hits:
            print(json.dumps(asdict(hit)))
    elif hits:
        rows = [
            (
                hit.label,
                hit.uri,
                shorten(hit.description or ", ".join(hit.types), DESCRIPTION_CHARACTERS, placeholder="…"),
            )
            for hit in hits
        ]
        print("\n".join(columns([("name", "URI", "about"), *rows])))
    else:
        notices.print("No entity has those words")
