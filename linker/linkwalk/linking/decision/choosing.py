"""Decides which mentions are answered, and how sure each link is."""

from typing import NamedTuple

import numpy as np

from linkwalk.linking.decision.confidence import by_group, confidences, evidence
from linkwalk.linking.decision.selection import linked_spans, select
from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.mentions.tables import DETECTED, GIVEN, PINNED, Batch
from linkwalk.linking.spans.detection import LIKELY
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.ragged import shares

PAPER_SHARPNESS = 30  # the paper's scores differ by hundredths; this spreads them, and calibrates nothing


class Decision(NamedTuple):
    """For each mention, whether it is answered and how sure its link is. `shares` has one for each candidate."""

    is_answered: Flags
    confidences: Floats
    shares: Floats


def by_scores(outcome: Outcome) -> Decision:
    """Answer every mention, as sure as its winner's share of the scores."""
    group_of = outcome.batch.group_of
    parts = shares(outcome.table.groups, PAPER_SHARPNESS * outcome.scores, len(outcome.batch))
    return Decision(
        np.ones(len(group_of), np.bool_), by_group(outcome, parts[outcome.choice])[group_of], parts
    )


def by_model(outcome: Outcome, model: Model, min_confidence: float) -> Decision:
    """Answer the given mentions and the spans that the model keeps, each with a calibrated confidence."""
    batch = outcome.batch
    known = evidence(outcome)
    sure = confidences(outcome, known, model)
    is_answered, chances = batch.mentions.roles == GIVEN, sure[batch.group_of]
    if batch.spans:
        pinned = batch.groups.rules[batch.group_of[batch.detected]] == PINNED
        linked = linked_spans(batch.spans, outcome, known, sure)
        kept, of_kept = select(batch.spans, linked, model, min_confidence, pinned)
        is_answered[batch.detected[kept]] = True
        chances[batch.detected[kept]] = of_kept
    return Decision(is_answered, chances * is_answered, outcome.shares)


def with_blocked(decision: Decision, batch: Batch, blocked: Ints) -> Decision:
    """Add the likely names that have no link because their groups' entities are `blocked`, to explain that."""
    if not batch.spans or not len(blocked):
        return decision
    chances = batch.spans.chances
    worth = chances * np.isin(batch.group_of[batch.detected], blocked) * (chances >= LIKELY)
    worth[decision.is_answered[batch.detected]] = 2
    is_answered = decision.is_answered & (batch.mentions.roles != DETECTED)
    is_answered[batch.detected[batch.spans.apart(worth)]] = True
    return decision._replace(is_answered=is_answered)
