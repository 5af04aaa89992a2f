"""Embeddings that are made elsewhere: by GDS, or by the user, in a word2vec file."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from linkwalk.runtime.arrays import Floats, ShortInts
from linkwalk.text.names import page_identity
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.embedding.embedder import Embedding


def collect(vectors: Iterable[tuple[int, Floats]], pages: ShortInts, dimensions: int) -> Embedding:
    """Gather pairs of a page and its vector into an embedding."""
    table = np.zeros((len(pages), dimensions), np.float32)
    for page, vector in vectors:
        table[np.searchsorted(pages, np.int32(page))] = vector
    return Embedding(pages, table)


def read_vectors(path: Path, entities: Iterable[tuple[int, str]]) -> Embedding:
    """Read a file of vectors. Keys are URIs or ids, or DBpedia titles, bare or after wikipedia2vec's `ENTITY/`."""
    from gensim.models import KeyedVectors

    try:
        given = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=".bin" in path.suffixes)
    except (ValueError, EOFError) as error:
        raise InvalidInput(f"{path} is not in word2vec format, as text or named .bin: {error}") from error
    row_of = {page_identity(key.strip("<>")): row for key, row in given.key_to_index.items()}
    found = {}
    for page, uri in entities:
        identity = page_identity(uri)
        title = identity.partition("/resource/")[2]
        if key := next((key for key in (identity, f"ENTITY/{title}", title) if key in row_of), None):
            found[page] = row_of[key]
    if not found:
        raise InvalidInput(f"{path}: no key is the URI, id or title of an entity in the source")
    pages = sorted(found)
    vectors = given.vectors[[found[page] for page in pages]]
    if not np.isfinite(vectors).all():
        raise InvalidInput(f"{path} holds a value that is NaN or infinite")
    return Embedding(np.array(pages, np.int32), vectors)
