"""`loader correct`: reads, stores, lists and removes a knowledge base's rules."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import open_table
from linkwalk.kb.corrections import ACTIONS, BLOCK, BLOCK_BRANCH, IGNORE, PIN, Rule
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.generation import live_generation
from linkwalk.kb.neo4j.rules import FORMAT, read_rules
from linkwalk.kb.schema import page_key
from linkwalk.text.names import normalise, page_identity
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput

MOST_RULES = 100_000
_NEEDS = {PIN: ("name", "entity"), IGNORE: ("name",), BLOCK: ("entity",), BLOCK_BRANCH: ("entity",)}


def read_corrections(path: Path) -> list[Rule]:
    """Read a table of corrections.

    A row with no action is passed over, so a table of doubts need be filled in only where it is wrong.
    """
    rules: dict[object, tuple[int, Rule]] = {}
    for line, rule in _rows(path):
        earlier, other = rules.setdefault(_subject(rule), (line, rule))
        if (other.action, other.entity) != (rule.action, rule.entity):
            raise InvalidInput(
                f"{path}, lines {earlier} and {line}: two rules for {rule.name!r} disagree; keep one"
            )
        if len(rules) > MOST_RULES:
            raise InvalidInput(f"{path}: has over {MOST_RULES:,} rules; import so many names as aliases")
    if not rules:
        raise InvalidInput(f"{path}: no row has an action; write pin, ignore or block in that column")
    return [rule for _, rule in rules.values()]


def _rows(path: Path) -> Iterator[tuple[int, Rule]]:
    with open_table(path, [("action",), ("name", "entity")]) as table:
        for line, (action, name, entity) in table.select([], [("action",), ("name",), ("entity",)]):
            if not (action := "-".join(action.lower().replace("_", " ").split())):
                continue
            if action not in ACTIONS:
                raise InvalidInput(
                    f"{path}, line {line}: the action {action[:40]!r} is not pin, ignore, block or block-branch"
                )
            # An alternative may be pasted as the table of doubts writes it: Label <URI>.
            entity = entity.rpartition("<")[2].removesuffix(">") if entity.endswith(">") else entity
            cells = {"name": as_written(name), "entity": as_written(entity)}
            if missing := [column for column in _NEEDS[action] if not cells[column]]:
                raise InvalidInput(f"{path}, line {line}: {action} needs the {missing[0]}")
            if len(name) > limits.MENTION_CHARACTERS or len(entity) > limits.ID_CHARACTERS:
                raise InvalidInput(f"{path}, line {line}: the name or the entity is too long")
            yield (
                line,
                Rule(
                    action, **{column: cells[column] if column in _NEEDS[action] else "" for column in cells}
                ),
            )


def correct(database: Database, kb: str, rules: Sequence[Rule], *, remove: bool = False) -> list[Rule]:
    """Store rules, and return all that then hold. A rule replaces an earlier one for the same name."""
    with database.transaction(write=True) as transaction:
        live_generation(transaction, kb)
        transaction.rows("update/lock_rules", kb=kb)
        stored = {_subject(rule): rule for rule in read_rules(transaction, kb)}
        if remove:
            for rule in rules:
                if stored.pop(_subject(rule), Rule("", "", "")).action != rule.action:
                    raise InvalidInput(
                        f"{kb!r} has no rule to {rule.action} {rule.name or rule.entity!r}; nothing was changed"
                    )
        else:
            known = {(rule.action, _subject(rule), rule.entity) for rule in stored.values()}
            new = [rule for rule in rules if (rule.action, _subject(rule), rule.entity) not in known]
            if absent := _gone(transaction, kb, new):
                raise InvalidInput(f"{absent[0].entity!r} is no entity of {kb!r}; nothing was changed")
            respelt = {_subject(rule): rule.name for rule in rules}
            stored = {key: rule._replace(name=respelt.get(key, rule.name)) for key, rule in stored.items()}
            stored |= {_subject(rule): rule for rule in _with_labels(transaction, kb, new)}
        blocked = {page_identity(rule.entity) for rule in stored.values() if rule.action == BLOCK}
        for rule in stored.values():
            if rule.action == PIN and page_identity(rule.entity) in blocked:
                raise InvalidInput(
                    f"{rule.entity!r} would be both blocked and pinned to {rule.name!r}; remove one rule"
                )
        if len(stored) > MOST_RULES:
            raise InvalidInput(f"{kb!r} would have over {MOST_RULES:,} rules; nothing was changed")
        transaction.rows("update/save_rules", kb=kb, format=FORMAT, rules=json.dumps(list(stored.values())))
        return list(stored.values())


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


def _subject(rule: Rule) -> tuple[bool, str]:
    return (
        (True, page_identity(rule.entity))
        if rule.action in (BLOCK, BLOCK_BRANCH)
        else (False, normalise(rule.name))
    )
