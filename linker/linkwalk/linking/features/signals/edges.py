"""What the graph's links say of a candidate, by passing messages between the mentions.

Each other mention sends the best that any of its candidates can offer: their relatedness, less what that candidate
gives up against its mention's leader (max-product). So three unlikely readings that are all linked can win together.
"""

import numpy as np

from linkwalk.linking.features.relatedness import ADAMIC_ADAR, CLOSENESS, DIRECT, SHARED, Relations
from linkwalk.linking.features.table import FeatureTable
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import kernel

OFFERS = (1.0, 0.5, 1.0)  # the log odds that a unit of DIRECT, SHARED and ADAMIC_ADAR offers
SUPPORTED = 1.5  # the log odds that a unit of `first_best_joint` adds to a span
TOTAL, NEAR, BEST = range(3)


def first_messages(table: FeatureTable) -> Inputs:
    """Describe every candidate's support, by the scores that names and priors have given."""
    return _of_first(len(table), _received(table, table.weights), table.trust)


@feature_kernel
def _of_first(features: Array, received: Floats, trust: Floats) -> None:
    for row, own in enumerate(features):
        if received[0, BEST, row]:
            own.first_joint = np.log1p(trust[row] * received[0, TOTAL, row]) / 2
            own.first_near_joint = np.log1p(trust[row] * received[0, NEAR, row]) / 2
            own.first_best_joint = trust[row] * received[0, BEST, row] / 5


def second_messages(table: FeatureTable) -> Inputs:
    """Describe the shortlist's support, now that the first messages and the text have moved the scores."""
    # A span that is unlikely to be a name becomes likelier, and so is heard more, where others have supported it.
    raised = table.weights * np.exp(SUPPORTED * table["first_messages"]["first_best_joint"])
    received = _received(table, raised / (raised + 1 - table.weights)) * table.trust
    received[:, :BEST] = np.log1p(received[:, :BEST]) / 2
    received[:, BEST] /= 5
    return _of_second(len(table), received, table.best(received[0, TOTAL]), table.best(received[1, TOTAL]))


@feature_kernel
def _of_second(features: Array, received: Floats, best_joint: Floats, best_link: Floats) -> None:
    for row, own in enumerate(features):
        own.joint, own.near_joint, own.best_joint = received[0, :, row]
        own.link, own.near_link, own.best_link = received[1 + DIRECT, :, row]
        own.shared, own.near_shared, own.best_shared = received[1 + SHARED, :, row]
        own.adamic_adar = received[1 + ADAMIC_ADAR, TOTAL, row]
        own.joint_lag, own.link_lag = own.joint - best_joint[row], own.link - best_link[row]


def _received(table: FeatureTable, weights: Floats) -> Floats:
    heard = table.trust * weights
    deficits = table.best(table.scores, -np.inf) - table.scores - np.log(heard + 1e-6)
    return pass_messages(table.relations, table.groups, len(table.batch), deficits, table.shares() * heard)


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
    sent = np.zeros((count, 5), np.float32)
    stamps = np.full(count, -1)
    senders = np.empty(count, np.int64)
    seen = 0
    for pair in range(len(sources)):
        source, other = sources[pair], targets[pair]
        group = groups[other]
        if stamps[group] != source:
            stamps[group], senders[seen] = source, group
            seen += 1
            for kind in range(4):
                sent[group, kind] = 0
            sent[group, 4] = measures[pair, CLOSENESS]
        offer = -deficits[other]
        for measure in (DIRECT, SHARED, ADAMIC_ADAR):
            offer += OFFERS[measure] * measures[pair, measure]
            sent[group, 1 + measure] += beliefs[other] * measures[pair, measure]
        sent[group, 0] = max(sent[group, 0], offer)
        if pair + 1 == len(sources) or sources[pair + 1] != source:
            for sender in senders[:seen]:
                for kind in range(4):
                    received[kind, TOTAL, source] += sent[sender, kind]
                    received[kind, NEAR, source] += sent[sender, kind] * sent[sender, 4]
                    received[kind, BEST, source] = max(received[kind, BEST, source], sent[sender, kind])
            seen = 0
    return received
