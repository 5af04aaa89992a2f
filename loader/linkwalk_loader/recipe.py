"""A recipe is the sources and settings of an import. Its generation stores it for the next import."""

import json
import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from linkwalk.kb.neo4j.generation import Generation
from linkwalk_client.errors import InvalidInput, SetupError

FORMAT = 3
EVERYTHING = "all"
SOURCES = ("sources", "from_graph")
GRAPH_SETTINGS = ("label", "name_property", "id_property", "column_property")


@dataclass(frozen=True)
class Recipe:
    """The sources and settings of an import.

    Each field is named after its flag of `loader import`. Paths are absolute, and their links are not resolved.
    """

    sources: tuple[str, ...] = ()
    from_graph: bool = False
    label: tuple[str, ...] = ()
    name_property: tuple[str, ...] = ()
    id_property: tuple[str, ...] = ()
    column_property: tuple[str, ...] = ()
    language: str = ""
    columns: str = ""
    classes: tuple[str, ...] = ()
    with_article: bool = False
    holds: str = ""
    encoder: str = ""
    word_vectors: str = ""
    examples: tuple[str, ...] = ()
    embedder: str = "deepwalk"
    vectors: str = ""
    epochs: int = 0
    dimensions: int = 160
    walks: int = 12
    walk_length: int = 8
    window: int = 5
    seed: int = 0

    @classmethod
    def of(cls, generation: Generation) -> Self:
        """Return the stored recipe, or for a generation from before recipes, the settings that it records."""
        if not generation.recipe:
            return cls(
                language=generation.language,
                holds=generation.holds,
                encoder=generation.encoder,
                embedder=cls.embedder if generation.embedder == "file" else generation.embedder,
                dimensions=generation.dimensions,
            )
        stored = json.loads(generation.recipe)
        if stored.pop("format") > FORMAT:
            raise SetupError(f"{generation.kb!r} was imported by a newer linkwalk; upgrade linkwalk")
        return cls().changed(stored)

    def stored(self) -> str:
        """Return the JSON that a generation keeps."""
        return json.dumps({"format": FORMAT} | asdict(self))

    def changed(self, given: Mapping[str, Any], cleared: Collection[str] = ()) -> Self:
        """Return the recipe with the `cleared` settings back at their defaults, and then the `given` ones set.

        Naming any source replaces all of the earlier sources.
        """
        reset = {
            *cleared,
            *(SOURCES if given.keys() & SOURCES else ()),
            *(["vectors"] if "embedder" in given else []),
        }
        values = {name: getattr(Recipe, name) for name in reset} | dict(given)
        return replace(self, **{name: _stored_form(name, value) for name, value in values.items()})

    def arguments(self, name: str) -> str:
        """Return a setting as it is typed on the command line, or nothing if it has its default."""
        value = getattr(self, name)
        if value == getattr(Recipe, name):
            return ""
        if name == "sources":
            return shlex.join(value)
        if value is True:
            return flag_of(name)
        values = value if isinstance(value, tuple) else [value]
        return " ".join(f"{flag_of(name)} {shlex.quote(str(value))}" for value in values)

    def command(self) -> str:
        """Return the command that would repeat the import."""
        names = [name for name in SETTINGS if self.from_graph or name not in GRAPH_SETTINGS]
        return " ".join(["loader import", *filter(None, map(self.arguments, names))])

    def differences(self, earlier: "Recipe", given: Collection[str]) -> Iterator[str]:
        """Say which settings differ from the earlier recipe's, and which were inherited from it."""
        inherited = []
        for name in SETTINGS:
            old, new = earlier.arguments(name), self.arguments(name)
            if old != new:
                yield f"Changed since the last import: {new or f'no {flag_of(name)}'} (it was {old or 'not set'})"
            elif new and name not in given and (self.from_graph or name not in GRAPH_SETTINGS):
                inherited.append(new)
        if inherited:
            yield f"Kept from the last import (--clear drops a setting): {' '.join(inherited)}"


SETTINGS = tuple(field.name for field in fields(Recipe))


def flag_of(name: str) -> str:
    """Return a setting's flag."""
    return {"classes": "--class", "sources": "source file"}.get(name, f"--{name.replace('_', '-')}")


def settings_named(flags: Collection[str]) -> set[str]:
    """Return the settings that the values of `--clear` stand for."""
    known = {flag_of(name).removeprefix("--"): name for name in SETTINGS if name not in SOURCES}
    named: set[str] = set()
    for flag in (flag.lower().removeprefix("--").replace("_", "-") for flag in flags):
        if flag != EVERYTHING and flag not in known:
            raise InvalidInput(f"--clear: {flag!r} is not {EVERYTHING} or one of {', '.join(known)}")
        named.update(known.values() if flag == EVERYTHING else [known[flag]])
    return named


def _stored_form(name: str, value: Any) -> Any:
    if isinstance(getattr(Recipe, name), tuple):  # format 1 had a single id property
        values = value if isinstance(value, list | tuple) else filter(None, [value])
        return tuple(_stored_value(name, value) for value in values)
    return _stored_value(name, value)


def _stored_value(name: str, value: Any) -> Any:
    is_folder = name == "encoder" and value and Path(value).is_dir()
    return str(Path(value).absolute()) if isinstance(value, Path) or is_folder else value
