"""One request, on one generation: find candidates, score them, optimise, answer."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING

from linkwalk.candidates.finder import Found
from linkwalk.candidates.slots import fill_slots, type_named
from linkwalk.mentions.bystanders import bystanders
from linkwalk.mentions.detection import detect
from linkwalk.optimiser.search import optimise
from linkwalk.ranking.answers import Outcome, answer
from linkwalk.ranking.context import Context
from linkwalk.ranking.learned import learned_contest
from linkwalk.ranking.model import Model
from linkwalk.ranking.paper import paper_contest
from linkwalk.runtime.clock import Clock
from linkwalk.store.snapshot import Reached, Snapshot
from linkwalk.text.names import normalise
from linkwalk.types import limits
from linkwalk.types.documents import Document, Mention, check_queries, check_text, checked_mentions
from linkwalk.types.options import Options, Settings, settings_of
from linkwalk.types.results import Candidate, Description, Entity, LinkedDocument, Match

if TYPE_CHECKING:
    from linkwalk.linking.engine import Engine
    from linkwalk.matching import Matcher

COMPLETED_PAGES = 2000
MATCH_BATCH = 100  # the deadline is looked at between batches


@dataclass(frozen=True)
class Session:
    engine: "Engine"
    snapshot: Snapshot
    clock: Clock

    def link(self, document: Document, options: Options) -> LinkedDocument:
        settings, model, generation = settings_of(options), self.engine.model, self.snapshot.generation
        mentions = checked_mentions(document)
        if mentions is None:
            with self.clock.stage("detection"):
                mentions = self._detect(document)
        outcome = self.solve(document.text, mentions, settings, model)
        with self.clock.stage("answering"):
            links = answer(self.snapshot, mentions, outcome, settings, model.calibration)
        timings = self.clock.timings()
        return LinkedDocument(document.id, document.text, links, generation.kb, generation.id, timings)

    def solve(self, text: str, mentions: Sequence[Mention], settings: Settings, model: Model) -> Outcome:
        snapshot, clock = self.snapshot, self.clock
        with clock.stage("detection"):
            asked, mentions = len(mentions), [*mentions, *bystanders(text, mentions, settings.bystanders)]
        slots = fill_slots(snapshot, mentions, settings, self.engine.similarity(settings), clock, asked)
        if settings.shortlist:
            with clock.stage("scoring"):
                context = Context(text, mentions)
            contest = learned_contest(snapshot, slots, context, settings, model.weights, clock)
        else:
            contest = paper_contest(snapshot, slots, settings, clock)
        with clock.stage("optimisation"):
            pool = snapshot.store.pool if snapshot.store.threads > 1 and settings.restarts > 1 else None
            return Outcome(contest, optimise(contest.problem, settings, pool, clock.cancelled))

    def found(self, names: Sequence[Mention | str], options: Options) -> list[Sequence[Found]]:
        """The candidate finder's result for each name."""
        settings, mentions = settings_of(options), checked_mentions(Document(mentions=names)) or []
        slots = fill_slots(self.snapshot, mentions, settings, self.engine.similarity(settings), self.clock)
        found = {place: slot.found for slot in slots for place in slot.places}
        return [found[place] for place in range(len(names))]

    def candidates(self, name: Mention | str, options: Options) -> list[Candidate]:
        (found,) = self.found([name], options)
        details = self.snapshot.details(one.entity for one in found)
        paths = self.snapshot.paths([(one.page, one.entity) for one in found])
        return [
            Candidate(about.uri, one.label, one.similarity, one.pagerank, path, tuple(about.types or ()))
            for one, path in zip(found, paths, strict=True)
            if (about := details.get(one.entity))
        ]

    def match(
        self, queries: Sequence[str], top: int, min_score: float | None = None, type_name: str | None = None
    ) -> list[list[Match]]:
        from linkwalk.matching import DEFAULT_MIN_SCORE

        check_queries(queries, top, min_score)
        threshold = DEFAULT_MIN_SCORE if min_score is None else min_score
        wanted = type_named(type_name, self.snapshot.generation, "type") if type_name else None
        found = []
        for start in range(0, len(queries), MATCH_BATCH):
            self.clock.deadline.remaining()
            found += self._matcher.match(queries[start : start + MATCH_BATCH], top, threshold, wanted)
        return found

    def entities(self, uris: Sequence[str]) -> list[Entity | None]:
        for uri in uris:
            check_text("uri", uri, limits.ID_CHARACTERS)
        return self._described(self.snapshot.entities_at(uris))

    def starting_with(self, prefix: str, limit: int) -> list[Entity]:
        """Entities with a name that begins with the prefix, the best known first."""
        pages = self.snapshot.starting_with(normalise(prefix), COMPLETED_PAGES)
        reached = {one.entity: one for one in self.snapshot.propagate(pages)}
        best = sorted(reached.values(), key=lambda one: (-one.pagerank, one.label))[:limit]
        return [entity for entity in self._described(best) if entity]

    def describe(self) -> Description:
        known = vars(self.snapshot.generation).copy()
        known["generation"] = known["id"]
        return Description(**{field.name: known[field.name] for field in fields(Description)})

    @cached_property
    def _matcher(self) -> "Matcher":
        """Held for the whole request, since a refresh meanwhile replaces the engine's."""
        return self.engine.matchers.of(
            self.snapshot.store.database, self.snapshot.generation, self.clock.deadline
        )

    def _detect(self, document: Document) -> list[Mention]:
        detector = self.engine.detector
        spans = detector(document.text) if detector else detect(self.snapshot, document.text)
        found = [Mention(start=start, end=end) for start, end in spans]
        return checked_mentions(replace(document, mentions=found)) or []

    def _described(self, reached: Sequence[Reached | None]) -> list[Entity | None]:
        details = self.snapshot.details(one.entity for one in reached if one)
        return [
            Entity(about.uri, one.label, tuple(about.types or ()), about.abstract or "")
            if one and (about := details.get(one.entity))
            else None
            for one in reached
        ]
