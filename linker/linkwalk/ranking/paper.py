"""The objective of Algorithm 1, as published."""

from collections.abc import Sequence

from linkwalk.candidates.finder import Found
from linkwalk.candidates.slots import Slot
from linkwalk.ranking.contest import Contest, Entrant, contest_of, vectors_of, weigh
from linkwalk.runtime.clock import Clock
from linkwalk.store.snapshot import Snapshot
from linkwalk.types.options import Settings


def paper_contest(snapshot: Snapshot, slots: Sequence[Slot], settings: Settings, clock: Clock) -> Contest:
    generation = snapshot.generation
    weights = {
        "similarity": settings.string_weight,
        "pagerank": settings.pagerank_weight,
        "coherence": 1 - settings.string_weight - settings.pagerank_weight,
    }

    def entrant(found: Found) -> Entrant:
        # The paper leaves PageRank's scale open. Divided by its maximum it lies in [0, 1], as similarity does.
        features = {
            "similarity": found.similarity**settings.string_exponent,
            "pagerank": (found.pagerank / generation.max_pagerank) ** settings.pagerank_exponent,
        }
        return Entrant(found, features, weigh(features, weights))

    with clock.stage("vectors"):
        details = snapshot.details(found.entity for slot in slots for found in slot.found)
    with clock.stage("scoring"):
        entrants = [[entrant(found) for found in slot.found if found.entity in details] for slot in slots]
        vectors = vectors_of(details, generation.dimensions)
        return contest_of(slots, entrants, weights, details, vectors, settings.global_score)
