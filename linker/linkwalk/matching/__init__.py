"""Matches messy names to a list of formal names. Training is in `linkwalk.matching.training`.

The matcher is imported on first use, so that linking does not wait for SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from linkwalk_client.results import Match

if TYPE_CHECKING:
    from linkwalk.files.name_lists import FormalName
    from linkwalk.matching.duplicates.answers import Duplicate
    from linkwalk.matching.duplicates.finding import find_duplicates
    from linkwalk.matching.matcher import DEFAULT_MIN_SCORE, Matcher
    from linkwalk.matching.model import MatcherModel

_LAZY = {
    "DEFAULT_MIN_SCORE": "matching.matcher",
    "Duplicate": "matching.duplicates.answers",
    "find_duplicates": "matching.duplicates.finding",
    "FormalName": "files.name_lists",
    "Matcher": "matching.matcher",
    "MatcherModel": "matching.model",
}

__all__ = [
    "DEFAULT_MIN_SCORE",
    "Duplicate",
    "FormalName",
    "Match",
    "Matcher",
    "MatcherModel",
    "find_duplicates",
]


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'linkwalk.matching' has no attribute {name!r}")
    return getattr(import_module(f"linkwalk.{_LAZY[name]}"), name)
