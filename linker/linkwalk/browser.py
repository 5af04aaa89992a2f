"""Links that open Neo4j Browser with a ready query.

Browser cuts a link's query at `&` or `#`, even when escaped, so a query holds node ids and no names.
"""

import os
from collections.abc import Collection
from urllib.parse import quote, urlsplit

from linkwalk.database.private import PrivateServer
from linkwalk.documents import Mention
from linkwalk.options import Options
from linkwalk.results import LinkedDocument
from linkwalk.session import Session
from linkwalk.store.queries import cypher

MAX_ENTITIES = 200  # more would be unreadable, and past the length of a URL


def candidates_url(session: Session, name: Mention, options: Options, top: int) -> str:
    (found,) = session.found([name], options)
    shown = found[: min(top, MAX_ENTITIES)]
    named = session.snapshot.named(list({one.matched for one in shown}), MAX_ENTITIES)
    pages = [page for one in shown for page in (one.page, one.entity)] + [
        page for its in named for page in its
    ]
    return _url(session, list(dict.fromkeys(pages))[: 2 * MAX_ENTITIES], {one.entity for one in shown})


def document_url(session: Session, linked: LinkedDocument, options: Options) -> str:
    chosen = list({(link.text, link.uri): None for link in linked.mentions if link.uri})[:MAX_ENTITIES]
    reached = session.snapshot.entities_at([uri or "" for _, uri in chosen])
    entities = {one.entity for one in reached if one}
    pages = {
        one.page
        for its, entity in zip(session.found([text for text, _ in chosen], options), reached, strict=True)
        for one in its
        if entity and one.entity == entity.entity
    }
    return _url(session, pages | entities, entities)


def _url(session: Session, pages: Collection[int], entities: Collection[int]) -> str:
    query = cypher("browser/drawing", session.snapshot.generation.id).partition("\n")[2].strip()
    for name, ids in (("$pages", pages), ("$entities", entities)):
        query = query.replace(name, f"[{','.join(map(str, sorted(ids)))}]")
    settings = session.engine.store.database.settings
    bolt = urlsplit(settings.uri)
    dbms = f"{bolt.scheme}://{quote(settings.username)}@{bolt.netloc}"
    return f"{_browser(settings.uri)}?dbms={quote(dbms, ':/@')}&cmd=edit&arg={quote(query, ',')}"


def _browser(uri: str) -> str:
    access = PrivateServer().status()
    if access and access.uri == uri:
        return access.browser
    host = urlsplit(uri).hostname or "localhost"
    return (
        os.environ.get("NEO4J_BROWSER_URL") or f"http://{f'[{host}]' if ':' in host else host}:7474/browser/"
    )
