"""How well each candidate fits the document before anything is chosen: every mention votes for its likely ones."""

from collections.abc import Sequence

import numpy as np

from linkwalk.arrays import Floats
from linkwalk.candidates.slots import Slot
from linkwalk.optimiser.problem import REACH
from linkwalk.ranking.contest import Entrant, Features, softmax


def topic_features(
    slots: Sequence[Slot], entrants: Sequence[Sequence[Entrant]], units: Sequence[Floats]
) -> list[list[Features]]:
    """`topic` is the cosine to the other mentions' sum, and `closest_mention` to the best single one.

    `units` holds each slot's unit vectors. Slots that share a word say nothing new about each other.
    """
    expected = np.array(
        [_expected(its, vectors) for its, vectors in zip(entrants, units, strict=True)], np.float32
    )
    loudness = np.sqrt([len(slot.places) for slot in slots], dtype=np.float32)
    own_words = [frozenset(slot.name.split()) for slot in slots]
    found = []
    for number, (its, vectors) in enumerate(zip(entrants, units, strict=True)):
        near = slice(max(number - 2 * REACH, 0), number + 2 * REACH + 1)
        voters = (
            expected[near]
            * np.array([own_words[number].isdisjoint(words) for words in own_words[near]])[:, None]
        )
        topic = loudness[near] @ voters
        fits, closest = vectors @ topic / (np.linalg.norm(topic) + 1), (vectors @ voters.T).max(axis=1)
        found.append(
            [
                {"topic": entrant.trust * fit, "closest_mention": entrant.trust * best}
                for entrant, fit, best in zip(its, fits.tolist(), closest.tolist(), strict=True)
            ]
        )
    return found


def _expected(entrants: Sequence[Entrant], units: Floats) -> Floats:
    if not entrants:
        return np.zeros(units.shape[1], np.float32)
    shares = softmax(np.array([entrant.local for entrant in entrants])) * [
        entrant.trust for entrant in entrants
    ]
    return np.asarray(shares @ units, np.float32)
