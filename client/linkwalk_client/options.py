"""What a request can choose."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from linkwalk_client import limits
from linkwalk_client.documents import check_text
from linkwalk_client.errors import InvalidInput
from linkwalk_client.offsets import CODE_POINTS, UNITS

PRESETS = ("accurate", "fast", "paper")
STRING_WEIGHT = 0.5
PAGERANK_WEIGHT = 0.3
GLOBAL_SCORES = ("mean", "pairwise", "nearest")


@dataclass(frozen=True, kw_only=True)
class Options:
    """A field left as None takes the preset's value. docs/linking.md describes each."""

    preset: str = "accurate"
    min_confidence: float | None = None
    alternatives: int = 0
    explain: bool = False
    similarity: str | None = None
    candidates: int | None = None
    steps: int | None = None
    early_stop: int | None = None
    children: int | None = None
    restarts: int | None = None
    seed: int = 0
    global_score: str | None = None
    string_weight: float | None = None
    pagerank_weight: float | None = None
    string_exponent: float | None = None
    pagerank_exponent: float | None = None
    details: bool = False
    types: Sequence[str] = ()
    entities: Sequence[str] = ()
    offsets: str = CODE_POINTS
    where: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name, most in (("types", limits.KEPT_TYPES), ("entities", limits.KEPT_ENTITIES)):
            listed = getattr(self, name)
            if isinstance(listed, str) or len(listed) > most:
                raise InvalidInput(f"{name}: must be a list of at most {most:,} strings")
            for text in listed:
                check_text(name, text, limits.ID_CHARACTERS)
            object.__setattr__(self, name, tuple(listed))
        object.__setattr__(self, "where", _conditions(self.where))
        if self.preset not in PRESETS:
            raise InvalidInput(f"preset: {self.preset[:80]!r} is not one of {', '.join(PRESETS)}")
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            whole = isinstance(high, int)
            if value is not None and not (
                isinstance(value, int if whole else int | float) and low <= value <= high
            ):
                raise InvalidInput(
                    f"{name}: {value!r} is not a {'whole ' * whole}number from {low} to {high}"
                )
        if self.global_score not in (None, *GLOBAL_SCORES):
            raise InvalidInput(f"global_score: must be one of {', '.join(GLOBAL_SCORES)}")
        if self.preset != "paper":
            for name in _PAPER_ONLY:
                if getattr(self, name) is not None:
                    raise InvalidInput(f"{name}: belongs to the paper's objective; set preset to 'paper'")
        if self.offsets not in UNITS:
            raise InvalidInput(f"offsets: must be one of {', '.join(UNITS)}")
        string_weight = STRING_WEIGHT if self.string_weight is None else self.string_weight
        if string_weight + (PAGERANK_WEIGHT if self.pagerank_weight is None else self.pagerank_weight) > 1:
            raise InvalidInput("string_weight and pagerank_weight: must add up to at most 1")


def _conditions(where: object) -> dict[str, tuple[str, ...]]:
    """Return the wanted values of each column, as texts."""
    if not isinstance(where, Mapping):
        raise InvalidInput("where: must give for each column a value, or a list of values")
    conditions = {}
    for column, wanted in where.items():
        check_text("where", column, limits.ID_CHARACTERS)
        values = wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]
        if not values or not all(isinstance(value, str | int | float | date) for value in values):
            raise InvalidInput(f"where: {column[:80]!r} needs a text, a number, a date or a list of those")
        conditions[column] = _with_range(column, list(map(str, values)))
        for value in conditions[column]:
            check_text("where", value, limits.ID_CHARACTERS)
    if sum(map(len, conditions.values())) > limits.WHERE_VALUES:
        raise InvalidInput(f"where: has over {limits.WHERE_VALUES:,} values")
    return conditions


def _with_range(column: str, values: list[str]) -> tuple[str, ...]:
    """Return the values with ">=FROM" and "<=TO" as the one range "FROM..TO"."""
    lows, highs = ([value[2:].strip() for value in values if value.startswith(sign)] for sign in (">=", "<="))
    if lows[1:] or highs[1:] or not all(end[-1:].isdigit() for end in lows + highs):
        raise InvalidInput(f"where: {column[:80]!r} takes one >= and one <=, each with a number or a date")
    others = [value for value in values if not value.startswith((">=", "<="))]
    return (*others, f"{''.join(lows)}..{''.join(highs)}") if lows or highs else tuple(others)


_PAPER_ONLY = ("global_score", "string_weight", "pagerank_weight", "string_exponent", "pagerank_exponent")
_RANGES: dict[str, tuple[float, float]] = {
    "min_confidence": (0, 1.0),
    "alternatives": (0, limits.ALTERNATIVES),
    "candidates": (1, limits.CANDIDATES),
    "steps": (0, limits.STEPS),
    "early_stop": (1, limits.STEPS),
    "children": (0, limits.CHILDREN),
    "restarts": (1, limits.RESTARTS),
    "seed": (0, 2**32 - 1),
    "string_weight": (0, 1.0),
    "pagerank_weight": (0, 1.0),
    "string_exponent": (0, 10.0),
    "pagerank_exponent": (0, 10.0),
}
