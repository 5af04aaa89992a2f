"""A training example is a gold document with its knowledge base and a weight."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import Protocol, TypeVar

from linkwalk.files.gold import Gold
from linkwalk.files.nif import NO_ENTITY
from linkwalk.kb.base import KnowledgeBase, entities_named
from linkwalk.linker.batching import BATCH_CHARACTERS, MENTION_CHARACTERS
from linkwalk.linking.pieces import Piece, pieces, with_context
from linkwalk.training.anchors import digest, without_examples
from linkwalk.training.evaluation import wanted_entities

FOLDS = 5
# Of gold that the graph lacks. Many such names do have an entity there, under a title that the gold does not use.
ABSENT_WEIGHT = 0.25

Result = TypeVar("Result")


@dataclass(frozen=True)
class Example:
    """A gold document, its knowledge base, and how much it counts."""

    kb: KnowledgeBase
    gold: Gold
    weight: float = 1.0

    @cached_property
    def wanted(self) -> list[set[int]]:
        """The right entities of each mention."""
        uris = [uri for uris in self.gold.uris for uri in uris]
        rows = dict(zip(uris, self.kb.entities_at(uris).tolist(), strict=True))
        return [{rows[uri] for uri in uris} - {-1} for uris in self.gold.uris]

    def wanted_uris(self) -> dict[int, frozenset[str]]:
        """Return the right URIs of each mention that can be judged, by its place."""
        return wanted_entities(partial(entities_named, self.kb), self.gold)

    def weight_of(self, place: int) -> float:
        """Return how much one mention counts."""
        absent = not self.wanted[place] and not all(
            uri.startswith(NO_ENTITY) for uri in self.gold.uris[place]
        )
        return self.weight * (ABSENT_WEIGHT if absent else 1)


class Examples(Protocol):
    """Examples that fitting can go through several times."""

    def __call__(self, work: Callable[[Iterable[Example]], Iterable[Result]], /) -> list[Result]:
        """Return all that `work` yields for the examples, in their order. It may be given them in parts."""


def examples_of(kb: KnowledgeBase, golds: Sequence[Gold], weight: float = 1.0) -> Iterator[Example]:
    """Yield the examples. One that `--examples` has seen gets the knowledge base less the counts that it gave."""
    learned = set(kb.about.examples)
    yield from (Example(kb, gold, weight) for gold in golds if digest(gold) not in learned)
    seen = list({digest(gold): gold for gold in golds if digest(gold) in learned}.values())
    for fold in filter(None, (seen[number::FOLDS] for number in range(FOLDS))):
        unseen = without_examples(kb, fold)
        yield from (Example(unseen, gold, weight) for gold in fold)


def in_batches(examples: Iterable[Example], *, detect: bool) -> Iterator[tuple[list[Example], list[Piece]]]:
    """Yield pieces that share a knowledge base, each with its example.

    They have their gold mentions, or with `detect` none, and then gold that gives no offsets is left out.
    """
    for _, alike in groupby(examples, lambda example: id(example.kb)):
        owners: list[Example] = []
        batch: list[Piece] = []
        characters = 0
        for example in alike:
            for piece in _pieces_of(example.gold, detect=detect):
                owners.append(example)
                batch.append(with_context(piece, example.gold.document.context))
                characters += len(piece.text) + MENTION_CHARACTERS * len(piece.mentions)
                if characters > BATCH_CHARACTERS:
                    yield owners, batch
                    owners, batch, characters = [], [], 0
        if batch:
            yield owners, batch


def _pieces_of(gold: Gold, *, detect: bool) -> Iterable[Piece]:
    if not detect:
        return pieces(gold.document.text, gold.mentions, detect=False) if gold.mentions else ()
    has_offsets = all(mention.start is not None for mention in gold.mentions)
    return pieces(gold.document.text, [], detect=True) if has_offsets else ()
