"""Scores candidates for `accurate` and `fast`: by their names, then by the graph, then a shortlist by the text."""

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.features.relatedness import Relations, relate
from linkwalk.linking.features.scored import Scored
from linkwalk.linking.features.signals import SIGNALS, Stage
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.features.ties import evened_scores
from linkwalk.linking.mentions.tables import Batch
from linkwalk.linking.settings import Settings
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.ragged import ranked

CONTEXT_SHORTLIST = 3
RELATED, LEAST_RELATED = 400, 4  # candidates whose links are read: in a piece, and at least for each group
RELATED_MARGIN = 9.0  # log odds; links do not save a candidate that is further behind


def fitted_scores(
    kb: KnowledgeBase, batch: Batch, candidates: Candidates, settings: Settings, model: Model
) -> Scored:
    """Score every candidate by its name and its links, and those that can still win by the costly signals too."""
    every = FeatureTable(kb, batch, candidates)
    _add_signals(every, model, Stage.NAMES)
    every.relations = _relations(every)
    _add_signals(every, model, Stage.GRAPH)
    order, places = ranked(every.groups, every.scores)
    sizes = np.where(batch.groups.is_context, CONTEXT_SHORTLIST, settings.shortlist)
    kept = (places < sizes[every.groups[order]]) & (_behind(every)[order] < settings.margin)
    others = every.take(order[~kept & (places <= settings.alternatives)]) if settings.alternatives else None
    table = every.take(order[kept])
    table.relations = every.relations.among(order[kept], len(every))
    _add_signals(table, model, Stage.SHORTLIST)
    if model.refinement:
        table.scores += model.refinement(table.inputs)[:, 0]
    table.scores = evened_scores(table)
    return Scored(table, model.weights, table.units, table.trust * table.weights, others, model.refinement)


def _behind(table: FeatureTable) -> Floats:
    """Return how far each candidate's score is below the best of its group."""
    return table.best(table.scores, -np.inf) - table.scores


def _relations(table: FeatureTable) -> Relations:
    """Relate the best of each group's linked candidates. The fewer a piece's groups, the more of each take part."""
    batch = table.batch
    rows = ((table.links > 0) & (_behind(table) < RELATED_MARGIN)).nonzero()[0]
    order, places = ranked(table.groups[rows], table.scores[rows])
    rows = rows[order]
    pieces, depth = table.pieces[rows], places.max(initial=0) + 1
    by_place = np.bincount(pieces * depth + places, minlength=len(batch.pieces) * depth).reshape(-1, depth)
    fitting = (by_place.cumsum(axis=1) <= RELATED).sum(axis=1)
    rows = rows[places < np.maximum(fitting, LEAST_RELATED)[pieces]]
    groups = table.groups[rows]
    found = relate(
        table.kb.entities, table.entities[rows], groups, batch.group_starts, batch.distinctive, batch.offsets
    )
    return Relations(rows[found.sources], rows[found.targets], found.measures)


def _add_signals(table: FeatureTable, model: Model, stage: Stage) -> None:
    for name, listed in SIGNALS.items():
        if listed.stage is stage:
            table.add(name, listed.signal(table), model.linear_score)
