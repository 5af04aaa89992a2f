"""Parses chunks of a dump on every core, since the parsers hold Python's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

from linkwalk.runtime.cores import cores
from linkwalk.types.errors import InvalidInput
from linkwalk_loader.sources.files import Unpacked

CHUNK_BYTES = 2**20
RECORD_BYTES = 64 * 2**20

Item = TypeVar("Item")
Result = TypeVar("Result")


def chunks(content: Unpacked, end: bytes, rest: bytes = b"") -> Iterator[bytes]:
    """Whole records, each closed by `end`. What follows the last comes last."""
    while more := content.read(CHUNK_BYTES):
        records, closing, rest = (rest + more).rpartition(end)
        if len(rest) > RECORD_BYTES:
            raise InvalidInput(f"{content.path}: one record is over {RECORD_BYTES // 2**20} MB")
        if closing:
            yield records + closing
    yield rest


def in_processes(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """In order, and with few items in hand. A small file is not worth starting processes for."""
    from joblib.externals.loky import ProcessPoolExecutor

    remaining = iter(items)
    head = list(islice(remaining, 4))
    if len(head) < 4 or cores() == 1:
        yield from map(work, chain(head, remaining))
        return
    pending: deque[Future[Result]] = deque()
    with ProcessPoolExecutor(cores()) as pool:
        for item in chain(head, remaining):
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * cores():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
