"""`loader correct`: reads a table of rules."""

import re
from collections.abc import Iterator
from pathlib import Path

from linkwalk.files.spreadsheets import as_written
from linkwalk.files.table import open_table
from linkwalk.kb.corrections import ACTIONS, Rule
from linkwalk.kb.neo4j.rules import MOST_RULES, NEEDS, subject_of
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput

_OFFERED = re.compile(r"(?P<label>.*)<(?P<uri>[^<]*)>", re.DOTALL)
_BETWEEN_OFFERS = re.compile(r"(?<=>) \| ")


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
    columns = [(title,) for title in ("action", "name", "entity", "label", "alternatives")]
    with open_table(path, [("action",), ("name", "entity")]) as table:
        for line, cells in table.select([], columns):
            action, name, entity, label, alternatives = map(as_written, cells)
            action = "-".join(action.lower().replace("_", " ").split())
            if not action:
                continue
            if action not in ACTIONS:
                raise InvalidInput(
                    f"{path}, line {line}: the action {action[:40]!r} is not pin, ignore, block or block-branch"
                )
            if len(name) > limits.MENTION_CHARACTERS or len(entity) > 2 * limits.ID_CHARACTERS:
                raise InvalidInput(f"{path}, line {line}: the name or the entity is too long")
            if _BETWEEN_OFFERS.search(entity):
                raise InvalidInput(
                    f"{path}, line {line}: the cell under entity names several entities; keep one"
                )
            uri, meant = _entity_meant(entity, label, alternatives)
            given = {"name": name, "entity": uri}
            if missing := [column for column in NEEDS[action] if not given[column]]:
                raise InvalidInput(f"{path}, line {line}: {action} needs the {missing[0]}")
            needed = {column: given[column] for column in NEEDS[action]}
            yield line, Rule(action, needed.get("name", ""), needed.get("entity", ""), meant or None)


def _entity_meant(entity: str, label: str, alternatives: str) -> tuple[str, str]:
    """Return a row's id, and the label that the row shows for it, if any.

    A table of doubts offers each entity as `Label <id>`, which may be pasted. Where the user has typed an id that it
    does not offer, the row's label is still that of the entity that was there before.
    """
    if pasted := _OFFERED.fullmatch(entity):
        return pasted["uri"], pasted["label"].strip()
    matches = filter(None, map(_OFFERED.fullmatch, _BETWEEN_OFFERS.split(alternatives)))
    offered = {match["uri"]: match["label"].strip() for match in matches}
    if entity in offered:
        return entity, offered[entity]
    return entity, "" if alternatives else label
