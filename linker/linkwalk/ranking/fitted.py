"""The method of `accurate` and `fast`: cheap signals on every candidate, then costly ones on a shortlist."""

import numpy as np

from linkwalk.candidates.candidates import Candidates
from linkwalk.ranking.context import Context
from linkwalk.ranking.model import Model
from linkwalk.ranking.scored import Scored, problem_for
from linkwalk.ranking.signals import SIGNALS
from linkwalk.ranking.view import View
from linkwalk.store.extract.tables import Extract
from linkwalk.types.options import Settings
from linkwalk.types.ragged import maxima, ranked

BYSTANDER_SHORTLIST = 3


def fitted_scores(
    extract: Extract, context: Context, candidates: Candidates, settings: Settings, model: Model
) -> Scored:
    view = View(extract, context, candidates, np.zeros(len(candidates.slots), np.float32))
    _look(view, model, costly=False)
    order, places = ranked(candidates.slots, view.scores)
    slots = candidates.slots[order]
    behind = maxima(candidates.slots, view.scores, len(context.slots), -np.inf)[slots] - view.scores[order]
    sizes = np.where(context.column("bystander"), BYSTANDER_SHORTLIST, settings.shortlist)
    kept = (places < sizes[slots]) & (behind < settings.margin)
    also_ran = view.take(order[~kept & (places <= settings.alternatives)]) if settings.alternatives else None

    view = view.take(order[kept])
    _look(view, model, costly=True)
    if model.refinement:
        view.scores = view.scores + model.refinement(view.inputs())[:, 0]
    _, firsts, rows = np.unique(view.candidates.entities, return_index=True, return_inverse=True)
    trust = np.where(view.slot("fixed"), 1, view.trust()) * context.voices[view.candidates.slots]
    weight = model.weights.get("coherence", 0.0)
    problem = problem_for(
        view, view.units[firsts], rows, settings.global_score, weight, trust.astype(np.float32)
    )
    return Scored(view, model.weights, problem, also_ran, model.refinement)


def _look(view: View, model: Model, *, costly: bool) -> None:
    for name, listed in SIGNALS.items():
        if listed.costly == costly and name in model.signals:
            view.add(name, listed.signal(view), model.weights)
