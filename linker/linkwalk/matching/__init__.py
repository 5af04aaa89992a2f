"""Matches messy names to a list of formal names. Training is in `linkwalk.matching.training`."""

from linkwalk.matching.matcher import DEFAULT_MIN_SCORE, Matcher
from linkwalk.matching.model import MatcherModel
from linkwalk.tables import FormalName
from linkwalk.types.results import Match

__all__ = ["DEFAULT_MIN_SCORE", "FormalName", "Match", "Matcher", "MatcherModel"]
