"""Keeps a fitted model with a knowledge base, where every server finds it and a refresh leaves it alone."""

from linkwalk.kb.kinds import KbKind
from linkwalk.kb.neo4j.connection import Database, Transaction
from linkwalk.kb.neo4j.leases import outwait_leases
from linkwalk.models.ranking import Model, parsed_model, shipped_model


def read_model(transaction: Transaction, kb: str, holds: KbKind) -> Model | None:
    """Return the ranking that is stored with a knowledge base, if there is one."""
    for (stored,) in transaction.rows("read/ranking", kb=kb):
        return parsed_model(stored, f"the ranking that is stored with {kb!r}", shipped_model(holds.model))
    return None


def has_model(database: Database, kb: str) -> bool:
    """Return whether a ranking is stored with a knowledge base."""
    return bool(database.rows("read/ranking", kb=kb))


def store_model(database: Database, kb: str, model: Model | None) -> None:
    """Store a model in place of any earlier one. With None, the shipped one is used again."""
    with database.transaction(write=True) as transaction:
        transaction.rows("update/save_ranking", kb=kb, ranking=model and model.stored())
    outwait_leases()
