"""What every source's reader is given, and what it yields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import Unpacked


class Work(NamedTuple):
    """Parsing that depends on nothing before it, so that any core can do it and a resumed import can skip it.

    `parse` notes what it skips in the report that it is given. With `in_python` it runs in another process.
    """

    parse: Callable[[Report], pa.Table]
    in_python: bool = False


# A reader yields pieces of one kind: facts, or work that gives them.
Piece: TypeAlias = pa.Table | Work


@dataclass(frozen=True)
class Reading:
    """The settings that a source's reader is given.

    `columns` gives a table's own title for any of the usual ones, and `scratch` is for temporary files.
    """

    report: Report
    scratch: Path
    language: str = "en"
    columns: Mapping[str, str] = field(default_factory=dict)
    has_others: bool = False  # whether the import has several files
    with_article: bool = False  # whether only the items that Wikipedia describes will be kept
    is_resumed: bool = False  # whether the first pieces will be skipped


Reader = Callable[[Unpacked, Reading], Iterable[Piece]]
