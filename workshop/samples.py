"""A sample is a small knowledge base such as users bring, with documents to link against it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import exp, log
from random import Random
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.memory import MemoryKnowledgeBase, Pointer
from linkwalk.runtime.arrays import Floats
from linkwalk.text.encoder import unit
from linkwalk_client.results import Entity
from workshop.encoding import EncodedKnowledgeBase

DECOY = "decoy:"  # opens the URI of an entity that the documents only seem to mention
SAMPLED = "sampled lists"
DIMENSIONS, WALK_STEPS = 64, 8

Thing = TypeVar("Thing")


@dataclass(frozen=True)
class Sample:
    entities: Sequence[Entity]
    golds: Sequence[Gold]
    pointers: Sequence[Pointer] = ()
    links: Sequence[tuple[str, str]] = ()
    embeddings: Mapping[str, Floats] = field(default_factory=dict)
    language: str = "en"
    holds: str = "names"
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    is_encoded: bool = False

    def knowledge_base(self) -> KnowledgeBase:
        """Return the sample as a knowledge base in memory."""
        return (EncodedKnowledgeBase if self.is_encoded else MemoryKnowledgeBase)(
            self.entities,
            self.links,
            self.pointers,
            columns=self.columns,
            embeddings=self.embeddings,
            language=self.language,
            holds=self.holds,
            name=SAMPLED,
        )

    def judged(self) -> list[Gold]:
        """Return the documents, in which a mention whose entity is not listed has none."""
        listed = {entity.uri for entity in self.entities}
        return [
            replace(gold, uris=[[uri for uri in uris if uri in listed] for uris in gold.uris])
            for gold in self.golds
        ]

    def in_capitals(self) -> "Sample":
        """Return the sample with every name in capitals, as registers and extracted graphs have them."""
        return replace(
            self,
            entities=[replace(entity, label=entity.label.upper()) for entity in self.entities],
            pointers=[pointer._replace(label=pointer.label.upper()) for pointer in self.pointers],
        )


def embeddings_of(links: Sequence[tuple[str, str]], random: Random) -> dict[str, Floats]:
    """Return vectors like those that an import gives a small graph: random ones, averaged over short walks."""
    uris = sorted({uri for link in links for uri in link})
    ends = np.searchsorted(uris, np.array(links).reshape(-1, 2)).T
    sources, targets = np.append(*ends).astype(np.int64), np.append(*ends[::-1]).astype(np.int64)
    steps = csr_array((1 / np.bincount(sources)[sources], (sources, targets)), shape=(len(uris), len(uris)))
    walked = np.random.default_rng(random.getrandbits(32)).standard_normal((len(uris), DIMENSIONS))
    total = np.zeros_like(walked)
    for _ in range(WALK_STEPS):
        walked = (walked + steps @ walked) / 2
        total += unit(walked)
    return dict(zip(uris, unit(total), strict=True))


def size_between(least: int, most: int, random: Random) -> int:
    """Draw a size, with each power of ten as likely as the next."""
    return round(exp(random.uniform(log(least), log(most))))


def some(things: Iterable[Thing], count: int, random: Random) -> list[Thing]:
    every = list(things)
    return random.sample(every, min(count, len(every)))


def batches(things: Sequence[Thing], size: int) -> Iterator[Sequence[Thing]]:
    return (things[start : start + size] for start in range(0, len(things), size))


def without_decoys(sample: Sample) -> Sample:
    return replace(
        sample,
        entities=[entity for entity in sample.entities if not entity.uri.startswith(DECOY)],
        pointers=[pointer for pointer in sample.pointers if not pointer.targets[0].startswith(DECOY)],
    )
