"""Turns source files into Parquet shards of facts, on every core."""

import codecs
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from linkwalk.runtime.parallel import in_parallel
from linkwalk.types.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import facts_of
from linkwalk_loader.sources.files import is_table, unpack
from linkwalk_loader.sources.ntriples import Block, blocks, read_block
from linkwalk_loader.sources.tables import read_list
from linkwalk_loader.sources.turtle import is_turtle, read_turtle

MAX_THREADS = 8  # each holds a block and its columns, about 150 MB
HEAD_BYTES = 2**16


def stage(files: Sequence[Path], folder: Path, report: Report, advance: Callable[[float], None]) -> int:
    """Write the facts of `files` into `folder`, and count them. `advance` gets shares of the whole."""

    def write(numbered: tuple[int, Block | pa.Table]) -> int:
        number, piece = numbered
        facts = facts_of(read_block(piece, report)) if isinstance(piece, Block) else piece
        pq.write_table(facts, folder / f"{number}.parquet", use_dictionary=["role", "language"])
        return len(facts)

    total = sum(path.stat().st_size for path in files) or 1
    read = partial(_pieces, report=report, advance=lambda size: advance(size / total))
    pieces = (piece for path in files for piece in read(path))
    count = sum(in_parallel(write, enumerate(pieces), min(os.cpu_count() or 1, MAX_THREADS)))
    if not count:
        first = f" (the first broken line is {report.broken[0]})" if report.broken else ""
        raise InvalidInput(f"the source holds no usable triple or row{first}; nothing was changed")
    return count


def _pieces(path: Path, report: Report, advance: Callable[[int], None]) -> Iterator[Block | pa.Table]:
    done = 0
    if is_table(path):
        yield from read_list(path)
    else:
        with unpack(path) as content:
            head = content.read(HEAD_BYTES)
        start = len(codecs.BOM_UTF8) * head.startswith(codecs.BOM_UTF8)
        with unpack(path) as content:
            turtle = is_turtle(head)
            for piece in (
                map(facts_of, read_turtle(content, report, start)) if turtle else blocks(content, start)
            ):
                yield piece
                step = max(content.position() - done, 0)
                advance(step)
                done += step
    advance(path.stat().st_size - done)
