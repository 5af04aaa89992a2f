"""Turns source files into Parquet shards of facts, and keeps what an unfinished import had read of them."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from linkwalk.runtime.terminal import notices, printable
from linkwalk_client.errors import InvalidInput
from linkwalk_loader import estimate
from linkwalk_loader.sources.formats import reader_of
from linkwalk_loader.sources.imports import imported_file
from linkwalk_loader.sources.ntriples import IsTurtle
from linkwalk_loader.sources.rdf import read_statements
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.shards import Shards, written

SAMPLE_BYTES = 200 * 2**20  # of a file, after which its shards so far tell what the rest will take


def stage(
    files: Sequence[Path],
    streams: Sequence[Iterable[pa.Table]],
    reading: Reading,
    advance: Callable[[float], None],
    *,
    force: bool = False,
) -> int:
    """Write the facts into the scratch folder, and count them. `advance` gets shares of the whole.

    Without `force`, a file whose facts will not fit on the disk is refused once a part of it has shown that.
    """
    total, report = sum(path.stat().st_size for path in files) or 1, reading.report
    reading = replace(reading, has_others=len(files) > 1)
    waiting = [(Shards(path, reading), reader_of(path)) for path in files]
    _keep_only([shards.stem for shards, _ in waiting], reading.scratch)
    for shards, reader in waiting:  # it grows by what each file imports
        path, progress = shards.source, _Progress(shards, lambda size: advance(size / total), force)
        if shards.checkpoint.facts:
            notices.print(printable(f"Reusing what an import that did not finish had read of {path.name}"))
        try:
            shards.write(reader, progress.reach)
        except IsTurtle:
            shards.forget()
            shards.write(read_statements, progress.reach)
        progress.reach(path.stat().st_size)
        report.include(shards.checkpoint.report)
        for iri in dict.fromkeys(shards.checkpoint.report.imports):
            if not (found := imported_file(iri, path)):
                report.warnings.append(
                    f"{path.name} imports {iri[:200]}, which is not beside it and was not read"
                )
            elif not any(found.samefile(listed.source) for listed, _ in waiting):
                report.notes.append(f"Also read {found}, which {path.name} imports")
                waiting.append((Shards(found, reading), reader_of(found)))
    count = sum(shards.checkpoint.facts for shards, _ in waiting)
    for number, facts in enumerate(streams):
        count += sum(len(shard.facts) for shard in written(facts, reading.scratch / f"stream{number}"))
    if not count:
        first = f" (the first broken line is {report.broken[0]})" if report.broken else ""
        raise InvalidInput(f"the source holds no usable triple or row{first}; nothing was changed")
    return count


def _keep_only(stems: Sequence[Path], scratch: Path) -> None:
    """Delete all that an earlier import left, but for the shards of these sources."""
    for path in list(scratch.iterdir()):
        if path.is_dir():
            shutil.rmtree(path)
        elif scratch / path.name.partition("-")[0] not in stems:
            path.unlink()


@dataclass
class _Progress:
    shards: Shards
    advance: Callable[[int], None]
    is_forced: bool
    _done: int = 0

    def reach(self, position: int) -> None:
        self.advance(max(position - self._done, 0))
        if self._done // SAMPLE_BYTES < position // SAMPLE_BYTES and not self.is_forced:
            share = min(position / self.shards.source.stat().st_size, 1)
            estimate.check([estimate.reading_need(self.shards.size(), share, self.shards.stem.parent)])
        self._done = max(position, self._done)
