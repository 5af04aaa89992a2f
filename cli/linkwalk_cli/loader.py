"""The `loader` command. Heavy modules are imported by the subcommand that needs them."""

from pathlib import Path
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices, run, warn
from linkwalk.types.errors import InvalidInput

app = typer.Typer(
    help="Import, refresh and remove linkwalk's knowledge bases.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Kb = Annotated[str, typer.Option(help="The knowledge base's name.", envvar="LINKWALK_KB")]
EMBEDDING = "Embedding"


@app.command("import")
def import_(
    sources: Annotated[
        list[Path] | None, typer.Argument(help="RDF dumps, lists of names or edges, or folders.")
    ] = None,
    kb: Kb = "default",
    update: Annotated[
        bool, typer.Option("--update", help="Change the live knowledge base in place.")
    ] = False,
    remove: Annotated[
        Path | None, typer.Option(help="With --update: a table of id, alias, target to remove.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="With --update: say what would change, and change nothing.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Import despite shrinking or the estimates.")
    ] = False,
    language: Annotated[str, typer.Option(help="The language preferred for labels and abstracts.")] = "en",
    embedder: Annotated[
        str, typer.Option(help="deepwalk, gensim, fastrp or MODULE:FUNCTION.", rich_help_panel=EMBEDDING)
    ] = "deepwalk",
    vectors: Annotated[
        Path | None,
        typer.Option(
            help="Take vectors from a word2vec file.", exists=True, dir_okay=False, rich_help_panel=EMBEDDING
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(min=1, help="Default: 2, and more on a small graph.", rich_help_panel=EMBEDDING),
    ] = None,
    dimensions: Annotated[int, typer.Option(min=2, max=4096, rich_help_panel=EMBEDDING)] = 160,
    walks: Annotated[
        int, typer.Option(min=1, help="Walks from each entity.", rich_help_panel=EMBEDDING)
    ] = 12,
    walk_length: Annotated[int, typer.Option(min=2, max=200, rich_help_panel=EMBEDDING)] = 8,
    window: Annotated[int, typer.Option(min=1, rich_help_panel=EMBEDDING)] = 5,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, rich_help_panel=EMBEDDING)] = 0,
) -> None:
    """Import sources as a new generation, and switch to it once it is whole."""
    if (remove or dry_run) and not update:
        raise InvalidInput(f"{'--remove' if remove else '--dry-run'} goes with --update")
    if not sources and not remove:
        raise InvalidInput("name a file or folder to import")
    from linkwalk.store.connection import Database
    from linkwalk_cli.summary import summary
    from linkwalk_loader.embedding.embedder import WalkSettings
    from linkwalk_loader.importing import ImportSettings, import_sources
    from linkwalk_loader.publishing.updating.update import update_live

    with Database() as database:
        if update:
            generation, report = update_live(database, sources or [], remove, kb, language, preview=dry_run)
        else:
            walking = WalkSettings(dimensions, walks, walk_length, window, epochs=epochs or 0, seed=seed)
            settings = ImportSettings(kb, language, embedder, vectors, walking, force)
            generation, report = import_sources(database, sources or [], settings)
    print("\n".join(summary(generation, report, preview=dry_run)))
    for warning in report.warnings:
        warn(warning)


@app.command()
def download(
    folder: Path,
    language: Annotated[str, typer.Option(help="A Wikipedia language code.")] = "en",
    release: Annotated[
        str, typer.Option(help="2016-10 and the like, or a Databus version: 2022.12.01.")
    ] = "2016-10",
    mirror: Annotated[str | None, typer.Option(help="Another server with the same paths.")] = None,
) -> None:
    """Download a DBpedia release. Run it again to resume."""
    from linkwalk_loader.sources.download import download_release

    for path in download_release(folder, language, release, mirror):
        print(path)
    notices.print(f"Next: loader import {folder} --language {language}")


@app.command()
def status(kb: Annotated[str | None, typer.Option(help="Only this knowledge base.")] = None) -> None:
    """List the knowledge bases and their generations."""
    from linkwalk.store.connection import Database
    from linkwalk_loader.publishing.generations import list_generations

    with Database() as database:
        found = [
            (generation, part)
            for generation, part in list_generations(database)
            if kb in (None, generation.kb)
        ]
    for generation, part in found:
        print(
            f"{generation.kb}  {part:8}  {generation.id}  revision {generation.revision}  "
            f"{generation.entities:,} entities  {generation.links:,} links  {generation.embedder}"
        )
    if not found:
        notices.print("No knowledge base yet: run `loader import SOURCE` or `linkwalk demo`")


@app.command()
def rollback(kb: Kb = "default") -> None:
    """Make the previous generation live again. A second rollback undoes the first."""
    from linkwalk.store.connection import Database
    from linkwalk_loader.publishing.generations import locked

    with Database() as database, locked(database, kb) as generations:
        print(f"Knowledge base {kb!r} is back at generation {generations.roll_back().id}")


@app.command()
def drop(
    kb: Annotated[str, typer.Option(help="The knowledge base to delete.")],
    previous: Annotated[bool, typer.Option("--previous", help="Keep the live generation.")] = False,
) -> None:
    """Delete a knowledge base, or only the generation kept for a rollback."""
    from linkwalk.store.connection import Database
    from linkwalk_loader.publishing.generations import locked

    with Database() as database, locked(database, kb) as generations:
        generations.drop(keep_live=previous)
    print(f"Dropped the old generations of {kb!r}" if previous else f"Dropped knowledge base {kb!r}")


def main() -> None:
    run(app)
