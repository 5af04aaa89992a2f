"""Turns source files into Parquet shards of facts, on every core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk.types.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import facts_of
from linkwalk_loader.sources.files import Unpacked, is_table, unpack
from linkwalk_loader.sources.ntriples import Block, IsTurtle, blocks, read_block
from linkwalk_loader.sources.tables import read_list
from linkwalk_loader.sources.turtle import read_turtle

MAX_THREADS = 8  # each holds a block and its columns, about 150 MB
SHARD_FACTS = 100_000

Piece = Block | pa.Table
Reader = Callable[[Unpacked, Report], Iterable[Piece]]


def stage(files: Sequence[Path], folder: Path, report: Report, advance: Callable[[float], None]) -> int:
    """Write the facts of `files` into `folder`, and count them. `advance` gets shares of the whole."""
    total = sum(path.stat().st_size for path in files) or 1
    count = 0
    for number, path in enumerate(files):
        shards = _Shards(path, folder / str(number), lambda size: advance(size / total))
        if is_table(path):
            count += shards.write(lambda content, _: read_list(content.path), report)
            continue
        try:
            count += shards.write(lambda content, _: blocks(content), report)
        except IsTurtle:
            count += shards.write(lambda content, own: map(facts_of, read_turtle(content, own)), report)
    if not count:
        first = f" (the first broken line is {report.broken[0]})" if report.broken else ""
        raise InvalidInput(f"the source holds no usable triple or row{first}; nothing was changed")
    return count


@dataclass
class _Shards:
    """The Parquet files of one source file. Writing them again replaces an attempt that was given up."""

    source: Path
    stem: Path
    advance: Callable[[int], None]
    _done: int = 0

    def write(self, read: Reader, report: Report) -> int:
        def write(numbered: tuple[int, Piece]) -> int:
            number, piece = numbered
            facts = facts_of(read_block(piece, own)) if isinstance(piece, Block) else piece
            pq.write_table(facts, f"{self.stem}-{number}.parquet", use_dictionary=["role", "language"])
            return len(facts)

        for shard in self.stem.parent.glob(f"{self.stem.name}-*"):
            shard.unlink()
        own, count = Report(), 0
        with unpack(self.source) as content:
            for written in in_parallel(
                write, enumerate(_gathered(read(content, own))), min(cores(), MAX_THREADS)
            ):
                count += written
                self._reach(content.position())
        self._reach(self.source.stat().st_size)
        report.include(own)
        return count

    def _reach(self, position: int) -> None:
        self.advance(max(position - self._done, 0))
        self._done = max(position, self._done)


def _gathered(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Small tables are joined, since each piece becomes a file."""
    waiting: list[pa.Table] = []
    size = 0
    for piece in pieces:
        if isinstance(piece, Block):
            yield piece
            continue
        waiting.append(piece)
        size += len(piece) + 1
        if size >= SHARD_FACTS:
            yield pa.concat_tables(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting)
