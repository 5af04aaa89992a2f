"""Parses chunks of a dump on every core, since the parsers hold Python's lock."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk.runtime.workers import Workers
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.sources.files import Unpacked

CHUNK_BYTES = 2**20
RECORD_BYTES = 64 * 2**20
PARSE_SECONDS = 600  # a parser can hold Python's lock for a whole record, and its worker then has no pulse

Item = TypeVar("Item")
Result = TypeVar("Result")


def chunks(content: Unpacked, end: bytes, rest: bytes = b"") -> Iterator[bytes]:
    """Yield whole records, each closed by `end`. What follows the last comes last."""
    while more := content.read(CHUNK_BYTES):
        records, closing, rest = (rest + more).rpartition(end)
        if len(rest) > RECORD_BYTES:
            raise InvalidInput(f"{content.path}: one record is over {RECORD_BYTES // 2**20} MB")
        if closing:
            yield records + closing
    yield rest


def in_processes(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map items in order over processes, with few in hand. A small file is not worth starting them for."""
    remaining = iter(items)
    head = list(islice(remaining, 4))
    if len(head) < 4 or cores() == 1:
        yield from map(work, chain(head, remaining))
        return
    with Workers(cores(), object, hung_seconds=PARSE_SECONDS) as workers:
        workers.wait_until_ready()
        yield from in_parallel(
            lambda item: workers.run(partial(_apply, work, item), Deadline()),
            chain(head, remaining),
            2 * cores(),
        )


def _apply(work: Callable[[Item], Result], item: Item, *_: object) -> Result:
    return work(item)
