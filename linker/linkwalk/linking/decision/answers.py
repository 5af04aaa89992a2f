"""Turns an outcome into links."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np

from linkwalk.kb.corrections import IGNORE, PIN
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.candidates.filters import wanted
from linkwalk.linking.decision.choosing import Decision, with_blocked
from linkwalk.linking.decision.confidence import by_group
from linkwalk.linking.decision.support import supporters
from linkwalk.linking.features.relatedness import WINDOW
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.signals import OTHERS, SIGNALS
from linkwalk.linking.pieces import Piece, shifted
from linkwalk.linking.settings import Settings
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk_client.documents import Mention
from linkwalk_client.results import Alternative, Entity, Explanation, Link, Support


def answer(
    piece: Piece,
    outcome: Outcome,
    decision: Decision,
    blocked: Candidates,
    settings: Settings,
    first_found: int,
) -> Iterator[Link]:
    """Yield the links of the piece's given mentions, and then those of the found ones that the request wants.

    `first_found` is the place in the whole reply of the first mention that this piece finds.
    """
    table, mentions = outcome.table, outcome.table.mentions
    # A mention is linked as ever, and then dropped: "Apple" is not made into a person because people are wanted.
    is_wanted = by_group(outcome, wanted(table.kb, settings, outcome.won.entities)) > 0
    if settings.explain:
        decision = with_blocked(decision, mentions, blocked.groups)
    groups = mentions.group_of[decision.places]
    shown = ~mentions.corrected_by(IGNORE)[groups] | settings.explain
    if settings.types or settings.entities:
        is_decided = ~outcome.is_tied[groups] | settings.links_ties
        shown &= is_wanted[groups] & is_decided & (decision.confidences >= settings.min_confidence)
    shown[: mentions.given] = True
    replied = chain(piece.places, count(first_found))
    numbers = dict(reversed(list(zip(groups[shown].tolist(), replied, strict=False))))
    answers = _Answers(outcome, settings, decision.shares, is_wanted, numbers, blocked)
    for place, confidence in zip(
        decision.places[shown].tolist(), decision.confidences[shown].tolist(), strict=True
    ):
        yield answers.link(
            shifted(mentions.all[place], piece.start), int(mentions.group_of[place]), confidence
        )


@dataclass(frozen=True)
class _Answers:
    """`wanted` says whether the request keeps each group's winner. `numbers` has the groups' places in the reply."""

    outcome: Outcome
    settings: Settings
    shares: Floats
    wanted: Flags
    numbers: Mapping[int, int]
    blocked: Candidates

    def link(self, mention: Mention, group: int, confidence: float) -> Link:
        settings, where = self.settings, (mention.text, mention.start, mention.end)
        if group not in self._winners:
            note = self._note(group, 0)
            return Link(*where, explanation=Explanation("", (), {}, note=note) if settings.explain else None)
        entity, local, total = self._winners[group]
        if self.outcome.table.mentions.groups[group].fixed:  # no score had a say
            local = total = 0.0
        linked = (
            bool(self.wanted[group]) and confidence >= settings.min_confidence and not self._is_tie(group)
        )
        return Link(
            *where,
            entity.uri if linked else None,
            entity.label if linked else None,
            confidence,
            local,
            total - local,
            self._alternatives(group, confidence, linked) if settings.alternatives else (),
            self._explain(group, confidence) if settings.explain else None,
            *((entity.types, entity.abstract, entity.same_as) if linked and settings.details else ()),
        )

    def _is_tie(self, group: int) -> bool:
        return not self.settings.links_ties and bool(self.outcome.is_tied[group])

    @cached_property
    def _winners(self) -> dict[int, tuple[Entity, float, float]]:
        table, rows = self.outcome.table, self.outcome.solution.choice
        entities = table.kb.entities.described(table.candidates.entities[rows], details=self.settings.details)
        scores = zip(entities, table.scores[rows].tolist(), self.outcome.scores[rows].tolist(), strict=True)
        return dict(zip(table.candidates.groups[rows].tolist(), scores, strict=True))

    @cached_property
    def _paths(self) -> dict[int, tuple[str, ...]]:
        won = self.outcome.won
        return dict(zip(won.groups.tolist(), won.kb.paths(won.candidates.pages, won.entities), strict=True))

    def _alternatives(self, group: int, confidence: float, linked: bool) -> tuple[Alternative, ...]:
        """Return a group's runners-up.

        Those that missed the shortlist come last, so that asking for more cannot change the answer.
        """
        outcome, count, winner = self.outcome, self.settings.alternatives, self.outcome.winners[group]
        rows = _rows_of(outcome.table.candidates.groups, group)
        rows = rows[np.argsort(-outcome.scores[rows], kind="stable")]
        rows = (rows[rows != winner] if linked else rows)[:count]
        share = float(self.shares[winner])
        scale = min(confidence / max(share, 1e-9), (1 - confidence) / max(1 - share, 1e-9))
        entities, scores = outcome.table.candidates.entities[rows], outcome.scores[rows]
        shares = np.where(rows == winner, confidence, self.shares[rows] * scale)
        if others := outcome.scored.others:
            more = _rows_of(others.candidates.groups, group)[: count - len(rows)]
            entities, scores = (
                np.append(entities, others.candidates.entities[more]),
                np.append(scores, others.scores[more]),
            )
            shares = np.append(shares, np.zeros(len(more)))
        described = outcome.table.kb.entities.described(entities, details=False)
        return tuple(
            Alternative(entity.uri, entity.label, *figures)
            for entity, *figures in zip(described, shares.tolist(), scores.tolist(), strict=True)
        )

    def _explain(self, group: int, confidence: float) -> Explanation:
        table, parts = self.outcome.table, self.outcome.scored.parts(self.outcome.winners[group])
        entity, local, total = self._winners[group]
        if table.mentions.groups[group].fixed:
            return Explanation(entity.label, (entity.label,), {}, note=self._note(group, confidence))
        reasons: dict[str, float] = defaultdict(float, {OTHERS: total - local})
        for name, source in table.sources.items():
            reasons[SIGNALS[source].reason] += parts[name]
        path = self._paths[group]
        return Explanation(
            path[0] if path else entity.label,
            path,
            _largest_first(parts | {"coherence": total - local}),
            self._supporters(group),
            _largest_first(reasons),
            self._note(group, confidence),
        )

    def _note(self, group: int, confidence: float) -> str:
        about = self.outcome.table.mentions.groups[group]
        if about.correction == IGNORE:
            return "A correction ignores this name."
        labels = self.outcome.table.kb.entities.label(self.blocked.entities[self.blocked.groups == group])
        blocks = f"A correction blocks {' and '.join(labels)}." if labels else ""
        if group not in self._winners:
            return blocks or "No entity has a name like this."
        return f"{blocks} {self._winner_note(group, confidence)}".strip()

    def _winner_note(self, group: int, confidence: float) -> str:
        about = self.outcome.table.mentions.groups[group]
        best = self._winners[group][0].label
        if not self.wanted[group]:
            return f"The best candidate, {best}, is not among the types or entities asked for."
        if about.fixed:
            return (
                "A correction pins this name."
                if about.correction == PIN
                else "The request fixes this entity."
            )
        if self._is_tie(group):
            return f"The best candidate, {best}, has a namesake that nothing tells apart from it."
        if confidence < self.settings.min_confidence:
            needed = self.settings.min_confidence
            return f"The best candidate, {best}, is too unsure: {confidence:.0%}, where a link needs {needed:.0%}."
        return f"The text defines it as “{about.text}”." if about.short_form else ""

    def _supporters(self, group: int) -> tuple[Support, ...]:
        groups = self.outcome.table.mentions.groups
        others = [
            other
            for other in range(group - WINDOW, group + WINDOW + 1)
            if other in self._winners and groups[other].name != groups[group].name
            and (other in self.numbers or groups[other].is_context)
        ]  # fmt: skip
        found = []
        for other, cosine, relation in supporters(self.outcome, group, others):
            label = self._winners[other][0].label
            found.append(
                Support(self.numbers.get(other), groups[other].text, label, cosine, f"{relation} {label}")
            )
        return tuple(found)


def _rows_of(groups: Ints, group: int) -> Ints:
    return np.arange(*groups.searchsorted([group, group + 1]))


def _largest_first(values: Mapping[str, float]) -> dict[str, float]:
    names: Sequence[str] = sorted(values, key=lambda name: -abs(values[name]))
    return {name: values[name] for name in names if values[name]}
