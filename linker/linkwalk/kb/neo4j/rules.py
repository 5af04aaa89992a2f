"""Reads and stores the rules of `loader correct` and the page. They outlive the generations of their knowledge base."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from linkwalk.kb.corrections import BLOCK, BLOCK_BRANCH, IGNORE, PIN, Rule
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.generation import live_generation
from linkwalk.kb.schema import page_key
from linkwalk.text.names import normalise, page_identity
from linkwalk_client.errors import InvalidInput, SetupError

FORMAT = 2
MOST_RULES = 100_000
NEEDS = {PIN: ("name", "entity"), IGNORE: ("name",), BLOCK: ("entity",), BLOCK_BRANCH: ("entity",)}


def read_rules(transaction: Transaction, kb: str) -> list[Rule]:
    for version, rules in transaction.rows("read/corrections", kb=kb):
        if version > FORMAT:
            raise SetupError(
                f"the corrections of {kb!r} are newer than this linkwalk reads; upgrade linkwalk"
            )
        return [Rule(*rule) for rule in json.loads(rules)]
    return []


class Corrected(NamedTuple):
    """All the rules that now hold, and the earlier ones about the same things as those that were added."""

    rules: list[Rule]
    replaced: list[Rule]


def correct(database: Database, kb: str, add: Sequence[Rule] = (), remove: Sequence[Rule] = ()) -> Corrected:
    """Take rules away and then add others, all or none. A rule replaces an earlier one for the same name."""
    with database.transaction(write=True) as transaction:
        live_generation(transaction, kb)
        transaction.rows("update/lock_rules", kb=kb)
        stored = {subject_of(rule): rule for rule in read_rules(transaction, kb)}
        for rule in remove:
            if stored.pop(subject_of(rule), Rule("", "", "")).action != rule.action:
                raise InvalidInput(
                    f"{kb!r} has no rule to {rule.action} {rule.name or rule.entity!r}; nothing was changed"
                )
        replaced = [stored[subject] for subject in map(subject_of, add) if subject in stored]
        known = {(rule.action, subject_of(rule), rule.entity) for rule in stored.values()}
        new = [rule for rule in add if (rule.action, subject_of(rule), rule.entity) not in known]
        if absent := _gone(transaction, kb, new):
            raise InvalidInput(f"{absent[0].entity!r} is no entity of {kb!r}; nothing was changed")
        respelt = {subject_of(rule): rule.name for rule in add}
        stored = {key: rule._replace(name=respelt.get(key, rule.name)) for key, rule in stored.items()}
        stored |= {subject_of(rule): rule for rule in _with_labels(transaction, kb, new)}
        blocked = {page_identity(rule.entity) for rule in stored.values() if rule.action == BLOCK}
        for rule in stored.values():
            if rule.action == PIN and page_identity(rule.entity) in blocked:
                raise InvalidInput(
                    f"{rule.entity!r} would be both blocked and pinned to {rule.name!r}; remove one rule"
                )
        if len(stored) > MOST_RULES:
            raise InvalidInput(f"{kb!r} would have over {MOST_RULES:,} rules; nothing was changed")
        transaction.rows("update/save_rules", kb=kb, format=FORMAT, rules=json.dumps(list(stored.values())))
        return Corrected(list(stored.values()), replaced)


def stored_rules(database: Database, kb: str) -> tuple[list[Rule], list[Rule]]:
    """Return all the rules, and those whose entity has gone."""
    with database.transaction() as transaction:
        rules = read_rules(transaction, kb)
        return rules, _gone(transaction, kb, rules)


def record_labels(database: Database, kb: str) -> None:
    """Migrate rules of format 1, before an import can give their element ids to other entities."""
    with database.transaction(write=True) as transaction:
        if any(rule.label is None for rule in read_rules(transaction, kb)):
            transaction.rows("update/lock_rules", kb=kb)
            rules = _with_labels(transaction, kb, read_rules(transaction, kb))
            transaction.rows("update/save_rules", kb=kb, format=FORMAT, rules=json.dumps(rules))


def _with_labels(transaction: Transaction, kb: str, rules: Sequence[Rule]) -> list[Rule]:
    return [
        rule._replace(label=label or "") if rule.label is None else rule
        for rule, label in zip(rules, _labels(transaction, kb, rules), strict=True)
    ]


def _gone(transaction: Transaction, kb: str, rules: Sequence[Rule]) -> list[Rule]:
    return [
        rule
        for rule, label in zip(rules, _labels(transaction, kb, rules), strict=True)
        if rule.entity and (label is None or not rule.holds_for(label))
    ]


def _labels(transaction: Transaction, kb: str, rules: Sequence[Rule]) -> list[str | None]:
    """Return the label that each rule's entity has in the live generation, or None."""
    keys = [page_key(rule.entity) for rule in rules]
    ((found,),) = transaction.rows("read/entities_by_key", live_generation(transaction, kb).id, keys=keys)
    return [entities[0][1] if entities else None for entities in found]


def subject_of(rule: Rule) -> tuple[bool, str]:
    """Return what a rule is about. There is at most one rule about each name, and one block of each entity."""
    return (
        (True, page_identity(rule.entity))
        if rule.action in (BLOCK, BLOCK_BRANCH)
        else (False, normalise(rule.name))
    )
