"""The rules of `loader correct`. They belong to a knowledge base, and so outlive its generations."""

import json
from typing import NamedTuple

from linkwalk.store.connection import Transaction
from linkwalk.types.errors import SetupError

FORMAT = 1
PIN, IGNORE, BLOCK = ACTIONS = "pin", "ignore", "block"


class Rule(NamedTuple):
    action: str
    name: str
    entity: str


def read_rules(transaction: Transaction, kb: str) -> list[Rule]:
    for version, rules in transaction.rows("read/corrections", kb=kb):
        if version > FORMAT:
            raise SetupError(
                f"the corrections of {kb!r} are newer than this linkwalk reads; upgrade linkwalk"
            )
        return [Rule(*rule) for rule in json.loads(rules)]
    return []
