"""How well each candidate fits the document before anything is chosen: every mention votes for its likely ones."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum, log1p

import numpy as np

from linkwalk.candidates.slots import Slot
from linkwalk.optimiser.problem import REACH
from linkwalk.ranking.contest import Entrant, Features, softmax
from linkwalk.text import english
from linkwalk.text.names import words
from linkwalk.types.arrays import Floats

EARSHOT = 2 * REACH  # slots on either side whose votes count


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
        near = slice(max(number - EARSHOT, 0), number + EARSHOT + 1)
        voters = (
            expected[near]
            * np.array([own_words[number].isdisjoint(words) for words in own_words[near]])[:, None]
        )
        topic = loudness[near] @ voters
        fits, closest = vectors @ topic / (np.linalg.norm(topic) + 1), (vectors @ voters.T).max(axis=1)
        found.append(list(map(_of_fit, its, fits.tolist(), closest.tolist())))
    return found


def _of_fit(entrant: Entrant, fit: float, closest: float) -> Features:
    """The more a title adds to the mention, the more it depends on the topic."""
    features = {"topic": entrant.trust * fit, "closest_mention": entrant.trust * closest}
    if extra := entrant.features.get("extra_words"):
        features["topic_of_extra_words"] = extra * features["topic"]
    return features


def word_features(slots: Sequence[Slot], entrants: Sequence[Sequence[Entrant]]) -> list[list[Features]]:
    """`shared_words`: the words that a title adds to its mention, such as "Illinois", are added by others too.

    It works for entities with too few links for a telling embedding.
    """
    added = [
        [set(words(one.found.label)).difference(slot.name.split()) - english.FUNCTION_WORDS for one in its]
        for slot, its in zip(slots, entrants, strict=True)
    ]
    votes = [_word_votes(*pair) for pair in zip(entrants, added, strict=True)]
    heard: dict[str, float] = defaultdict(float)

    def hear(number: int, sign: int) -> None:
        for word, share in votes[number].items() if 0 <= number < len(votes) else ():
            heard[word] += sign * share

    for number in range(EARSHOT):
        hear(number, 1)
    found = []
    for number, own in enumerate(votes):
        hear(number + EARSHOT, 1)
        hear(number - EARSHOT - 1, -1)
        support = [fsum(heard[word] - own[word] for word in its) / (len(its) or 1) for its in added[number]]
        found.append(list(map(_of_support, entrants[number], support)))
    return found


def _of_support(entrant: Entrant, support: float) -> Features:
    if support < 1e-6:
        return {}
    features = {"shared_words": log1p(support)}
    if loose := entrant.features.get("loose_similarity"):
        features["loose_shared_words"] = loose * log1p(support)
    return features


def _word_votes(entrants: Sequence[Entrant], added: Sequence[set[str]]) -> dict[str, float]:
    """Shares are flattened, so that runners-up are heard."""
    votes: dict[str, float] = defaultdict(float)
    shares = softmax(np.array([one.local / 2 for one in entrants])).tolist() if entrants else []
    for share, its in zip(shares, added, strict=True):
        for word in its:
            votes[word] += share
    return votes


def _expected(entrants: Sequence[Entrant], units: Floats) -> Floats:
    if not entrants:
        return np.zeros(units.shape[1], np.float32)
    shares = softmax(np.array([entrant.local for entrant in entrants])) * [
        entrant.trust for entrant in entrants
    ]
    return np.asarray(shares @ units, np.float32)
