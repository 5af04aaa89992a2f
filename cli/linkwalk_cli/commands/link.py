"""`linkwalk link`"""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from enum import StrEnum, auto
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from linkwalk.files.corpus import (
    STANDARD_INPUT,
    Entry,
    Layout,
    corpus_files,
    read_corpus,
)
from linkwalk.files.folders import Contents
from linkwalk.files.records import Record
from linkwalk.files.table import conditions_of
from linkwalk.runtime.terminal import notices, progress_bars, skipped
from linkwalk_cli.commands import flags
from linkwalk_cli.commands.connecting import BROWSER_HINT, client_of, offer, open_linker
from linkwalk_cli.commands.linking_output import Output, Writer
from linkwalk_cli.new_names import NewNames
from linkwalk_cli.tallies import Doubts, Summary, Tally, check_outputs
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Failure, LinkedDocument


class Input(StrEnum):
    """The values of `--input-format`."""

    TEXT = auto()
    JSONL = auto()
    NIF = auto()
    HTML = auto()


def _corpus(about: str, **settings: Any) -> Any:
    return typer.Option(help=about, rich_help_panel="A corpus", **settings)


def link(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Text, HTML, PDF, DOCX, EML, JSON, NIF, tables, or folders. Default: standard input."
        ),
    ] = None,
    kb: flags.Kb = None,
    preset: flags.PresetFlag = flags.Preset.ACCURATE,
    min_confidence: flags.MinConfidence = None,
    server: flags.Server = None,
    output: Annotated[
        Output | None,
        typer.Option(
            "--format", case_sensitive=False, help="Default: JSON Lines or NIF for such input, else a table."
        ),
    ] = None,
    input_format: Annotated[
        Input | None, typer.Option(case_sensitive=False, help="Default: by the file's ending or beginning.")
    ] = None,
    alternatives: Annotated[int, typer.Option(help="Runners-up to show for each mention.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each entity won.")] = False,
    details: Annotated[
        bool, typer.Option("--details", help="Add types, descriptions and other ids.")
    ] = False,
    types: Annotated[str, typer.Option(metavar="A,B", help="Keep only entities of these types.")] = "",
    entities: Annotated[
        Path | None, typer.Option(help="Keep only the entities in this file.", exists=True, dir_okay=False)
    ] = None,
    where: flags.Where = None,
    context: Annotated[
        str, typer.Option(help="Text that is read before each document, but not linked.")
    ] = "",
    text_column: Annotated[str | None, _corpus("A table's column of texts. Default: text.")] = None,
    context_column: Annotated[
        list[str] | None, _corpus("A column or JSON field that is read, but not linked. Repeatable.")
    ] = None,
    id_column: Annotated[str | None, _corpus("A table's column of ids. Default: id, or the line.")] = None,
    summary: Annotated[
        Path | None, _corpus("Write each entity's counts to this CSV file.", dir_okay=False)
    ] = None,
    doubts: Annotated[
        Path | None, _corpus("Write the doubtful names, for `loader correct`.", dir_okay=False)
    ] = None,
    new_names: flags.NewNames = None,
    workers: Annotated[
        int | None, _corpus("Processes for a long job. Default: one for each core.", min=1)
    ] = None,
    settings: flags.Set = None,
    ranking: flags.Ranking = None,
    matcher: flags.MatcherFolder = None,
    detector: flags.Detector = None,
    browser: flags.Browser = False,
    open_it: flags.Open = False,
) -> None:
    """Link the names in documents. The status is 1 if any document was refused or only partly read."""
    from linkwalk.files.name_lists import read_uris

    piped, drawn = not paths or paths == [STANDARD_INPUT], browser or open_it
    corpus = Contents([STANDARD_INPUT], {}) if piped else corpus_files(paths or [], skipped)
    files = corpus.files
    kept = {
        "types": list(filter(None, map(str.strip, types.split(",")))),
        "entities": read_uris(entities) if entities else (),
        "where": conditions_of(where),
    }
    shown = {"alternatives": alternatives, "explain": explain, "details": details}
    writer = Writer(
        output, flags.options_of(preset, settings, min_confidence=min_confidence, **shown, **kept)
    )
    tables: list[tuple[Path | None, Tally]] = [
        (summary, Summary()),
        (doubts, Doubts()),
        (new_names, NewNames(partial(open_linker, server, kb), writer.asked.where)),
    ]
    writer.tables = {path: table for path, table in tables if path}
    inputs = [Path("/dev/stdin")] if piped else files
    check_outputs([path for path, _ in tables if path], [*inputs, *filter(None, (entities, ranking))])
    several = files != paths or len(files) > 1
    layout = Layout(
        input_format or ("table" if text_column and (piped or not several) else None),
        text_column,
        id_column,
        named=not piped and (several or output is Output.CSV or bool(doubts)),
        context_columns=context_column or (),
    )
    if piped and sys.stdin.isatty():
        notices.print("Type some text, then Ctrl-D")
    waiting: deque[tuple[Record, str]] = deque()
    offered = 0
    with ExitStack() as stack:
        documents = _documents(read_corpus(corpus, layout), context, waiting, _progress(stack, files))
        if server:
            client = client_of(server, kb, has_models=bool(ranking or matcher or detector), drawn=drawn)
            results = stack.enter_context(client).link_many(documents, writer.needed())
        else:
            _import_driver()
            from linkwalk.linker.linker import Linker
            from linkwalk.linker.processes import link_all
            from linkwalk.runtime.cores import cores

            make_linker = partial(Linker, kb, ranking=ranking, matcher=matcher, detector=detector, threads=1)
            # A program that writes a line and waits for its answer must not be read ahead of.
            if piped and not workers:
                results = link_all(make_linker, documents, writer.needed(), processes=1, batch_size=1)
            else:
                results = link_all(make_linker, documents, writer.needed(), workers or cores())
        stack.enter_context(writer.writing())
        for result in results:
            writer.write(*waiting.popleft(), result)
            if (
                drawn
                and isinstance(result, LinkedDocument)
                and any(mention.uri for mention in result.mentions)
            ):
                from linkwalk.linker.drawing import document_url

                offer(
                    kb,
                    matcher,
                    partial(document_url, linked=result, options=writer.asked),
                    open_it and not offered,
                )
                offered += 1
    if drawn:
        notices.print(BROWSER_HINT if offered else "Nothing was linked, so there is nothing to draw")
    if writer.refused:
        raise InvalidInput(f"{writer.refused:,} document{'s were' if writer.refused > 1 else ' was'} refused")
    if writer.partly_read:
        raise InvalidInput(f"pages with no text were not read in {writer.partly_read:,} of the documents")


def _import_driver() -> None:
    """Import Neo4j's driver quickly.

    Neo4j's driver imports pandas and Arrow where they are installed. That is a quarter of a short run.
    """
    unneeded = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unneeded, cast(Any, None)))
    try:
        import_module("neo4j")
    finally:
        for name in unneeded:
            del sys.modules[name]


def _progress(stack: ExitStack, files: Sequence[Path]) -> Callable[[int, int], None]:
    """Return a function that takes the bytes and documents read so far. Answers on the same terminal show no bar."""
    if files == [STANDARD_INPUT] or sys.stdout.isatty():
        return lambda *_: None
    if not notices.is_terminal:
        return lambda _, count: notices.print(f"{count:,} documents") if count % 1000 == 0 else None
    bars = stack.enter_context(progress_bars())
    task = bars.add_task("Linking", total=sum(path.stat().st_size for path in files) or 1)
    return lambda size, count: bars.update(task, completed=size, description=f"{count:,} documents")


def _documents(
    entries: Iterator[Entry],
    context: str,
    waiting: deque[tuple[Record, str]],
    reach: Callable[[int, int], None],
) -> Iterator[Document | Failure]:
    """Yield each document, and queue its record for the writer."""
    for count, (record, form, position) in enumerate(entries, start=1):
        waiting.append((record, form))
        reach(position, count)
        document = record.document
        if context and isinstance(document, Document):
            document = replace(document, context=f"{context}\n\n{document.context}".strip())
        yield document
