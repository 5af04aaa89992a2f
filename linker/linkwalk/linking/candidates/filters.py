"""Takes out the candidates that a correction blocks, or that lack the type which their mention asks for."""

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.mentions.tables import Groups
from linkwalk.linking.settings import Settings
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.runtime.ragged import among


def allowed(kb: KnowledgeBase, groups: Groups, found: Candidates) -> tuple[Candidates, Candidates]:
    """Return the candidates that remain, and the blocked ones that have their mention's name."""
    blocked = among(found.entities, kb.corrections.blocked) & ~groups.fixed[found.groups]
    kept = ~blocked
    for name in set(filter(None, groups.types)):
        rows = (groups.types == name)[found.groups].nonzero()[0]
        kept[rows] &= kb.entities.of_type(found.entities[rows], [name])
    return found if kept.all() else found.take(kept), found.take((blocked & found.named).nonzero()[0])


def wanted(kb: KnowledgeBase, settings: Settings, entities: Ints) -> Flags:
    """Return whether each entity is among the types and the entities that the request keeps to."""
    kept = np.ones(len(entities), np.bool_)
    if settings.types:
        kept &= kb.entities.of_type(entities, settings.types)
    if settings.entities:
        kept &= np.isin(entities, kb.entities_at(settings.entities))
    return kept
