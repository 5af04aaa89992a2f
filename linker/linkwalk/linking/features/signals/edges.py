"""What the graph's links say of a candidate, by passing messages between the mentions.

Each other mention sends the best that any of its candidates can offer: their relatedness, less what that candidate
gives up against its mention's leader (max-product). So three unlikely readings that are all linked can win together.
"""

import numpy as np

from linkwalk.linking.features.relatedness import ADAMIC_ADAR, CLOSENESS, DIRECT, SHARED, Relations
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.runtime.arrays import Floats, Ints
from linkwalk.runtime.compiled import kernel

OFFERS = (1.0, 0.5, 1.0)  # the log odds that a unit of DIRECT, SHARED and ADAMIC_ADAR offers
SUPPORTED = 1.5  # the log odds that a unit of `first_best_joint` adds to a span
_KINDS = ("joint", "link", "shared", "adamic_adar")
_SUMMARIES = ("", "near_", "best_")
TOTAL, NEAR, BEST = range(3)


def first_messages(table: FeatureTable) -> Features:
    """Describe every candidate's support, by the scores that names and priors have given."""
    received = _received(table, table.weights)
    return {
        "first_joint": np.log1p(received[0, TOTAL]) / 2,
        "first_near_joint": np.log1p(received[0, NEAR]) / 2,
        "first_best_joint": received[0, BEST] / 5,
    }


def second_messages(table: FeatureTable) -> Features:
    """Describe the shortlist's support, now that the first messages and the text have moved the scores."""
    # A span that is unlikely to be a name becomes likelier, and so is heard more, where others have supported it.
    weights = table.weights
    raised = weights * np.exp(SUPPORTED * table["first_best_joint"])
    received = _received(table, raised / (raised + 1 - weights))
    received[:, :BEST] = np.log1p(received[:, :BEST]) / 2
    received[:, BEST] /= 5
    features = {
        summary + kind: values
        for kind, rows in zip(_KINDS, received, strict=True)
        for summary, values in zip(_SUMMARIES, rows, strict=True)
    }
    del features["near_adamic_adar"], features["best_adamic_adar"]
    for name in ("joint", "link"):
        features[f"{name}_lag"] = features[name] - table.best(features[name])
    return features


def _received(table: FeatureTable, weights: Floats) -> Floats:
    groups, count = table.groups, len(table.batch)
    trust = np.where(table.fixed, 1, table.trust())
    heard = (trust * weights).astype(np.float32)
    deficits = table.best(table.scores, -np.inf) - table.scores - np.log(heard + 1e-6)
    received = pass_messages(
        table.relations, groups, count, deficits.astype(np.float32), table.shares() * heard
    )
    return np.asarray(received * trust.astype(np.float32))


@kernel
def pass_messages(
    relations: Relations, groups: Ints, count: int, deficits: Floats, beliefs: Floats
) -> Floats:
    """Return for each kind of message, and for its TOTAL, its total weighted by closeness and its BEST, a row.

    A group sends one message of each kind to a candidate. The first kind is the best offer less its deficit, and the
    others are DIRECT, SHARED and ADAMIC_ADAR, as expected under the `beliefs`.
    """
    sources, targets, measures = relations
    received = np.zeros((4, 3, len(groups)), np.float32)
    sent, stamps, senders = np.zeros((count, 5), np.float32), np.full(count, -1), np.empty(count, np.int64)
    seen = 0
    for pair in range(len(sources)):
        one, other = sources[pair], targets[pair]
        group = groups[other]
        if stamps[group] != one:
            stamps[group], senders[seen] = one, group
            seen += 1
            for kind in range(4):
                sent[group, kind] = 0
            sent[group, 4] = measures[pair, CLOSENESS]
        offer = -deficits[other]
        for measure in (DIRECT, SHARED, ADAMIC_ADAR):
            offer += OFFERS[measure] * measures[pair, measure]
            sent[group, 1 + measure] += beliefs[other] * measures[pair, measure]
        sent[group, 0] = max(sent[group, 0], offer)
        if pair + 1 == len(sources) or sources[pair + 1] != one:
            for sender in senders[:seen]:
                for kind in range(4):
                    received[kind, TOTAL, one] += sent[sender, kind]
                    received[kind, NEAR, one] += sent[sender, kind] * sent[sender, 4]
                    received[kind, BEST, one] = max(received[kind, BEST, one], sent[sender, kind])
            seen = 0
    return received
