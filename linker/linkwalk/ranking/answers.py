"""Turns a solved contest into a link for each mention."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from linkwalk.optimiser.problem import NEIGHBOURS, REACH
from linkwalk.optimiser.search import Solution
from linkwalk.ranking.confidence import confidence, evidence
from linkwalk.ranking.contest import Contest, Entrant, Features, softmax
from linkwalk.store.snapshot import Snapshot
from linkwalk.types.arrays import Doubles
from linkwalk.types.documents import Mention
from linkwalk.types.options import Settings
from linkwalk.types.results import Alternative, Explanation, Link, Support

PAPER_SHARPNESS = 30  # the paper's scores differ by hundredths; this spreads them, and calibrates nothing
SUPPORTING_COSINE = 0.1


@dataclass(frozen=True)
class Outcome:
    contest: Contest
    solution: Solution

    def gains(self, slot: int) -> Doubles:
        starts = self.contest.problem.starts
        return self.solution.gains[starts[slot] : starts[slot + 1]]

    def scores(self, slot: int) -> Doubles:
        """Each entrant's local score, plus what it adds to the global score."""
        problem = self.contest.problem
        return problem.local[
            problem.starts[slot] : problem.starts[slot + 1]
        ] + problem.global_weight * self.gains(slot)

    def chosen(self, slot: int) -> int:
        return int(self.solution.choice[slot] - self.contest.problem.starts[slot])

    def winner(self, slot: int) -> Entrant:
        return self.contest.entrants[slot][self.chosen(slot)]

    def evidence(self, slot: int) -> Features:
        chosen = self.chosen(slot)
        share, gain = softmax(self.scores(slot))[chosen], self.gains(slot)[chosen]
        return evidence(self.contest.slots[slot], self.winner(slot), float(share), float(gain))


def answer(
    snapshot: Snapshot,
    mentions: Sequence[Mention],
    outcome: Outcome,
    settings: Settings,
    calibration: Mapping[str, float],
) -> tuple[Link, ...]:
    slots = outcome.contest.slots
    links = {
        n: _link(outcome, n, settings, calibration) for n, slot in enumerate(slots) if not slot.bystander
    }
    if settings.alternatives:
        links = _with_also_rans(snapshot, outcome.contest, links, settings.alternatives)
    if settings.explain:
        winners = [outcome.winner(slot).found for slot in links]
        paths = snapshot.paths([(found.page, found.entity) for found in winners])
        for (slot, link), path in zip(list(links.items()), paths, strict=True):
            links[slot] = replace(link, explanation=_explain(outcome, slot, path))
    link_at = {place: link for slot, link in links.items() for place in slots[slot].places}
    return tuple(
        replace(link_at.get(place, Link("")), text=mention.text, start=mention.start, end=mention.end)
        for place, mention in enumerate(mentions)
    )


def _link(outcome: Outcome, number: int, settings: Settings, calibration: Mapping[str, float]) -> Link:
    contest = outcome.contest
    slot, chosen, winner, scores = (
        contest.slots[number],
        outcome.chosen(number),
        outcome.winner(number),
        outcome.scores(number),
    )
    shares = softmax(scores if settings.shortlist else PAPER_SHARPNESS * scores)
    share = certainty = float(shares[chosen])
    if settings.shortlist and not slot.fixed:
        certainty = confidence(outcome.evidence(number), calibration)
    linked = certainty >= settings.min_confidence
    shares *= min(certainty / max(share, 1e-9), (1 - certainty) / max(1 - share, 1e-9))
    shares[chosen] = certainty
    runners_up = (
        []
        if not settings.alternatives
        else [n for n in np.argsort(-scores, kind="stable") if n != chosen or not linked]
    )
    alternatives = []
    for place in runners_up[: settings.alternatives]:
        found = contest.entrants[number][place].found
        uri = contest.details[found.entity].uri
        alternatives.append(Alternative(uri, found.label, float(shares[place]), float(scores[place])))
    return Link(
        slot.mention.text,
        uri=contest.details[winner.found.entity].uri if linked else None,
        label=winner.found.label if linked else None,
        confidence=certainty,
        local_score=winner.local,
        global_score=float(scores[chosen]) - winner.local,
        alternatives=tuple(alternatives),
    )


def _with_also_rans(
    snapshot: Snapshot, contest: Contest, links: dict[int, Link], count: int
) -> dict[int, Link]:
    """They fill up the alternatives afterwards, so that asking for more cannot change the answer."""
    wanted = {
        slot: contest.also_ran.get(contest.slots[slot].places[0], ())[: count - len(link.alternatives)]
        for slot, link in links.items()
    }
    details = snapshot.details(one.found.entity for its in wanted.values() for one in its)

    def listed(slot: int) -> Iterator[Alternative]:
        for one in wanted[slot]:
            if about := details.get(one.found.entity):
                yield Alternative(about.uri, one.found.label, 0.0, one.local)

    return {
        slot: replace(link, alternatives=(*link.alternatives, *listed(slot))) for slot, link in links.items()
    }


def _explain(outcome: Outcome, number: int, path: tuple[str, ...]) -> Explanation:
    contest, winner = outcome.contest, outcome.winner(number)
    parts = {name: contest.weights.get(name, 0.0) * value for name, value in winner.features.items()}
    parts["coherence"] = float(outcome.scores(number)[outcome.chosen(number)]) - winner.local
    ordered = {name: parts[name] for name in sorted(parts, key=lambda name: -abs(parts[name])) if parts[name]}
    return Explanation(path[0] if path else winner.found.label, path, ordered, _supporters(outcome, number))


def _supporters(outcome: Outcome, number: int) -> tuple[Support, ...]:
    problem, slots = outcome.contest.problem, outcome.contest.slots
    near = range(max(number - REACH, 0), min(number + REACH + 1, len(slots)))
    units = problem.units[problem.rows[outcome.solution.choice[near]]]
    cosines = dict(zip(near, (units @ units[number - near.start]).tolist(), strict=True))
    others = [n for n in near if cosines[n] > SUPPORTING_COSINE and slots[n].name != slots[number].name]
    return tuple(
        Support(
            None if slots[n].bystander else slots[n].places[0],
            slots[n].mention.text,
            outcome.winner(n).found.label,
            cosines[n],
        )
        for n in sorted(others, key=lambda n: -cosines[n])[:NEIGHBOURS]
    )
