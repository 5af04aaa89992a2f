"""A ranking file holds all the fitted weights of linking: for spans, for candidates and for confidence."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from math import isfinite
from pathlib import Path
from typing import Any

from linkwalk.files.outputs import replacing
from linkwalk.models.constants import Constants
from linkwalk.models.migrations import migrated
from linkwalk.models.network import Network
from linkwalk_client.errors import InvalidInput, SetupError

FORMAT = 7
LINEAR_PARTS = ("weights", "calibration")
NETWORK_OUTPUTS = {"spans": 1, "links": 2, "refinement": 1, "recalibration": 1}


@dataclass(frozen=True)
class Model:
    """The weights of each step of linking."""

    spans: Network  # the odds that a span is a mention
    weights: Mapping[str, float]  # of a candidate's linear score
    refinement: Network | None  # adds to that score what the features say together
    calibration: Mapping[str, float]  # of the linear odds that a winner is right
    recalibration: Network | None  # adds to those odds
    links: Network  # once a span is linked, adds to the odds that it is a mention, and that its link is right too
    knowledge_bases: tuple[str, ...] = ()  # those that a user's file is for; formats 1 and 2 do not say
    fitted_on: tuple[str, ...] = ()  # the data, in words
    constants: Constants = field(default_factory=Constants)

    @cached_property
    def linear_score(self) -> Network:
        """The `weights` as a network."""
        return Network.linear(self.weights)

    @cached_property
    def linear_odds(self) -> Network:
        """The `calibration` as a network."""
        return Network.linear(self.calibration)

    def save(self, path: Path) -> None:
        """Write the model to a file."""
        with replacing(path) as file:
            file.write(self.stored())

    def stored(self) -> str:
        """Return the model as JSON."""
        stored: dict[str, Any] = {
            "format": FORMAT,
            "knowledge_bases": self.knowledge_bases,
            "fitted_on": self.fitted_on,
            "constants": self.constants.stored(),
        }
        for part in LINEAR_PARTS:
            stored[part] = {name: round(value, 3) for name, value in sorted(getattr(self, part).items())}
        stored |= {part: network.stored() for part in NETWORK_OUTPUTS if (network := getattr(self, part))}
        return json.dumps(stored, indent=1) + "\n"


def load_model(path: Path, shipped: Model | None = None) -> Model:
    """Read a user's file. The `shipped` model says which features there are, and fills in what an old file lacks."""
    return parsed_model(path.read_bytes(), str(path), shipped or shipped_model())


def parsed_model(content: str | bytes, source: str, shipped: Model) -> Model:
    """Do as `load_model` with a file's content. Errors name the `source`."""
    try:
        stored = json.loads(content)
        if stored["format"] > FORMAT:
            raise SetupError(
                f"{source} has format {stored['format']}, newer than this linkwalk reads; upgrade linkwalk"
            )
        model = _model_of(
            stored if stored["format"] == FORMAT else migrated(stored, json.loads(shipped.stored()))
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InvalidInput(f"{source} is not a file that `linkwalk fit` wrote") from error
    features = _names(shipped)
    for part, names in _names(model).items():
        # An older file's refinement reads more of a candidate's features than today's does.
        optional = shipped.weights if part == "refinement" else ()
        if missing := set(features[part]).difference(names):
            raise InvalidInput(
                f"{source}: in {part!r}, the feature {min(missing)!r} has no weight; fit it again"
            )
        if unknown := set(names).difference(features[part], optional):
            raise InvalidInput(
                f"{source}: in {part!r}, the weight {min(unknown)!r} has no feature; fit it again"
            )
    for name, value in (*model.weights.items(), *model.calibration.items()):
        if not isfinite(value):
            raise InvalidInput(f"{source}: the weight of {name!r} is {value}")
    return model


@cache
def shipped_model(name: str = "names") -> Model:
    """Return the model for a knowledge base of names, of terms or of places."""
    file = files("linkwalk.models") / "shipped" / f"{name}.json"
    return _model_of(json.loads(file.read_bytes()))


def _model_of(stored: Mapping[str, Any]) -> Model:
    def network(part: str) -> Network:
        return Network.from_stored(stored[part], NETWORK_OUTPUTS[part])

    weights, calibration = (
        {name: float(value) for name, value in stored[part].items()} for part in LINEAR_PARTS
    )
    return Model(
        spans=network("spans"),
        weights=weights,
        refinement=network("refinement") if "refinement" in stored else None,
        calibration=calibration,
        recalibration=network("recalibration") if "recalibration" in stored else None,
        links=network("links"),
        knowledge_bases=tuple(stored.get("knowledge_bases", ())),
        fitted_on=tuple(stored.get("fitted_on", ())),
        constants=Constants.from_stored(stored.get("constants", {})),
    )


def _names(model: Model) -> dict[str, tuple[str, ...]]:
    """Return the features of each part that the model has."""
    linear = {part: tuple(getattr(model, part)) for part in LINEAR_PARTS}
    return linear | {part: network.names for part in NETWORK_OUTPUTS if (network := getattr(model, part))}
