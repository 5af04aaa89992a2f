"""What each signal is worth: it is left out, and the rest are refitted and cross-validated on gold/tune.

Shortlists and neighbours are the full model's, so a signal's worth is if anything understated.
"""

import numpy as np

from benchmarks.inputs import KB, gold_sets
from benchmarks.shipping import PRIOR
from linkwalk.learning.lessons import lessons_of
from linkwalk.learning.ranking import WIDE_SHORTLIST, fit_weights, solved
from linkwalk.linking.engine import Engine
from linkwalk.linking.mentioning import find_mentions
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.ranking.model import shipped_model
from linkwalk.types.options import Options, settings_of
from linkwalk.types.ragged import ranked

FOLDS = 3


def right_mentions(piece, weights):
    scores = piece.features.values @ np.array([weights.get(name, 0) for name in piece.features.names])
    order, places = ranked(np.arange(len(piece.sizes)).repeat(piece.sizes), scores)
    return piece.mentions @ piece.right[order[places == 0]]


def main():
    golds = [gold for golds in gold_sets("tune").values() for gold in golds]
    with Engine(KB, cache_mb=2000, threads=1) as engine:
        total = sum(bool(wanted) for lesson in lessons_of(engine, golds) for wanted in lesson.wanted)
        pieces = list(solved(lessons_of(engine, golds), shipped_model(), WIDE_SHORTLIST))
        with engine.session() as session:
            job = session.job("", settings_of(Options()))
            sources = solve(job, find_mentions(job, Piece("", golds[0].mentions)).context).view.sources
    sources, full = sources | {"coherence": "the optimiser's coherence"}, None
    for signal in ("nothing", *dict.fromkeys(sources.values())):
        without, right = [name for name, source in sources.items() if source == signal], 0
        for fold in range(FOLDS):
            weights = fit_weights(
                [one for n, one in enumerate(pieces) if n % FOLDS != fold], PRIOR.weights, without
            )
            right += sum(right_mentions(one, weights) for one in pieces[fold::FOLDS])
        full = full or right
        print(
            f"without {signal:28} {100 * right / total:.1f} {100 * (right - full) / total:+.1f}", flush=True
        )


if __name__ == "__main__":
    main()
