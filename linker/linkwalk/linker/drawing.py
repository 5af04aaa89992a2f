"""Which nodes Neo4j Browser should draw, for a name's candidates or a document's links."""

import numpy as np

from linkwalk.kb.neo4j.browser import drawing_url
from linkwalk.kb.neo4j.knowledge_base import Neo4jKnowledgeBase
from linkwalk.kb.schema import ANCHOR
from linkwalk.linker.request import Request
from linkwalk.runtime.arrays import Ints
from linkwalk_client.documents import Mention
from linkwalk_client.options import Options
from linkwalk_client.results import LinkedDocument

MAX_ENTITIES = 200  # more would be unreadable, and past the length of a URL


def candidates_url(request: Request, name: Mention, options: Options, top: int) -> str:
    """Return a link that makes Neo4j Browser draw a name's candidates."""
    found, pages = request.found(name, options), request.kb.pages
    shown = found.take(np.arange(min(top, MAX_ENTITIES, len(found.groups))))
    namesakes = pages.by_key(np.unique(pages.key(shown.pages)), MAX_ENTITIES)[1]
    namesakes = namesakes[pages.kind(namesakes) != ANCHOR][:MAX_ENTITIES]
    return _url(request, np.append(shown.pages, namesakes), shown.entities)


def document_url(request: Request, linked: LinkedDocument, options: Options) -> str:
    """Return a link that makes Neo4j Browser draw a document's entities."""
    chosen = list({(link.text, link.uri or ""): None for link in linked.mentions if link.uri})[:MAX_ENTITIES]
    entities = request.kb.entities_at([uri for _, uri in chosen])
    pages = [np.zeros(0, np.int64)]
    for (text, _), entity in zip(chosen, entities, strict=True):
        found = request.found(text, options)
        pages.append(found.pages[found.entities == entity])
    return _url(request, np.concatenate(pages), entities[entities >= 0])


def _url(request: Request, pages: Ints, entities: Ints) -> str:
    kb = request.kb
    assert isinstance(kb, Neo4jKnowledgeBase)
    ends = set(kb.entities.id(entities).tolist())
    starts = ends.union(kb.pages.id(pages).tolist())
    return drawing_url(kb.shared.database.settings, kb.about.generation, starts, ends)
