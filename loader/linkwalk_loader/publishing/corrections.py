"""`loader correct`: reads a table of rules."""

from collections.abc import Iterator
from pathlib import Path

from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import open_table
from linkwalk.kb.corrections import ACTIONS, Rule
from linkwalk.kb.neo4j.rules import MOST_RULES, NEEDS, subject_of
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput


def read_corrections(path: Path) -> list[Rule]:
    """Read a table of corrections.

    A row with no action is passed over, so a table of doubts need be filled in only where it is wrong.
    """
    rules: dict[object, tuple[int, Rule]] = {}
    for line, rule in _rows(path):
        earlier, other = rules.setdefault(subject_of(rule), (line, rule))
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
            if missing := [column for column in NEEDS[action] if not cells[column]]:
                raise InvalidInput(f"{path}, line {line}: {action} needs the {missing[0]}")
            if len(name) > limits.MENTION_CHARACTERS or len(entity) > limits.ID_CHARACTERS:
                raise InvalidInput(f"{path}, line {line}: the name or the entity is too long")
            yield (
                line,
                Rule(
                    action, **{column: cells[column] if column in NEEDS[action] else "" for column in cells}
                ),
            )
