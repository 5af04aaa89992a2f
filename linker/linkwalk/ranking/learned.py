"""The ranking of `accurate` and `fast`: a first look at every candidate, then a second at the shortlist."""

from collections.abc import Mapping, Sequence

import numpy as np

from linkwalk.arrays import Floats
from linkwalk.candidates.slots import Slot, type_named
from linkwalk.clock import Clock
from linkwalk.options import Settings
from linkwalk.ranking.contest import Contest, Entrant, Features, contest_of, softmax, vectors_of, weigh
from linkwalk.ranking.context import Context
from linkwalk.ranking.coreference import antecedents
from linkwalk.ranking.features import Scorer
from linkwalk.store.snapshot import Snapshot

# How far behind the first look's leader a candidate can be and still win, in units of log odds.
MARGIN = 7.0
INHERITED = 2  # candidates that a short name takes from each longer one


def learned_contest(
    snapshot: Snapshot,
    slots: Sequence[Slot],
    context: Context,
    settings: Settings,
    weights: Mapping[str, float],
    clock: Clock,
) -> Contest:
    with clock.stage("scoring"):
        scorers = [Scorer(slot, context) for slot in slots]
        shortlists: dict[int, list[Entrant]] = {}
        longer = antecedents(slots)
        for number in sorted(range(len(slots)), key=lambda n: (not slots[n].fixed, -len(slots[n].name))):
            clock.deadline.remaining()
            inherited = [(shortlists[other], slots[other], how) for other, how in longer[number]]
            entrants = _first_look(slots[number], scorers[number], inherited, weights)
            entrants = _allowed(entrants, slots[number], snapshot) if inherited else entrants
            size = max(settings.shortlist, settings.alternatives + 1)
            shortlists[number] = [
                entrant
                for place, entrant in enumerate(entrants[:size])
                if entrant.local > entrants[0].local - MARGIN or place <= settings.alternatives
            ]
    with clock.stage("vectors"):
        details = snapshot.details(entrant.found.entity for its in shortlists.values() for entrant in its)
    with clock.stage("scoring"):
        finalists = [
            [
                _with(entrant, {} if slot.fixed else scorer.second_look(entrant.found, details[entrant.found.entity]), weights)
                for entrant in shortlists[number]
                if entrant.found.entity in details
            ]
            for number, (slot, scorer) in enumerate(zip(slots, scorers, strict=True))
        ]
        generation = snapshot.generation
        vectors = _centred(vectors_of(details, generation.dimensions), np.frombuffer(generation.mean_embedding, "<f4"))
        return contest_of(slots, finalists, weights, details, vectors, settings.global_score)


def _first_look(
    slot: Slot, scorer: Scorer, inherited: list[tuple[list[Entrant], Slot, str]], weights: Mapping[str, float]
) -> list[Entrant]:
    """The slot's candidates, and the best of the longer names that it may stand for, the likeliest first."""
    if slot.fixed:
        return [Entrant(slot.found[0], {}, 0.0)]
    described = {found.entity: (found, scorer.first_look(found)) for found in slot.found}
    for entrants, longer, how in inherited:
        shares = softmax(np.array([entrant.local for entrant in entrants])).tolist() if entrants else []
        for (theirs, _, _), share in zip(entrants[:INHERITED], shares, strict=False):
            if theirs.entity not in described:
                found = theirs._replace(similarity=0.0, routes=(), anchor_count=0, anchor_share=0.0)
                described[found.entity] = found, scorer.first_look(found) | {"only_inherited": 1}
            features = described[theirs.entity][1]
            trust = share * (1.0 if longer.fixed or theirs.routes else theirs.similarity**4)
            features[how] = max(features.get(how, 0.0), trust)
    entrants = [Entrant(found, features, weigh(features, weights)) for found, features in described.values()]
    return sorted(entrants, key=lambda entrant: -entrant.local)


def _allowed(entrants: list[Entrant], slot: Slot, snapshot: Snapshot) -> list[Entrant]:
    """Inherited candidates have not yet passed the mention's type filter."""
    if not slot.mention.type:
        return entrants
    type_name = type_named(slot.mention.type, snapshot.generation, "type")
    allowed = snapshot.of_type([entrant.found.entity for entrant in entrants], type_name)
    return [entrant for entrant in entrants if entrant.found.entity in allowed]


def _with(entrant: Entrant, more: Features, weights: Mapping[str, float]) -> Entrant:
    features = entrant.features | more
    return Entrant(entrant.found, features, weigh(features, weights))


def _centred(vectors: Floats, mean: Floats) -> Floats:
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray((vectors / np.maximum(norms, 1e-20) - mean) * (norms > 0), np.float32)
