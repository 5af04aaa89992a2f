"""The compiled optimiser beside the NumPy reading, on one thread, on MSNBC's problems under `paper`."""

import time

import numpy as np

from benchmarks.numpy_optimiser import numpy_optimise
from linkwalk.linker.linker import Linker
from linkwalk.linking.optimiser.problem import problem_of
from linkwalk.linking.optimiser.search import optimise
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.runtime.ragged import run_starts
from linkwalk_client.options import Options
from workshop.data import KB, gold_sets


def main():
    problems = []
    with Linker(KB, threads=1) as linker, linker.request() as request:
        method = request.method(Options(preset="paper"))
        for gold in gold_sets("report")["msnbc"]:
            mentions = method.find_mentions(request.kb, [Piece(gold.document.text, gold.mentions)])
            scored = solve(mentions, request.kb, method, request.clock)[0].scored
            starts = np.append(run_starts(scored.table.groups), len(scored.table))
            rows, weight = np.arange(len(scored.table)), scored.weights["coherence"]
            problems.append(problem_of(starts, scored.table.scores, rows, scored.vectors, "mean", weight))
    results = {}
    for name, search in (("compiled", lambda *given: optimise(*given).score), ("NumPy", numpy_optimise)):
        started = time.process_time()
        scores = [search(problem, method.settings) for problem in problems]
        results[name] = time.process_time() - started, scores
        print(
            f"{name:9} {1000 * results[name][0] / len(problems):8.1f} ms a document   total score {sum(scores):.3f}"
        )
    (fast, ours), (slow, theirs) = results.values()
    equal = sum(own_score >= other - 1e-4 for own_score, other in zip(ours, theirs, strict=True))
    print(
        f"{slow / fast:.0f} times as fast; an equal or better score on {equal} of {len(problems)} documents"
    )


if __name__ == "__main__":
    main()
