"""A plain NumPy reading of Algorithm 1, which scores every tuple from scratch. It is the optimiser's peer."""

import numpy as np


def global_score(vectors, kind):
    """Equation 4 for `mean`, and the sum of cosines over all pairs for `pairwise`."""
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-20)
    if kind == "pairwise":
        return float(np.triu(units @ units.T, 1).sum())
    mean = vectors.mean(axis=0)
    return float((units @ mean).sum() / max(np.linalg.norm(mean), 1e-20))


def numpy_optimise(problem, settings):
    """The best score found. Each restart runs Algorithm 1 once."""
    vectors = (problem.units * problem.norms[:, None])[problem.rows]
    starts, size = problem.starts, len(problem.starts) - 1

    def compute_score(choice):
        return problem.local[choice].sum() + problem.global_weight * global_score(
            vectors[choice], settings.global_score
        )

    def changed(choice, mentions, candidates):
        child = choice.copy()
        child[mentions] = candidates
        return child

    def new_tuple(choice, random):
        mentions = random.integers(size, size=random.integers(1, size + 1))
        return changed(choice, mentions, random.integers(starts[mentions], starts[mentions + 1]))

    def optimize_tuple(choice):
        for mention in range(size):
            options = (
                changed(choice, mention, candidate)
                for candidate in range(starts[mention], starts[mention + 1])
            )
            choice = max(options, key=compute_score)
        return choice

    def optimizer(random):
        choice = np.array(
            [starts[n] + problem.local[starts[n] : starts[n + 1]].argmax() for n in range(size)]
        )
        best, stale = compute_score(choice), 0
        for _ in range(settings.steps):
            choice = optimize_tuple(
                max((new_tuple(choice, random) for _ in range(settings.children)), key=compute_score)
            )
            score = compute_score(choice)
            best, stale = (score, 0) if score > best + 1e-6 else (best, stale + 1)
            if stale >= settings.early_stop:
                break
        return best

    return max(
        optimizer(np.random.default_rng([settings.seed, restart])) for restart in range(settings.restarts)
    )
