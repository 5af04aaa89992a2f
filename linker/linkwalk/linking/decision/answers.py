"""Turns an outcome into links. Only here does a mention become a Python object."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.candidates.filters import wanted
from linkwalk.linking.decision.choosing import Decision, with_blocked
from linkwalk.linking.decision.confidence import by_group
from linkwalk.linking.decision.explaining import Explainer, alternatives
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.mentions.tables import GIVEN, IGNORED, NONE
from linkwalk.linking.settings import Settings
from linkwalk.runtime.arrays import Array, Flags, Ints
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.ragged import numbered, places_in_runs
from linkwalk_client.results import Link


def answer(
    outcome: Outcome, decision: Decision, blocked: Candidates, settings: Settings, deadline: Deadline
) -> list[list[Link]]:
    """Return for each piece the links of its given mentions, and then of the found ones that are wanted."""
    batch, mentions = outcome.batch, outcome.batch.mentions
    if settings.explain:
        decision = with_blocked(decision, batch, blocked.groups)
    # A mention is linked as ever, and then dropped: "Apple" is not made into a person because people are wanted.
    is_wanted = by_group(outcome, wanted(outcome.table.kb, settings, outcome.won.entities)) > 0
    is_tie = outcome.is_tied & (not settings.links_ties)
    is_linked = (is_wanted & ~is_tie)[batch.group_of] & (decision.confidences >= settings.min_confidence)
    is_shown = decision.is_answered & ((batch.groups.rules != IGNORED)[batch.group_of] | settings.explain)
    if settings.types or settings.entities:
        is_shown &= is_linked
    rows = (is_shown | (mentions.roles == GIVEN)).nonzero()[0]
    links = _links(outcome, decision, rows, is_linked[rows], settings)
    if settings.alternatives or settings.explain:
        explainer = Explainer(
            outcome, settings, is_wanted, is_tie, _places_in_replies(outcome, rows), blocked
        )
        for place, group in enumerate(batch.group_of[rows].tolist()):
            deadline.remaining()
            link = links[place]
            links[place] = replace(
                link,
                alternatives=alternatives(outcome, decision.shares, group, link, settings.alternatives),
                explanation=explainer.explain(group, link) if settings.explain else None,
            )
    bounds = mentions.pieces[rows].searchsorted(np.arange(len(batch.pieces) + 1))
    return [links[first:stop] for first, stop in pairwise(bounds.tolist())]


def _links(
    outcome: Outcome, decision: Decision, rows: Ints, is_linked: Flags, settings: Settings
) -> list[Link]:
    batch, mentions = outcome.batch, outcome.batch.mentions
    groups = batch.group_of[rows]
    winners = outcome.winners[groups]
    # No score has a say in a fixed entity.
    scored = ((winners != NONE) & ~batch.groups.fixed[groups]).nonzero()[0]
    local, total = np.zeros((2, len(rows)))
    local[scored], total[scored] = outcome.table.scores[winners[scored]], outcome.scores[winners[scored]]
    entities = outcome.table.entities[winners[is_linked]]
    firsts, places = numbered(entities)
    described = outcome.table.kb.entities.described(entities[firsts], details=settings.details)
    linked = map(described.__getitem__, places.tolist())
    columns: list[Array] = [
        column[rows]
        for column in (mentions.pieces, mentions.roles, mentions.sources, mentions.starts, mentions.ends)
    ]
    columns += is_linked, decision.confidences[rows], local, total - local
    links = []
    for number, role, source, start, end, has_link, sure, own, gain in zip(
        *map(np.ndarray.tolist, columns), strict=True
    ):
        piece = batch.pieces[number]
        text = piece.mentions[source].text if role == GIVEN else piece.text[start:end]
        start, end = (None, None) if start == NONE else (start + piece.start, end + piece.start)
        if has_link:
            entity = next(linked)
            details = entity.types, entity.abstract, entity.same_as
            links.append(
                Link(text, start, end, entity.uri, entity.label, sure, own, gain, (), None, *details)
            )
        else:
            links.append(Link(text, start, end, None, None, sure, own, gain))
    return links


def _places_in_replies(outcome: Outcome, rows: Ints) -> dict[int, int]:
    """Return for each group that is shown the place of its first mention in its document's reply."""
    batch = outcome.batch
    pieces = batch.mentions.pieces[rows]
    places: dict[int, int] = {}
    shown = zip(batch.group_of[rows].tolist(), pieces.tolist(), places_in_runs(pieces).tolist(), strict=True)
    for group, number, turn in shown:
        piece = batch.pieces[number]
        found = turn - len(piece.places)
        places.setdefault(group, piece.places[turn] if found < 0 else piece.first_found + found)
    return places
