"""What each signal is worth: it is left out, and the rest are refitted and cross-validated on gold/tune.

Shortlists and neighbours are the full model's, so a signal's worth is if anything understated.
"""

import numpy as np

from linkwalk.linker.linker import Linker
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.models.ranking import shipped_model
from linkwalk.runtime.ragged import ranked
from linkwalk.training.examples import examples_of
from linkwalk.training.ranking import WIDE_SHORTLIST, fit_weights, solved
from linkwalk_client.options import Options
from workshop.data import KB, gold_sets
from workshop.ranking import PRIOR_WEIGHTS

FOLDS = 3


def right_mentions(piece, weights):
    scores = piece.features.values @ np.array([weights.get(name, 0) for name in piece.features.names])
    order, places = ranked(np.arange(len(piece.sizes)).repeat(piece.sizes), scores)
    return piece.mentions @ piece.right[order[places == 0]]


def main():
    golds = [gold for golds in gold_sets("tune").values() for gold in golds]
    with Linker(KB, cache_mb=2000, threads=1) as linker, linker.request() as request:
        kb, method = request.kb, request.method(Options())
        total = sum(bool(wanted) for example in examples_of(kb, golds) for wanted in example.wanted)
        pieces = list(solved(examples_of(kb, golds), shipped_model(), WIDE_SHORTLIST))
        mentions = method.find_mentions(kb, Piece("", golds[0].mentions))
        sources = solve(mentions, kb, method, request.clock)[0].table.sources
    sources, full = sources | {"coherence": "the optimiser's coherence"}, None
    for signal in ("nothing", *dict.fromkeys(sources.values())):
        without, right = [name for name, source in sources.items() if source == signal], 0
        for fold in range(FOLDS):
            weights = fit_weights(
                [one for n, one in enumerate(pieces) if n % FOLDS != fold], PRIOR_WEIGHTS, without
            )
            right += sum(right_mentions(one, weights) for one in pieces[fold::FOLDS])
        full = full or right
        print(
            f"without {signal:28} {100 * right / total:.1f} {100 * (right - full) / total:+.1f}", flush=True
        )


if __name__ == "__main__":
    main()
