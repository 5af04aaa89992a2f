"""The client of a linkwalk server, with the documents, options, results and errors that the linker shares.

`Client` is imported on first use, so that a linker in the same process does not wait for gRPC.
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
    from linkwalk_client.client import Client

__all__ = [
    "Alternative", "Candidate", "Client", "DeadlineExceeded", "Description", "Document", "Entity", "Explanation",
    "Failure", "Hit", "InvalidInput", "Link", "LinkedDocument", "LinkwalkError", "Match", "Mention", "NotFound",
    "Options", "Overloaded", "SetupError", "Support", "Unauthenticated", "Unavailable",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name != "Client":
        raise AttributeError(f"module 'linkwalk_client' has no attribute {name!r}")
    return import_module("linkwalk_client.client").Client
