"""What a person needs to correct a name: the rules that bear on it, and the entities that it may mean."""

from dataclasses import replace
from typing import NamedTuple

from linkwalk.kb.corrections import BLOCK_BRANCH, Rule
from linkwalk.linker.request import Request
from linkwalk.text.names import normalise
from linkwalk_client import limits
from linkwalk_client.options import Options
from linkwalk_client.results import Entity


class Choices(NamedTuple):
    """What a correction can be made of, for one name.

    `entities` are the name's candidates as they would be with no rule, the most similar first.
    """

    rules: list[Rule]
    entities: list[Entity]


def choices_for(request: Request, name: str) -> Choices:
    """Return the rule about a name, the blocks of its candidates, and those candidates."""
    kb = request.kb
    found = replace(request, kb=kb.without_rules()).found(name, Options(candidates=limits.ALTERNATIVES))
    rows = found.entities[: limits.ALTERNATIVES]
    own = normalise(name)
    names = {own, *kb.corrections.ruled_names([own], kb.pages)}
    named_rows = found.entities[found.named]
    rules = [rule for rule in kb.corrections.rules if rule.name and normalise(rule.name) in names]
    blocks = [rule for rule in kb.corrections.rules if not rule.name and not rule.is_lost]
    for rule, row in zip(blocks, kb.entities_at([rule.entity for rule in blocks]).tolist(), strict=True):
        is_below = rule.action == BLOCK_BRANCH and kb.entities.of_type(named_rows, [rule.label or ""]).any()
        if row in named_rows or is_below:
            rules.append(rule)
    return Choices(rules, kb.entities.described(rows))
