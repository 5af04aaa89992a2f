"""A mixture says which documents, against which knowledge bases, a model is fitted on."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from workshop.samples import SAMPLED, Sample

Open = Callable[[str], KnowledgeBase]
Keep = Callable[[Sequence[Gold]], list[Gold]]


class Part(NamedTuple):
    """Some documents, with their knowledge base and their weight."""

    title: str
    kb: KnowledgeBase | Sample  # a sample's own is made when it is needed
    golds: Sequence[Gold]
    weight: float

    @property
    def kb_name(self) -> str:
        """The name of the knowledge base."""
        return SAMPLED if isinstance(self.kb, Sample) else self.kb.about.name


@dataclass(frozen=True)
class Mixture:
    """The parts of each step. Confidence is fitted on its own and on those of `ranking`, and `encoder` comes last."""

    ranking: list[Part] = field(default_factory=list)
    detection: list[Part] = field(default_factory=list)
    confidence: list[Part] = field(default_factory=list)
    encoder: list[Part] = field(default_factory=list)

    def add(self, part: Part, in_detection: float | None = None) -> None:
        """Add a part to both steps, if need be with another weight in detection."""
        self.ranking.append(part)
        self.detection.append(part._replace(weight=in_detection or part.weight))

    def add_samples(
        self,
        title: str,
        samples: Iterable[Sample],
        weight: float,
        *,
        to_rank: bool = True,
        to_detect: bool = True,
    ) -> None:
        """Add samples to ranking, or else to confidence alone, and to detection."""
        for sample in samples:
            if sample.entities and sample.golds:
                part = Part(title, sample, sample.judged(), weight)
                (self.ranking if to_rank else self.confidence).append(part)
                if to_detect:
                    self.detection.append(part)

    def without(self, names: Collection[str]) -> "Mixture":
        """Return the mixture less all that is linked against some knowledge bases, or was made from them."""

        def kept(parts: list[Part]) -> list[Part]:
            return [
                part
                for part in parts
                if {part.kb_name.split("-")[0], part.title.split(",")[0]}.isdisjoint(names)
            ]

        return Mixture(*map(kept, vars(self).values()))

    def thinned(self, every: int, shift: int = 0) -> "Mixture":
        """Return one sample in `every`, and one in `every` of the other documents. Another `shift` gives others."""
        numbers: dict[int, int] = {}

        def kept(parts: list[Part]) -> Iterator[Part]:
            for part in parts:
                if not isinstance(part.kb, Sample):
                    yield part._replace(golds=part.golds[shift::every])
                elif numbers.setdefault(id(part.kb), len(numbers)) % every == shift:
                    yield part

        return Mixture(*(list(kept(parts)) for parts in vars(self).values()))

    def built(self) -> "Mixture":
        """Return the mixture with each sample made into its knowledge base."""
        made: dict[int, KnowledgeBase] = {}
        for part in chain(*vars(self).values()):
            if isinstance(part.kb, Sample) and id(part.kb) not in made:
                made[id(part.kb)] = part.kb.knowledge_base()
        return Mixture(
            *(
                [part._replace(kb=made.get(id(part.kb), part.kb)) for part in parts]
                for parts in vars(self).values()
            )
        )

    def described(self) -> Iterator[str]:
        for step, parts in vars(self).items():
            documents: Counter[tuple[str, str, float]] = Counter()
            for part in parts:
                documents[part.title, part.kb_name, part.weight] += len(part.golds)
            for (title, name, weight), count in documents.items():
                yield f"{step}: {title} on {name}: {count:,} documents, weight {weight:g}"
