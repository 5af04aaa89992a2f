"""The presets, which fill in the options that a request leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import PAGERANK_WEIGHT, STRING_WEIGHT, Options


class Lookup(IntEnum):
    """How hard a name is looked for. Each level includes those before it."""

    KNOWN = 0  # pages with the name, or a form of it
    NEAR = 1  # one letter off; and if no page has the name, pages with some of its words
    WORDS = 2  # longer names that hold all its words
    LOOSE = 3  # if still nothing is close, the full-text index


@dataclass(frozen=True)
class Settings:
    """Options with every gap filled. The paper's symbols are K, w1, w2, alpha and beta."""

    lookup: Lookup
    candidates: int  # K
    # A fitted model's scores already hold most of the coherence, so a longer search changed no link on the tune sets.
    steps: int = 2
    children: int = 2
    restarts: int = 1
    global_score: str = "nearest"
    min_confidence: float = 0.4
    links_ties: bool = False  # whether one of several namesakes that nothing tells apart is linked
    shortlist: int = 10  # candidates that the fitted method keeps for the optimiser
    margin: float = 5.0  # how far behind the first look's leader a candidate can still win, in log odds
    context_mentions: int = 0  # other names in the text that are linked too, as context
    early_stop: int = 0
    similarity: str = ""  # the linker's own
    string_weight: float = STRING_WEIGHT  # w1
    pagerank_weight: float = PAGERANK_WEIGHT  # w2
    string_exponent: float = 1.0  # alpha
    pagerank_exponent: float = 0.1  # beta
    alternatives: int = 0
    explain: bool = False
    seed: int = 0
    details: bool = False
    types: Sequence[str] = ()
    entities: Sequence[str] = ()

    def search_work(self, size: int) -> int:
        """Return about how many trials the optimiser makes for so many mentions."""
        return size * self.steps * self.restarts * (self.children + 1)

    def check_work(self, mentions: int) -> None:
        """Refuse a request whose every field is within its limit, and whose whole is absurd."""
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


_NO_SETTINGS = "preset", "offsets", "where"  # options that act before linking, or after it
_PRESETS = {
    "accurate": Settings(Lookup.LOOSE, 40, context_mentions=20),
    "fast": Settings(Lookup.NEAR, 10, shortlist=6),
    "paper": Settings(
        Lookup.LOOSE, 100, steps=10, children=8, restarts=2, global_score="mean", min_confidence=0
    ),
}


def settings_of(options: Options) -> Settings:
    """Return the preset's settings, with those that the options give."""
    given = {
        name: value for name, value in vars(options).items() if value is not None and name not in _NO_SETTINGS
    }
    values = vars(_PRESETS[options.preset]) | given
    values["early_stop"] = values["early_stop"] or max(values["steps"] // 2, 1)
    values["links_ties"] = options.min_confidence is not None or not values["min_confidence"]
    return Settings(**values)
