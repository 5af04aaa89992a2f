"""Applies a knowledge base's corrections to name matching."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.matching.verdicts import REVIEW, SAFE
from linkwalk.text.names import normalise
from linkwalk_client.results import Match

if TYPE_CHECKING:
    from linkwalk.matching.matcher import Matcher


def match_corrected(
    matcher: "Matcher",
    kb: KnowledgeBase,
    queries: Sequence[str],
    top: int,
    min_score: float,
    type: str | None = None,
    on: Sequence[Mapping[str, str]] = (),
) -> list[list[Match]]:
    """Match as `Matcher.match` does, with no blocked entity, no ignored name, and each pinned entity first."""
    corrections = kb.corrections
    found = matcher.match(queries, top, min_score, type, on, kb.entities.uri(corrections.blocked))
    if not corrections.pinned and not corrections.ignored:
        return found
    return [
        _corrected(kb, normalise(query), matches, type)[:top]
        for query, matches in zip(queries, found, strict=True)
    ]


def _corrected(kb: KnowledgeBase, name: str, matches: list[Match], wanted_type: str | None) -> list[Match]:
    if name in kb.corrections.ignored:
        return []
    if name not in kb.corrections.pinned:
        return matches
    (pinned,) = kb.entities.described(np.array([kb.corrections.pinned[name]]))
    reason = "a correction pins this name to another"
    others = [replace(match, verdict=REVIEW, reason=reason) for match in matches if match.id != pinned.uri]
    if wanted_type and wanted_type.casefold() not in map(str.casefold, pinned.types):
        return others
    return [Match(pinned.uri, pinned.label, 1.0, SAFE, "a correction pins this name"), *others]
