"""Gives a link its alternatives and its explanation."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.decision.quoting import evidence_of
from linkwalk.linking.decision.support import supporters
from linkwalk.linking.features.relatedness import WINDOW
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.signals import OTHERS, SIGNALS
from linkwalk.linking.mentions.tables import IGNORED, NONE, PINNED
from linkwalk.linking.settings import Settings
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.properties import cached_property
from linkwalk_client.results import Alternative, Explanation, Link, Support


def alternatives(
    outcome: Outcome, shares: Floats, group: int, link: Link, count: int
) -> tuple[Alternative, ...]:
    """Return a group's runners-up.

    Those that missed the shortlist come last, so that asking for more cannot change the answer.
    """
    winner = outcome.winners[group]
    if winner == NONE or not count:
        return ()
    rows = _rows_of(outcome.table.groups, group)
    rows = rows[np.argsort(-outcome.scores[rows], kind="stable")]
    rows = (rows[rows != winner] if link.uri else rows)[:count]
    share = float(shares[winner])
    scale = min(link.confidence / max(share, 1e-9), (1 - link.confidence) / max(1 - share, 1e-9))
    entities, scores = outcome.table.entities[rows], outcome.scores[rows]
    confidences = np.where(rows == winner, link.confidence, shares[rows] * scale)
    if others := outcome.scored.others:
        more = _rows_of(others.groups, group)[: count - len(rows)]
        entities = np.append(entities, others.entities[more])
        scores = np.append(scores, others.scores[more])
        confidences = np.append(confidences, np.zeros(len(more)))
    described = outcome.table.kb.entities.described(entities, details=False)
    return tuple(
        Alternative(entity.uri, entity.label, *figures)
        for entity, *figures in zip(described, confidences.tolist(), scores.tolist(), strict=True)
    )


@dataclass(frozen=True)
class Explainer:
    """Writes the explanations of a batch's links.

    `is_wanted` says whether the request keeps each group's winner, and `places` has their places in the replies.
    """

    outcome: Outcome
    settings: Settings
    is_wanted: Flags
    is_tie: Flags
    places: Mapping[int, int]
    blocked: Candidates

    def explain(self, group: int, link: Link) -> Explanation:
        """Say why a group has its winner, and why that is or is not its link."""
        outcome, note = self.outcome, self._note(group, link.confidence)
        if group not in self._labels:
            return Explanation("", (), {}, note=note)
        label = self._labels[group]
        if outcome.batch.groups.entities[group] != NONE:
            return Explanation(label, (label,), {}, note=note)
        parts = outcome.scored.parts(outcome.winners[group])
        reasons: dict[str, float] = defaultdict(float, {OTHERS: link.global_score})
        for name, source in outcome.table.sources.items():
            reasons[SIGNALS[source].reason] += parts[name]
        path = self._paths[group]
        return Explanation(
            path[0] if path else label,
            path,
            _largest_first(parts | {"coherence": link.global_score}),
            self._supporters(group),
            _largest_first(reasons),
            note,
            tuple(self._evidence.get(group, ())),
        )

    @cached_property
    def _evidence(self) -> dict[int, list[str]]:
        return evidence_of(self.outcome.won)

    @cached_property
    def _labels(self) -> dict[int, str]:
        won = self.outcome.won
        return dict(zip(won.groups.tolist(), won.kb.entities.label(won.entities), strict=True))

    @cached_property
    def _paths(self) -> dict[int, tuple[str, ...]]:
        won = self.outcome.won
        shown = np.isin(won.groups, list(self.places))
        paths = won.kb.paths(won.candidates.pages[shown], won.entities[shown])
        return dict(zip(won.groups[shown].tolist(), paths, strict=True))

    def _note(self, group: int, confidence: float) -> str:
        if self.outcome.batch.groups.rules[group] == IGNORED:
            return "A correction ignores this name."
        labels = self.outcome.table.kb.entities.label(self.blocked.entities[self.blocked.groups == group])
        blocks = f"A correction blocks {' and '.join(labels)}." if labels else ""
        if group not in self._labels:
            return blocks or "No entity has a name like this."
        return f"{blocks} {self._winner_note(group, confidence)}".strip()

    def _winner_note(self, group: int, confidence: float) -> str:
        groups, best = self.outcome.batch.groups, f"The best candidate, {self._labels[group]},"
        if not self.is_wanted[group]:
            return f"{best} is not among the types or entities asked for."
        if groups.rules[group] == PINNED:
            return "A correction pins this name."
        if groups.entities[group] != NONE:
            return "The request fixes this entity."
        if self.is_tie[group]:
            return f"{best} has a namesake that nothing tells apart from it."
        if confidence < self.settings.min_confidence:
            return f"{best} is too unsure: {confidence:.0%}, where a link needs {self.settings.min_confidence:.0%}."
        if groups.names[group] != groups.written[group]:
            return f"The text defines it as “{self.outcome.batch.names.texts[groups.names[group]]}”."
        return ""

    def _supporters(self, group: int) -> tuple[Support, ...]:
        batch = self.outcome.batch
        first, stop = batch.group_starts[batch.groups.pieces[group] :][:2]
        others = [
            other
            for other in range(max(group - WINDOW, first), min(group + WINDOW + 1, stop))
            if other in self._labels
            and batch.name_keys[other] != batch.name_keys[group]
            and (other in self.places or batch.groups.is_context[other])
        ]
        found = []
        for other, cosine, relation in supporters(self.outcome, group, others):
            text, label = batch.names.texts[batch.groups.names[other]], self._labels[other]
            found.append(Support(self.places.get(other), text, label, cosine, f"{relation} {label}"))
        return tuple(found)


def _rows_of(groups: Ints, group: int) -> Ints:
    return np.arange(*groups.searchsorted([group, group + 1]))


def _largest_first(values: Mapping[str, float]) -> dict[str, float]:
    names = sorted(values, key=lambda name: -abs(values[name]))
    return {name: values[name] for name in names if values[name]}
