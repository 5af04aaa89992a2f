"""Finds mentions in plain text, in two steps: which spans are worth linking, and, once linked, which to keep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from linkwalk.candidates.corrections import Corrections
from linkwalk.mentions.features import rivals, span_features
from linkwalk.mentions.network import Inputs, Network, inputs_of, log_odds, probability
from linkwalk.mentions.proposals import Proposals, propose
from linkwalk.mentions.vouching import vouched
from linkwalk.store.extract.tables import Extract
from linkwalk.text.passage import Passage
from linkwalk.types.arrays import Array, Flags, Floats, Ints
from linkwalk.types.documents import Mention
from linkwalk.types.ragged import among

WORTH_LINKING = 0.06
LIKELY = 0.5  # a span that has no link is a mention from here on
LONGER = 0.3  # for each further word of a name that is vouched for, against one that lies inside it
_CARRIED = ("first.", "last.", "before.", "after.", "gap_")  # the second step sees all but these


class Detector(Protocol):
    def __call__(self, text: str, /) -> Iterable[tuple[int, int]]:
        """The start and end of each mention, in code points."""


@dataclass(frozen=True)
class Detection:
    """`spans` gives the odds that a span is a mention. `links` gives them again, and those of its link."""

    spans: Network
    links: Network


@dataclass(frozen=True)
class Suspects:
    """The proposals that are worth linking, with their features and their chance of being a mention."""

    proposals: Proposals
    numbers: Ints
    features: Inputs
    chances: Floats
    vouched: Flags

    def mentions(self) -> list[Mention]:
        text = self.proposals.passage.text
        return [
            Mention(text[start:end], start, end)
            for start, end in self.proposals.offsets[self.numbers].tolist()
        ]

    def take(self, kept: Array) -> "Suspects":
        features = Inputs(self.features.names, self.features.values[kept])
        return Suspects(self.proposals, self.numbers[kept], features, self.chances[kept], self.vouched[kept])

    def apart(self, worth: Floats) -> Ints:
        """Those that overlap none of more worth, in the order of the text. A worth of 0 leaves one out."""
        firsts, stops = (
            ends[self.numbers].tolist() for ends in (self.proposals.firsts, self.proposals.stops)
        )
        taken, chosen = bytearray(len(self.proposals.passage)), []
        for number in np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)].tolist():
            if not any(taken[firsts[number] : stops[number]]):
                taken[firsts[number] : stops[number]] = b"\1" * (stops[number] - firsts[number])
                chosen.append(number)
        return np.array(sorted(chosen), np.int64)

    def leading(self) -> Ints:
        """The mentions, as far as they can be told before linking."""
        return self.apart(self.chances * (self.chances >= LIKELY))


def suspects_in(
    extract: Extract,
    passage: Passage,
    defined: Mapping[str, str],
    network: Network,
    given: Sequence[Mention],
    corrections: Corrections,
) -> Suspects | None:
    """Spans that overlap a `given` mention are left out."""
    if not len(passage) or not len(proposals := propose(extract, passage, defined, corrections.pinned_keys)):
        return None
    features = span_features(extract, proposals)
    odds = network(features)[:, 0]
    chances = probability(raised := vouched(extract, proposals, features, odds))
    for number in among(proposals.keys, corrections.pinned_keys).nonzero()[0].tolist():
        text = passage.text[slice(*proposals.offsets[number])]
        if corrections.covers(text, passage.cased and text.islower()):
            chances[number] = max(chances[number], LIKELY)
    marked = np.zeros(len(passage.text) + 2, np.int64)
    for mention in given:
        if mention.start is not None:
            marked[mention.start + 1 : (mention.end or 0) + 1] = 1
    before, upto = marked.cumsum()[proposals.offsets.T]
    everything = Suspects(proposals, np.arange(len(proposals)), features, chances, raised > odds)
    return everything.take((chances >= WORTH_LINKING) & (before == upto))


def link_features(suspects: Suspects, slots: Ints, of_links: Mapping[str, Array]) -> Inputs:
    """`slots` tells which suspects are repeats of one name, and `of_links` describes each one's best entity."""
    chances, sure = suspects.chances, of_links["confidence"]
    added: dict[str, Array] = {
        "chance": log_odds(chances) / 3,
        "chance_of_repeats": log_odds(np.bincount(slots, chances)[slots] / np.bincount(slots)[slots]) / 3,
        "chance_of_rival": rivals(suspects.proposals, suspects.numbers, chances),
        "link_of_rival": rivals(suspects.proposals, suspects.numbers, chances * sure),
        "confidence_of_rival": rivals(suspects.proposals, suspects.numbers, sure),
        "chance_of_link": log_odds(chances * sure) / 3,
    }
    more = inputs_of(added | {f"link.{name}": values for name, values in of_links.items()}, len(chances))
    carried = [n for n, name in enumerate(suspects.features.names) if not name.startswith(_CARRIED)]
    return Inputs(
        (*more.names, *(suspects.features.names[n] for n in carried)),
        np.concatenate([more.values, suspects.features.values[:, carried]], axis=1),
    )


def decide(
    suspects: Suspects, features: Inputs, network: Network, min_confidence: float, pinned: Flags
) -> tuple[Ints, Floats]:
    """The suspects that are kept, and for each the probability that both its span and its entity are right.

    A pinned name is sure, and still gives way to a longer name that is likely.
    """
    mention, link = probability(network(features)).T
    sure = features.values[:, features.names.index("link.confidence")]
    mention = np.maximum(mention, suspects.chances * suspects.vouched)
    link = np.maximum(link, suspects.chances * suspects.vouched * sure)
    link = np.where(pinned, 1, link * features.values[:, features.names.index("link.found")])
    worth = (mention + link) * ((mention >= LIKELY) | (link >= max(min_confidence, WORTH_LINKING)))
    sizes = (suspects.proposals.stops - suspects.proposals.firsts)[suspects.numbers]
    worth = worth + (worth > 0) * suspects.vouched * LONGER * (sizes - 1)
    if pinned.any():
        worth = np.where(pinned | (mention >= LIKELY), 2 + sizes + pinned / 2 + worth / 5, worth)
    chosen = suspects.apart(worth)
    return chosen, link[chosen]
