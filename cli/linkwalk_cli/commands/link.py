"""`linkwalk link`"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from linkwalk.runtime.terminal import notices, printable
from linkwalk.types.documents import Document
from linkwalk.types.errors import InvalidInput
from linkwalk.types.results import Failure, LinkedDocument
from linkwalk_cli.commands import flags
from linkwalk_cli.commands.reaching import offer, open_linker
from linkwalk_cli.commands.tables import links_table

if TYPE_CHECKING:
    from linkwalk.formats.jsonl import Record


class Input(StrEnum):
    TEXT = auto()
    JSONL = auto()
    NIF = auto()


class Output(StrEnum):
    TABLE = auto()
    JSONL = auto()
    NIF = auto()


def link(
    file: Annotated[
        Path, typer.Argument(help="Plain text, JSON Lines or NIF. Default: standard input.")
    ] = Path("-"),
    kb: flags.Kb = None,
    preset: flags.PresetFlag = flags.Preset.ACCURATE,
    min_confidence: flags.MinConfidence = None,
    server: flags.Server = None,
    output: Annotated[
        Output | None,
        typer.Option(
            "--format", case_sensitive=False, help="Default: that of the input, and a table for text."
        ),
    ] = None,
    input_format: Annotated[
        Input | None, typer.Option(case_sensitive=False, help="Default: by the file's ending or beginning.")
    ] = None,
    alternatives: Annotated[int, typer.Option(help="Runners-up to show for each mention.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each entity won.")] = False,
    settings: flags.Set = None,
    ranking: flags.Ranking = None,
    matcher: flags.MatcherFolder = None,
    browser: flags.Browser = False,
    open_it: flags.Open = False,
) -> None:
    """Link the names in documents. The status is 1 if any document was refused."""
    from linkwalk.formats.reading import format_of, read_documents

    options = flags.options_of(
        preset, settings, min_confidence=min_confidence, alternatives=alternatives, explain=explain
    )
    if str(file) == "-" and sys.stdin.isatty():
        notices.print("Type some text, then Ctrl-D")
    records: deque[Record] = deque()
    refused = 0
    with (
        cast(BufferedReader, sys.stdin.buffer) if str(file) == "-" else file.open("rb") as stream,
        open_linker(server, kb, ranking, matcher, browser or open_it) as linker,
    ):
        form = input_format or Input(format_of(stream, file.name))
        output = output or (Output.TABLE if form is Input.TEXT else Output(form))
        for number, result in enumerate(
            linker.link_many(_remembered(read_documents(stream, form), records), options)
        ):
            refused += not _write(records.popleft(), result, output)
            if (browser or open_it) and isinstance(result, LinkedDocument):
                from linkwalk.store.browser import document_url

                offer(
                    kb, matcher, partial(document_url, linked=result, options=options), open_it and not number
                )
    if refused:
        raise InvalidInput(f"{refused:,} document{'s were' if refused > 1 else ' was'} refused")


def _remembered(records: Iterable["Record"], waiting: "deque[Record]") -> Iterator[Document | Failure]:
    for record in records:
        waiting.append(record)
        yield record.document


def _write(record: "Record", result: LinkedDocument | Failure, output: Output) -> bool:
    from linkwalk.formats.jsonl import answered, dump
    from linkwalk.formats.nif import write_nif

    where = ", ".join(
        f"{what} {which}" for what, which in (("line", record.line), ("document", result.id)) if which
    )
    if output is Output.JSONL:
        sys.stdout.buffer.write(f"{dump(answered(record.fields, result))}\n".encode())
    elif isinstance(result, LinkedDocument) and output is Output.TABLE:
        print(links_table(result, where))
    elif isinstance(result, LinkedDocument):
        try:
            sys.stdout.buffer.write(write_nif(result, record.line).encode())
        except InvalidInput as error:
            result = Failure(result.id, str(error))
    sys.stdout.flush()
    if isinstance(result, Failure):
        notices.print(printable(f"{where or 'the text'}: {result.error}"))
    return isinstance(result, LinkedDocument)
