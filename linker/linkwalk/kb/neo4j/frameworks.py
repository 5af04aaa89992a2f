"""The schemas in which GraphRAG frameworks write their graphs, and how each is recognised."""

from typing import NamedTuple

from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.kb.neo4j.queries import filled


class Framework(NamedTuple):
    """How one framework stores entities and texts. Its `sign` is a Cypher pattern that only its graphs match."""

    name: str
    sign: str
    entity_label: str  # with none, every node that is no text is an entity
    names: tuple[str, ...]
    key: str  # a property that stays the same when the graph is built again
    descriptions: tuple[str, ...]
    text_label: str
    text_property: str
    tenant: str = ""
    writes_mentions: bool = False  # whether the type MENTIONS is its own


_DESCRIPTION = ("description",)
# The first that fits is taken. Each row follows the framework's own code for writing to Neo4j.
FRAMEWORKS = (
    Framework(
        "Graphiti", "(node:Entity) WHERE node.uuid IS NOT NULL AND node.group_id IS NOT NULL",
        "Entity", ("name",), "uuid", ("summary",), "Episodic", "content", "group_id", writes_mentions=True,
    ),
    Framework(
        "neo4j-graphrag", "(:__KGBuilder__)",
        "__Entity__", ("name", "title"), "", _DESCRIPTION, "Chunk", "text",
    ),
    Framework(
        "LlamaIndex", "(:__Node__&__Entity__)",
        "__Entity__", ("name",), "id", ("description", "entity_description"), "Chunk", "text", writes_mentions=True,
    ),
    Framework(
        "Microsoft's GraphRAG", "(node:__Entity__) WHERE node.human_readable_id IS NOT NULL AND node.title IS NOT NULL",
        "__Entity__", ("title",), "title", _DESCRIPTION, "__Chunk__", "text",
    ),
    Framework(
        "Microsoft's GraphRAG", "(node:__Entity__) WHERE node.human_readable_id IS NOT NULL",
        "__Entity__", ("name",), "name", _DESCRIPTION, "__Chunk__", "text",
    ),
    Framework(
        "LangChain", "(node:__Entity__) WHERE node.id IS :: STRING NOT NULL AND node.name IS NULL",
        "__Entity__", ("id", "name"), "id", _DESCRIPTION, "Document", "text", writes_mentions=True,
    ),
    Framework(
        "LangChain",
        "(:Document)-[mention:MENTIONS]->(node) "
        "WHERE mention.linkwalk IS NULL AND node.id IS :: STRING NOT NULL AND coalesce(node.name, node.title) IS NULL",
        "", ("id", "name"), "id", _DESCRIPTION, "Document", "text", writes_mentions=True,
    ),
)  # fmt: skip


def recognised(transaction: Transaction) -> Framework | None:
    """Return the framework that wrote the user's graph, if it is a known one."""
    return next((row for row in FRAMEWORKS if transaction.rows(filled("graph/has", PATTERN=row.sign))), None)
