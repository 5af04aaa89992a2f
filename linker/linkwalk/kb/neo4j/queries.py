"""Reads the queries in cypher/."""

import re
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from linkwalk_client.errors import SetupError

PLACEHOLDER = "LinkwalkPages"


class Template(NamedTuple):
    """A query's name, with the texts that fill its placeholders."""

    name: str
    parts: tuple[tuple[str, str], ...]


Query = str | Template  # the name of a file under cypher/, or such a file with parts of it filled in


def label_of(generation: str) -> str:
    """Return the label that all nodes of a generation carry. Its indexes are named after it."""
    if not re.fullmatch(r"[0-9a-z_]+", generation):
        raise SetupError(f"{generation!r} is not a generation that linkwalk wrote; import again")
    return f"{PLACEHOLDER}_{generation}"


@lru_cache(maxsize=256)
def cypher(query: Query, generation: str | None = None) -> str:
    """Return a query's text. Labels cannot be parameters where an index is wanted, so the label is written in."""
    name, parts = (query, {}) if isinstance(query, str) else (query.name, dict(query.parts))
    text = files("linkwalk_cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")
    if generation:
        text = text.replace(PLACEHOLDER, label_of(generation))
    return re.sub(r"\b[A-Z_]+\b", lambda word: parts.get(word[0], word[0]), text) if parts else text


def filled(name: str, **parts: str) -> Template:
    """Return a query whose words in capitals are replaced. Any name of the user's in a part must be `quoted`."""
    return Template(name, tuple(parts.items()))


def quoted(name: str) -> str:
    """Return a label, a type or a property as a name in Cypher, whatever characters it has.

    Cypher reads `\\u0060` as a backtick even between backticks, so backslashes are written as such escapes too.
    """
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"
