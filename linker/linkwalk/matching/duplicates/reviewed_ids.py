"""Finds the rows that a reviewed answer means, though a spreadsheet has saved the id `00101` as `101`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.duplicates.answers import Duplicate
from linkwalk_client.errors import InvalidInput

_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]{1,3})?")
_CURE = "open the file with `id`, `cluster` and `near_miss` as columns of text, and give each row an id of its own"


def with_ids_restored(reviewed: Sequence[Duplicate], rows: Sequence[FormalName]) -> list[Duplicate]:
    """Return one answer for each id, with every id spelt as the rows have it. Ambiguous ones are refused."""
    if not reviewed:
        return []
    names: defaultdict[str, set[str]] = defaultdict(set)
    spellings: defaultdict[object, set[str]] = defaultdict(set)
    for row in rows:
        names[row.id].add(row.name)
        spellings[_value(row.id)].add(row.id)
    own_ids = [_own_id(answer, spellings.get(_value(answer.id), set()), names) for answer in reviewed]
    meanings: defaultdict[str, set[str]] = defaultdict(set)
    for answer, own_id in zip(reviewed, own_ids, strict=True):
        meanings[answer.id].add(own_id)

    def restored(saved: str, name: str = "") -> str:
        ids = meanings.get(saved) or spellings.get(_value(saved)) or {saved}
        if saved in ids and saved not in meanings:
            return saved
        fitting = {row_id for row_id in ids if name in names.get(row_id, ())} or ids
        if len(fitting) > 1:
            raise InvalidInput(
                f"the reviewed id {saved!r} may be any of {', '.join(sorted(fitting))}; {_CURE}"
            )
        return min(fitting)

    answers: dict[str, Duplicate] = {}
    for answer, own_id in zip(reviewed, own_ids, strict=True):
        mended = replace(
            answer,
            id=own_id,
            cluster=restored(answer.cluster, answer.best_name),
            near_miss=restored(answer.near_miss),
            different_from=tuple(map(restored, answer.different_from)),
        )
        first = answers.setdefault(own_id, mended)
        disagrees = mended.cluster != first.cluster or mended.decision not in ("", first.decision)
        may_be_two_rows = len(spellings.get(_value(own_id), ())) > 1
        if first is not mended and (disagrees or may_be_two_rows):
            raise InvalidInput(
                f"the id {own_id!r} is reviewed twice, as {first.name!r} and {answer.name!r}; {_CURE}"
            )
    return list(answers.values())


def _value(row_id: str) -> object:
    """Return what a spreadsheet takes an id for."""
    return Decimal(row_id) if _NUMBER.fullmatch(row_id) else row_id.strip().casefold()


def _own_id(answer: Duplicate, spellings: set[str], names: Mapping[str, set[str]]) -> str:
    """Return the id of an answer's row, given the ids that a spreadsheet would take for the same."""
    fitting = {row_id for row_id in spellings if not answer.name or answer.name in names[row_id]}
    return min(fitting) if len(fitting) == 1 else answer.id


def decided_ids(reviewed: Sequence[Duplicate]) -> set[str]:
    """Return the ids that a person's decisions are about."""
    ids = set()
    for answer in reviewed:
        if answer.decision:
            ids.update([answer.id, answer.same_as])
        if answer.different_from:
            ids.update([answer.id, *answer.different_from])
    return ids


def check_rows_stayed(rows: Sequence[FormalName], reviewed: Sequence[Duplicate]) -> None:
    """Refuse decisions if a name has passed from one id to another, as it does when ids are line numbers."""
    decided = decided_ids(reviewed)
    if not decided:
        return
    before = {answer.id: answer.name for answer in reviewed if answer.name}
    now = {row.id: row.name for row in rows}
    lost = {name for row_id, name in before.items() if now.get(row_id) != name}
    gained = {name: row_id for row_id, name in now.items() if before.get(row_id) != name}
    for row_id, name in before.items():
        if row_id in now and now[row_id] != name and (name in gained or now[row_id] in lost):
            raise InvalidInput(
                f"id {row_id!r} was {name[:80]!r} when it was reviewed, and is now {now[row_id][:80]!r}, so the rows "
                "have moved; give the list an `id` column with the earlier ids"
            )
        if row_id in decided and row_id not in now and name in gained:
            raise InvalidInput(
                f"{name[:80]!r} has the id {row_id!r} in the reviewed file, and {gained[name]!r} in the list; write "
                "the list's ids into the file, and keep a spreadsheet from changing them by opening them as text"
            )


def departed_rows(reviewed: Sequence[Duplicate], rows: Sequence[FormalName]) -> list[str]:
    """Name the rows that decisions are about, and that the list no longer has."""
    reviewed = with_ids_restored(reviewed, rows)
    names = {answer.id: f"{answer.id} ({answer.name})" for answer in reviewed if answer.name}
    gone = decided_ids(reviewed).difference(row.id for row in rows)
    return [names.get(row_id, row_id) for row_id in sorted(gone)]
