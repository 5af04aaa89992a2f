"""Chooses which of the linked spans are mentions, now that each one's best entity is known."""

from typing import NamedTuple

import numpy as np

from linkwalk.linking.decision.confidence import by_group, ceilings
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.spans.detection import LIKELY
from linkwalk.linking.spans.spans import Spans
from linkwalk.models.network import Inputs, inputs_of, log_odds, probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints

# What the second network reads of a span, of its winner's evidence, and of its winner.
_OF_THE_SPAN = tuple(
    """
    known entity described term as_titled lower_case page_in_capitals symbol_lost stemmed inflected defined pagerank
    link_rate phrase_whole phrase_part cuts_name_before cuts_name_after cuts_run_before cuts_run_after mean.name_odds
    mean.capital_inside foreign pages few_pages short_text
    firm with_form misspelt mistaken extended letters longest_name declining cased
    """.split()
)
_OF_THE_EVIDENCE = tuple(
    """
    bias log_odds score namesakes not_a_name several_words slip unnamed_share missing_words same_meaning same_spelling
    joint near_joint best_link closest_mention rare_name rare_words_nearby nearby_fit text_fit own_topic_fit
    topic_clash beside_clash
    """.split()
)
_OF_THE_WINNER = (
    "extra_words",
    "singular",
    "demonym",
    "symbol_kept",
    "shared_neighbour",
    "place",
    "not_a_firm",
    "starts_title",
)
_OF_THE_LINK = tuple(f"link.{name}" for name in (*_OF_THE_EVIDENCE, *_OF_THE_WINNER))


class Linked(NamedTuple):
    """The likely spans with their best entities. The last two have a column for the mention, and one for its link.

    The network's outputs add to `odds`, and the probabilities that result are multiplied by `ceilings`.
    """

    features: Inputs
    odds: Floats
    ceilings: Floats


def linked_spans(spans: Spans, outcome: Outcome, evidence: Inputs, confidences: Floats) -> Linked:
    """Describe each likely span together with its best entity. `confidences` has one for each group.

    Unless the network knows better, a link is as likely as that its span is a mention and its entity is right.
    """
    groups = outcome.batch.group_of[outcome.batch.detected]
    chances, sure = spans.chances, confidences[groups]
    features: dict[str, Array] = {
        "chance": log_odds(chances) / 3,
        "chance_of_repeats": log_odds(np.bincount(groups, chances)[groups] / np.bincount(groups)[groups]) / 3,
        "chance_of_link": log_odds(chances * sure) / 3,
        "confidence_odds": log_odds(sure) / 3,
        "chance_of_rival": spans.rivals(chances),
        "link_of_rival": spans.rivals(chances * sure),
        "confidence_of_rival": spans.rivals(sure),
    }
    of_winners = evidence.columns(_OF_THE_EVIDENCE).beside(outcome.won.inputs.columns(_OF_THE_WINNER))
    of_links = Inputs(_OF_THE_LINK, by_group(outcome, of_winners.values)[groups])
    inputs = inputs_of(features, len(spans)).beside(of_links, spans.features.columns(_OF_THE_SPAN))
    shares = by_group(outcome, ceilings(outcome))[groups]
    of_any_candidate = chances * sure / np.maximum(shares, 1e-6)
    odds = log_odds(np.column_stack([chances, of_any_candidate]))
    return Linked(inputs, odds, np.column_stack([np.ones_like(shares), shares]))


def select(
    spans: Spans, linked: Linked, model: Model, min_confidence: float, pinned: Flags
) -> tuple[Ints, Floats]:
    """Return the spans that are kept, and for each the probability that both its span and its entity are right.

    A pinned name is sure, and still gives way to a longer name that is likely.
    """
    mention, link = (probability(linked.odds + model.links(linked.features)) * linked.ceilings).T
    link = np.where(pinned, 1, link)
    # A span that is probably no mention needs a link that was worth making, however low the threshold.
    is_linked = link >= max(min_confidence, model.constants.worth_linking)
    worth = (mention + link) * ((mention >= LIKELY) | is_linked)
    has_pin = np.bincount(spans.pieces, pinned)[spans.pieces] > 0
    is_sure = has_pin & (pinned | (mention >= LIKELY))
    worth = np.where(is_sure, 2 + (spans.stops - spans.firsts) + pinned / 2 + worth / 5, worth)
    chosen = spans.apart(worth)
    return chosen, link[chosen]
