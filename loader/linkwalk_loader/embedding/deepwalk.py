"""DeepWalk with negative sampling, trained a walk at a time as small matrix products.

A walk's vertices are each other's positives and share one set of negatives, so each row is fetched from
memory once a walk rather than once a pair. Threads update the tables without locks, as word2vec does.
"""

from collections.abc import Callable

import numpy as np

from linkwalk.arrays import Floats, Ints, RandomState, ShortInts
from linkwalk.compiled import draw, kernel, random_stream
from linkwalk_loader.embedding.embedder import Adjacency, WalkSettings
from linkwalk_loader.embedding.walks import random_walks, rounds
from linkwalk_loader.pipeline import in_parallel

LEARNING_RATE = 0.025
FINAL_LEARNING_RATE = 0.0001
SHARED_NEGATIVES = 8


def deepwalk(graph: Adjacency, settings: WalkSettings, advance: Callable[[float], None]) -> Floats:
    random = np.random.default_rng(settings.seed)
    inputs = random.random((len(graph.pages), settings.dimensions), np.float32)
    inputs -= 0.5
    inputs *= 2 / settings.dimensions
    outputs = np.zeros_like(inputs)
    noise, weights = _noise(graph), _pair_weights(settings)
    total = len(graph.pages) * settings.walks * settings.epochs

    def train(job: tuple[int, ShortInts]) -> int:
        done, origins = job
        state = random_stream(settings.seed, done)
        walks = random_walks(graph.starts, graph.neighbours, origins, settings.walk_length, state)
        rate = max(LEARNING_RATE * (1 - done / total), FINAL_LEARNING_RATE)
        _train(inputs, outputs, walks, noise, weights * np.float32(rate), state)
        return len(origins)

    jobs = rounds(len(graph.pages), settings.walks * settings.epochs, random)
    for walked in in_parallel(train, jobs, settings.threads):
        advance(walked / total)
    return inputs


def _noise(graph: Adjacency) -> ShortInts:
    """A table to draw negatives from: word2vec's frequency to the power 3/4, and frequency is degree."""
    copies: Ints = np.rint(2 * np.diff(graph.starts) ** 0.75).astype(np.int64)
    return np.repeat(np.arange(len(copies), dtype=np.int32), copies)


def _pair_weights(settings: WalkSettings) -> Floats:
    """How often word2vec would train each pair, with its window drawn anew for each position."""
    places = np.arange(settings.walk_length)
    distance = np.abs(places[:, None] - places)
    positive = np.clip((settings.window + 1 - distance) / settings.window, 0, 1) * (distance > 0)
    negative = positive.sum(axis=1, keepdims=True) * settings.negatives / SHARED_NEGATIVES
    return np.hstack([positive, np.repeat(negative, SHARED_NEGATIVES, axis=1)]).astype(np.float32)


@kernel
def _train(
    inputs: Floats, outputs: Floats, walks: ShortInts, noise: ShortInts, steps: Floats, state: RandomState
) -> None:
    length, width = steps.shape
    dimensions = inputs.shape[1]
    contexts = np.empty((len(walks), width), np.int32)
    for walk in range(len(walks)):
        for place in range(width):
            contexts[walk, place] = walks[walk, place] if place < length else noise[draw(state, len(noise))]
    labels = np.zeros((length, width), np.float32)
    labels[:, :length] = 1
    centre, centre_step = np.empty((length, dimensions), np.float32), np.empty((length, dimensions), np.float32)
    context, context_step = np.empty((width, dimensions), np.float32), np.empty((width, dimensions), np.float32)
    errors = np.empty((length, width), np.float32)
    for walk in range(len(walks)):
        _gather(inputs, walks[walk], centre)
        _gather(outputs, contexts[walk], context)
        np.dot(centre, context.T, errors)
        _scores_to_errors(errors.ravel(), labels.ravel(), steps.ravel())
        np.dot(errors, context, centre_step)
        np.dot(errors.T, centre, context_step)
        _scatter(inputs, walks[walk], centre_step)
        _scatter(outputs, contexts[walk], context_step)


@kernel
def _gather(table: Floats, rows: ShortInts, block: Floats) -> None:
    for place in range(len(rows)):
        source, target = table[rows[place]], block[place]
        for column in range(len(source)):
            target[column] = source[column]


@kernel
def _scatter(table: Floats, rows: ShortInts, block: Floats) -> None:
    for place in range(len(rows)):
        source, target = block[place], table[rows[place]]
        for column in range(len(source)):
            target[column] += source[column]


@kernel
def _scores_to_errors(scores: Floats, labels: Floats, steps: Floats) -> None:
    """The sigmoid is a Padé approximation of tanh, which vectorises where `exp` does not."""
    half, limit = np.float32(0.5), np.float32(4)
    for pair in range(len(scores)):
        x = min(max(half * scores[pair], -limit), limit)
        square = x * x
        above = x * (np.float32(10395) + square * (np.float32(1260) + square * np.float32(21)))
        below = np.float32(10395) + square * (np.float32(4725) + square * (np.float32(210) + square))
        scores[pair] = (labels[pair] - half - half * above / below) * steps[pair]
