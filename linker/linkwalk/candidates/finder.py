"""Turns names into candidates: look up, keep the best K, and propagate by equation 2."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from linkwalk.candidates.lookup import Hits, Query, look_up
from linkwalk.candidates.similarity import Similarity
from linkwalk.runtime.clock import Clock
from linkwalk.store.snapshot import Reached, Snapshot
from linkwalk.types.options import Settings


class Found(NamedTuple):
    """A candidate, and the page that matched best on the way to it.

    `routes` says how it was reached from a page with exactly the name, or a form of it: as that page itself
    (`title`), as its only entity (`redirect`), as one of several (`listed`), or by the form's name.
    """

    entity: int
    label: str
    name: str
    pagerank: float
    similarity: float
    page: int
    matched: str
    routes: tuple[str, ...] = ()
    anchor_count: int = 0
    anchor_share: float = 0.0


@dataclass(frozen=True)
class Candidates:
    """The most similar first."""

    found: tuple[Found, ...] = ()

    def nbytes(self) -> int:
        return 200 + sum(520 + 2 * (len(one.label) + len(one.name) + len(one.matched)) for one in self.found)


def find_candidates(
    snapshot: Snapshot, queries: Iterable[Query], settings: Settings, similarity: Similarity, clock: Clock
) -> dict[Query, Candidates]:
    """The candidates of each query but those for the empty name."""

    def fetch(missing: list[Query]) -> dict[Query, Candidates]:
        with clock.stage("lookup"):
            hits = look_up(snapshot, missing, settings.candidates)
            best = [
                _best_pages(query.name, its, similarity, settings.candidates)
                for query, its in zip(missing, hits, strict=True)
            ]
        with clock.stage("propagation"):
            anchored = {entity for one in hits for entity, _, _ in one.anchors}
            behind = defaultdict(list)
            for reached in snapshot.propagate(anchored.union(*best)):
                behind[reached.page].append(reached)
            return {
                query: _propagated(query.name, its_hits, pages, behind, similarity)
                for query, its_hits, pages in zip(missing, hits, best, strict=True)
            }

    scope = snapshot.generation.scope, settings.candidates, settings.similarity
    return snapshot.store.cache.get_many(scope, (query for query in queries if query.name), fetch)


def _best_pages(name: str, hits: Hits, similarity: Similarity, limit: int) -> dict[int, float]:
    """The K most similar pages, and any others that have the name, a form of it, or one letter of it wrong."""
    scores = similarity(name, list(hits.names.values()))
    pages, values = list(hits.names), scores.tolist()
    return {
        pages[place]: values[place]
        for rank, place in enumerate(np.argsort(-scores, kind="stable").tolist())
        if rank < limit
        or pages[place] in hits.forms
        or OSA.distance(name, hits.names[pages[place]], score_cutoff=1) <= 1
    }


def _propagated(
    name: str,
    hits: Hits,
    pages: dict[int, float],
    behind: Mapping[int, list[Reached]],
    similarity: Similarity,
) -> Candidates:
    best: dict[int, Reached] = {}
    routes: dict[int, tuple[str, ...]] = {}
    for page in pages:  # the most similar first, so an entity's first page is its best
        entities = behind.get(page, ())
        exact, form = hits.names[page] == name, hits.forms.get(page)
        for reached in entities:
            best.setdefault(reached.entity, reached)
            if exact or form:
                route = "title" if page == reached.entity else "redirect" if len(entities) == 1 else "listed"
                label = route if exact else f"{form}_listed" if route == "listed" else f"{form}"
                routes[reached.entity] = (*routes.get(reached.entity, ()), label)
                if exact and route == "title":
                    best[reached.entity] = reached
    anchors = {entity: (count, count / total) for entity, count, total in hits.anchors}
    for entity in anchors:
        for reached in behind.get(entity, ()):
            best.setdefault(entity, reached)
    own = similarity(name, [reached.name for reached in best.values()]).tolist()
    found = [
        Found(
            entity, label, its_name, pagerank,
            max(score, pages.get(page, 0.0)),  # equation 2
            page, hits.names.get(page, its_name), routes.get(entity, ()), *anchors.get(entity, (0, 0.0)),
        )
        for (page, entity, label, its_name, pagerank), score in zip(best.values(), own, strict=True)
    ]  # fmt: skip
    found.sort(key=lambda one: (-one.similarity, -one.pagerank, one.label))
    return Candidates(tuple(found))
