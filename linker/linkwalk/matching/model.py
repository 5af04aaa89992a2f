"""A trained matcher: the paper's encoder, and the ranker that it lends its opinion to."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

import numpy as np

from linkwalk.matching.encoder import Comparison, Encoder, compare
from linkwalk.matching.ranker import Ranker, read_ranker
from linkwalk.matching.storage import Layout, write_arrays
from linkwalk.matching.texts import pack
from linkwalk.runtime.arrays import Floats

MODEL_FORMAT = 2
_ENCODER, _RANKER = "encoder.onnx", "ranker.npz"
MODEL_LAYOUT = Layout(
    "model", MODEL_FORMAT, frozenset({_ENCODER, _RANKER}), "train one with `linkwalk train-matcher`"
)

BEST_INEXACT_SCORE = 0.999


@dataclass(frozen=True)
class MatcherModel:
    """The fitted parts of a matcher.

    With a ranker, F times `encoder_weight` is added to its log odds. Without one, this is the paper's system: F alone
    ranks a tf-idf window, or all names if `window` is 0.
    """

    encoder: Encoder
    comparison: Comparison = "gesd"
    ranker: Ranker | None = None
    encoder_weight: float = 0.0
    window: int = 20

    @property
    def encoder_digest(self) -> str:
        """The checksum of the encoder, by which an index knows the model that it was built with."""
        return hashlib.sha256(self.encoder.graph).hexdigest()

    def similarity(self, name: str, others: Sequence[str]) -> Floats:
        """Return how like a normalised name each of the others is, from 0 to 1. Only equal names get 1."""
        distinct = {other: row for row, other in enumerate(dict.fromkeys([name, *others]))}
        vectors = self.encoder.encode_list(pack(list(distinct)))
        rows = np.array([distinct[other] for other in others], np.int64)
        likeness = compare(self.comparison, vectors, np.zeros_like(rows), vectors, rows)
        return np.where(rows == 0, 1, BEST_INEXACT_SCORE * likeness).astype(np.float32)

    def save(self, folder: Path) -> None:
        """Write the model to a folder."""
        facts = {
            "comparison": self.comparison,
            "has_ranker": self.ranker is not None,
            "encoder_weight": self.encoder_weight,
            "window": self.window,
            "encoder_sha256": self.encoder_digest,
        }
        with MODEL_LAYOUT.writing(Path(folder), facts) as new:
            (new / _ENCODER).write_bytes(self.encoder.graph)
            if self.ranker is not None:
                write_arrays(new / _RANKER, self.ranker)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read what `save` wrote."""
        folder = Path(folder)
        with MODEL_LAYOUT.reading(folder) as facts:
            graph = (folder / _ENCODER).read_bytes()
            if hashlib.sha256(graph).hexdigest() != facts["encoder_sha256"]:
                raise ValueError(f"{_ENCODER} is not the file that was saved")
            if facts["comparison"] not in get_args(Comparison):
                raise ValueError(f"unknown comparison {facts['comparison']!r}")
            ranker = read_ranker(folder / _RANKER) if facts["has_ranker"] else None
            weight = float(facts["encoder_weight"])
            window = int(facts["window"])
            return cls(Encoder(graph), facts["comparison"], ranker, weight, window)
