"""Writes what `linkwalk link` has found."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import Path

from linkwalk.files.own_tables import MENTION_COLUMNS
from linkwalk.files.records import Record
from linkwalk.files.spreadsheets import write_rows
from linkwalk.runtime.terminal import notices, printable
from linkwalk_cli import tallies
from linkwalk_cli.commands.printing import links_table
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options
from linkwalk_client.results import Failure, LinkedDocument


class Output(StrEnum):
    """The values of `--format`."""

    TABLE = auto()
    JSONL = auto()
    NIF = auto()
    CSV = auto()


@dataclass
class Writer:
    """Writes each document's answer, and fills the tables about the whole corpus.

    `asked` is what the user wants to see. The tables may need more of the linker.
    """

    output: Output | None
    asked: Options
    tables: dict[Path, tallies.Tally] = field(default_factory=dict)
    refused: int = 0
    partly_read: int = 0

    def needed(self) -> Options:
        """Return the options that were asked for, with whatever more the outputs need."""
        kinds = set(map(type, self.tables.values()))
        return replace(
            self.asked,
            details=self.asked.details or self.output is Output.CSV or tallies.Summary in kinds,
            alternatives=max(self.asked.alternatives, tallies.ALTERNATIVES * (tallies.Doubts in kinds)),
        )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open the outputs, and finish them when the block ends."""
        with tallies.writing(self.tables):
            if self.output is Output.CSV:
                write_rows([MENTION_COLUMNS], sys.stdout)
            yield

    def write(self, record: Record, form: str, result: LinkedDocument | Failure) -> None:
        """Write one document's answer, or report that it was refused."""
        self.output = self.output or (Output(form) if form in ("jsonl", "nif") else Output.TABLE)
        where = ", ".join(
            f"{what} {which}" for what, which in (("line", record.line), ("document", result.id)) if which
        )
        if isinstance(result, LinkedDocument):
            for table in self.tables.values():
                table.add(result)
            result = self._as_asked(result) if self.tables and self.output is not Output.CSV else result
        try:
            self._print(record, result, where)
        except InvalidInput as error:
            result = Failure(result.id, str(error))
        sys.stdout.flush()
        if isinstance(result, Failure):
            self.refused += 1
            notices.print(printable(f"{where or 'the text'}: {result.error}"))
        elif record.unread:
            self.partly_read += 1
            notices.print(printable(f"{where or 'the text'}: {record.unread}"))

    def _print(self, record: Record, result: LinkedDocument | Failure, where: str) -> None:
        if self.output is Output.JSONL:
            from linkwalk.files.jsonl import answered, dump

            sys.stdout.buffer.write(f"{dump(answered(record.fields, result))}\n".encode())
        elif isinstance(result, Failure):
            return
        elif self.output is Output.CSV:
            write_rows(tallies.mention_rows(result), sys.stdout)
        elif self.output is Output.TABLE:
            print(links_table(result, where))
        else:
            from linkwalk.files.nif import write_nif

            sys.stdout.buffer.write(write_nif(result, record.line).encode())

    def _as_asked(self, linked: LinkedDocument) -> LinkedDocument:
        links = [
            replace(link, alternatives=link.alternatives[: self.asked.alternatives])
            for link in linked.mentions
        ]
        if not self.asked.details:
            links = [replace(link, types=(), description="", same_as=()) for link in links]
        return replace(linked, mentions=tuple(links))
