"""What a person has decided about an earlier run's answers, as constraints on the next."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.duplicates.answers import NOT_SAME, SAME, Duplicate
from linkwalk.matching.duplicates.blocking import ends_of, keys_of
from linkwalk.matching.duplicates.grouping import Constraints
from linkwalk.matching.verdicts import SAFE
from linkwalk.runtime.arrays import Ints
from linkwalk_client.errors import InvalidInput


def constraints_of(
    rows: Sequence[FormalName], places: Mapping[str, int], reviewed: Sequence[Duplicate], *, only_new: bool
) -> Constraints:
    """Read the decisions. "same" ties a row to its cluster's row, and "different" parts it from its whole group.

    A lone row's decision is about its near miss. With `only_new`, every row that still has its name stays in its
    group, unless it was called different.
    """
    groups = {
        cluster: [row for row in members if row.id in places]
        for cluster, members in _groups(reviewed, places).items()
    }
    settled = np.zeros(len(rows), np.bool_)
    together, apart = [], []
    for cluster, members in groups.items():
        kept = [row for row in members if only_new and row.name == rows[places[row.id]].name]
        settled[[places[row.id] for row in kept]] = True
        leaving = {row.id for row in members if row.decision == NOT_SAME}
        tied = [
            member.id
            for member in (*kept, *(row for row in members if row.decision == SAME))
            if member.id not in leaving
        ]
        has_head = (
            cluster in places and cluster not in leaving and any(row.decision == SAME for row in members)
        )
        head = cluster if has_head else next(iter(tied), "")
        together += [(head, other) for other in tied]
        apart += [(row, other.id) for row in leaving for other in members]
        if len(members) == 1 and (lone := members[0]).id == cluster and lone.same_as in places:
            if lone.decision == SAME:
                together.append((lone.id, lone.same_as))
            elif lone.decision == NOT_SAME:
                apart.append((lone.id, lone.same_as))
        apart += [(row.id, other) for row in members for other in row.different_from if other in places]
    given = Constraints(_components(_keys(together, places), len(rows)), _keys(apart, places), settled)
    left, right = ends_of(given.apart)
    for pair in (given.groups[left] == given.groups[right]).nonzero()[0][:1]:
        raise InvalidInput(
            f"the ids {rows[left[pair]].id!r} and {rows[right[pair]].id!r} are decided to be both the same and "
            "different; clear a decision, or the cell under different_from"
        )
    return given


def _groups(reviewed: Sequence[Duplicate], places: Mapping[str, int]) -> dict[str, list[Duplicate]]:
    """Return the answers by their clusters. A decision that could have no effect is refused."""
    groups: defaultdict[str, list[Duplicate]] = defaultdict(list)
    for review in reviewed:
        if review.decision not in ("", SAME, NOT_SAME):
            raise InvalidInput(
                f"id {review.id!r}: the decision {review.decision[:40]!r} is not same, different or empty"
            )
        groups[review.cluster].append(review)
    known = {row.id for row in reviewed}
    for cluster, members in groups.items():
        decided = [(row.id, row.decision) for row in members if row.decision]
        if len(members) > 1 and decided == [(cluster, SAME)]:
            raise InvalidInput(
                f"id {cluster!r} is its group's best row; write same in the rows that are the same as it"
            )
        if (
            len(members) == 1
            and members[0].decision == SAME
            and cluster not in places
            and cluster not in known
        ):
            raise InvalidInput(f"id {members[0].id!r}: its cluster {cluster[:80]!r} is the id of no row")
    return groups


def accepted(reviewed: Sequence[Duplicate], *, safe: bool) -> list[tuple[str, str]]:
    """Return the ids that are decided to be the same as their cluster's row, or are `safe`, each with that row's."""
    taken = [
        replace(row, decision=SAME)
        if safe and not row.decision and row.verdict == SAFE and row.id != row.cluster
        else row
        for row in reviewed
    ]
    places = {row.id: place for place, row in enumerate(taken)}
    names = [FormalName(row.id, row.name) for row in taken]
    groups = constraints_of(names, places, taken, only_new=False).groups
    # Of two best rows that come into one group, the one that has not joined the other comes later, and so holds.
    is_joining = [row.decision == SAME and row.same_as != row.id for row in taken]
    best = sorted(range(len(taken)), key=is_joining.__getitem__, reverse=True)
    heads = {groups[place]: taken[place].id for place in best if taken[place].id == taken[place].cluster}
    pairs = (
        (row.id, heads.get(group, taken[group].id)) for row, group in zip(taken, groups.tolist(), strict=True)
    )
    return [(member, head) for member, head in pairs if member != head]


def _keys(pairs: Sequence[tuple[str, str]], places: Mapping[str, int]) -> Ints:
    placed = [(places[pair], places[other]) for pair, other in pairs if pair != other]
    ends = np.array(placed, np.int64).reshape(-1, 2)
    return np.unique(keys_of(*ends.T))


def _components(keys: Ints, count: int) -> Ints:
    """Return for each row the first row that the pairs connect it with."""
    labels = connected_components(coo_array((np.ones(len(keys)), ends_of(keys)), shape=(count, count)))[1]
    return np.asarray(np.unique(labels, return_index=True)[1][labels])
