"""`linkwalk annotate`"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from linkwalk.runtime.terminal import notices, printable, progress_bars, warn
from linkwalk_cli.commands import flags
from linkwalk_cli.new_names import NewNames
from linkwalk_cli.tallies import check_outputs, writing
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Failure, LinkedDocument

if TYPE_CHECKING:
    from linkwalk.annotating.mentions import Mention

NOTED_EVERY = 1000  # nodes, where there is no bar


def annotate(
    kb: flags.Kb = None,
    label: Annotated[
        str | None, typer.Option(help="The label of the nodes that hold texts. Default: a known framework's.")
    ] = None,
    text_property: Annotated[
        str | None, typer.Option(help="Their property with the text. Default: text.")
    ] = None,
    same: Annotated[
        str,
        typer.Option(
            metavar="PROPERTY", help="Link a text only to nodes that share this with it, as a tenant."
        ),
    ] = "",
    relationship: Annotated[
        str, typer.Option(metavar="TYPE", help="Default: MENTIONS, or LINKWALK_MENTIONS where that is taken.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would change, and change nothing.")
    ] = False,
    remove: Annotated[
        bool,
        typer.Option("--remove", help="Take away all that was written for this --kb, or for one --label."),
    ] = False,
    new_names: flags.NewNames = None,
    preset: flags.PresetFlag = flags.Preset.ACCURATE,
    min_confidence: flags.MinConfidence = None,
    settings: flags.Set = None,
    ranking: flags.Ranking = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Processes. Default: one for each core.")] = None,
) -> None:
    """Link the texts in your Neo4j graph, and write (text)-[:MENTIONS]->(entity). A rerun does only what changed."""
    if remove:
        _remove(kb, label, text_property, dry_run=dry_run)
        return
    from linkwalk.annotating.annotator import Annotator, Listeners
    from linkwalk.linker.linker import Linker
    from linkwalk.runtime.cores import cores

    options = flags.options_of(preset, settings, min_confidence=min_confidence)
    make_linker = partial(Linker, kb, ranking=ranking, threads=1)
    tables = {new_names: NewNames(make_linker)} if new_names else {}
    check_outputs(list(tables), [ranking] if ranking else [])

    def note(result: LinkedDocument | Failure) -> None:
        if isinstance(result, Failure):
            notices.print(printable(f"node {result.id}: {result.error}"))
            return
        for table in tables.values():
            table.add(result)

    with writing(tables), ExitStack() as stack:
        listeners = (
            Listeners(result=note, change=_print_change) if dry_run else Listeners(_progress(stack), note)
        )
        annotator = Annotator(make_linker, options, workers or cores(), dry_run, bool(tables), listeners)
        job = annotator.run(label, text_property, same, relationship)
    counts = annotator.counts
    apart = f", each for its own {job.same}" if job.same else ""
    notices.print(printable(f"The texts are in {job.label}.{job.property}{apart}"))
    if retyped := counts["retyped"]:
        print(
            f"{retyped:,} earlier mentions {'would become' if dry_run else 'became'} {printable(job.relationship)}"
        )
    print(f"{counts['linked']:,} texts linked, {counts['unchanged']:,} unchanged, {counts['gone']:,} gone")
    added = f"{counts['added']:,} {printable(job.relationship)} {'would be ' if dry_run else ''}added"
    print(f"{added}, {counts['removed']:,} removed")
    _print_own_properties(counts["with own properties"], dry_run=dry_run)
    if dry_run:
        print("Nothing was changed")
    if lost := counts["deleted entities"]:
        warn(f"{lost:,} mentions are of nodes that have gone or lost their id; run `loader refresh`")
    if refused := counts["refused"]:
        raise InvalidInput(f"{refused:,} text{'s were' if refused > 1 else ' was'} refused")


def _remove(kb: str | None, label: str | None, text_property: str | None, *, dry_run: bool) -> None:
    from linkwalk.annotating.store import Job, Store
    from linkwalk.kb.neo4j.connection import Neo4jSettings
    from linkwalk.kb.neo4j.own_graph import graph_database

    if not kb:
        raise InvalidInput("--remove needs --kb, to say whose MENTIONS go")
    with graph_database(Neo4jSettings.from_environment()) as database:
        counts = Store(database, Job(kb, label, text_property)).remove(dry_run=dry_run)
    print(
        f"{counts['mentions']:,} MENTIONS of {counts['texts']:,} texts {'would be' if dry_run else 'were'} removed"
    )
    _print_own_properties(counts["with own properties"], dry_run=dry_run)


def _print_own_properties(count: int, *, dry_run: bool) -> None:
    if count:
        print(f"{count:,} of those that {'would go have' if dry_run else 'went had'} properties of your own")


def _print_change(node: str, mention: "Mention", is_added: bool) -> None:
    line = f"{'+' if is_added else '-'} {node}  {mention.start}-{mention.end}  {mention.text!r}  ->  {mention.entity}"
    print(printable(line))


def _progress(stack: ExitStack) -> Callable[[int, int], None]:
    if not notices.is_terminal:
        return lambda done, total: (
            notices.print(f"{done:,} of {total:,} nodes") if done % NOTED_EVERY == 0 else None
        )
    bars = stack.enter_context(progress_bars())
    task = bars.add_task("Annotating", total=None)
    return lambda done, total: bars.update(task, completed=done, total=total)
