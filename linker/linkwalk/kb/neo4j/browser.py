"""Links that open Neo4j Browser with a ready query.

Browser cuts a link's query at `&` or `#`, even when escaped, so a query holds node ids and no names, and the
stylesheet names its colours.
"""

import os
from collections.abc import Collection
from importlib.resources import files
from urllib.parse import quote, urlsplit

from linkwalk.kb.neo4j.connection import Database, Neo4jSettings
from linkwalk.kb.neo4j.generation import live_generation
from linkwalk.kb.neo4j.private.server import PrivateServer
from linkwalk.kb.neo4j.queries import PLACEHOLDER, cypher, label_of


def drawing_url(
    settings: Neo4jSettings, generation: str, pages: Collection[int], entities: Collection[int]
) -> str:
    """Return a link that makes Neo4j Browser draw the ways from some pages to some entities."""
    query = cypher("templates/drawing", generation).partition("\n")[2].strip()
    for name, ids in (("$pages", pages), ("$entities", entities)):
        query = query.replace(name, f"[{','.join(map(str, sorted(ids)))}]")
    return _editor_url(settings, query)


def style_url(database: Database) -> str:
    """Browser keeps a style once it has been run.

    It makes up a colour for any label with no rule, and that would win. So each live generation's label gets one.
    """
    with database.transaction() as transaction:
        names = [name for (name,) in transaction.rows("read/knowledge_bases")]
        labels = [label_of(live_generation(transaction, name).id) for name in names]
    labels += [f"{label}_entities" for label in labels]
    style = files("linkwalk_cypher").joinpath("browser/linkwalk.grass").read_text(encoding="utf-8")
    rules = [
        rule.replace(PLACEHOLDER, label)
        for rule in style.splitlines()
        for label in (labels if PLACEHOLDER in rule else [""])
    ]
    return _editor_url(database.settings, f":style {' '.join(rules)}")


def _editor_url(settings: Neo4jSettings, command: str) -> str:
    bolt = urlsplit(settings.uri)
    dbms = f"{bolt.scheme}://{quote(settings.username)}@{bolt.netloc}"
    return f"{_browser(settings.uri)}?dbms={quote(dbms, ':/@')}&cmd=edit&arg={quote(command, ',')}"


def _browser(uri: str) -> str:
    access = PrivateServer().status()
    if access and access.uri == uri:
        return access.browser
    host = urlsplit(uri).hostname or "localhost"
    return (
        os.environ.get("NEO4J_BROWSER_URL") or f"http://{f'[{host}]' if ':' in host else host}:7474/browser/"
    )
