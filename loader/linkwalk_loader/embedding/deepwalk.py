"""DeepWalk with negative sampling, trained a walk at a time as small matrix products.

A walk's vertices are each other's positives and share one set of negatives, so each row is fetched from
memory once a walk rather than once a pair. Threads update the tables without locks, as word2vec does.
"""

from collections.abc import Callable

import numpy as np

from linkwalk.runtime.arrays import Floats, Ints, RandomState, ShortInts
from linkwalk.runtime.compiled import draw, kernel, non_allocating, prefetch, random_stream
from linkwalk.runtime.parallel import in_parallel
from linkwalk_loader.embedding.embedder import Adjacency, WalkSettings
from linkwalk_loader.embedding.simd import (
    LANES,
    Lanes,
    load,
    repeated,
    store,
    total,
    zero_table,
)
from linkwalk_loader.embedding.walks import random_walks, rounds

LEARNING_RATE = 0.025
FINAL_LEARNING_RATE = 0.0001
SHARED_NEGATIVES = 8
TILE = 8


def deepwalk(graph: Adjacency, settings: WalkSettings, advance: Callable[[float], None]) -> Floats:
    """Return a vector for each vertex, learned from random walks."""
    random = np.random.default_rng(settings.seed)
    inputs, outputs = (zero_table(len(graph.pages), settings.dimensions) for _ in range(2))
    random.random(dtype=np.float32, out=inputs)
    inputs -= 0.5
    inputs *= 2 / settings.dimensions
    inputs[:, settings.dimensions :] = 0  # training leaves these columns at zero
    noise, weights = _noise(graph), _pair_weights(settings)
    count = len(graph.pages) * settings.walks * settings.epochs

    def train(job: tuple[int, ShortInts]) -> int:
        done, origins = job
        state = random_stream(settings.seed, done)
        walks = random_walks(graph.starts, graph.neighbours, origins, settings.walk_length, state)
        rate = max(LEARNING_RATE * (1 - done / count), FINAL_LEARNING_RATE)
        _train(inputs, outputs, walks, noise, weights * np.float32(rate), state)
        return len(origins)

    jobs = rounds(len(graph.pages), settings.walks * settings.epochs, random)
    for walked in in_parallel(train, jobs, settings.threads):
        advance(walked / count)
    return inputs[:, : settings.dimensions]


def _noise(graph: Adjacency) -> ShortInts:
    """Return a table to draw negatives from: word2vec's frequency to the power 3/4, and frequency is degree."""
    copies: Ints = np.rint(2 * np.diff(graph.starts) ** 0.75).astype(np.int64)
    return np.repeat(np.arange(len(copies), dtype=np.int32), copies)


def _pair_weights(settings: WalkSettings) -> Floats:
    """Return how often word2vec would train each pair, with its window drawn anew for each position."""
    places = np.arange(settings.walk_length)
    distance = np.abs(places[:, None] - places)
    positive = np.clip((settings.window + 1 - distance) / settings.window, 0, 1) * (distance > 0)
    negative = positive.sum(axis=1, keepdims=True) * settings.negatives / SHARED_NEGATIVES
    return np.hstack([positive, np.repeat(negative, SHARED_NEGATIVES, axis=1)]).astype(np.float32)


@kernel
def _train(
    inputs: Floats, outputs: Floats, walks: ShortInts, noise: ShortInts, steps: Floats, state: RandomState
) -> None:
    """Train on the walks. Both tables must come from `zero_table`, so that their rows are whole lanes."""
    length, width = steps.shape
    dimensions = inputs.shape[1]
    contexts = np.empty((len(walks), width), np.int32)
    for walk in range(len(walks)):
        for place in range(width):
            contexts[walk, place] = walks[walk, place] if place < length else noise[draw(state, len(noise))]
    # Blocks are padded to whole tiles with rows of zeros, whose steps are zero.
    shape = -(-length // TILE) * TILE, -(-width // TILE) * TILE
    labels, padded_steps, errors = (
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
    )
    labels[:, :length], padded_steps[:length, :width] = 1, steps
    centre, context = zero_table(shape[0], dimensions), zero_table(shape[1], dimensions)
    flat, transposed = (errors.ravel(), labels.ravel(), padded_steps.ravel()), errors.T
    for walk in range(len(walks)):
        ahead = min(walk + 2, len(walks) - 1)
        _gather(inputs, walks[walk], centre)
        _gather(outputs, contexts[walk], context)
        _dot_products(centre, context, errors)
        _scores_to_errors(flat[0], flat[1], flat[2])
        _add_mixtures(inputs, walks[walk], errors, context, walks[ahead])
        _add_mixtures(outputs, contexts[walk], transposed, centre, contexts[ahead])


@non_allocating
def _dot_products(left: Floats, right: Floats, out: Floats) -> None:
    """Compute `left @ right.T`, two rows by four at a time. BLAS takes longer to pack blocks this small."""
    for i in range(0, len(left), 2):
        for j in range(0, len(right), 4):
            a = b = c = d = e = f = g = h = repeated(0)
            for k in range(0, left.shape[1], LANES):
                x, y = load(left, i, k), load(left, i + 1, k)
                p, q, r, s = (
                    load(right, j, k),
                    load(right, j + 1, k),
                    load(right, j + 2, k),
                    load(right, j + 3, k),
                )
                a, b, c, d = a + x * p, b + x * q, c + x * r, d + x * s
                e, f, g, h = e + y * p, f + y * q, g + y * r, h + y * s
            for step, (upper, lower) in enumerate(((a, e), (b, f), (c, g), (d, h))):
                out[i, j + step], out[i + 1, j + step] = total(upper), total(lower)


@non_allocating
def _add_mixtures(table: Floats, rows: ShortInts, shares: Floats, block: Floats, coming: ShortInts) -> None:
    """Compute `table[rows] += shares @ block`, a tile of the block at a time.

    The tables are far larger than the CPU's cache, so the `coming` rows are fetched meanwhile, a line at a time.
    """
    for i in range(len(rows)):
        row, address = rows[i], table.ctypes.data + coming[i] * table.strides[0]
        for j in range(0, len(block), TILE):
            a, b, c, d = _four(shares, i, j)
            e, f, g, h = _four(shares, i, j + 4)
            for k in range(0, block.shape[1], LANES):
                prefetch(address + k * table.itemsize)
                mixture = load(table, row, k) + a * load(block, j, k) + b * load(block, j + 1, k)
                mixture = mixture + c * load(block, j + 2, k) + d * load(block, j + 3, k)
                mixture = mixture + e * load(block, j + 4, k) + f * load(block, j + 5, k)
                store(table, row, k, mixture + g * load(block, j + 6, k) + h * load(block, j + 7, k))


@non_allocating
def _four(shares: Floats, i: int, j: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return (
        repeated(shares[i, j]),
        repeated(shares[i, j + 1]),
        repeated(shares[i, j + 2]),
        repeated(shares[i, j + 3]),
    )


@non_allocating
def _gather(table: Floats, rows: ShortInts, block: Floats) -> None:
    for place in range(len(rows)):
        for column in range(0, table.shape[1], LANES):
            store(block, place, column, load(table, rows[place], column))


@non_allocating
def _scores_to_errors(scores: Floats, labels: Floats, steps: Floats) -> None:
    """Turn scores into errors, in place.

    The sigmoid is a Padé approximation of tanh, which vectorises where `exp` does not.
    """
    half, limit = np.float32(0.5), np.float32(4)
    for pair in range(len(scores)):
        x = min(max(half * scores[pair], -limit), limit)
        square = x * x
        above = x * (np.float32(10395) + square * (np.float32(1260) + square * np.float32(21)))
        below = np.float32(10395) + square * (np.float32(4725) + square * (np.float32(210) + square))
        scores[pair] = (labels[pair] - half - half * above / below) * steps[pair]
