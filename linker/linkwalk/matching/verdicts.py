"""Whether a match can be accepted with no one looking."""

from dataclasses import dataclass

SAFE, REVIEW, NO_MATCH = "safe", "review", "no match"
# Chosen on the dev splits.
SAFE_SCORE = 0.97
LEAST_SCORE = 0.3
TIE = 1.5  # log odds; a rival that is closer behind is as good


@dataclass(frozen=True)
class Standing:
    """Of a query's first match. `tied` names a rival that is as good, and `doubt` says what differs."""

    score: float
    equal: bool
    tied: str | None
    doubt: str | None

    def verdict(self) -> tuple[str, str]:
        """Return whether a match is safe or wants a review, and why."""
        if self.score < LEAST_SCORE:
            return NO_MATCH, self.doubt or "the names are not alike enough"
        if self.tied is not None:
            return REVIEW, f"a tie with {self.tied}"
        if self.doubt or self.score < SAFE_SCORE:
            return REVIEW, self.doubt or "the names are only alike"
        return SAFE, "the same name" if self.equal else "nearly the same name, and no other comes close"
