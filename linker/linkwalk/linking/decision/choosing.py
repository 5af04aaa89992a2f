"""Decides which mentions are answered, and how sure each link is."""

from typing import NamedTuple

import numpy as np

from linkwalk.kb.corrections import PIN
from linkwalk.linking.decision.confidence import by_group, ceilings, confidences, evidence, of_links
from linkwalk.linking.decision.selection import link_features, select
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.table import Features
from linkwalk.linking.spans.detection import LIKELY, LikelySpans
from linkwalk.linking.spans.mentions import Mentions
from linkwalk.models.network import Inputs
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Floats, Ints

PAPER_SHARPNESS = 30  # the paper's scores differ by hundredths; this spreads them, and calibrates nothing


class Decision(NamedTuple):
    """`places` are the mentions that are answered, each with its confidence. `shares` has one for each candidate."""

    places: Ints
    confidences: Floats
    shares: Floats


def by_scores(outcome: Outcome) -> Decision:
    """Answer every mention, as sure as its winner's share of the scores."""
    shares = outcome.shares(PAPER_SHARPNESS)
    group_of = outcome.table.mentions.group_of
    return Decision(
        np.arange(len(group_of)), by_group(outcome, shares[outcome.solution.choice])[group_of], shares
    )


def by_model(outcome: Outcome, model: Model, min_confidence: float) -> Decision:
    """Answer the given mentions and the spans that the model keeps, each with a calibrated confidence."""
    mentions = outcome.table.mentions
    known = evidence(outcome)
    sure = confidences(outcome, known, model)
    places = np.arange(mentions.given)
    chances = sure[mentions.group_of[places]]
    if mentions.likely:
        pinned = mentions.corrected_by(PIN)[mentions.groups_of_likely]
        features = linked_features(mentions.likely, outcome, known, sure)
        shares = link_ceilings(outcome, model)
        kept, more = select(mentions.likely, features, shares, model, min_confidence, pinned)
        places = np.append(places, mentions.given + kept)
        chances = np.append(chances, more)
    return Decision(places, chances, outcome.shares())


def linked_features(likely: LikelySpans, outcome: Outcome, known: Features, sure: Floats) -> Inputs:
    """Describe each likely span together with its best entity."""
    groups = outcome.table.mentions.groups_of_likely
    names, values = of_links(outcome, known, sure)
    return link_features(likely, groups, Inputs(names, values[groups]))


def link_ceilings(outcome: Outcome, model: Model) -> Floats:
    """Return the `ceilings` by likely span, with 0 for one that has no candidate."""
    return by_group(outcome, ceilings(outcome, model))[outcome.table.mentions.groups_of_likely]


def with_blocked(decision: Decision, mentions: Mentions, blocked: Ints) -> Decision:
    """Add the likely names that have no link because their groups' entities are `blocked`, to explain that."""
    if not mentions.likely or not len(blocked):
        return decision
    given = mentions.given
    worth = (
        mentions.likely.chances
        * np.isin(mentions.groups_of_likely, blocked)
        * (mentions.likely.chances >= LIKELY)
    )
    worth[decision.places[given:] - given] = 2
    chances = np.zeros(len(mentions.all), np.float32)
    chances[decision.places] = decision.confidences
    places = np.append(np.arange(given), given + mentions.likely.apart(worth))
    return Decision(places, chances[places], decision.shares)
