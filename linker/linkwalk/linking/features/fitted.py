"""Scores candidates for `accurate` and `fast`: by their names, then by the graph, then a shortlist by the text."""

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import Candidates
from linkwalk.linking.features.relatedness import NO_RELATIONS, Relations, relate
from linkwalk.linking.features.scored import Scored, problem_for
from linkwalk.linking.features.signals import SIGNALS, Stage
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.features.ties import with_ties_evened
from linkwalk.linking.settings import Settings
from linkwalk.linking.spans.mentions import Mentions
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.ragged import maxima, ranked

CONTEXT_SHORTLIST = 3
RELATED, LEAST_RELATED = 400, 4  # candidates whose links are read: in all, and at least for each group
RELATED_MARGIN = 12.0  # log odds; links do not save a candidate that is further behind


def fitted_scores(
    kb: KnowledgeBase, mentions: Mentions, candidates: Candidates, settings: Settings, model: Model
) -> Scored:
    """Score every candidate by its name and its links, and those that can still win by the costly signals too."""
    table = _with_signals(FeatureTable.blank(kb, mentions, candidates), model, Stage.NAMES)
    table = _with_signals(table.with_relations(_relations(table)), model, Stage.GRAPH)
    order, places = ranked(table.groups, table.scores)
    groups, behind = table.groups[order], _behind(table)[order]
    sizes = np.where(mentions.is_context, CONTEXT_SHORTLIST, settings.shortlist)
    kept = (places < sizes[groups]) & (behind < settings.margin)
    others = table.take(order[~kept & (places <= settings.alternatives)]) if settings.alternatives else None
    shortlist = table.take(order[kept]).with_relations(table.relations.among(order[kept], len(table)))
    table = _with_signals(shortlist, model, Stage.SHORTLIST)
    if model.refinement:
        table = table.with_scores(table.scores + model.refinement(table.inputs())[:, 0])
    table = with_ties_evened(table)
    _, firsts, rows = np.unique(table.entities, return_index=True, return_inverse=True)
    trust = np.where(mentions.fixed[table.groups], 1, table.trust()) * mentions.weights[table.groups]
    problem = problem_for(
        table,
        table.units[firsts],
        rows,
        settings.global_score,
        model.weights["coherence"],
        trust.astype(np.float32),
    )
    return Scored(table, model.weights, problem, others, model.refinement)


def _behind(table: FeatureTable) -> Floats:
    """Return how far each candidate's score is below the best of its group."""
    leads = maxima(table.groups, table.scores, len(table.mentions.groups), -np.inf)
    return np.asarray(leads[table.groups] - table.scores)


def _relations(table: FeatureTable) -> Relations:
    """Relate the best of each group's linked candidates. The fewer the groups, the more of each take part."""
    mentions, entities = table.mentions, table.kb.entities
    rows = ((entities.links(table.entities) > 0) & (_behind(table) < RELATED_MARGIN)).nonzero()[0]
    if not len(rows) or table.groups[rows[0]] == table.groups[rows[-1]]:
        return NO_RELATIONS
    order, places = ranked(table.groups[rows], table.scores[rows])
    fitting = int(np.count_nonzero(np.bincount(places).cumsum() <= RELATED))
    rows = rows[order[places < max(fitting, LEAST_RELATED)]]
    found = relate(entities, table.entities[rows], table.groups[rows], mentions.telling, mentions.offsets)
    return Relations(rows[found.sources], rows[found.targets], found.measures)


def _with_signals(table: FeatureTable, model: Model, stage: Stage) -> FeatureTable:
    for name, listed in SIGNALS.items():
        if listed.stage is stage:
            table = table.with_features(name, listed.signal(table), model.weights)
    return table
