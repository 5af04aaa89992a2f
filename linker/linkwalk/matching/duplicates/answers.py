"""Says for each row which group it is in, whether a person should look at that, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.duplicates.blocking import ends_of
from linkwalk.matching.duplicates.doubts import differ, other_longer_names, risks_alone
from linkwalk.matching.duplicates.grouping import CONTRADICTION
from linkwalk.matching.duplicates.reasons import reasons
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.duplicates.weighing import Weights
from linkwalk.matching.lists import shared
from linkwalk.matching.verdicts import NO_MATCH, REVIEW, SAFE
from linkwalk.models.network import probability
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.ragged import among, best_of
from linkwalk.text import english
from linkwalk.text.names import normalise

SAME, NOT_SAME = "same", "different"
SAFE_SCORE = 0.97  # the least mean probability of a row's pairs in its group
CERTAIN_SCORE = 0.999  # the same, where it has a slip or has moved
SAFE_RISK = 0.01  # that a row which is alone has a duplicate
RIVAL = 0.3  # the probability of a pair outside its group, from which a row is worth a look
_ALONE = "no other row is like it"
_CONTRADICTED, _UNSURE = "they contradict each other", "too unsure, or at odds with its group"


@dataclass(frozen=True)
class Duplicate:
    """One row's answer. `cluster` is the id of its group's best row, and is its own id if it has no duplicate.

    `score` is the probability that it belongs there. A person may set `decision` to "same" or "different", and the
    next run keeps to that. `different_from` holds the ids that earlier decisions have parted it from. `near_miss`
    is the id that a lone row was kept apart from, and that a decision on it is about.
    """

    id: str
    name: str
    cluster: str
    best_name: str
    verdict: str
    score: float
    reason: str
    decision: str = ""
    different_from: tuple[str, ...] = ()
    near_miss: str = ""

    @property
    def same_as(self) -> str:
        """The id that the decision "same" ties the row to."""
        return self.near_miss if self.near_miss and self.cluster == self.id else self.cluster


def answers(
    given: Sequence[FormalName], rows: Rows, groups: Ints, keys: Ints, weights: Weights, apart: Ints
) -> Iterator[Duplicate]:
    """Yield each row's answer, from the pairs that were weighed. Those that a person has set `apart` are no rivals."""
    (left, right) = ends_of(keys)
    chances = probability(weights.same)
    is_inside = groups[left] == groups[right]
    is_namesake = (rows.name_of[left] == rows.name_of[right]) & ~rows.is_blank[rows.name_of[left]]
    has_alias = shared(rows.spellings, (~rows.is_blank).astype(np.float32), left, right) > 0
    is_alike = (chances >= RIVAL) | np.where(is_namesake, chances > 0.01, has_alias)
    is_rival = ~is_inside & is_alike & ~among(keys, apart)
    partners, _, means = _best(left[is_inside], right[is_inside], chances[is_inside], rows.size)
    rivals, pairs, _ = _best(left[is_rival], right[is_rival], chances[is_rival], rows.size)
    rival_chances = np.append(chances[is_rival], 0)[pairs]
    is_contradicted = np.append(weights.compatible[is_rival] < CONTRADICTION, False)[pairs]
    heads = _heads(rows, groups, means)
    sizes = np.bincount(groups)[groups]
    is_safe = (sizes > 1) & (means >= SAFE_SCORE)
    asked = is_safe.nonzero()[0]
    others = np.where(heads[asked] == asked, partners[asked], heads[asked])
    is_safe[asked] = ~differ(rows, asked, others, means[asked] >= CERTAIN_SCORE)
    is_open = ~is_inside & ~among(keys, apart)
    risks = risks_alone(left[is_open], right[is_open], chances[is_open], sizes == 1)
    doubters = np.where(rival_chances >= RIVAL, rivals, other_longer_names(rows, groups, heads))
    likeness = reasons(given, rows, np.where(partners >= 0, partners, rivals))
    is_grouped, has_rival = sizes > 1, rivals >= 0
    scores = np.select([is_grouped, has_rival], [means, 1 - rival_chances], 1 - risks)
    verdicts = np.select(
        [is_safe & (doubters < 0), is_grouped | has_rival, risks < SAFE_RISK], [SAFE, REVIEW, SAFE], NO_MATCH
    )
    others = np.where(is_grouped, doubters, rivals)
    columns = heads, verdicts, scores, is_grouped, others, is_contradicted
    for name, reason, (head, verdict, score, in_group, other, contradicts) in zip(
        given, likeness, zip(*map(np.ndarray.tolist, columns), strict=True), strict=True
    ):
        near_miss = ""
        if other >= 0 and in_group:
            reason += f"; also like {given[other].name!r} ({given[other].id})"
        elif other >= 0:
            near_miss = given[other].id
            reason += f"; kept apart: {_CONTRADICTED if contradicts else _UNSURE}"
        elif not in_group:
            reason = _ALONE if verdict == SAFE else f"{_ALONE}, though such a list hides duplicates"
        best = given[head]
        yield Duplicate(
            name.id, name.name, best.id, best.name, verdict, round(score, 3), reason, near_miss=near_miss
        )


def _best(left: Ints, right: Ints, chances: Floats, count: int) -> tuple[Ints, Ints, Array]:
    """Return for each row its likeliest partner and their pair, or -1 for both, and the mean of its pairs."""
    owners = np.append(left, right)
    others = np.append(right, left)
    values = np.tile(chances, 2)
    best = best_of(owners, values, 1)
    partners, pairs = np.full((2, count), -1)
    partners[owners[best]], pairs[owners[best]] = others[best], best % max(len(left), 1)
    return partners, pairs, np.bincount(owners, values, count) / np.bincount(owners, minlength=count).clip(1)


def _heads(rows: Rows, groups: Ints, means: Array) -> Ints:
    """Return for each row its group's best: one with a name of several words, then the commonest, the best linked."""
    _, back, repeats = np.unique(groups << 32 | rows.name_of, return_inverse=True, return_counts=True)
    is_full = np.array([" " in english.bare(normalise(name)) for name in rows.names])[rows.name_of]
    lengths = np.array(list(map(len, rows.names)))[rows.name_of]
    filled = sum((column.codes >= 0 for column in rows.columns), np.zeros(rows.size))
    order = np.lexsort((-np.arange(rows.size), means, filled, lengths, rows.degrees, repeats[back], is_full))
    heads = np.zeros(rows.size, np.int64)
    heads[groups[order]] = order
    return np.asarray(heads[groups])
