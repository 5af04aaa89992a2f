"""Reads and stores the rules of `loader correct` and the page. They outlive the generations of their knowledge base."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from linkwalk.kb.corrections import BLOCK, BLOCK_BRANCH, IGNORE, PIN, Rule
from linkwalk.kb.identity import Directory, Reference, followed, is_among, what_became_of
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.directory import GenerationDirectory
from linkwalk.kb.neo4j.generation import live_generation
from linkwalk.kb.neo4j.leases import outwait_leases
from linkwalk.kb.schema import page_key
from linkwalk.text.names import normalise, page_identity
from linkwalk_client.errors import InvalidInput, SetupError

FORMAT = 3
MOST_RULES = 100_000
NEEDS = {PIN: ("name", "entity"), IGNORE: ("name",), BLOCK: ("entity",), BLOCK_BRANCH: ("entity",)}

Subject = tuple[bool, str]


class Corrected(NamedTuple):
    """All the rules that are now stored, and the different ones that the added rules took the place of."""

    rules: list[Rule]
    replaced: list[Rule]


def read_rules(transaction: Transaction, kb: str) -> list[Rule]:
    """Return a knowledge base's rules. Those of an older format are checked against the live generation."""
    version, rules = _as_stored(transaction, kb)
    if version == FORMAT:
        return rules
    live = _live_directory(transaction, kb)
    return _followed(_with_labels(rules, live), live, None)


def migrate_rules(database: Database, kb: str) -> None:
    """Store rules of an older format in today's, before an import can give their ids to other entities."""
    with database.transaction(write=True) as transaction:
        if _as_stored(transaction, kb)[0] < FORMAT:
            transaction.rows("update/lock_rules", kb=kb)
            _save(transaction, kb, read_rules(transaction, kb))


def follow_rules(
    transaction: Transaction, kb: str, now: Directory, before: Directory, taken: Collection[str] = ()
) -> None:
    """Check the rules against a change of the graph, in the transaction that makes the change live."""
    if _as_stored(transaction, kb)[1]:
        transaction.rows("update/lock_rules", kb=kb)
        _save(transaction, kb, _followed(read_rules(transaction, kb), now, before, taken))


def correct(
    database: Database,
    kb: str,
    add: Sequence[Rule] = (),
    remove: Sequence[Rule] = (),
    *,
    if_unchanged: bool = False,
) -> Corrected:
    """Take rules away and then add others, all or none. A rule replaces an earlier one for the same name.

    With `if_unchanged`, only the rules in `remove` may be replaced, and a change that is already made is no error.
    """
    with database.transaction(write=True) as transaction:
        live = _live_directory(transaction, kb)
        transaction.rows("update/lock_rules", kb=kb)
        stored = {subject_of(rule): rule for rule in read_rules(transaction, kb)}
        if if_unchanged:
            _check_unchanged(stored, add, remove)
        else:
            _check_present(stored, remove, kb)
        for rule in remove:
            stored.pop(subject_of(rule), None)
        replaced, new = [], []
        for rule in add:
            earlier = stored.get(subject_of(rule))
            if (
                earlier
                and _is_same(earlier, rule)
                and not (earlier.is_lost and live.labels_of([rule.entity])[0])
            ):
                stored[subject_of(rule)] = earlier._replace(name=rule.name)
                continue
            new.append(rule)
            if earlier and not _is_same(earlier, rule):
                replaced.append(earlier)
        stored |= {subject_of(rule): rule for rule in _checked(new, transaction, live, kb)}
        rules = list(stored.values())
        _check_together(rules, kb)
        _save(transaction, kb, rules)
    outwait_leases()
    return Corrected(rules, replaced)


def stored_rules(database: Database, kb: str) -> tuple[list[Rule], list[str]]:
    """Return all the rules, and a sentence for each one that does nothing."""
    with database.transaction() as transaction:
        live = _live_directory(transaction, kb)
        rules = read_rules(transaction, kb)
        lost = [rule for rule in rules if rule.is_lost]
        labels = live.labels_of([rule.entity for rule in lost])
    return rules, [
        f"the rule to {described(rule)} does nothing, since {what_became_of(_reference(rule), labels_now)}"
        for rule, labels_now in zip(lost, labels, strict=True)
    ]


def described(rule: Rule) -> str:
    """Return what a rule does, such as `pin 'Page'`."""
    return f"{rule.action} {rule.name or rule.label or rule.entity!r}"


def subject_of(rule: Rule) -> Subject:
    """Return what a rule is about. There is at most one rule about each name, and one block of each entity."""
    if rule.action in (BLOCK, BLOCK_BRANCH):
        return True, page_identity(rule.entity)
    return False, normalise(rule.name)


def _as_stored(transaction: Transaction, kb: str) -> tuple[int, list[Rule]]:
    for version, rules in transaction.rows("read/corrections", kb=kb):
        if version > FORMAT:
            raise SetupError(
                f"the corrections of {kb!r} are newer than this linkwalk reads; upgrade linkwalk"
            )
        return version, [Rule(*rule) for rule in json.loads(rules)]
    return FORMAT, []


def _save(transaction: Transaction, kb: str, rules: Sequence[Rule]) -> None:
    transaction.rows("update/save_rules", kb=kb, format=FORMAT, rules=json.dumps(rules))


def _live_directory(transaction: Transaction, kb: str) -> GenerationDirectory:
    return GenerationDirectory(transaction, live_generation(transaction, kb).id)


def _reference(rule: Rule) -> Reference:
    return Reference(rule.entity, rule.label or "", rule.is_lost)


def _followed(
    rules: Sequence[Rule], now: Directory, before: Directory | None, taken: Collection[str] = ()
) -> list[Rule]:
    references = followed(list(map(_reference, rules)), now, before, taken)
    return [
        rule._replace(label=reference.label, is_lost=reference.is_lost) if rule.entity else rule
        for rule, reference in zip(rules, references, strict=True)
    ]


def _with_labels(rules: Sequence[Rule], live: Directory) -> list[Rule]:
    """Give each rule that has no label the one that its entity has now."""
    found = live.labels_of([rule.entity for rule in rules])
    return [
        rule._replace(label=next(iter(labels), "")) if rule.label is None else rule
        for rule, labels in zip(rules, found, strict=True)
    ]


def _is_same(rule: Rule | None, other: Rule | None) -> bool:
    """Return whether two rules about one subject do the same, or both are absent."""
    if rule is None or other is None:
        return rule is other
    return rule.action == other.action and page_identity(rule.entity) == page_identity(other.entity)


def _check_present(stored: Mapping[Subject, Rule], remove: Sequence[Rule], kb: str) -> None:
    for rule in remove:
        if not _is_same(stored.get(subject_of(rule)), rule):
            target = f" to {rule.entity}" if rule.action == PIN else ""
            raise InvalidInput(f"{kb!r} has no rule to {described(rule)}{target}; nothing was changed")


def _check_unchanged(stored: Mapping[Subject, Rule], add: Sequence[Rule], remove: Sequence[Rule]) -> None:
    """Refuse a change unless each rule that it touches is as the caller saw it, or as the caller wants it."""
    seen = {subject_of(rule): rule for rule in remove}
    wanted = {subject_of(rule): rule for rule in add}
    for subject, asked in (seen | wanted).items():
        current = stored.get(subject)
        if not _is_same(current, seen.get(subject)) and not _is_same(current, wanted.get(subject)):
            topic = asked.name or asked.label or asked.entity
            raise InvalidInput(f"someone has changed the rule about {topic!r} meanwhile; nothing was changed")


def _checked(
    rules: Sequence[Rule], transaction: Transaction, live: GenerationDirectory, kb: str
) -> list[Rule]:
    """Return new rules with their labels. Each id must be an entity's, and have the label that its rule gives."""
    keys = [page_key(rule.entity) for rule in rules]
    ((entities,),) = transaction.rows("read/by_key", live.generation_id, keys=keys)
    found = live.labels_of([rule.entity for rule in rules])
    for rule, entity, labels in zip(rules, entities, found, strict=True):
        if rule.entity and not entity:
            raise InvalidInput(f"{rule.entity!r} is no entity of {kb!r}; nothing was changed")
        if rule.entity and rule.label and not is_among(rule.label, labels):
            raise InvalidInput(
                f"in {kb!r}, {what_became_of(_reference(rule), labels)}; check the knowledge base, and choose "
                "the entity again. Nothing was changed"
            )
    return [rule._replace(label=next(iter(labels), "")) for rule, labels in zip(rules, found, strict=True)]


def _check_together(rules: Sequence[Rule], kb: str) -> None:
    holding = [rule for rule in rules if not rule.is_lost]
    blocked = {page_identity(rule.entity) for rule in holding if rule.action == BLOCK}
    for rule in holding:
        if rule.action == PIN and page_identity(rule.entity) in blocked:
            raise InvalidInput(
                f"{rule.label} ({rule.entity}) would be both blocked and pinned to {rule.name!r}; remove one rule"
            )
    if len(rules) > MOST_RULES:
        raise InvalidInput(f"{kb!r} would have over {MOST_RULES:,} rules; nothing was changed")
