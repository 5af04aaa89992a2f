"""A mixture says which documents, against which knowledge bases, a model is fitted on."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from workshop.samples import Sample

Open = Callable[[str], KnowledgeBase]
Keep = Callable[[Sequence[Gold]], list[Gold]]


class Part(NamedTuple):
    title: str
    kb: KnowledgeBase
    golds: Sequence[Gold]
    weight: float


@dataclass(frozen=True)
class Mixture:
    ranking: list[Part] = field(default_factory=list)
    detection: list[Part] = field(default_factory=list)
    confidence: list[Part] = field(
        default_factory=list
    )  # beside those of `ranking`, which it is fitted on too

    def add(self, part: Part, in_detection: float | None = None) -> None:
        """Add a part to both steps, if need be with another weight in detection."""
        self.ranking.append(part)
        self.detection.append(part._replace(weight=in_detection or part.weight))

    def add_samples(
        self, title: str, samples: Iterable[Sample], weight: float, *, to_rank: bool = True
    ) -> None:
        for sample in samples:
            if sample.entities and sample.golds:
                part = Part(title, sample.knowledge_base(), sample.judged(), weight)
                (self.ranking if to_rank else self.confidence).append(part)
                self.detection.append(part)

    def described(self) -> Iterator[str]:
        for step, parts in vars(self).items():
            documents: Counter[tuple[str, str, float]] = Counter()
            for title, kb, golds, weight in parts:
                documents[title, kb.about.name, weight] += len(golds)
            for (title, name, weight), count in documents.items():
                yield f"{step}: {title} on {name}: {count:,} documents, weight {weight:g}"
