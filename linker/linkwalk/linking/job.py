"""What every step of one request reads."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from linkwalk.candidates.corrections import Corrections
from linkwalk.candidates.similarity import Similarity
from linkwalk.mentions.detection import Detection
from linkwalk.ranking.model import Model
from linkwalk.runtime.clock import Clock
from linkwalk.store.snapshot import Snapshot
from linkwalk.text.encoder import TextEncoder
from linkwalk.types.arrays import Flags, Ints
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

    def wants(self, entities: Ints) -> Flags:
        """Whether each is among the types and the entities that the request keeps to."""
        settings, kept = self.settings, np.ones(len(entities), np.bool_)
        if settings.types:
            kept &= self.snapshot.extract.of_type(entities, settings.types)
        if settings.entities:
            kept &= np.isin(entities, self.snapshot.entities_listed(tuple(settings.entities)))
        return kept
