"""A retriever and an entity resolver for neo4j-graphrag. They need the extra `graphrag`."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import neo4j
from neo4j_graphrag.components.resolver import EntityResolver
from neo4j_graphrag.components.types import ResolutionStats
from neo4j_graphrag.retrievers.base import Retriever
from neo4j_graphrag.types import RawSearchResult, RetrieverResultItem

from linkwalk.annotating.retrieval import retrieve
from linkwalk.annotating.same_as import resolve
from linkwalk.kb.neo4j.connection import Database, Neo4jSettings
from linkwalk.linker.linker import Linker
from linkwalk.matching import Duplicate
from linkwalk_client.documents import Document
from linkwalk_client.options import Options

__all__ = ["LinkwalkResolver", "LinkwalkRetriever"]


class LinkwalkRetriever(Retriever):
    """Links a question, and returns each of its entities with its neighbours and the texts that mention it.

    `driver` reaches your graph. `kb` is a knowledge base that `loader import --from-graph` made of it, or a `Linker`.
    """

    VERIFY_NEO4J_VERSION = False  # that check is for vector indexes

    def __init__(
        self,
        driver: neo4j.Driver,
        kb: str | Linker | None = None,
        *,
        neighbours: int = 30,
        texts: int = 3,
        neo4j_database: str | None = None,
    ) -> None:
        super().__init__(driver, neo4j_database)
        self.linker = kb if isinstance(kb, Linker) else Linker(kb)
        self._database = _database_of(driver, neo4j_database)
        self._limits = neighbours, texts

    def get_search_results(
        self, query_text: str, top_k: int = 5, context: str = "", where: Mapping[str, Any] | None = None
    ) -> RawSearchResult:
        """Find the entities that a question names. `context` and `where` are those of `Linker.link`."""
        question = Document(query_text, context=context)
        options = Options(where=where or {})
        found = retrieve(self.linker, self._database, question, options, top_k, *self._limits)
        records = [neo4j.Record({"content": str(entity), "metadata": asdict(entity)}) for entity in found]  # type: ignore[no-untyped-call]
        return RawSearchResult(records=records)

    def default_record_formatter(self, record: neo4j.Record) -> RetrieverResultItem:
        """Return one entity's text, with its parts as metadata."""
        return RetrieverResultItem(content=record["content"], metadata=record["metadata"])


class LinkwalkResolver(EntityResolver):
    """Joins with SAME_AS the entity nodes that are safely one thing. It deletes nothing, and needs no import.

    `filter_query` is a WHERE clause about `entity`, which picks the new nodes. `doubts` has those that need a look.
    """

    def __init__(
        self, driver: neo4j.Driver, filter_query: str | None = None, neo4j_database: str | None = None
    ) -> None:
        super().__init__(driver, filter_query)
        self.neo4j_database = neo4j_database
        self.doubts: list[Duplicate] = []

    async def run(self) -> ResolutionStats:
        """Resolve the entities. As in the other resolvers, the nodes that count as created are those that stand."""
        return await asyncio.to_thread(self._resolve)

    def _resolve(self) -> ResolutionStats:
        new = None
        if self.filter_query:
            query = f"MATCH (entity:__Entity__) {self.filter_query} RETURN elementId(entity)"
            new = [
                node for (node,) in self.driver.execute_query(query, database_=self.neo4j_database).records
            ]
        nodes, joined, self.doubts = resolve(_database_of(self.driver, self.neo4j_database), new)
        return ResolutionStats(number_of_nodes_to_resolve=nodes, number_of_created_nodes=nodes - joined)


def _database_of(driver: neo4j.Driver, name: str | None) -> Database:
    return Database(Neo4jSettings("the driver's address", database=name or ""), bookmarks=True, driver=driver)
