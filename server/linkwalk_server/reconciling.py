"""Proposes entities for one cell of a table: name matching, with the row's other cells to split namesakes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from linkwalk.files.table import title_of
from linkwalk.kb.type_names import type_named
from linkwalk.linker.request import Request
from linkwalk.matching.verdicts import SAFE
from linkwalk_client import limits
from linkwalk_client.documents import Document, Mention
from linkwalk_client.options import Options
from linkwalk_client.results import Entity

MIN_SCORE = 0.01  # of the best name
RIVAL_SCORE = 0.0001  # of the others, which are unlikely beside an equal name, and still worth offering
OTHER_TYPE = 0.5  # scales the score of an entity that lacks the type that it should have
NAMESAKES = 20
NOT_IN_CONTEXT = 0.99  # scales the namesakes that the row's other cells speak against


@dataclass(frozen=True)
class Proposal:
    """An entity that is offered for a reconciliation query.

    `certain` means that it can be taken with no one looking.
    """

    entity: Entity
    score: float
    certain: bool = False


def reconcile(
    request: Request,
    name: str,
    limit: int,
    types: Sequence[str],
    strictness: str,
    cells: Sequence[tuple[str, str]],
) -> list[Proposal]:
    """Answer one reconciliation query.

    `strictness` says whether an entity needs `any` or `all` of the types, or only `should` have one.

    `cells` are the row's others, each with its title. Those that the loader has no column for are context.
    """
    if not name.strip():
        return []
    if identified := request.entities([name.strip()])[0]:
        is_blocked = request.kb.entities_at([identified.uri])[0] in request.kb.corrections.blocked
        return [] if is_blocked else [Proposal(identified, 1.0, True)]
    wanted = {type_named(given, request.kb, "type") for given in types if given}
    filters = [*wanted, *([None] if not wanted or strictness == "should" else [])]
    top = min(max(limit, NAMESAKES), limits.MATCHES)
    kept = request.kb.about.columns
    on = {
        title_of(title): "|".join(v for t, v in cells if t == title)
        for title, _ in cells
        if title_of(title) in kept
    }
    context = [value for title, value in cells if title_of(title) not in kept]
    found = [request.match([name], top, RIVAL_SCORE, kind, [on] if on else [])[0] for kind in filters]
    found = [matches if matches and matches[0].score >= MIN_SCORE else [] for matches in found]
    scores = {match.id: match.score for matches in reversed(found) for match in matches}
    leaders = {matches[0].id: matches[0] for matches in found[: len(wanted) or 1] if matches}
    # Another type is meant only if no name of the wanted type is.
    of_other_type = OTHER_TYPE * (1 - max((proposal.score for proposal in leaders.values()), default=0))
    proposals = []
    for entity, score in zip(request.entities(list(scores)), scores.values(), strict=True):
        if entity:
            shared = wanted.intersection(map(str.lower, entity.types))
            if strictness != "all" or shared == wanted:
                proposals.append(Proposal(entity, score if shared or not wanted else score * of_other_type))
    proposals.sort(key=lambda proposal: -proposal.score)
    if context and len(proposals) > 1:
        proposals = _in_context(request, name, proposals, context)
    if proposals and list(leaders) == [proposals[0].entity.uri]:
        proposals[0] = replace(proposals[0], certain=leaders[proposals[0].entity.uri].verdict == SAFE)
    return proposals[:limit]


def _in_context(
    request: Request, name: str, proposals: list[Proposal], context: Sequence[str]
) -> list[Proposal]:
    """The entity that the linker picks for the row leads, by too little to be taken unseen."""
    row = Document(mentions=[Mention(name), *map(Mention, context)])
    picked = request.link(row, Options()).mentions[0].uri
    chosen = [
        replace(proposal, score=proposals[0].score) for proposal in proposals if proposal.entity.uri == picked
    ]
    if not chosen or (picked == proposals[0].entity.uri and proposals[0].score > proposals[1].score):
        return proposals
    return chosen + [
        replace(proposal, score=proposal.score * NOT_IN_CONTEXT)
        for proposal in proposals
        if proposal.entity.uri != picked
    ]
