"""Does once what a first request would otherwise pay for."""

from contextlib import suppress

from linkwalk.linking.engine import Engine
from linkwalk.types.documents import Document
from linkwalk.types.errors import NotFound, Unavailable
from linkwalk.types.options import Options


def warm(engine: Engine, kb: str | None = None) -> None:
    """Numba compiles each kernel or loads it from its cache, the extract is opened, and Neo4j plans its queries."""
    with suppress(NotFound, Unavailable), engine.session(kb) as session:
        session.link(
            Document("Ada Quill left Paris.", ["Dorrit Vantongel"], detect=True), Options(explain=True)
        )
