from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from benchmarks.numpy_optimiser import global_score
from linkwalk.linking.optimiser.problem import problem_of
from linkwalk.linking.optimiser.search import optimise
from linkwalk.linking.settings import settings_of
from linkwalk_client.options import GLOBAL_SCORES, Options

THOROUGH = settings_of(Options(preset="paper", steps=40, restarts=4))


def random_problem(seed, kind, mentions=5, most=4):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, most + 1, mentions).tolist()
    vectors = random.normal(size=(sum(sizes), 6)).astype(np.float32) * (random.random((sum(sizes), 1)) > 0.15)
    rows = random.integers(len(vectors), size=len(vectors))
    trust = random.uniform(0.5, 1, len(rows)).astype(np.float32)
    return problem_of(
        np.cumsum([0, *sizes]), random.random(len(rows)), rows, vectors.astype(np.float32), kind, 0.8, trust
    ), vectors[rows]


def score_of(problem, vectors, choice, kind):
    choice = list(choice)
    if kind != "nearest":
        return problem.local[choice].sum() + 0.8 * global_score(vectors[choice], kind)
    units = vectors[choice] / np.maximum(np.linalg.norm(vectors[choice], axis=1, keepdims=True), 1e-9)
    units = units * problem.trust[choice, None]
    distinct = problem.rows[choice, None] != problem.rows[choice]
    return (
        problem.local[choice].sum()
        + 0.8 * np.sort(np.maximum(units @ units.T * distinct, 0))[:, -3:].sum() / 3
    )


@pytest.mark.parametrize("kind", GLOBAL_SCORES)
@pytest.mark.parametrize("seed", range(25))
def test_small_problems_reach_the_brute_force_optimum(kind, seed):
    problem, vectors = random_problem(seed, kind)
    tuples = product(*(range(*span) for span in pairwise(problem.starts)))
    best = max(score_of(problem, vectors, choice, kind) for choice in tuples)
    solution = optimise(problem, THOROUGH)
    assert solution.score == pytest.approx(best, abs=1e-4)
    assert score_of(problem, vectors, solution.choice, kind) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("kind", GLOBAL_SCORES)
def test_a_gain_is_what_swapping_the_candidate_in_would_change(kind):
    problem, vectors = random_problem(1, kind, mentions=8)
    solution = optimise(problem, THOROUGH)
    totals = problem.local + 0.8 * solution.gains
    for mention, span in enumerate(pairwise(problem.starts)):
        for candidate in range(*span):
            swapped = solution.choice.copy()
            swapped[mention] = candidate
            change = score_of(problem, vectors, swapped, kind) - solution.score
            assert totals[candidate] - totals[solution.choice[mention]] == pytest.approx(change, abs=1e-4)


@pytest.mark.parametrize("kind", GLOBAL_SCORES)
def test_one_seed_gives_one_answer_whatever_the_threads(kind):
    problem, _ = random_problem(2, kind, mentions=120, most=30)
    alone = optimise(problem, THOROUGH)
    for threads in (2, 7):
        with ThreadPoolExecutor(threads) as pool:
            together = optimise(problem, THOROUGH, pool)
        assert (together.score, together.choice.tolist()) == (alone.score, alone.choice.tolist())


def test_no_steps_gives_the_best_local_scores():
    problem, _ = random_problem(3, "mean")
    expected = [start + problem.local[start:end].argmax() for start, end in pairwise(problem.starts)]
    assert optimise(problem, replace(THOROUGH, steps=0)).choice.tolist() == expected


@pytest.mark.parametrize("kind", GLOBAL_SCORES)
def test_entities_with_no_embedding_add_nothing(kind):
    problem = problem_of(
        np.array([0, 2, 3]), np.array([0.1, 0.5, 0.25]), np.arange(3), np.zeros((3, 4), np.float32), kind, 1
    )
    solution = optimise(problem, THOROUGH)
    assert (solution.choice.tolist(), solution.score, solution.gains.tolist()) == ([1, 2], 0.75, [0, 0, 0])


def test_a_table_of_cosines_changes_no_answer():
    problem, _ = random_problem(0, "nearest", mentions=60)
    plain = problem._replace(table=np.zeros((0, 0), np.float32))
    assert (
        len(problem.table) and (optimise(problem, THOROUGH).choice == optimise(plain, THOROUGH).choice).all()
    )
