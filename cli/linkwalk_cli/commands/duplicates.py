"""`linkwalk duplicates`"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkwalk.runtime.terminal import notices, printable, warn
from linkwalk_cli.commands.match import Format
from linkwalk_cli.commands.printing import columns as aligned
from linkwalk_client.errors import InvalidInput

if TYPE_CHECKING:
    from linkwalk.matching import Duplicate


def duplicates(
    names: Annotated[
        Path | None, typer.Argument(help="A table with a name column, and perhaps id and others.")
    ] = None,
    edges: Annotated[Path | None, typer.Argument(help="A table of related rows: source and target.")] = None,
    kb: Annotated[str | None, typer.Option(help="Search this knowledge base instead.")] = None,
    on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="Compare only this other column. Repeatable. Default: all but counts."
        ),
    ] = None,
    same: Annotated[
        str, typer.Option(metavar="COLUMN", help="Group only rows that agree in this, such as a tenant.")
    ] = "",
    columns: Annotated[
        str, typer.Option(metavar="NAME=TITLE,...", help="Your own titles, such as name=title.")
    ] = "",
    reviewed: Annotated[
        Path | None,
        typer.Option(help="An earlier CSV answer, whose decisions hold.", exists=True, dir_okay=False),
    ] = None,
    only_new: Annotated[
        bool,
        typer.Option("--only-new", help="Keep the groups of --reviewed, and compare only the other rows."),
    ] = False,
    output_format: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.table,
) -> None:
    """Find the rows of a list, or the entities of a knowledge base, that mean the same. It merges nothing."""
    from linkwalk.files.name_lists import columns_of
    from linkwalk.files.spreadsheets import write_rows
    from linkwalk.matching import find_duplicates
    from linkwalk.matching.duplicates import tables
    from linkwalk.matching.duplicates.reviewed_ids import departed_rows

    if bool(names) == bool(kb):
        raise InvalidInput("say what to search: give either a table of names or --kb NAME")
    if only_new and not reviewed:
        raise InvalidInput("--only-new needs the earlier answer, as --reviewed FILE")
    earlier = tables.read_reviewed(reviewed) if reviewed else []
    if names:
        rows = tables.read_rows(names, columns_of(columns), on or (), same)
        links, stray = tables.read_edges(edges, columns_of(columns), rows) if edges else ([], 0)
        if stray:
            warn(f"{stray:,} edges have an end that is no id or name of one row, and were left out")
    else:
        from linkwalk.linker.linker import Linker

        with Linker(kb) as linker, linker.request() as request:
            same = same or request.kb.about.tenant
            rows, links = tables.rows_of(request.kb, on or (), same)
    kinds: dict[str, str] = {}
    found = find_duplicates(rows, links, earlier, only_new=only_new, same=same, on_columns=kinds.update)
    evidence = ["name", *(title if title == kind else f"{title} ({kind})" for title, kind in kinds.items())]
    if links:
        evidence.append("neighbours")
    within = f", within each {same}" if same else ""
    notices.print(printable(f"Compared {len(rows):,} rows by {', '.join(evidence)}{within}"))
    if departed := departed_rows(earlier, rows):
        warn(
            f"decisions about {len(departed):,} rows that have left the list are dropped: {', '.join(departed[:5])}"
        )
    if output_format is Format.csv:
        write_rows(tables.answer_rows(found), sys.stdout)
    elif output_format is Format.jsonl:
        sys.stdout.writelines(
            json.dumps(vars(item), ensure_ascii=sys.stdout.isatty()) + "\n" for item in found
        )
    else:
        _print_groups(found)
    sizes = Counter(item.cluster for item in found)
    groups = sum(size > 1 for size in sizes.values())
    doubts = sum(item.verdict == "review" for item in found)
    notices.print(
        f"{groups:,} groups, with {len(found) - len(sizes):,} rows too many; {doubts:,} rows to review"
    )


def _print_groups(found: Sequence["Duplicate"]) -> None:
    """Print the groups, each under its best name, and then the rows that nearly joined one."""
    sizes = Counter(item.cluster for item in found)
    shown = [item for item in found if sizes[item.cluster] > 1 or item.verdict == "review"]
    shown.sort(key=lambda row: (sizes[row.cluster] == 1, row.best_name, row.cluster, row.id != row.cluster))
    rows = [
        (
            row.name if row.id == row.cluster else f"  {row.name}",
            row.id,
            row.verdict,
            f"{row.score:.2f}",
            row.reason,
        )
        for row in shown
    ]
    sys.stdout.writelines(f"{line}\n" for line in aligned(rows))
