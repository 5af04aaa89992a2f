"""The ranking's weights: one linear score for candidates, and one logistic curve for confidence."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import as_file, files
from math import isfinite
from pathlib import Path

from linkwalk.types.errors import InvalidInput, SetupError

FORMAT = 1


@dataclass(frozen=True)
class Model:
    """A feature with no weight counts for nothing, so a file stays valid when features are added."""

    weights: Mapping[str, float]
    calibration: Mapping[str, float]

    def save(self, path: Path) -> None:
        parts = {"weights": self.weights, "calibration": self.calibration}
        rounded = {
            part: {name: round(values[name], 3) for name in sorted(values)} for part, values in parts.items()
        }
        draft = path.with_name(f".{path.name}.new")
        draft.write_text(json.dumps({"format": FORMAT} | rounded, indent=2) + "\n", encoding="utf-8")
        draft.replace(path)


def load_model(path: Path) -> Model:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise SetupError(
                f"{path} has format {stored['format']}, newer than this linkwalk reads; upgrade linkwalk"
            )
        parts = [
            {name: float(value) for name, value in stored[part].items()}
            for part in ("weights", "calibration")
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InvalidInput(f"{path} is not a file that `linkwalk fit` wrote") from error
    for part in parts:
        for name, value in part.items():
            if not isfinite(value):
                raise InvalidInput(f"{path}: the weight of {name!r} is {value}")
    return Model(*parts)


@cache
def shipped_model() -> Model:
    with as_file(files("linkwalk.ranking") / "weights.json") as path:
        return load_model(path)
