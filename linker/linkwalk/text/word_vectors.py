"""Static word vectors: a table with a vector for each token, which are added up with no network to run.

English ones come with the package `wordllama`. Its files are read here, since its own loader may go to a hub.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import chain, starmap
from pathlib import Path
from unicodedata import normalize
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import add_scaled, kernel
from linkwalk.runtime.ragged import Ragged, numbered, starts_of
from linkwalk.text.language import DIGITS, FUNCTION, Language, Words, marked
from linkwalk_client.errors import SetupError

DIMENSIONS = 128  # both kinds of table put their most useful dimensions first
DIRECTION_LENGTH = 300  # of a stored vector, at which its largest part still fits a byte
REMEMBERED_WORDS = 200_000
LONGEST_WORD = 40  # letters; the rest of a longer one is not read
_SHIPPED = (
    "wordllama/weights/l2_supercat_256.safetensors",
    "wordllama/tokenizers/l2_supercat_tokenizer_config.json",
)
_OWN = "model.safetensors", "tokenizer.json"


class WordVectors:
    """A word's vector is the sum of its tokens'. The longer it is, the more the word says."""

    def __init__(self, table: Path, tokenizer: Path, folder: str = "") -> None:
        self.folder = folder
        try:
            tensors = load_file(table)
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
            vectors = tensors["embeddings" if "embeddings" in tensors else "embedding.weight"]
        except Exception as error:  # both libraries raise the bare class
            raise SetupError(
                f"{table.parent} does not hold word vectors as model2vec saves them, in {' and '.join(_OWN)} ({error})"
            ) from error
        vectors = vectors[tensors.get("mapping", slice(None)), :DIMENSIONS].astype(np.float32)
        self._table = np.ascontiguousarray(
            vectors * np.reshape(tensors.get("weights", 1), (-1, 1)), np.float32
        )
        if self._tokenizer.get_vocab_size() > len(self._table):
            raise SetupError(f"{tokenizer} has more tokens than {table} has vectors")
        self._tokenizer.no_padding()
        self._tokens_of = lru_cache(REMEMBERED_WORDS)(self._tokenized)
        self.dimensions: int = self._table.shape[1]
        self.checksum = crc32(self._table[::16].tobytes())

    def of_words(self, words: Words, counted: Flags, opens: Flags | None = None) -> tuple[Floats, Ints]:
        """Return some vectors, and each word's row among them. Words that are not `counted` have zeros, in row 0.

        A word that `opens` a sentence is read in small letters, since a capital can change its tokens.
        """
        places = (counted & ~marked(words.codes, FUNCTION | DIGITS)).nonzero()[0]
        is_lowered = np.zeros(len(places), np.bool_) if opens is None else opens[places]
        firsts, numbers = numbered(2 * words.spellings[places] + is_lowered)
        spellings = zip(words.written(places[firsts]), is_lowered[firsts].tolist(), strict=True)
        tokens = [(), *starmap(self._tokens_of, spellings)]
        starts = starts_of(np.fromiter(map(len, tokens), np.int64, len(tokens)))
        rows = np.zeros(len(words), np.int64)
        rows[places] = numbers + 1
        return _summed(self._table, starts, np.fromiter(chain.from_iterable(tokens), np.int64)), rows

    def of_texts(self, words: Words, counted: Flags | None = None) -> Floats:
        """Return the sum of each text's words, or of those that are `counted`."""
        vectors, rows = self.of_words(words, np.ones(len(words), np.bool_) if counted is None else counted)
        return summed(vectors, words.by_text(rows))

    def _tokenized(self, word: str, is_lowered: bool) -> Sequence[int]:
        word = normalize("NFC", word.lower() if is_lowered else word)
        spelling = word.capitalize() if word.isupper() and len(word) > 4 else word
        return tuple(self._tokenizer.encode(spelling[:LONGEST_WORD], add_special_tokens=False).ids)


def vectors_for(language: Language, folder: str = "") -> WordVectors | None:
    """Return the vectors in a user's folder, or else the shipped ones, which are for English alone."""
    return _loaded(folder) if folder or language.is_english else None


@cache
def _loaded(folder: str) -> WordVectors:
    if folder:
        return WordVectors(Path(folder, _OWN[0]), Path(folder, _OWN[1]), folder)
    table, tokenizer = (Path(str(distribution("wordllama").locate_file(name))) for name in _SHIPPED)
    return WordVectors(table, tokenizer)


def summed(vectors: Floats, rows: Ragged) -> Floats:
    """Return the sum of the vectors in each list of rows."""
    return _summed(vectors, rows.starts.astype(np.int64), rows.values.astype(np.int64))


@kernel
def _summed(vectors: Floats, starts: Ints, rows: Ints) -> Floats:
    sums = np.zeros((len(starts) - 1, vectors.shape[1]), np.float32)
    for number in range(len(sums)):
        for row in rows[starts[number] : starts[number + 1]]:
            add_scaled(sums[number], vectors[row], np.float32(1))
    return sums


def as_directions(vectors: Floats) -> Array:
    """Return vectors of one length, with a byte for each dimension. Zeros stay zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-20)[:, None]
    return np.asarray(np.rint(vectors * (DIRECTION_LENGTH / lengths)).clip(-127, 127), np.int8)
