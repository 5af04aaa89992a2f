"""Measures a model on documents that it was not fitted on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, tee

from linkwalk.linker.batching import batches
from linkwalk.linking.methods import method_for
from linkwalk.linking.pipeline import link_documents
from linkwalk.models.ranking import Model
from linkwalk.training.evaluation import PlainTextTally, plain
from linkwalk.training.examples import Example
from linkwalk_client.options import Options
from linkwalk_client.results import Link


@dataclass(frozen=True)
class Checked:
    """Figures in per cent, where more is better, or None where the gold gives nothing to count.

    `accuracy` is that of given mentions, always linking. `confidence_score` is 100 less the Brier score of those links.
    """

    accuracy: float | None
    confidence_score: float | None
    precision: float | None
    recall: float | None
    f1: float | None


def check(examples: Iterable[Example], model: Model) -> Checked:
    """Link the examples with a model, and score it."""
    right = known = judged = 0
    squared_error = 0.0
    tally = PlainTextTally()
    in_lower_case = False
    for example, links, found in _linked(examples, model):
        gold = example.gold
        in_lower_case = example.kb.about.holds.has_terms
        wanted = example.wanted_uris()
        for place, uris in wanted.items():
            is_right = links[place].uri in uris
            right += is_right
            known += bool(uris)
            judged += 1
            squared_error += (links[place].confidence - is_right) ** 2
        if gold.document.text and all(mention.start is not None for mention in gold.mentions):
            tally.add(gold, wanted, found)
    figures = tally.figures(in_lower_case) if tally.wanted else {}
    return Checked(
        100 * right / known if known else None,
        100 * (1 - squared_error / judged) if judged else None,
        *(figures.get(name) for name in ("precision", "recall", "f1")),
    )


def _linked(
    examples: Iterable[Example], model: Model
) -> Iterator[tuple[Example, Sequence[Link], Sequence[Link]]]:
    """Yield each example with the links of its given mentions, and with those that are found in its plain text."""
    for _, alike in groupby(examples, lambda example: id(example.kb)):
        waiting, ahead = tee(alike)
        for documents in batches((example.gold.document for example in ahead), Options()):
            batch = list(islice(waiting, len(documents)))
            kb = batch[0].kb
            marked = [example.gold.document for example in batch]
            given = link_documents(marked, kb, method_for(kb, Options(min_confidence=0), model))
            found = link_documents(list(map(plain, marked)), kb, method_for(kb, Options(), model))
            for example, with_mentions, without in zip(batch, given, found, strict=True):
                yield example, with_mentions.mentions, without.mentions
