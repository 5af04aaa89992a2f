"""Runs the paper's character BiLSTM with ONNX Runtime, and compares its vectors."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from linkwalk.matching.texts import Texts
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.cores import cores

Comparison = Literal["gesd", "cosine"]
# Only a vector's direction counts, so a byte for each dimension is enough: 256 MB for a million names.
Vectors = NDArray[np.int8]

SYMBOLS = 512
MAX_SYMBOLS = 64
_ASCII = 128
_BATCH = 64
_THREADS = 4


def symbols(texts: Texts, rows: Ints) -> tuple[Ints, Ints]:
    """Return the encoder's input, padded with zeros, and its lengths. Characters beyond ASCII share symbols."""
    starts = texts.offsets[rows]
    lengths = np.minimum(texts.offsets[rows + 1] - starts, MAX_SYMBOLS)
    places = np.arange(lengths.max(initial=1))
    inside = places < lengths[:, None]
    codes = np.zeros(inside.shape, np.int64)
    codes[inside] = texts.characters[(starts[:, None] + places)[inside]]
    return np.where(codes < _ASCII, codes, _ASCII + codes % (SYMBOLS - _ASCII)), np.maximum(lengths, 1)


class Encoder:
    """Runs a trained BiLSTM, which turns names into vectors."""

    def __init__(self, graph: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ValueError(f"ONNX Runtime refuses the encoder: {error}") from error
        self.graph = graph
        self._dimensions: int = self._session.get_outputs()[0].shape[1]

    def encode_list(self, texts: Texts) -> Vectors:
        """Many names at once, in batches of one length, which therefore need no padding."""
        vectors = np.empty((len(texts.offsets) - 1, self._dimensions), np.int8)

        def encode(rows: Ints) -> None:
            vectors[rows] = self._run(symbols(texts, rows)[0])

        batches = _batches_of_one_length(texts)
        if len(vectors) < 100 * _BATCH:
            list(map(encode, batches))
        else:
            with ThreadPoolExecutor(min(_THREADS, cores())) as threads:
                list(threads.map(encode, batches))
        return vectors

    def encode_queries(self, texts: Texts) -> Vectors:
        """Encode the queries one at a time, since in a batch the rounding would depend on the others."""
        codes, lengths = symbols(texts, np.arange(len(texts.offsets) - 1))
        vectors = np.empty((len(codes), self._dimensions), np.int8)
        for row, length in enumerate(lengths.tolist()):
            vectors[row] = self._run(codes[row : row + 1, :length])[0]
        return vectors

    def _run(self, codes: Ints) -> Vectors:
        return _to_bytes(self._session.run(None, {"symbols": codes})[0])


def _batches_of_one_length(texts: Texts) -> Iterator[Ints]:
    lengths = np.clip(np.diff(texts.offsets), 1, MAX_SYMBOLS)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        yield from np.split(rows, range(_BATCH, len(rows), _BATCH))


@kernel
def _to_bytes(vectors: Floats) -> Vectors:
    rounded = np.empty(vectors.shape, np.int8)
    for row in range(len(vectors)):
        scale = 127 / max(np.abs(vectors[row]).max(), 1e-12)
        for dimension in range(vectors.shape[1]):
            rounded[row, dimension] = np.rint(vectors[row, dimension] * scale)
    return rounded


def compare(comparison: Comparison, queries: Vectors, query_rows: Ints, names: Vectors, rows: Ints) -> Floats:
    """F of each pair of unit vectors (equation 2, or the cosine), scaled to run up to 1."""
    cosine = _cosines(queries, query_rows, names, rows).clip(-1, 1)
    if comparison == "cosine":
        return np.asarray((1 + cosine) / 2, np.float32)
    gesd = 1 / (1 + np.exp(-cosine)) / (1 + np.sqrt(2 - 2 * cosine))
    return np.asarray(gesd * (1 + np.exp(-1)), np.float32)


@kernel
def _cosines(queries: Vectors, query_rows: Ints, names: Vectors, rows: Ints) -> NDArray[np.float64]:
    found = np.empty(len(rows))
    for pair in range(len(rows)):
        query, name = queries[query_rows[pair]], names[rows[pair]]
        dot = query_squares = name_squares = np.float32(0)  # whole numbers below 2**24: exact in any order
        for dimension in range(len(query)):
            of_query = np.float32(query[dimension])
            of_name = np.float32(name[dimension])
            dot += of_query * of_name
            query_squares += of_query * of_query
            name_squares += of_name * of_name
        found[pair] = dot / np.sqrt(max(np.float64(query_squares) * name_squares, 1.0))
    return found
