"""An entity's cells: the values of a table's other columns, or of a node's further properties.

A cell is stored as its title and its value. A private one helps in linking, and nothing shows it. It is stored in
Base64, which is no encryption, so that a drawing in Neo4j Browser does not display it.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from linkwalk.kb.schema import SEPARATOR

BETWEEN_CELLS = "\x1e"
MOST_CHARACTERS = 100  # a longer value is a text, and no role, place or number
MOST_WORDS = 8
PRIVATE = "PRIVATE"  # titles are kept in small letters, so none is this
_DATE = re.compile(r"((?:1\d|20)\d\d)(?:-\d\d-\d\d.*)?|\d\d?[./]\d\d?[./]((?:1\d|20)\d\d)")
_AMOUNT = re.compile(r"\d{3}\b|\d[.,]\d|\dk\b|[$€£¥₹]", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w-])[^\W\d_]{2,}(?![\w-]*[\d_])")
_ADDRESS = re.compile(r"@|://|^www\.|^(true|false|yes|no|null|none|n/a)$", re.IGNORECASE)


class Cell(NamedTuple):
    """One value of one entity."""

    title: str
    value: str
    is_private: bool = False

    def stored(self) -> str:
        """Return the cell as a node's `attributes` hold it."""
        text = self.title + SEPARATOR + self.value
        return PRIVATE + SEPARATOR + b64encode(text.encode()).decode() if self.is_private else text


def cells_of(attributes: Iterable[str] | None) -> Iterator[Cell]:
    """Yield the cells that a node's `attributes` hold."""
    for stored in filter(None, attributes or ()):
        title, _, value = stored.partition(SEPARATOR)
        if is_private := title == PRIVATE:
            title, _, value = b64decode(value).decode().partition(SEPARATOR)
        yield Cell(title, value, is_private)


def public_cells(attributes: Iterable[str] | None) -> list[Cell]:
    """Return the cells that may be shown."""
    return [cell for cell in cells_of(attributes) if not cell.is_private]


def statable(value: str) -> list[str]:
    """Return the parts of a value that a text may state: a few words, or a year. Ids and amounts have none."""
    parts = []
    for part in map(str.strip, value.split("|")):
        if date := _DATE.fullmatch(part):
            parts.append(date[1] or date[2])
        elif (
            _WORD.search(part)
            and not (_ADDRESS.search(part) or _AMOUNT.search(part))
            and len(part.split()) <= MOST_WORDS
        ):
            parts.append(part)
    return parts
