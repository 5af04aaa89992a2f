"""Which nodes Neo4j Browser should draw, for a name's candidates or a document's links."""

import numpy as np

from linkwalk.linking.session import Session
from linkwalk.store.browser import drawing_url
from linkwalk.store.extract.tables import ANCHOR
from linkwalk.types.arrays import Ints
from linkwalk.types.documents import Mention
from linkwalk.types.options import Options
from linkwalk.types.results import LinkedDocument

MAX_ENTITIES = 200  # more would be unreadable, and past the length of a URL


def candidates_url(session: Session, name: Mention, options: Options, top: int) -> str:
    found, pages = session.found(name, options), session.snapshot.extract.pages
    shown = found.take(np.arange(min(top, MAX_ENTITIES, len(found.slots))))
    namesakes = pages.find("key", np.unique(pages.column("key", shown.pages)), MAX_ENTITIES)[1]
    namesakes = namesakes[pages.column("kind", namesakes) != ANCHOR][:MAX_ENTITIES]
    return _url(session, np.append(shown.pages, namesakes), shown.entities)


def document_url(session: Session, linked: LinkedDocument, options: Options) -> str:
    chosen = list({(link.text, link.uri or ""): None for link in linked.mentions if link.uri})[:MAX_ENTITIES]
    entities, pages = session.rows([uri for _, uri in chosen]), [np.zeros(0, np.int64)]
    for (text, _), entity in zip(chosen, entities, strict=True):
        found = session.found(text, options)
        pages.append(found.pages[found.entities == entity])
    return _url(session, np.concatenate(pages), entities[entities >= 0])


def _url(session: Session, pages: Ints, entities: Ints) -> str:
    snapshot = session.snapshot
    ends = set(snapshot.extract.entities.column("id", entities).tolist())
    starts = ends.union(snapshot.extract.pages.column("id", pages).tolist())
    return drawing_url(snapshot.store.database.settings, snapshot.generation.id, starts, ends)
