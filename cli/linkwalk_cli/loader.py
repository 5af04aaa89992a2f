"""The `loader` command. Heavy modules are imported by the subcommand that needs them."""

import sys
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices, printable, run, skipped, warn
from linkwalk.types.errors import InvalidInput

app = typer.Typer(
    help="Import, refresh and remove linkwalk's knowledge bases.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
Kb = Annotated[str, typer.Option(help="The knowledge base's name.", envvar="LINKWALK_KB")]
EMBEDDING, SOURCES = "Embedding", "Sources"


class Holds(StrEnum):
    NAMES = auto()
    TERMS = auto()
    PLACES = auto()


@app.command("import")
def import_(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(help="RDF, ontologies, tables, dumps of Wikipedia or Wikidata, or folders."),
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
    keep: Annotated[
        bool, typer.Option("--keep", help="With --update: apply it again after each refresh.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Import despite shrinking or the estimates.")
    ] = False,
    language: Annotated[
        str | None, typer.Option(help="Of the labels and of your texts. Default: the source's own, or en.")
    ] = None,
    columns: Annotated[
        str,
        typer.Option(
            metavar="NAME=TITLE,...",
            help="A table's own titles, such as name=Term,id=Code.",
            rich_help_panel=SOURCES,
        ),
    ] = "",
    classes: Annotated[
        list[str] | None,
        typer.Option(
            "--class",
            help="Keep only members of this class, such as Q5. Repeatable.",
            rich_help_panel=SOURCES,
        ),
    ] = None,
    with_article: Annotated[
        bool,
        typer.Option(
            "--with-article",
            help="Keep only Wikidata items that Wikipedia describes.",
            rich_help_panel=SOURCES,
        ),
    ] = False,
    from_graph: Annotated[
        bool, typer.Option("--from-graph", help="Read your own nodes in this Neo4j.", rich_help_panel=SOURCES)
    ] = False,
    label: Annotated[
        list[str] | None,
        typer.Option(help="With --from-graph: only nodes with it. Repeatable.", rich_help_panel=SOURCES),
    ] = None,
    name_property: Annotated[
        list[str] | None,
        typer.Option(help="With --from-graph. Default: name, title, label.", rich_help_panel=SOURCES),
    ] = None,
    id_property: Annotated[
        str | None,
        typer.Option(
            help="With --from-graph. Default: uri, id, uuid or the element id.", rich_help_panel=SOURCES
        ),
    ] = None,
    holds: Annotated[
        Holds | None,
        typer.Option(help="What the entities are. Default: learned from them.", case_sensitive=False),
    ] = None,
    encoder: Annotated[
        str, typer.Option(metavar="MODEL", help="A text encoder: a Hugging Face name or a folder.")
    ] = "",
    examples: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="GOLD", help="Learn names from gold documents. Repeatable.", exists=True, dir_okay=False
        ),
    ] = None,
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
    if (remove or dry_run or keep) and not update:
        raise InvalidInput(
            f"{'--remove' if remove else '--keep' if keep else '--dry-run'} goes with --update"
        )
    if (label or name_property or id_property) and not from_graph:
        raise InvalidInput("--label, --name-property and --id-property go with --from-graph")
    if update and (from_graph or classes or with_article or holds or encoder or examples):
        raise InvalidInput(
            "--from-graph, --class, --with-article, --holds, --encoder and --examples need a full import"
        )
    if not sources and not remove and not from_graph:
        raise InvalidInput("name a file or folder to import")
    from linkwalk.formats.gold import read_gold
    from linkwalk.store.connection import Database
    from linkwalk_cli.summary import idle_rules, summary
    from linkwalk_loader.embedding.embedder import WalkSettings
    from linkwalk_loader.importing import ImportSettings, import_sources
    from linkwalk_loader.publishing.updating.update import update_live
    from linkwalk_loader.sources.own_graph import OwnGraph
    from linkwalk_loader.sources.tables import columns_of

    titles, golds = (
        columns_of(columns),
        [gold for path in examples or () for gold in read_gold(path, skipped)],
    )
    own_graph = OwnGraph(label or (), name_property or (), id_property) if from_graph else None
    with Database() as database:
        if update:
            generation, report = update_live(
                database, sources or [], remove, kb, language, columns=titles, preview=dry_run, keep=keep
            )
        else:
            walking = WalkSettings(dimensions, walks, walk_length, window, epochs=epochs or 0, seed=seed)
            settings = ImportSettings(
                kb,
                language,
                embedder,
                vectors,
                walking,
                force,
                titles,
                classes or (),
                with_article,
                own_graph,
                golds,
                encoder,
                holds.value if holds else "",
            )
            generation, report = import_sources(database, sources or [], settings)
        report.warnings += idle_rules(database, kb)
    print("\n".join(summary(generation, report, preview=dry_run)))
    for warning in report.warnings:
        warn(warning)


@app.command()
def download(
    folder: Path,
    language: Annotated[str, typer.Option(help="A Wikipedia language code.")] = "en",
    release: Annotated[
        str | None,
        typer.Option(help="DBpedia's: 2016-10 (the default) or 2022.12.01. Wikipedia's: latest or 20261201."),
    ] = None,
    wikipedia: Annotated[
        bool, typer.Option("--wikipedia", help="Wikipedia's own dump, in place of DBpedia.")
    ] = False,
    mirror: Annotated[str | None, typer.Option(help="Another server with the same paths.")] = None,
) -> None:
    """Download a DBpedia release or a Wikipedia dump. Run it again to resume."""
    from linkwalk_loader.sources.download import download_release

    release = release or ("latest" if wikipedia else "2016-10")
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
    from linkwalk_cli.summary import idle_rules
    from linkwalk_loader.publishing.updating.update import roll_back

    with Database() as database:
        generation, report = roll_back(database, kb)
        print("\n".join([f"Knowledge base {kb!r} is back at generation {generation.id}", *report.notes]))
        for warning in (*report.warnings, *idle_rules(database, kb)):
            warn(warning)


@app.command()
def correct(
    file: Annotated[
        Path | None,
        typer.Argument(help="A table of action (pin, ignore or block), name and entity.", dir_okay=False),
    ] = None,
    kb: Kb = "default",
    remove: Annotated[bool, typer.Option("--remove", help="Take the file's rules away.")] = False,
    listing: Annotated[
        bool, typer.Option("--list", help="Print the rules as CSV. So does giving no file.")
    ] = False,
) -> None:
    """Pin a name to an entity, ignore a name, or block an entity. Rules outlive refreshes."""
    from linkwalk.formats.spreadsheets import write_rows
    from linkwalk.store.connection import Database
    from linkwalk_cli.summary import idle_rules
    from linkwalk_loader.publishing import corrections

    if remove and not file:
        raise InvalidInput("--remove needs a file of the rules to take away; --list prints them all")
    rules = corrections.read_corrections(file) if file else []
    with Database() as database:
        if file:
            stored = corrections.correct(database, kb, rules, remove=remove)
            notices.print(
                f"{'Removed' if remove else 'Stored'} {len(rules):,} rules; {kb!r} now has {len(stored):,}"
            )
        if listing or not file:
            write_rows([("action", "name", "entity"), *corrections.stored_rules(database, kb)[0]], sys.stdout)
        for warning in idle_rules(database, kb):
            warn(warning)


@app.command()
def updates(
    kb: Kb = "default",
    forget: Annotated[
        str | None, typer.Option(metavar="ID", help="Leave this one out of later refreshes.")
    ] = None,
) -> None:
    """List the updates that were made with --keep."""
    from linkwalk.store.connection import Database
    from linkwalk_loader.publishing.updating.change import forget_update, kept_updates

    with Database() as database:
        if forget:
            forget_update(database, kb, forget)
        for stored in kept_updates(database, kb):
            print(printable(f"{stored['id']}  {stored['created'][:10]}  {', '.join(stored['names'])}"))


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
