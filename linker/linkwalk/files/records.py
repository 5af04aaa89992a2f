"""Holds one document of an input file."""

from dataclasses import dataclass, field
from typing import Any

from linkwalk_client.documents import Document
from linkwalk_client.results import Failure


@dataclass(frozen=True)
class Record:
    """A record is one document of the input, with the fields that are written back beside the answers.

    `unread` says which part of the document could not be read, where the rest could.
    """

    line: int
    document: Document | Failure
    fields: dict[str, Any] = field(default_factory=dict)
    unread: str = ""
