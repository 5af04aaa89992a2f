"""The Parquet files of one source file, with a checkpoint that lets a later import go on from the last of them."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b, file_digest
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from linkwalk.files.outputs import replacing
from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import Role
from linkwalk_loader.sources.files import unpack
from linkwalk_loader.sources.processes import in_processes
from linkwalk_loader.sources.reading import Piece, Reader, Reading, Work

FORMAT = 2  # part of each file's name, so that another version's are never read
MAX_THREADS = 8  # each holds a block and its columns, about 150 MB
SHARD_FACTS = 100_000
SHARD_BYTES = 32 * 2**20


@dataclass
class Checkpoint:
    """How far a file has been read. `report` has what the written `pieces` skipped."""

    pieces: int = 0
    shards: int = 0
    facts: int = 0
    finished: bool = False
    report: Report = field(default_factory=Report)


class Shard(NamedTuple):
    """The facts of some pieces. `pieces` counts those that were `Work`, which alone can be skipped."""

    facts: pa.Table
    pieces: int
    report: Report


class Shards:
    """The files are named after the source's path and content, and after the settings that reading depends on."""

    def __init__(self, source: Path, reading: Reading) -> None:
        self.source = source
        self._reading = reading
        settings = vars(reading) | {"report": None, "scratch": None}
        with source.open("rb") as file:
            content = file_digest(file, "sha256").digest()
        read_from = FORMAT, version("linkwalk"), source.resolve(), content, settings
        self.stem = reading.scratch / blake2b(repr(read_from).encode(), digest_size=12).hexdigest()
        self._record = self.stem.with_name(f"{self.stem.name}-checkpoint.json")
        self.checkpoint = Checkpoint()
        if self._record.exists():
            stored = json.loads(self._record.read_bytes())
            self.checkpoint = Checkpoint(**stored | {"report": Report.from_stored(stored["report"])})

    def write(self, read: Reader, reached: Callable[[int], None]) -> None:
        """Read what is left of the source. `reached` is told how many of its bytes have been read."""
        done = self.checkpoint
        if done.finished:
            return
        if not done.pieces:
            done = self.forget()
        reading = replace(self._reading, report=Report(), is_resumed=done.pieces > 0)
        with unpack(self.source) as content:
            for shard in written(islice(read(content, reading), done.pieces, None), self.stem, done.shards):
                done.pieces += shard.pieces
                done.shards += 1
                done.facts += len(shard.facts)
                done.report.include(shard.report)
                if shard.pieces:
                    self._save()
                reached(content.position())
        done.report.include(reading.report)
        done.finished = True
        self._save()

    def forget(self) -> Checkpoint:
        """Delete what has been written, and return the empty checkpoint."""
        self._record.unlink(missing_ok=True)
        for path in self._files():
            path.unlink()
        self.checkpoint = Checkpoint()
        return self.checkpoint

    def size(self) -> int:
        """Return the bytes that the facts take on disk."""
        return sum(path.stat().st_size for path in self._files())

    def _files(self) -> list[Path]:
        return list(self.stem.parent.glob(f"{self.stem.name}-*"))

    def _save(self) -> None:
        with replacing(self._record) as file:
            json.dump(vars(self.checkpoint), file, default=vars)
            file.flush()
            os.fsync(file.fileno())


def written(pieces: Iterable[Piece], stem: Path, first: int = 0) -> Iterator[Shard]:
    """Parse the pieces on every core, and yield each shard once it is on disk. They are numbered from `first`."""

    def write(numbered: tuple[int, Shard]) -> Shard:
        number, shard = numbered
        facts = shard.facts
        if pc.any(is_text := pc.equal(facts["role"], Role.TEXT)).as_py():  # it is large, and read only once
            _write_table(facts.filter(is_text), f"{stem}-{number}.text")
            facts = facts.filter(pc.invert(is_text))
        _write_table(facts, f"{stem}-{number}.parquet")
        return shard

    return in_parallel(write, enumerate(_gathered(_parsed(pieces)), first), min(cores(), MAX_THREADS))


def _write_table(facts: pa.Table, path: str) -> None:
    with Path(path).open("wb") as file:
        pq.write_table(facts, file, compression="zstd", use_dictionary=["role", "subject", "language"])
        file.flush()
        os.fsync(file.fileno())


def _parsed(pieces: Iterable[Piece]) -> Iterator[Shard]:
    remaining = iter(pieces)
    head = list(islice(remaining, 1))
    if not head or not isinstance(head[0], Work):
        return (Shard(facts, 0, Report()) for facts in chain(head, remaining))
    if head[0].in_python:
        return in_processes(_done, chain(head, remaining))
    return in_parallel(_done, chain(head, remaining), min(cores(), MAX_THREADS))


def _done(work: Work) -> Shard:
    report = Report()
    return Shard(work.parse(report), 1, report)


def _gathered(parts: Iterable[Shard]) -> Iterator[Shard]:
    """Join small tables, since each shard becomes a file."""
    waiting: list[Shard] = []
    facts = size = 0
    for part in parts:
        waiting.append(part)
        facts += len(part.facts) + 1
        size += part.facts.nbytes
        if facts >= SHARD_FACTS or size >= SHARD_BYTES:
            yield _joined(waiting)
            waiting = []
            facts = size = 0
    if waiting:
        yield _joined(waiting)


def _joined(parts: list[Shard]) -> Shard:
    report = Report()
    for part in parts:
        report.include(part.report)
    return Shard(pa.concat_tables(part.facts for part in parts), sum(part.pieces for part in parts), report)
