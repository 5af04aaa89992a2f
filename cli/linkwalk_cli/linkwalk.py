"""The `linkwalk` command. Heavy modules are imported by the subcommand that needs them."""

import gc
import os
from importlib.metadata import version
from typing import Annotated

import typer

from linkwalk.runtime.terminal import run
from linkwalk_cli.commands import db
from linkwalk_cli.commands.annotate import annotate
from linkwalk_cli.commands.candidates import candidates
from linkwalk_cli.commands.demo import demo
from linkwalk_cli.commands.duplicates import duplicates
from linkwalk_cli.commands.evaluate import evaluate
from linkwalk_cli.commands.fit import fit
from linkwalk_cli.commands.link import link
from linkwalk_cli.commands.match import match
from linkwalk_cli.commands.mcp import mcp
from linkwalk_cli.commands.search import search
from linkwalk_cli.commands.serve import serve
from linkwalk_cli.commands.train_matcher import train_matcher

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    demo,
    link,
    annotate,
    search,
    candidates,
    match,
    duplicates,
    train_matcher,
    evaluate,
    fit,
    serve,
    mcp,
):
    app.command()(command)
app.add_typer(db.app, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        print(version("linkwalk"))
        raise typer.Exit


@app.callback()
def _linkwalk(
    _: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Say which entity each name means. Start with `linkwalk demo`; `loader` imports your own graph."""


def main() -> None:
    """Run the command `linkwalk`."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would only spin on small matrices
    gc.set_threshold(100_000)  # the imports make many objects that all stay
    try:
        run(app)
    finally:
        gc.freeze()  # and the interpreter need not walk them as it ends
