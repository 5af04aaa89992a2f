"""Flags that several subcommands share."""

from dataclasses import fields
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options


class Preset(StrEnum):
    """The values of `--preset`."""

    ACCURATE = auto()
    FAST = auto()
    PAPER = auto()


class Listing(StrEnum):
    """The forms in which a list can be printed."""

    TABLE = auto()
    JSONL = auto()


Kb = Annotated[
    str | None,
    typer.Option(help="The knowledge base. Default: `default`, or the only one.", envvar="LINKWALK_KB"),
]
PresetFlag = Annotated[Preset, typer.Option("--preset", case_sensitive=False)]
ListingFlag = Annotated[Listing, typer.Option("--format", case_sensitive=False)]
MinConfidence = Annotated[float | None, typer.Option(help="Give no link below this. 0 always links.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Any other option, such as candidates=20."),
]
Server = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Call a running `linkwalk serve`.")]
Ranking = Annotated[
    Path | None, typer.Option(help="A file from `linkwalk fit`.", exists=True, dir_okay=False)
]
MatcherFolder = Annotated[
    Path | None,
    typer.Option("--matcher", help="A folder from `linkwalk train-matcher`.", exists=True, file_okay=False),
]
Detector = Annotated[
    str | None, typer.Option(metavar="MODULE:FUNCTION", help="Your own way of finding mentions.")
]
Browser = Annotated[bool, typer.Option("--browser", help="Print a Neo4j Browser link that draws the answer.")]
Open = Annotated[bool, typer.Option("--open", help="Open that link.")]
NewNames = Annotated[
    Path | None,
    typer.Option(
        help="Write the names that the knowledge base lacks, for `loader import --update`.", dir_okay=False
    ),
]
GoldFiles = Annotated[
    list[Path], typer.Argument(help="JSON Lines or NIF files.", exists=True, dir_okay=False)
]


Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE", help="Leave out entities that do not fit. Also >= and <=. Repeatable."
    ),
]


def options_of(preset: Preset, settings: list[str] | None, **flags: Any) -> Options:
    """Return the options that the flags and each `--set NAME=VALUE` give."""
    known = {field.name for field in fields(Options)} - {
        "preset",
        "explain",
        "details",
        "types",
        "entities",
        "where",
    }
    given: dict[str, Any] = {}
    for setting in settings or ():
        name, _, value = (part.strip() for part in setting.partition("="))
        name = name.lower().replace("-", "_")
        if name not in known or not value:
            raise InvalidInput(f"--set {setting}: give NAME=VALUE, with one of {', '.join(sorted(known))}")
        given[name] = value if name in ("similarity", "global_score") else _number(value)
    return Options(preset=preset.value, **flags | given)


def _number(text: str) -> object:
    """Options refuses, by its name, a value that is still text."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
