"""Says for each row which group it is in, whether a person should look at that, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.agreement import ALIKE, CLOSE, DIFFERENT, EQUAL
from linkwalk.matching.duplicates.blocking import ends_of
from linkwalk.matching.duplicates.doubts import differ, other_longer_names, risks_alone
from linkwalk.matching.duplicates.grouping import CONTRADICTION
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.duplicates.weighing import Weights
from linkwalk.matching.lists import shared
from linkwalk.matching.verdicts import NO_MATCH, REVIEW, SAFE
from linkwalk.models.network import probability
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.ragged import among, ranked
from linkwalk.text import english
from linkwalk.text.names import normalise

SAME, NOT_SAME = "same", "different"
SAFE_SCORE = 0.97  # the least mean probability of a row's pairs in its group
CERTAIN_SCORE = 0.999  # the same, where it has a slip or has moved
SAFE_RISK = 0.01  # that a row which is alone has a duplicate
RIVAL = 0.3  # the probability of a pair outside its group, from which a row is worth a look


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
    (left, right), chances = ends_of(keys), probability(weights.same)
    is_inside = groups[left] == groups[right]
    is_namesake = (rows.name_of[left] == rows.name_of[right]) & ~rows.is_blank[rows.name_of[left]]
    has_alias = shared(rows.spellings, (~rows.is_blank).astype(np.float32), left, right) > 0
    is_alike = (chances >= RIVAL) | np.where(is_namesake, chances > 0.01, has_alias)
    is_rival = ~is_inside & is_alike & ~among(keys, apart)
    partners, _, means = _best(left[is_inside], right[is_inside], chances[is_inside], rows.size)
    rivals, pairs, _ = _best(left[is_rival], right[is_rival], chances[is_rival], rows.size)
    rival_chances = np.append(chances[is_rival], 0)[pairs]
    is_contradicted = np.append(weights.compatible[is_rival] < CONTRADICTION, False)[pairs]
    heads, sizes = _heads(rows, groups, means), np.bincount(groups)[groups]
    is_safe = (sizes > 1) & (means >= SAFE_SCORE)
    asked = is_safe.nonzero()[0]
    others = np.where(heads[asked] == asked, partners[asked], heads[asked])
    is_safe[asked] = ~differ(rows, asked, others, means[asked] >= CERTAIN_SCORE)
    is_open = ~is_inside & ~among(keys, apart)
    risks = risks_alone(left[is_open], right[is_open], chances[is_open], sizes == 1)
    doubters = np.where(rival_chances >= RIVAL, rivals, other_longer_names(rows, groups, heads))
    likeness = _reasons(given, rows, np.where(partners >= 0, partners, rivals))
    for row, (name, reason) in enumerate(zip(given, likeness, strict=True)):
        head, near_miss = given[heads[row]], ""
        if sizes[row] > 1:
            score, verdict = means[row], SAFE if is_safe[row] and doubters[row] < 0 else REVIEW
            if doubters[row] >= 0:
                reason += f"; also like {given[doubters[row]].name!r} ({given[doubters[row]].id})"
        elif rivals[row] >= 0:
            score, verdict, near_miss = 1 - rival_chances[row], REVIEW, given[rivals[row]].id
            cause = (
                "they contradict each other"
                if is_contradicted[row]
                else "too unsure, or at odds with its group"
            )
            reason += f"; kept apart: {cause}"
        else:
            score, verdict = 1 - risks[row], SAFE if risks[row] < SAFE_RISK else NO_MATCH
            reason = "no other row is like it" + ", though such a list hides duplicates" * (verdict != SAFE)
        yield Duplicate(
            name.id,
            name.name,
            head.id,
            head.name,
            verdict,
            round(float(score), 3),
            reason,
            near_miss=near_miss,
        )


def _best(left: Ints, right: Ints, chances: Floats, count: int) -> tuple[Ints, Ints, Array]:
    """Return for each row its likeliest partner and their pair, or -1 for both, and the mean of its pairs."""
    owners, others, values = np.append(left, right), np.append(right, left), np.tile(chances, 2)
    order, places = ranked(owners, values)
    best = order[places == 0]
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


def _reasons(given: Sequence[FormalName], rows: Rows, others: Ints) -> Iterator[str]:
    """Yield for each row what it has in common with another, and what not."""
    own = np.arange(rows.size)
    partners = np.where(others >= 0, others, own)
    one, other = rows.name_of, rows.name_of[partners]
    in_common = shared(rows.words, np.ones(len(rows.word_names), np.float32), one, other)
    has_alias = shared(rows.spellings, np.ones(len(rows.names), np.float32), own, partners) > 0
    is_held, holds = (in_common == rows.words.sizes[names] for names in (one, other))
    likeness = np.select(
        [one == other, has_alias, is_held & holds, is_held, holds],
        [
            "the same name as",
            "shares an alias with",
            "the same words as",
            "a shorter form of",
            "a longer form of",
        ],
        "like",
    )
    neighbours = shared(rows.neighbours, np.ones(rows.size, np.float32), own, partners).astype(int)
    levels = np.array([column.compare(own, partners).levels for column in rows.columns], np.int8).reshape(
        -1, rows.size
    )
    for row, partner in enumerate(others.tolist()):
        if partner < 0:
            yield ""
            continue
        parts = [f"{likeness[row]} {given[partner].name!r} ({given[partner].id})"]
        for phrase, wanted in (
            ("the same", (EQUAL,)),
            ("nearly the same", (CLOSE, ALIKE)),
            ("another", (DIFFERENT,)),
        ):
            titles = [
                column.title
                for column, level in zip(rows.columns, levels[:, row].tolist(), strict=True)
                if level in wanted
            ]
            parts += [f"{phrase} {', '.join(titles)}"] if titles else []
        parts += (
            [f"{neighbours[row]} shared neighbour{'s' if neighbours[row] > 1 else ''}"]
            if neighbours[row]
            else []
        )
        yield "; ".join(parts)
