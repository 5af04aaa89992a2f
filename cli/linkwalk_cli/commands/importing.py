"""`loader import`, `loader refresh` and `loader export`"""

from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any

import typer

from linkwalk_client.errors import InvalidInput

Kb = Annotated[str, typer.Option(help="The knowledge base's name.", envvar="LINKWALK_KB")]
Force = Annotated[bool, typer.Option("--force", help="Import despite shrinking or the estimates.")]
EMBEDDING = "Embedding"
SOURCES = "Sources"


class Holds(StrEnum):
    """The values of `--holds`."""

    NAMES = auto()
    TERMS = auto()
    MIXED = auto()
    PLACES = auto()


def _embedding(about: str, least: int, most: int | None = None) -> Any:
    return typer.Option(min=least, max=most, help=about, rich_help_panel=EMBEDDING)


def import_(
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            help="RDF, ontologies, tables, dumps of Wikipedia or Wikidata, folders, or an export."
        ),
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
    force: Force = False,
    clear: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SETTING", help="Do not inherit this from the last import, or `all`. Repeatable."
        ),
    ] = None,
    language: Annotated[
        str | None, typer.Option(help="Of the labels and of your texts. Default: the source's own, or en.")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(
            metavar="NAME=TITLE,...",
            help="A table's own titles, such as name=Term,id=Code.",
            rich_help_panel=SOURCES,
        ),
    ] = None,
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
        bool, typer.Option("--from-graph", help="Read your own nodes in Neo4j.", rich_help_panel=SOURCES)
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
        list[str] | None,
        typer.Option(
            metavar="[LABEL.]PROPERTY",
            help="With --from-graph. Repeatable. Default: uri, id, uuid, uniqueness constraints, or element ids.",
            rich_help_panel=SOURCES,
        ),
    ] = None,
    column_property: Annotated[
        list[str] | None,
        typer.Option(
            help="With --from-graph: a property that filters, explanations and exports may show. Repeatable.",
            rich_help_panel=SOURCES,
        ),
    ] = None,
    holds: Annotated[
        Holds | None,
        typer.Option(help="What the entities are. Default: learned from them.", case_sensitive=False),
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="MODEL", help="A text encoder: a Hugging Face name or a folder.")
    ] = None,
    word_vectors: Annotated[
        Path | None,
        typer.Option(
            help="A folder in model2vec's form. Default: English ones.", exists=True, file_okay=False
        ),
    ] = None,
    examples: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="GOLD", help="Learn names from gold documents. Repeatable.", exists=True, dir_okay=False
        ),
    ] = None,
    embedder: Annotated[
        str | None,
        typer.Option(
            help="deepwalk (the default), gensim, fastrp or MODULE:FUNCTION.", rich_help_panel=EMBEDDING
        ),
    ] = None,
    vectors: Annotated[
        Path | None,
        typer.Option(
            help="Take vectors from a word2vec file.", exists=True, dir_okay=False, rich_help_panel=EMBEDDING
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option(
            min=1, help="Default: 2; more on a small graph, 1 on a huge one.", rich_help_panel=EMBEDDING
        ),
    ] = None,
    dimensions: Annotated[int | None, _embedding("Default: 160.", 2, 4096)] = None,
    walks: Annotated[int | None, _embedding("Walks from each entity. Default: 12.", 1)] = None,
    walk_length: Annotated[int | None, _embedding("Default: 8.", 2, 200)] = None,
    window: Annotated[int | None, _embedding("Default: 5.", 1)] = None,
    seed: Annotated[int | None, _embedding("Default: 0.", 0, 2**32 - 1)] = None,
) -> None:
    """Import sources as a new generation, and switch to it once it is whole. Earlier settings carry over."""
    flags = dict(locals())
    from linkwalk_loader.exports.archive import is_export
    from linkwalk_loader.recipe import SETTINGS, flag_of, settings_named

    given = {name: flags[name] for name in SETTINGS if flags[name] is not None and flags[name] is not False}
    if not update:
        for name in ("remove", "keep", "dry_run"):
            if flags[name]:
                raise InvalidInput(f"{flag_of(name)} goes with --update")
        if any(map(is_export, sources or ())):
            if len(sources or ()) > 1 or len(given) > 1 or clear:
                raise InvalidInput(
                    "an export has its own settings; import it alone, with only --kb and --force"
                )
            _import_export(kb, given["sources"][0], force=force)
            return
        _import(kb, given, settings_named(clear or ()), force=force)
        return
    if not sources and not remove:
        raise InvalidInput("name a file or folder to import")
    used = ("sources", "language", "columns") if sources else ()
    if unused := [name for name in (*given, *filter(flags.get, ("force", "clear"))) if name not in used]:
        verb = "needs" if len(unused) == 1 else "need"
        raise InvalidInput(f"{', '.join(map(flag_of, unused))} {verb} a full import, without --update")

    from linkwalk.files.name_lists import columns_of
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_cli.summary import print_summary
    from linkwalk_loader.publishing.updating.update import update_live

    titles = columns_of(columns or "")
    with Database() as database:
        updated = update_live(
            database, sources or [], remove, kb, language, columns=titles, preview=dry_run, keep=keep
        )
        print_summary(database, *updated, preview=dry_run)


def refresh(kb: Kb = "default", force: Force = False) -> None:
    """Repeat a knowledge base's last import, with the same sources and settings."""
    _import(kb, {}, (), force=force)


def _import(kb: str, given: Mapping[str, Any], cleared: Collection[str], *, force: bool) -> None:
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_cli.summary import print_summary
    from linkwalk_loader.importing import import_sources

    with Database() as database:
        print_summary(database, *import_sources(database, kb, given, cleared, force=force))


def _import_export(kb: str, path: Path, *, force: bool) -> None:
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_cli.summary import print_summary
    from linkwalk_loader.exports.restoring import restore

    with Database() as database:
        print_summary(database, *restore(database, kb, path, force=force))


def export(
    file: Annotated[Path, typer.Argument(help="The file to write, such as films.linkwalk.", dir_okay=False)],
    kb: Kb = "default",
) -> None:
    """Write a knowledge base with its rules, kept updates, recipe and ranking to one file, for `loader import`."""
    from linkwalk.kb.neo4j.connection import Database
    from linkwalk_loader.exports.exporting import export_live

    with Database() as database:
        generation = export_live(database, kb, file)
    print(f"Wrote {generation.entities:,} entities of {kb!r} to {file} ({file.stat().st_size / 1e6:,.1f} MB)")
