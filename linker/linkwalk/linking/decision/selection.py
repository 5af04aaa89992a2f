"""Chooses which of the linked spans are mentions, now that each one's best entity is known."""

from functools import cache

import numpy as np

from linkwalk.linking.spans.detection import LIKELY
from linkwalk.linking.spans.spans import Spans
from linkwalk.models.network import Inputs, inputs_of, log_odds, probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints

_NOT_CARRIED = (
    "first.",
    "last.",
    "before.",
    "after.",
    "gap_",
)  # the features of a span that are not seen again


def link_features(spans: Spans, groups: Ints, of_links: Inputs) -> Inputs:
    """Describe each span for the second network.

    `groups` tells which spans are repeats of one name, and `of_links` describes each one's best entity.
    """
    chances, sure = spans.chances, of_links.values[:, of_links.names.index("confidence")]
    added: dict[str, Array] = {
        "chance": log_odds(chances) / 3,
        "chance_of_repeats": log_odds(np.bincount(groups, chances)[groups] / np.bincount(groups)[groups]) / 3,
        "chance_of_rival": spans.rivals(chances),
        "link_of_rival": spans.rivals(chances * sure),
        "confidence_of_rival": spans.rivals(sure),
        "chance_of_link": log_odds(chances * sure) / 3,
    }
    more = inputs_of(added, len(chances))
    carried, names = _columns(spans.features.names, of_links.names)
    values = np.concatenate([more.values, of_links.values, spans.features.values[:, carried]], axis=1)
    return Inputs(more.names + names, values)


@cache
def _columns(of_spans: tuple[str, ...], of_links: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """Return which of a span's features are seen again, and their names after those of its link."""
    carried = [number for number, name in enumerate(of_spans) if not name.startswith(_NOT_CARRIED)]
    return np.array(carried), (
        *(f"link.{name}" for name in of_links),
        *(of_spans[number] for number in carried),
    )


def select(
    spans: Spans,
    features: Inputs,
    ceilings: Floats,
    model: Model,
    min_confidence: float,
    pinned: Flags,
) -> tuple[Ints, Floats]:
    """Return the spans that are kept, and for each the probability that both its span and its entity are right.

    A pinned name is sure, and still gives way to a longer name that is likely.
    """
    mention, link = probability(model.links(features)).T
    link = np.where(pinned, 1, link * ceilings)
    worth = (mention + link) * (
        (mention >= LIKELY) | (link >= max(min_confidence, model.constants.worth_linking))
    )
    has_pin = np.bincount(spans.pieces, pinned)[spans.pieces] > 0
    is_sure = has_pin & (pinned | (mention >= LIKELY))
    worth = np.where(is_sure, 2 + spans.covered.sizes + pinned / 2 + worth / 5, worth)
    chosen = spans.apart(worth)
    return chosen, link[chosen]
