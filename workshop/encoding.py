"""Gives a sample's knowledge base the vectors that `loader import --encoder` gives a vocabulary."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from linkwalk.kb.memory import MemoryKnowledgeBase
from linkwalk.kb.schema import Entities, Pages
from linkwalk.runtime.arrays import Array, Floats
from linkwalk.runtime.ragged import Ragged
from linkwalk.text.encoder import as_bytes, encoder_of, unit
from linkwalk.text.encoder_files import spec_of
from linkwalk_loader.embedding.meanings import encoded_text
from workshop.data import ENCODER


class EncodedKnowledgeBase(MemoryKnowledgeBase):
    """A knowledge base in memory whose names and entities have the text encoder's vectors."""

    def __init__(self, *tables: Any, **settings: Any) -> None:
        super().__init__(*tables, **settings)
        self.about = replace(self.about, encoder=spec_of(ENCODER), encoded_names=True)
        entities = self.entities.described(self.entities.all_rows(), details=True)
        layer = {
            **self.pages.base,
            "pages.meaning": self._encoded(self.pages.name(self.pages.all_rows())),
            "entities.meaning": self._encoded(
                [encoded_text(entity.label, entity.abstract) for entity in entities]
            ),
        }
        self.pages, self.entities = Pages(layer), Entities(layer)

    def nearest(self, vectors: Floats, limit: int) -> Ragged:
        """Return for each vector the pages whose names are closest to it."""
        cosines = vectors @ unit(self.pages.meaning(self.pages.all_rows())).T
        return Ragged.of(np.argsort(-cosines, kind="stable")[:, :limit].tolist())

    def _encoded(self, texts: Sequence[str]) -> Array:
        assert self.about.encoder
        stored = as_bytes(encoder_of(self.about.encoder).encode(texts))
        return np.frombuffer(b"".join(stored), np.int8).reshape(len(texts), -1)
