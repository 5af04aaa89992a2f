"""An import's scratch files, its report and its progress."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import rich.progress

from linkwalk.runtime.home import home, private_folder
from linkwalk_loader.building.graph import Graph
from linkwalk_loader.progress import Progress
from linkwalk_loader.publishing.generations import Generations
from linkwalk_loader.report import Report
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.staging import stage


def work_folder(generations: Generations) -> Path:
    """Return where a knowledge base's imports work. One that fails leaves there what the next can use."""
    settings = generations.database.settings
    owner = hashlib.blake2b(f"{settings.uri} {settings.database} {generations.kb}".encode(), digest_size=8)
    return private_folder(home() / "work") / owner.hexdigest()


class Workspace:
    """The scratch folder, the report and the progress of one import."""

    def __init__(self, generations: Generations, bars: rich.progress.Progress) -> None:
        self.folder = work_folder(generations)
        self.folder.mkdir(exist_ok=True)
        self.report = Report()
        self.progress = Progress(bars)

    @contextmanager
    def read(
        self,
        files: Sequence[Path],
        streams: Sequence[Iterable[pa.Table]],
        reading: Reading,
        *,
        force: bool = False,
    ) -> Iterator[Graph]:
        """Stage the facts in the reading's scratch folder, which keeps them, and yield their graph."""
        reading.scratch.mkdir(exist_ok=True)
        with self.progress.stage("Reading") as advance:
            stage(files, streams, reading, advance, force=force)
        with Graph(reading.scratch, self.report) as graph:
            yield graph

    def clear(self) -> None:
        """Delete the scratch folder."""
        shutil.rmtree(self.folder)
