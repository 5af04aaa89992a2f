"""The ranking of `accurate` and `fast`: a first look at every candidate, then a second at the shortlist."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from linkwalk.candidates.slots import Slot, type_named
from linkwalk.ranking.contest import Contest, Entrant, Features, contest_of, softmax, vectors_of, weigh
from linkwalk.ranking.context import Context
from linkwalk.ranking.coreference import WAYS, antecedents, fullness
from linkwalk.ranking.features import Scorer
from linkwalk.ranking.topics import topic_features, word_features
from linkwalk.runtime.clock import Clock
from linkwalk.store.generation import Generation
from linkwalk.store.snapshot import Details, Snapshot
from linkwalk.types.arrays import Floats
from linkwalk.types.options import Settings

INHERITED = 2  # candidates that a short name takes from each longer one
BYSTANDER_SHORTLIST = 3
_AS_GOOD_AS_NAMED = frozenset({*WAYS, "title_head", "same_bare", "initials", "whole_label"}) - {"first_words"}

Weights = Mapping[str, float]


def learned_contest(
    snapshot: Snapshot,
    slots: Sequence[Slot],
    context: Context,
    settings: Settings,
    weights: Weights,
    clock: Clock,
) -> Contest:
    with clock.stage("scoring"):
        scorers = [Scorer(slot, context) for slot in slots]
        shortlists, also_ran = _shortlists(snapshot, slots, scorers, settings, weights, clock)
    with clock.stage("vectors"):
        details = snapshot.details(entrant.found.entity for its in shortlists for entrant in its)
    with clock.stage("scoring"):
        finalists = [
            [
                _with(one, {} if slot.fixed else scorer.second_look(one.found, about, one.features), weights)
                for one in its
                if (about := details.get(one.found.entity))
            ]
            for slot, scorer, its in zip(slots, scorers, shortlists, strict=True)
        ]
        units, row_of = (
            _centred(details, snapshot.generation),
            {entity: row for row, entity in enumerate(details)},
        )
        topics = topic_features(
            slots, finalists, [units[[row_of[one.found.entity] for one in its]] for its in finalists]
        )
        finalists = _all_with(finalists, topics, weights)
        finalists = _all_with(finalists, word_features(slots, finalists), weights)
        contest = contest_of(slots, finalists, weights, details, units, settings.global_score)
        return replace(contest, also_ran=also_ran)


def _shortlists(
    snapshot: Snapshot,
    slots: Sequence[Slot],
    scorers: Sequence[Scorer],
    settings: Settings,
    weights: Weights,
    clock: Clock,
) -> tuple[list[list[Entrant]], dict[int, list[Entrant]]]:
    """Also the next best, as `Contest.also_ran`. Longer names go first, so that shorter ones can inherit."""
    also_ran = {}
    shortlists: list[list[Entrant]] = [[] for _ in slots]
    longer = antecedents(slots)
    for number in sorted(range(len(slots)), key=lambda n: fullness(slots[n]), reverse=True):
        clock.deadline.remaining()
        slot, inherited = slots[number], [(shortlists[other], how) for other, how in longer[number]]
        entrants = _first_look(slot, scorers[number], inherited, weights)
        if any(how == "surname" and _is_unknown(slots[other]) for other, how in longer[number]):
            entrants = [
                _with(one, {"stranger": 1}, weights) for one in entrants
            ]  # lowers only the confidence
        entrants = _allowed(entrants, slot, snapshot) if inherited else entrants
        size = BYSTANDER_SHORTLIST if slot.bystander else settings.shortlist
        kept = sum(one.local > entrants[0].local - settings.margin for one in entrants[:size])
        shortlists[number] = entrants[:kept]
        if not slot.bystander:
            also_ran[slot.places[0]] = entrants[kept : settings.alternatives + 1]
    return shortlists, also_ran


def _is_unknown(slot: Slot) -> bool:
    """A name that was asked about, and that nothing in the graph is called."""
    return not (slot.fixed or slot.bystander or any(one.routes or one.anchor_count for one in slot.found))


def _first_look(
    slot: Slot, scorer: Scorer, inherited: list[tuple[list[Entrant], str]], weights: Weights
) -> list[Entrant]:
    """The slot's candidates, and the best of the longer names that it may stand for, the likeliest first."""
    if slot.fixed:
        return [Entrant(slot.found[0], {}, 0.0)]
    described = {found.entity: (found, scorer.first_look(found)) for found in slot.found}
    for entrants, how in inherited:
        shares = softmax(np.array([entrant.local for entrant in entrants])).tolist() if entrants else []
        for entrant, share in zip(entrants[:INHERITED], shares, strict=False):
            theirs, trust = entrant.found, share * entrant.trust**4
            if theirs.entity not in described:
                found = theirs._replace(similarity=0.0, routes=(), anchor_count=0, anchor_share=0.0)
                described[found.entity] = found, scorer.first_look(found) | {"only_inherited": trust}
            features = described[theirs.entity][1]
            features[how] = max(features.get(how, 0.0), trust)
    entrants = []
    for found, features in described.values():
        named = (
            found.routes
            or found.anchor_count
            or any(features.get(name, 0) > 0.5 for name in _AS_GOOD_AS_NAMED.intersection(features))
        )
        if not named:  # fame says little about an entity that the name only resembles
            features.update(loose_similarity=found.similarity, loose_pagerank=features["pagerank"])
        entrants.append(
            Entrant(found, features, weigh(features, weights), 1.0 if named else found.similarity)
        )
    return sorted(entrants, key=lambda entrant: -entrant.local)


def _allowed(entrants: list[Entrant], slot: Slot, snapshot: Snapshot) -> list[Entrant]:
    """Inherited candidates have not yet passed the mention's type filter."""
    if not slot.mention.type:
        return entrants
    type_name = type_named(slot.mention.type, snapshot.generation, "type")
    allowed = snapshot.of_type([entrant.found.entity for entrant in entrants], type_name)
    return [entrant for entrant in entrants if entrant.found.entity in allowed]


def _with(entrant: Entrant, more: Features, weights: Weights) -> Entrant:
    """`more` holds only features that the entrant lacks."""
    return Entrant(
        entrant.found, entrant.features | more, entrant.local + weigh(more, weights), entrant.trust
    )


def _all_with(
    entrants: list[list[Entrant]], more: list[list[Features]], weights: Weights
) -> list[list[Entrant]]:
    return [
        [_with(one, its, weights) for one, its in zip(*pair, strict=True)]
        for pair in zip(entrants, more, strict=True)
    ]


def _centred(details: Mapping[int, Details], generation: Generation) -> Floats:
    """Unit vectors with the mean direction taken away, so that unrelated entities' cosines are about zero."""
    vectors = vectors_of(details, generation.dimensions)
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    centred = (vectors / np.maximum(norms, 1e-20) - np.frombuffer(generation.mean_embedding, "<f4")) * (
        norms > 0
    )
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-20), np.float32)
