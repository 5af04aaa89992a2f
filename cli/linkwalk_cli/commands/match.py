"""`linkwalk match`"""

import sys
from contextlib import ExitStack
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices, printable, warn
from linkwalk_client.errors import InvalidInput


class Format(StrEnum):
    """The values of `--format`."""

    table = "table"
    csv = "csv"
    jsonl = "jsonl"


def match(
    queries: Annotated[Path, typer.Argument(help="CSV, TSV or Excel file with an alias or name column.")],
    names: Annotated[
        Path | None, typer.Option(help="File of formal names: id, name, and optionally aliases and type.")
    ] = None,
    kb: Annotated[str | None, typer.Option(help="Match against this knowledge base.")] = None,
    index: Annotated[Path | None, typer.Option(help="Match against an index saved earlier.")] = None,
    save_index: Annotated[Path | None, typer.Option(help="Folder to save the index in.")] = None,
    model: Annotated[Path | None, typer.Option(help="Folder written by train-matcher.")] = None,
    top: Annotated[int, typer.Option(help="Matches for each query.")] = 1,
    min_score: Annotated[
        float | None,
        typer.Option(help="Leave out matches below this. Default: 0.3, or 0 when --top is above 1."),
    ] = None,
    name_type: Annotated[str | None, typer.Option("--type", help="Match only names of this type.")] = None,
    column: Annotated[str | None, typer.Option(help="The column that holds the queries.")] = None,
    columns: Annotated[
        str,
        typer.Option(
            metavar="NAME=TITLE,...", help="The own titles of --names, such as name=Company,id=Code."
        ),
    ] = "",
    on: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Another column that both sides have. Repeatable."),
    ] = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.table,
) -> None:
    """Match messy names to a list of formal names."""
    from linkwalk.files.name_lists import columns_of, read_names
    from linkwalk.files.table import title_of
    from linkwalk.matching import DEFAULT_MIN_SCORE, Matcher, MatcherModel
    from linkwalk.matching.matcher import INDEX_LAYOUT, check_limits
    from linkwalk.matching.query_files import WRITERS, open_queries
    from linkwalk.matching.rules import match_corrected

    if [names, kb, index].count(None) != 2:
        raise InvalidInput("say what to match against: give one of --names FILE, --kb NAME and --index DIR")
    if min_score is None:
        min_score = DEFAULT_MIN_SCORE if top == 1 else 0.0
    check_limits(top, min_score)
    if save_index:
        INDEX_LAYOUT.check_replaceable(save_index)
    trained = MatcherModel.load(model) if model else None

    with open_queries(queries, column) as table, ExitStack() as stack:
        notices.print(printable(f"Matching the column {table.table.header[table.column].strip()!r}"))
        for doubt in table.doubts:
            warn(doubt)
        table.table.require(on or ())
        opened = None
        if index:
            matcher = Matcher.load(index, trained)
        elif names:
            matcher = Matcher(read_names(names, on or (), columns_of(columns)), trained)
        else:
            from linkwalk.linker.linker import Linker

            opened = stack.enter_context(stack.enter_context(Linker(kb)).request()).kb
            blocked = set(opened.entities.uri(opened.corrections.blocked))
            matcher = Matcher((name for name in opened.formal_names() if name.id not in blocked), trained)
        if not len(matcher):
            raise InvalidInput(f"{names or index or kb}: holds no names; add some below the header")
        if name_type is not None and name_type.casefold() not in matcher.types:
            known = ", ".join(sorted(matcher.types)[:10]) or "none"
            raise InvalidInput(f"no name has the type {name_type!r}; the list's types include: {known}")
        for title in on or ():
            if title_of(title) not in matcher.columns:
                cure = (
                    "save it again with --on"
                    if index
                    else "fill it in"
                    if names
                    else "import a table that has it"
                )
                raise InvalidInput(f"{names or index or kb}: no name has a value for {title!r}; {cure}")
        if save_index:
            matcher.save(save_index)
        find = partial(match_corrected, matcher, opened) if opened else matcher.match
        answers = table.answers(partial(find, top=top, type=name_type), min_score, on or ())
        WRITERS[output_format](table, answers, sys.stdout)
