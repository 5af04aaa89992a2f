"""A knowledge base as a list of formal names, for the matcher."""

from collections.abc import Iterator

from linkwalk.store.connection import REQUEST, Database
from linkwalk.store.extract.tables import SEPARATOR
from linkwalk.store.generation import Generation, live_generation
from linkwalk.tables import FormalName


def formal_names(database: Database, generation: Generation) -> Iterator[FormalName]:
    for uri, label, aliases, types, attributes in database.stream("read/formal_names", generation.id):
        columns = tuple(cell.partition(SEPARATOR)[::2] for cell in attributes or ())
        yield FormalName(uri, label, tuple(sorted(aliases)), tuple(types or ()), columns)


def read_formal_names(kb: str) -> Iterator[FormalName]:
    with Database() as database, database.transaction(tag=REQUEST) as transaction:
        yield from formal_names(database, live_generation(transaction, kb))
