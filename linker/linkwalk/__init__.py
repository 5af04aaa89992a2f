"""Entity linking over a graph in Neo4j.

The names below, `linkwalk.matching`, `linkwalk.spacy`, `linkwalk.spark` and `linkwalk.v1` are the public
interface. They are imported on first use, so that a client never pays for Numba or the Neo4j driver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from linkwalk_client.documents import Document, Mention
from linkwalk_client.errors import (
    DeadlineExceeded,
    InvalidInput,
    LinkwalkError,
    NotFound,
    Overloaded,
    SetupError,
    Unauthenticated,
    Unavailable,
)
from linkwalk_client.options import Options
from linkwalk_client.results import (
    Alternative,
    Candidate,
    Description,
    Entity,
    Explanation,
    Failure,
    Hit,
    Link,
    LinkedDocument,
    Match,
    Support,
)

if TYPE_CHECKING:
    from linkwalk.kb.memory import MemoryKnowledgeBase
    from linkwalk.kb.neo4j.connection import Neo4jSettings
    from linkwalk.linker.linker import Linker
    from linkwalk_client.client import Client

_LAZY = {
    "Client": "linkwalk_client.client",
    "Linker": "linkwalk.linker.linker",
    "MemoryKnowledgeBase": "linkwalk.kb.memory",
    "Neo4jSettings": "linkwalk.kb.neo4j.connection",
}

__all__ = [
    "Alternative", "Candidate", "Client", "DeadlineExceeded", "Description", "Document", "Entity",
    "Explanation", "Failure", "Hit", "InvalidInput", "Link", "LinkedDocument", "Linker", "LinkwalkError", "Match",
    "MemoryKnowledgeBase", "Mention", "Neo4jSettings", "NotFound", "Options", "Overloaded", "SetupError", "Support",
    "Unauthenticated", "Unavailable",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'linkwalk' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
