"""How likely each match is beside its rivals, and whether it can be accepted with no one looking."""

from dataclasses import dataclass

import numpy as np

from linkwalk.matching.features import LEFT_WORDS, OTHER_NUMBERS, SLIP_BOTH_ENGLISH, SUBSTITUTED
from linkwalk.types.arrays import Doubles, Floats, Ints

SAFE, REVIEW, NO_MATCH = "safe", "review", "no match"
# Chosen on the dev splits.
SAFE_SCORE = 0.97
LEAST_SCORE = 0.3
RIVALRY = (
    0.5  # the power of its rivals' odds that a match is divided by; at 1, two equal names would get half each
)
TIE = 1.5  # log odds; a rival that is closer behind is as good


def beside_rivals(query_rows: Ints, owners: Ints, odds: Doubles) -> Doubles:
    """Log odds, lowered where other names fit too. A name's own aliases are no rivals."""
    if not len(odds):
        return odds
    keys, names = np.unique(query_rows << 32 | owners, return_inverse=True)
    raised = np.zeros(len(keys))
    np.maximum.at(raised, names, np.exp(odds.clip(-30, 30)))
    others = np.bincount(keys >> 32, raised)[query_rows] - raised[names]
    return np.asarray(odds - RIVALRY * np.log1p(np.maximum(others, 0)))


@dataclass(frozen=True)
class Standing:
    """Of a query's first match. `tied` names a rival that is as good, and `differing` a column that disagrees."""

    score: float
    equal: bool
    features: Floats | None
    tied: str | None
    differing: str | None

    def verdict(self) -> tuple[str, str]:
        doubt = self._doubt()
        if self.score < LEAST_SCORE:
            return NO_MATCH, doubt or "the names are not alike enough"
        if self.tied is not None:
            return REVIEW, f"a tie with {self.tied}"
        if doubt or self.score < SAFE_SCORE:
            return REVIEW, doubt or "the names are only alike"
        return SAFE, "the same name" if self.equal else "nearly the same name, and no other comes close"

    def _doubt(self) -> str | None:
        if self.differing:
            return f"the {self.differing} differs"
        if self.equal:
            return None
        if self.features is None:
            return "this model's scores are similarities"
        if any(self.features[side] for side in OTHER_NUMBERS):
            return "a number differs"
        if self.features[SUBSTITUTED] or self.features[SLIP_BOTH_ENGLISH]:
            return "a word differs"
        return (
            "one name has a word that the other lacks"
            if any(self.features[side] for side in LEFT_WORDS)
            else None
        )
