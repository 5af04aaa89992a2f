"""Runs an embedder, and keeps its result until the import that wanted it has finished."""

import hashlib
import pkgutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from linkwalk.runtime.terminal import notices
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.embedding.deepwalk import deepwalk
from linkwalk_loader.embedding.embedder import Adjacency, Embedder, Embedding, WalkSettings
from linkwalk_loader.embedding.reference import gensim_deepwalk

FASTRP = "fastrp"
_EMBEDDERS: dict[str, Embedder] = {"deepwalk": deepwalk, "gensim": gensim_deepwalk}


def find_embedder(name: str) -> Embedder:
    """Return the embedder that `--embedder` names."""
    if name in _EMBEDDERS:
        return _EMBEDDERS[name]
    if ":" not in name:
        raise InvalidInput(f"embedder: {name!r} is not deepwalk, gensim, fastrp or MODULE:FUNCTION")
    try:
        return cast(Embedder, pkgutil.resolve_name(name))
    except (ImportError, AttributeError, ValueError) as error:
        raise InvalidInput(f"embedder: cannot load {name!r}: {error}") from error


def train(
    name: str, graph: Adjacency, settings: WalkSettings, folder: Path, advance: Callable[[float], None]
) -> Embedding:
    """Run an embedder, or reuse the result that an interrupted import has left."""
    if not len(graph.pages):
        return Embedding(graph.pages, np.zeros((0, settings.dimensions), np.float32))
    settings = settings.sized_for(len(graph.pages))
    digest = hashlib.blake2b(repr((name, replace(settings, threads=0))).encode(), digest_size=16)
    digest.update(graph.starts.data)
    digest.update(graph.neighbours.data)
    finished = folder / f"embedding-{digest.hexdigest()}.npy"
    if finished.exists():
        notices.print("Reusing the embeddings of an import that did not finish")
        advance(1)
    else:
        for stale in folder.glob("embedding-*"):
            stale.unlink()
        vectors = np.asarray(find_embedder(name)(graph, settings, advance), np.float32)
        if vectors.ndim != 2 or len(vectors) != len(graph.pages) or not np.isfinite(vectors.sum()):
            raise InvalidInput(f"embedder {name!r} did not return a row of finite numbers for each vertex")
        draft = folder / "embedding-draft.npy"
        np.save(draft, vectors)
        draft.replace(finished)
    return Embedding(graph.pages, np.load(finished, mmap_mode="r"))
