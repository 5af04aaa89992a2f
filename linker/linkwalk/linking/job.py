"""What every step of one request reads."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field

from linkwalk.candidates.corrections import Corrections
from linkwalk.candidates.similarity import Similarity
from linkwalk.mentions.detection import Detection
from linkwalk.ranking.model import Model
from linkwalk.runtime.clock import Clock
from linkwalk.store.snapshot import Snapshot
from linkwalk.text.encoder import TextEncoder
from linkwalk.types.options import Settings


@dataclass(frozen=True)
class Job:
    """`defined` holds the abbreviations that the document defines, and `pool` the optimiser's threads."""

    snapshot: Snapshot
    settings: Settings
    model: Model
    detection: Detection
    similarity: Similarity
    clock: Clock
    corrections: Corrections
    defined: Mapping[str, str] = field(default_factory=dict)
    encoder: TextEncoder | None = None
    pool: Executor | None = None
