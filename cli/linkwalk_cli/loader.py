"""The `loader` command. Heavy modules are imported by the subcommand that needs them."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices, printable, run, warn
from linkwalk_cli.commands.importing import Kb, export, import_, refresh
from linkwalk_client.errors import InvalidInput

app = typer.Typer(
    help="Import, refresh and remove linkwalk's knowledge bases.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("import")(import_)
app.command()(refresh)
app.command()(export)


@app.command()
def download(
    folder: Path,
    language: Annotated[str, typer.Option(help="A Wikipedia language code.")] = "en",
    release: Annotated[
        str | None,
        typer.Option(
            help="DBpedia's: 2016-10 (the default) or 2022.12.01. Wikipedia's: latest or 2026-12-01."
        ),
    ] = None,
    wikipedia: Annotated[
        bool, typer.Option("--wikipedia", help="Wikipedia's own dump, in place of DBpedia.")
    ] = False,
    mirror: Annotated[str | None, typer.Option(help="Another server with the same paths.")] = None,
    contact: Annotated[
        str,
        typer.Option(envvar="LINKWALK_CONTACT", help="Your e-mail address or URL, which Wikimedia asks for."),
    ] = "",
) -> None:
    """Download a DBpedia release or a Wikipedia dump. Run it again to resume."""
    from linkwalk_loader.sources.download import download_release

    release = release or ("latest" if wikipedia else "2016-10")
    if wikipedia and not (contact or mirror):
        notices.print("Wikimedia may slow or refuse a client that gives no contact; set one with --contact")
    for path in download_release(folder, language, release, mirror, contact):
        print(path)
    notices.print(f"Next: loader import {folder} --language {language}")


@app.command()
def status(kb: Annotated[str | None, typer.Option(help="Only this knowledge base.")] = None) -> None:
    """List the knowledge bases and their generations."""
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk.kb.neo4j.stored_model import has_model
    from linkwalk_loader.publishing.generations import list_generations
    from linkwalk_loader.recipe import Recipe

    with Database() as database:
        found = [
            (generation, part)
            for generation, part in list_generations(database)
            if kb in (None, generation.kb)
        ]
        fitted = {generation.kb for generation, _ in found if has_model(database, generation.kb)}
    for generation, part in found:
        print(
            f"{generation.kb}  {part:8}  {generation.id}  revision {generation.revision}  "
            f"{generation.entities:,} entities  {generation.links:,} links  {generation.embedder}"
        )
        if part == "live" and generation.recipe:
            print(printable(f"  made by: {Recipe.of(generation).command()}"))
        if part == "live" and generation.kb in fitted:
            print("  ranked by a model that `linkwalk fit` stored")
    if not found:
        notices.print("No knowledge base yet: run `loader import SOURCE` or `linkwalk demo`")


@app.command()
def rollback(kb: Kb = "default") -> None:
    """Make the previous generation live again. A second rollback undoes the first."""
    from linkwalk.kb.neo4j.connection import Database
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
        typer.Argument(
            help="A table of action (pin, ignore, block or block-branch), name and entity.", dir_okay=False
        ),
    ] = None,
    kb: Kb = "default",
    remove: Annotated[bool, typer.Option("--remove", help="Take the file's rules away.")] = False,
    listing: Annotated[
        bool, typer.Option("--list", help="Print the rules as CSV. So does giving no file.")
    ] = False,
) -> None:
    """Pin a name to an entity, ignore a name, or block an entity or all below it. Rules outlive refreshes."""
    from linkwalk.files.spreadsheets import write_rows
    from linkwalk.kb.neo4j import rules as store
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_cli.summary import idle_rules, named_rules
    from linkwalk_loader.publishing.corrections import read_corrections

    if remove and not file:
        raise InvalidInput("--remove needs a file of the rules to take away; --list prints them all")
    rules = read_corrections(file) if file else []
    with Database() as database:
        if file:
            stored = store.correct(database, kb, () if remove else rules, rules if remove else ()).rules
            notices.print(
                f"{'Removed' if remove else 'Stored'} {len(rules):,} rules; {kb!r} now has {len(stored):,}"
            )
            for line in named_rules(rules, stored):
                notices.print(printable(line))
        if listing or not file:
            write_rows(
                [
                    ("action", "name", "entity"),
                    *(rule[:3] for rule in store.stored_rules(database, kb)[0]),
                ],
                sys.stdout,
            )
        for warning in idle_rules(database, kb):
            warn(warning)


@app.command()
def merge(
    file: Annotated[Path, typer.Argument(help="A CSV answer of `linkwalk duplicates --kb`.", dir_okay=False)],
    kb: Kb = "default",
    safe: Annotated[bool, typer.Option("--safe", help="Also take the rows whose verdict is safe.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and change nothing.")
    ] = False,
) -> None:
    """Make each row whose decision is `same` an alias of its group's entity. This is kept, as `updates` lists."""
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_cli.summary import print_summary
    from linkwalk_loader.publishing.updating.update import update_live

    with Database() as database:
        generation, report = update_live(
            database, [], None, kb, merges=file, safe_merges=safe, preview=dry_run, keep=True
        )
        print_summary(database, generation, report, preview=dry_run)
    if not dry_run:
        print(
            f"To undo it: loader updates --kb {kb} --forget {generation.kept[-1]} && loader refresh --kb {kb}"
        )


@app.command()
def updates(
    kb: Kb = "default",
    forget: Annotated[
        str | None, typer.Option(metavar="ID", help="Leave this one out of later refreshes.")
    ] = None,
) -> None:
    """List the updates that were made with --keep."""
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_loader.publishing.updating.stored import forget_update, kept_updates

    with Database() as database:
        if forget:
            from linkwalk.annotating.same_as import remove_merges

            if removed := remove_merges(database, kb, forget):
                print(f"Deleted {removed:,} SAME_AS from your graph")
            forget_update(database, kb, forget)
        for stored in kept_updates(database, kb):
            print(printable(f"{stored.id}  {stored.created[:10]}  {', '.join(stored.names)}"))


@app.command()
def drop(
    kb: Annotated[str, typer.Option(help="The knowledge base to delete.")],
    previous: Annotated[bool, typer.Option("--previous", help="Keep the live generation.")] = False,
    ranking: Annotated[
        bool, typer.Option("--ranking", help="Delete only what `linkwalk fit` stored.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Delete its rules, kept updates and ranking too.")
    ] = False,
) -> None:
    """Delete a knowledge base, or only the generation kept for a rollback, or only its stored ranking."""
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk.kb.neo4j.stored_model import has_model, store_model
    from linkwalk_cli.summary import own_work
    from linkwalk_loader.publishing.generations import locked
    from linkwalk_loader.workspace import work_folder

    with Database() as database, locked(database, kb) as generations:
        if ranking:
            if previous or not has_model(database, kb):
                raise InvalidInput(
                    "--ranking goes without --previous" if previous else f"{kb!r} has no stored ranking"
                )
            store_model(database, kb, None)
            print(f"Dropped the ranking of {kb!r}, which uses the shipped one again")
            return
        work = "" if previous else own_work(database, kb)
        if work and not force:
            raise InvalidInput(
                f"{kb!r} has {work}, which no import brings back; `loader correct --list` and `loader updates` "
                "list them, and --force deletes them too. Nothing was changed"
            )
        if not previous:
            shutil.rmtree(work_folder(generations), ignore_errors=True)
        generations.drop(keep_live=previous)
    if previous:
        print(f"Dropped the old generations of {kb!r}")
    else:
        print(f"Dropped knowledge base {kb!r}{f', with {work}' if work else ''}")


def main() -> None:
    """Run the command `loader`."""
    run(app)
