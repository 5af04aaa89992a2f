"""Entity linking over a graph in Neo4j.

The names below, `linkwalk.matching`, `linkwalk.spacy`, `linkwalk.spark` and `linkwalk.v1` are the public
interface. They are imported on first use, so that a client never pays for Numba or the Neo4j driver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from linkwalk.types.documents import Document, Mention
from linkwalk.types.errors import (
    DeadlineExceeded,
    InvalidInput,
    LinkwalkError,
    NotFound,
    Overloaded,
    SetupError,
    Unauthenticated,
    Unavailable,
)
from linkwalk.types.options import Options
from linkwalk.types.results import (
    Alternative,
    Candidate,
    Description,
    Entity,
    Explanation,
    Failure,
    Link,
    LinkedDocument,
    Match,
    Support,
)

if TYPE_CHECKING:
    from linkwalk.linking.linker import Linker
    from linkwalk.rpc.client import Client
    from linkwalk.store.connection import Neo4jSettings

_LAZY = {"Client": "rpc.client", "Linker": "linking.linker", "Neo4jSettings": "store.connection"}

__all__ = [
    "Alternative", "Candidate", "Client", "DeadlineExceeded", "Description", "Document", "Entity",
    "Explanation", "Failure", "InvalidInput", "Link", "LinkedDocument", "Linker", "LinkwalkError", "Match", "Mention",
    "Neo4jSettings", "NotFound", "Options", "Overloaded", "SetupError", "Support", "Unauthenticated", "Unavailable",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'linkwalk' has no attribute {name!r}")
    return getattr(import_module(f"linkwalk.{_LAZY[name]}"), name)
