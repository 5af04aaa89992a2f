"""A pretrained sentence encoder, which turns texts into vectors that are close where their meanings are."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.text.encoder_files import EncoderSpec
from linkwalk_client.errors import SetupError

TEXT_TOKENS = 48  # of a label and its description
WINDOW_TOKENS = 128  # of running text, read at once
BATCH = 32
_INPUTS = "input_ids", "attention_mask", "token_type_ids", "position_ids"
_POOLED: dict[str, Callable[[Floats], Array]] = {
    "mean": lambda tokens: tokens.mean(axis=1),
    "max": lambda tokens: tokens.max(axis=1),
    "cls": lambda tokens: tokens[:, 0],
    "last": lambda tokens: tokens[:, -1],
}


class TextEncoder:
    """Runs a model's ONNX graph, with the pooling and the prefix that its `spec` gives."""

    def __init__(self, spec: EncoderSpec) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        model = spec.model
        tokenizer = spec.file(["tokenizer.json"])
        graph = spec.graph_file()
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # neither library has an error class of its own
            raise SetupError(
                f"the encoder {model!r} is damaged ({str(error)[:120]}); fetch it again"
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._inputs = {
            port.name: np.int32 if "int32" in port.type else np.int64 for port in self._session.get_inputs()
        }
        self._output = next((port.name for port in self._session.get_outputs() if len(port.shape) == 3), "")
        if unknown := sorted(set(self._inputs).difference(_INPUTS)):
            raise SetupError(
                f"the encoder {model!r} needs the input {unknown[0]!r}, which linkwalk does not give; choose another"
            )
        if not self._output:
            raise SetupError(
                f"the encoder {model!r} gives no vector for each token, which linkwalk needs; choose another"
            )
        framed = self._tokenizer.encode(f"{spec.prefix}a")
        own = max(place for place, is_special in enumerate(framed.special_tokens_mask) if not is_special)
        self._opening, self._closing = framed.ids[:own], framed.ids[own + 1 :]
        self._pooled = _POOLED[spec.pooling]
        self.dimensions: int = self._run([framed.ids[own : own + 1]]).shape[2]

    def encode(self, texts: Sequence[str]) -> Floats:
        """Return a unit vector for each text. Texts of one length go together, so nothing is padded."""
        ids = [self._tokenizer.encode(text, add_special_tokens=False).ids[:TEXT_TOKENS] for text in texts]
        sizes = np.array(list(map(len, ids)))
        vectors = np.zeros((len(ids), self.dimensions), np.float32)
        for size in np.unique(sizes):
            alike = (sizes == size).nonzero()[0]
            for start in range(0, len(alike), BATCH):
                batch = alike[start : start + BATCH]
                vectors[batch] = self._pooled(self._run([ids[number] for number in batch]))
        return unit(vectors)

    def read(self, text: str) -> tuple[Ints, Floats]:
        """Return where each token of a text ends, and its vector in context."""
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        windows = np.array_split(encoded.ids, len(encoded.ids) // WINDOW_TOKENS + 1)
        vectors = [self._run([window.tolist()])[0, len(self._opening) :][: len(window)] for window in windows]
        return np.array([end for _, end in encoded.offsets], np.int64), np.concatenate(vectors)

    def _run(self, rows: list[list[int]]) -> Floats:
        ids = np.array([[*self._opening, *row, *self._closing] for row in rows], np.int64)
        given = dict(
            zip(_INPUTS, (ids, np.ones_like(ids), np.zeros_like(ids), np.indices(ids.shape)[1]), strict=True)
        )
        inputs = {name: given[name].astype(kind) for name, kind in self._inputs.items()}
        return np.asarray(self._session.run([self._output], inputs)[0], np.float32)


@cache
def encoder_of(spec: EncoderSpec) -> TextEncoder:
    """Return an encoder, which each process loads once."""
    return TextEncoder(spec)


def unit(vectors: Array) -> Floats:
    """Return the rows scaled to length 1. Zeros stay zeros."""
    vectors = vectors.astype(np.float32, copy=False)
    return np.asarray(vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None])


def as_bytes(vectors: Floats) -> list[bytes]:
    """Return a byte for each dimension. Only the direction is kept."""
    scaled = np.rint(127 * vectors / np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-20))
    return [row.tobytes() for row in scaled.astype(np.int8)]
