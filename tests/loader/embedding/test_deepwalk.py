from itertools import combinations, pairwise

import numpy as np
import pytest

from linkwalk.runtime.compiled import random_stream
from linkwalk_loader.embedding import deepwalk as compiled
from linkwalk_loader.embedding.embedder import Adjacency, WalkSettings
from linkwalk_loader.embedding.simd import zero_table
from linkwalk_loader.embedding.training import find_embedder
from linkwalk_loader.embedding.walks import random_walks


def graph_of(pairs):
    return Adjacency.of(*np.array(pairs, np.int32).T.copy())


def test_walks_follow_links_evenly_in_both_directions():
    graph = graph_of([(10, 20), (10, 30), (40, 10)])
    walks = graph.pages[
        random_walks(graph.starts, graph.neighbours, np.zeros(3000, np.int32), 4, random_stream(0, 0))
    ]
    assert {frozenset(step) for walk in walks.tolist() for step in pairwise(walk)} == {
        frozenset((10, n)) for n in (20, 30, 40)
    }
    assert np.unique(walks[:, 1], return_counts=True)[1] == pytest.approx([1000] * 3, rel=0.1)


@pytest.mark.parametrize(("length", "dimensions"), [(8, 160), (3, 5), (11, 33)])
def test_a_training_step_is_the_gradient_of_negative_sampling(length, dimensions):
    random, negatives = np.random.default_rng(0), compiled.SHARED_NEGATIVES
    inputs, outputs = zero_table(length + 1, dimensions), zero_table(length + 1, dimensions)
    inputs[:, :dimensions], outputs[:, :dimensions] = random.normal(0, 0.2, (2, length + 1, dimensions))
    steps = random.random((length, length + negatives)).astype(np.float32) / 10
    walk, contexts = np.arange(length, dtype=np.int32), [*range(length), *[length] * negatives]
    labels = np.arange(length + negatives) < length
    errors = steps * (labels - 1 / (1 + np.exp(-inputs[walk] @ outputs[contexts].T)))
    expected_inputs, expected_outputs = inputs.copy(), outputs.copy()
    expected_inputs[walk] += errors @ outputs[contexts]
    np.add.at(expected_outputs, contexts, errors.T @ inputs[walk])
    compiled._train(inputs, outputs, walk[None], np.array([length], np.int32), steps, random_stream(0, 0))
    assert inputs == pytest.approx(expected_inputs, abs=1e-4)
    assert outputs == pytest.approx(expected_outputs, abs=1e-4)


@pytest.mark.parametrize("name", ["deepwalk", "gensim"])
def test_each_vertex_is_nearest_to_its_own_community(name):
    cliques = [pair for first in range(0, 60, 6) for pair in combinations(range(first, first + 6), 2)]
    graph, done = graph_of(cliques + [(n, (n + 7) % 60) for n in range(0, 60, 6)]), []
    vectors = find_embedder(name)(graph, WalkSettings(dimensions=24).sized_for(60), done.append)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    nearest = (units @ units.T - 2 * np.eye(60)).argmax(axis=1)
    assert (nearest // 6).tolist() == (np.arange(60) // 6).tolist()
    assert sum(done) == pytest.approx(1)
