"""What a request can choose, and the presets that fill in the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Literal

from linkwalk.types import limits
from linkwalk.types.documents import check_text
from linkwalk.types.errors import InvalidInput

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

    def __post_init__(self) -> None:
        for name, most in (("types", limits.KEPT_TYPES), ("entities", limits.KEPT_ENTITIES)):
            listed = getattr(self, name)
            if isinstance(listed, str) or len(listed) > most:
                raise InvalidInput(f"{name}: must be a list of at most {most:,} strings")
            for one in listed:
                check_text(name, one, limits.ID_CHARACTERS)
            object.__setattr__(self, name, tuple(listed))
        if self.preset not in _PRESETS:
            raise InvalidInput(f"preset: {self.preset[:80]!r} is not one of {', '.join(_PRESETS)}")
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
        settings = settings_of(self)
        if settings.string_weight + settings.pagerank_weight > 1:
            raise InvalidInput("string_weight and pagerank_weight: must add up to at most 1")


class Lookup(IntEnum):
    """How hard a name is looked for. Each level but the last includes those before it."""

    KNOWN = 0  # pages with the name, or a form of it
    NEAR = 1  # one letter off; and if no page has the name, pages with some of its words
    WORDS = 2  # longer names that hold all its words
    LOOSE = 3  # if still nothing is close, the full-text index
    GRAMS = 4  # the paper's query alone


@dataclass(frozen=True)
class Settings:
    """Options with every gap filled. The paper's symbols are K, w1, w2, alpha and beta."""

    method: Literal["fitted", "paper"]
    lookup: Lookup
    candidates: int  # K
    steps: int
    children: int
    restarts: int
    global_score: str = "nearest"
    min_confidence: float = 0.4
    shortlist: int = 12  # candidates that the fitted method keeps for the optimiser
    margin: float = 6.0  # how far behind the first look's leader a candidate can still win, in log odds
    bystanders: int = 0  # other names in the text that are linked too, as context
    early_stop: int = 0
    similarity: str = ""  # the linker's own
    string_weight: float = 0.5  # w1
    pagerank_weight: float = 0.3  # w2
    string_exponent: float = 1.0  # alpha
    pagerank_exponent: float = 0.1  # beta
    alternatives: int = 0
    explain: bool = False
    seed: int = 0
    details: bool = False
    types: Sequence[str] = ()
    entities: Sequence[str] = ()

    def search_work(self, size: int) -> int:
        return size * self.steps * self.restarts * (self.children + 1)

    def check_work(self, mentions: int) -> None:
        """Refuses a request whose every field is within its limit, and whose whole is absurd."""
        if mentions * self.candidates > limits.LOOKUP_WORK:
            raise InvalidInput(
                f"{mentions:,} mentions × {self.candidates:,} candidates is over the limit of "
                f"{limits.LOOKUP_WORK:,}; ask for fewer candidates, or split the document"
            )
        if self.search_work(mentions) > limits.SEARCH_WORK:
            raise InvalidInput(
                f"{mentions:,} mentions × steps × restarts × (children + 1) is over the limit of "
                f"{limits.SEARCH_WORK:,}; lower one of them"
            )


_PRESETS = {
    "accurate": Settings("fitted", Lookup.LOOSE, 40, steps=6, children=4, restarts=2, bystanders=20),
    "fast": Settings("fitted", Lookup.NEAR, 10, steps=2, children=2, restarts=1, shortlist=6),
    "paper": Settings(
        "paper", Lookup.GRAMS, 100, steps=10, children=8, restarts=2, global_score="mean", min_confidence=0
    ),
}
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


def settings_of(options: Options) -> Settings:
    given = {f.name: getattr(options, f.name) for f in fields(options) if f.name != "preset"}
    settings = replace(
        _PRESETS[options.preset], **{k: value for k, value in given.items() if value is not None}
    )
    return replace(settings, early_stop=settings.early_stop or max(settings.steps // 2, 1))
