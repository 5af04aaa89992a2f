"""How well each candidate fits the document before anything is chosen: every mention votes for its likely ones."""

import numpy as np

from linkwalk.linking.features.relatedness import overlap
from linkwalk.linking.features.table import FeatureTable
from linkwalk.linking.optimiser.problem import REACH
from linkwalk.models.network import Inputs, feature_kernel
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import add_scaled, dot, kernel

CONTEXT_WINDOW = 2 * REACH  # groups on either side whose votes count
WELL_LINKED = 100  # links; an entity with so many has an embedding that can be believed in full


def topics(table: FeatureTable) -> Inputs:
    """Describe each candidate's cosine to the sum of the other mentions, and to the closest of them."""
    batch, trust = table.batch, table.trust
    believed = table.shares() * trust * table.weights
    words = batch.names.words.by_text(batch.names.words.codes).take(batch.groups.names)
    fits, closest = fits_to_others(
        table.units,
        table.entities,
        table.starts,
        believed,
        np.sqrt(batch.groups.sizes, dtype=np.float32),
        batch.group_starts,
        words.starts,
        words.values,
    )
    return _described(len(table), fits, closest, trust, table.links)


@feature_kernel
def _described(features: Array, fits: Floats, closest: Floats, trust: Floats, links: Array) -> None:
    for row, own in enumerate(features):
        own.topic = trust[row] * fits[row]
        own.closest_mention = trust[row] * closest[row]
        # An embedding can be believed more, the more links its entity has.
        own.dense_topic = own.topic * min(np.log1p(np.float32(links[row])) / np.log1p(WELL_LINKED), 1)


@kernel
def fits_to_others(
    units: Floats,
    entities: Ints,
    starts: Ints,
    believed: Floats,
    votes: Floats,
    bounds: Ints,
    word_starts: Ints,
    words: Ints,
) -> tuple[Floats, Floats]:
    """Return each candidate's cosine to the weighted sum of the other groups, and to the closest of them.

    A group stands for the sum of its candidates' vectors, as far as each is `believed`. It hears the groups of its
    piece that are within the window and share no word with it, since those that do say nothing new. An entity does
    not vouch for itself, or any two names would gain by agreeing on a popular one.
    """
    expected = np.zeros((len(votes), units.shape[1]), np.float32)
    leaders = np.full(len(votes), -1)
    has_vector = np.zeros(len(units), np.bool_)
    is_heard = np.zeros(len(votes), np.bool_)
    for group in range(len(votes)):
        for row in range(starts[group], starts[group + 1]):
            has_vector[row] = dot(units[row], units[row]) > 0
            is_heard[group] |= has_vector[row]
            add_scaled(expected[group], units[row], believed[row])
            if leaders[group] < 0 or believed[row] > believed[leaders[group]]:
                leaders[group] = row
    fits, closest = np.zeros(len(units), np.float32), np.zeros(len(units), np.float32)
    total = np.empty(units.shape[1], np.float32)
    for piece in range(len(bounds) - 1):
        for group in range(bounds[piece], bounds[piece + 1]):
            if not is_heard[group]:
                continue
            total[:] = 0
            own_words = words[word_starts[group] : word_starts[group + 1]]
            stop = min(group + CONTEXT_WINDOW + 1, bounds[piece + 1])
            for other in range(max(group - CONTEXT_WINDOW, bounds[piece]), stop):
                if other == group or not is_heard[other]:
                    continue
                if overlap(own_words, words[word_starts[other] : word_starts[other + 1]]):
                    continue
                add_scaled(total, expected[other], votes[other])
                for row in range(starts[group], starts[group + 1]):
                    if has_vector[row]:
                        cosine = dot(units[row], expected[other])
                        cosine -= believed[leaders[other]] * (entities[row] == entities[leaders[other]])
                        fits[row] += votes[other] * cosine
                        closest[row] = max(closest[row], cosine)
            length = np.sqrt(dot(total, total)) + np.float32(1)
            for row in range(starts[group], starts[group + 1]):
                fits[row] /= length
    return fits, closest
