"""The tools that an agent gets through the Model Context Protocol. None changes anything, and each reply is bounded."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from linkwalk.linker.linker import Linker
from linkwalk_client.client import Client
from linkwalk_client.documents import Document
from linkwalk_client.errors import LinkwalkError
from linkwalk_client.options import Options

TEXT_CHARACTERS = 100_000
ITEMS = 50  # of any list in a request or a reply
SHOWN_CHARACTERS, SHOWN_TYPES, SHOWN_ALTERNATIVES = 300, 5, 3
INSTRUCTIONS = """These tools turn names into the ids of one knowledge base's entities. Use `link` on a sentence or a
question, `search` when you know only part of a name, and `match` for the names in a table's column."""

Where = Annotated[
    dict[str, str | list[str]] | None,
    Field(description='Keeps only entities whose columns fit, such as {"city": "Lyon", "born": ">=1950"}.'),
]
Types = Annotated[list[str] | None, Field(description="Keeps only these types. `describe` lists them.")]


def mcp_server(linker: Linker | Client) -> MCPServer:
    """Return a server whose tools call one knowledge base."""
    server = MCPServer("linkwalk", instructions=INSTRUCTIONS, version=version("linkwalk"))
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @tool
    def link(
        text: Annotated[
            str, Field(max_length=TEXT_CHARACTERS, description="A question, a sentence or a document.")
        ],
        context: Annotated[
            str, Field(description="Earlier conversation or a title. It is read, and not linked.")
        ] = "",
        types: Types = None,
        where: Where = None,
    ) -> dict[str, Any]:
        """Find the names in a text, and say which entity each means, with its id and a confidence from 0 to 1.

        A name under `unlinked` is not in the knowledge base, or could be any of its alternatives: ask, do not guess.
        """
        with _explained():
            options = Options(
                details=True, alternatives=SHOWN_ALTERNATIVES, types=types or (), where=where or {}
            )
            links = linker.link(Document(text, context=context), options).mentions
        linked: dict[str, dict[str, Any]] = {}
        unlinked: dict[str, dict[str, Any]] = {}
        for found in sorted(links, key=lambda found: -found.confidence):
            if found.uri:
                entity = _entity(found.uri, found.label or "", found.types, found.description)
                linked.setdefault(
                    found.uri, entity | {"text": _cut(found.text), "confidence": round(found.confidence, 2)}
                )
            else:
                others = [{"uri": other.uri, "label": _cut(other.label)} for other in found.alternatives]
                unlinked.setdefault(found.text, {"text": _cut(found.text), "alternatives": others})
        left_out = max(len(linked) - ITEMS, 0) + max(len(unlinked) - ITEMS, 0)
        return {
            "entities": [*linked.values()][:ITEMS],
            "unlinked": [*unlinked.values()][:ITEMS],
            "left_out": left_out,
        }

    @tool
    def search(
        query: Annotated[
            str, Field(description='Part of a name, perhaps with a describing word: "kennedy louisiana".')
        ],
        top: Annotated[int, Field(ge=1, le=ITEMS)] = 10,
        types: Types = None,
        where: Where = None,
    ) -> dict[str, Any]:
        """List the entities that fit a few words, the best first. Beginnings of words and typos are found too."""
        with _explained():
            hits = linker.search(query, Options(types=types or (), where=where or {}), top=top)
        return {"hits": [_entity(hit.uri, hit.label, hit.types, hit.description) for hit in hits]}

    @tool
    def entities(uris: Annotated[list[str], Field(max_length=ITEMS)]) -> dict[str, Any]:
        """Give the name, types and description of each id that another tool has returned. An unknown id gives null."""
        with _explained():
            found = linker.entities(uris)
        return {
            "entities": [item and _entity(item.uri, item.label, item.types, item.abstract) for item in found]
        }

    @tool
    def match(
        names: Annotated[list[str], Field(max_length=ITEMS)], type: str | None = None
    ) -> dict[str, Any]:
        """Map whole names that are misspelt, shortened or reordered to entities, each on its own.

        Act on a match whose verdict is `safe`. Confirm one that says `review` with the user.
        """
        with _explained():
            found = linker.match(names, top=SHOWN_ALTERNATIVES, type=type)
        shown = [
            [
                {
                    "uri": item.id,
                    "label": _cut(item.name),
                    "verdict": item.verdict,
                    "reason": _cut(item.reason),
                }
                for item in own
            ]
            for own in found
        ]
        return {
            "results": [{"name": _cut(name), "matches": own} for name, own in zip(names, shown, strict=True)]
        }

    @tool
    def describe() -> dict[str, Any]:
        """Say what the knowledge base holds: its size, its language and the types of its entities."""
        with _explained():
            about = linker.describe()
        return {
            "kb": about.kb,
            "entities": about.entities,
            "language": about.language,
            "types": about.types[:ITEMS],
        }

    return server


@contextmanager
def _explained() -> Iterator[None]:
    """Pass linkwalk's own errors on to the model, since each names its cure."""
    try:
        yield
    except LinkwalkError as error:
        raise ToolError(str(error)) from error


def _entity(uri: str, label: str, types: Sequence[str], description: str) -> dict[str, Any]:
    return {"uri": uri, "label": _cut(label), "types": types[:SHOWN_TYPES], "description": _cut(description)}


def _cut(text: str) -> str:
    return text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 1] + "…"
