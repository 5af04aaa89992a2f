"""Keeps each mixture on disk, since generating its documents takes minutes and no feature changes them."""

import pickle
import sys
from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any

from linkwalk.kb.neo4j.knowledge_base import Neo4jKnowledgeBase
from linkwalk.runtime.home import home
from workshop.mixture import Mixture, Open

_NOT_GENERATING = {"workshop.caching", "workshop.ranking", "workshop.scores", "workshop.parallel"}


def cached(name: str, generate: Callable[[], Mixture], opened: Open) -> Mixture:
    """Return a mixture. It is generated again once its code or one of its knowledge bases has changed."""
    imported = sorted(module for module in sys.modules if module.startswith("workshop."))
    sources = [
        Path(sys.modules[module].__file__ or "") for module in imported if module not in _NOT_GENERATING
    ]
    digest = blake2b(b"".join(map(Path.read_bytes, sources)), digest_size=8).hexdigest()
    path = home() / "workshop" / f"{name}-{digest}.pickle"

    class Writer(pickle.Pickler):
        def persistent_id(self, thing: Any) -> tuple[str, str] | None:
            return (
                (thing.about.name, thing.about.generation) if isinstance(thing, Neo4jKnowledgeBase) else None
            )

    class Reader(pickle.Unpickler):
        def persistent_load(self, stored: tuple[str, str]) -> Any:
            kb = opened(stored[0])
            if kb.about.generation != stored[1]:
                raise FileNotFoundError
            return kb

    try:
        with path.open("rb") as file:
            mixture: Mixture = Reader(file).load()
    except (FileNotFoundError, EOFError):
        mixture = generate()
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in path.parent.glob(f"{name}-*.pickle"):
            stale.unlink()
        with path.open("wb") as written:
            Writer(written).dump(mixture)
    return mixture
