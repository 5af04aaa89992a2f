"""Finds the duplicates in a list."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from linkwalk.files.name_lists import FormalName
from linkwalk.files.table import title_of
from linkwalk.matching.catalogue import MAX_NAME_LENGTH
from linkwalk.matching.duplicates.answers import SAME, Duplicate, answers
from linkwalk.matching.duplicates.blocking import candidate_pairs, ends_of
from linkwalk.matching.duplicates.grouping import Constraints, grouped
from linkwalk.matching.duplicates.reviewed_ids import check_rows_stayed, with_ids_restored
from linkwalk.matching.duplicates.reviews import constraints_of
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.duplicates.weighing import Scale
from linkwalk.matching.verdicts import REVIEW, SAFE
from linkwalk.runtime.arrays import Ints
from linkwalk_client.errors import InvalidInput


def find_duplicates(
    names: Iterable[FormalName],
    edges: Iterable[tuple[str, str]] = (),
    reviewed: Sequence[Duplicate] = (),
    *,
    only_new: bool = False,
    same: str = "",
    on_columns: Callable[[Mapping[str, str]], object] = len,
) -> list[Duplicate]:
    """Return an answer for each row, in their order. Nothing is merged.

    `edges` are pairs of related ids. `reviewed` are earlier answers, whose decisions hold. With `only_new`, their rows
    keep their groups and are not compared with each other again. Rows that differ in the column `same`, such as a
    tenant, are searched apart. `on_columns` is told the kind of each column.
    """
    listed = list(names)
    if not listed:
        return []
    given = _one_for_each_id(listed)
    reviewed = with_ids_restored(reviewed, listed)
    check_rows_stayed(given, reviewed)
    tenants = _by_tenant(given, same)
    tenant_of = {row.id: tenant for tenant, rows in tenants.items() for row in rows}
    own_edges, own_reviewed = defaultdict(list), defaultdict(list)
    for edge in edges:
        own_edges[tenant_of.get(edge[0])].append(edge)
    for answer in reviewed:
        own_reviewed[tenant_of.get(answer.id, tenant_of.get(answer.cluster, ""))].append(answer)
    found = [
        answer
        for tenant, rows in tenants.items()
        for answer in _found(rows, own_edges[tenant], own_reviewed[tenant], only_new, on_columns)
    ]
    return list(_for_each_row(listed, found))


def _by_tenant(rows: list[FormalName], same: str) -> dict[str, list[FormalName]]:
    """Return the rows by their value of one column, and without that column."""
    if not same:
        return {"": rows}
    tenants = defaultdict(list)
    for row in rows:
        others = tuple(cell for cell in row.columns if title_of(cell[0]) != title_of(same))
        tenant = "|".join(sorted({cell[1] for cell in row.columns if cell not in others}))
        tenants[tenant].append(replace(row, columns=others))
    return tenants


def _found(
    given: Sequence[FormalName],
    edges: Sequence[tuple[str, str]],
    reviewed: Sequence[Duplicate],
    only_new: bool,
    on_columns: Callable[[Mapping[str, str]], object],
) -> list[Duplicate]:
    places = {name.id: place for place, name in enumerate(given)}
    rows = Rows(
        given, ((places[start], places[end]) for start, end in edges if start in places and end in places)
    )
    on_columns({column.title: column.kind.name for column in rows.columns})
    constraints = constraints_of(given, places, reviewed, only_new=only_new)
    keys = candidate_pairs(rows, ~constraints.settled)
    weigh = Scale.fitted(rows, keys)
    weights = weigh(keys)
    groups = grouped(keys, weights, weigh, constraints, rows.name_of)
    found = list(answers(given, rows, groups, keys, weights, constraints.apart))
    return _with_decisions(found, groups, constraints, {answer.id: answer for answer in reviewed})


def _for_each_row(rows: Sequence[FormalName], found: Sequence[Duplicate]) -> Iterator[Duplicate]:
    """Yield each row's answer. A row that repeats an id may be an alias or a slip, so a person should look at it."""
    by_id = {answer.id: answer for answer in found}
    seen = set()
    for row in rows:
        answer = by_id[row.id]
        if row.id in seen:
            reason = f"has the same id as {answer.name!r}, and was taken for another name of it"
            answer = replace(answer, name=row.name, verdict=REVIEW, reason=reason, decision="")
        seen.add(row.id)
        yield answer


def _one_for_each_id(names: Iterable[FormalName]) -> list[FormalName]:
    """Gather the rows of a repeated id, whose later names are aliases."""
    rows: dict[str, FormalName] = {}
    for name in names:
        if max(map(len, (name.name, *name.aliases))) > MAX_NAME_LENGTH:
            raise InvalidInput(
                f"id {name.id!r}: a name is longer than {MAX_NAME_LENGTH:,} characters; shorten it"
            )
        if first := rows.get(name.id):
            aliases = (*first.aliases, name.name, *name.aliases)
            name = FormalName(
                name.id, first.name, aliases, first.types + name.types, first.columns + name.columns
            )
        rows[name.id] = name
    return list(rows.values())


def _with_decisions(
    found: list[Duplicate], groups: Ints, constraints: Constraints, earlier: dict[str, Duplicate]
) -> list[Duplicate]:
    """Write the decisions into the answers, so that each run's answers can be given to the next."""
    if not earlier:
        return found
    parted = defaultdict(list)
    for first, other in zip(*(ends.tolist() for ends in ends_of(constraints.apart)), strict=True):
        parted[first].append(found[other].id)
    # "same" ties a row to its cluster's row, so a group that holds a decision or an old row keeps its old best row.
    places = {answer.id: place for place, answer in enumerate(found)}
    sizes, heads = np.bincount(groups), {}
    olds = [earlier.get(item.id) for item in found]
    for is_decided in (False, True):
        for row, old in enumerate(olds):
            if old and (old.decision == SAME if is_decided else constraints.settled[row]):
                head = places.get(old.same_as if is_decided else old.cluster, row)
                heads[groups[row]] = found[head if groups[head] == groups[row] else row]
    confirmed = {
        constraints.groups[row]
        for row, old in enumerate(olds)
        if old and old.decision == SAME and heads[groups[row]].id != old.id
    }
    for row, (answer, old) in enumerate(zip(found, olds, strict=True)):
        best = heads.get(groups[row])
        answer = replace(answer, cluster=best.id, best_name=best.name) if best else answer
        if old and old.decision == SAME and constraints.groups[row] in confirmed:
            answer = replace(answer, verdict=SAFE, score=1.0, reason="a person has decided it", decision=SAME)
        elif old and constraints.settled[row] and not old.decision:
            if not answer.reason or sizes[groups[row]] == 1:
                answer = replace(
                    answer, verdict=old.verdict, score=old.score, reason=old.reason, near_miss=old.near_miss
                )
            elif old.verdict == REVIEW:  # its doubt was about old rows, which have not been weighed again
                answer = replace(answer, verdict=REVIEW, score=min(answer.score, old.score))
        found[row] = replace(answer, different_from=tuple(parted[row]))
    return found
