"""Links a long run of documents on every core, in order."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from linkwalk.linker.batching import BATCH_DOCUMENTS, batches
from linkwalk.linker.linker import Linker
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.parallel import in_parallel
from linkwalk.runtime.workers import WorkerLost, Workers
from linkwalk_client.documents import Document
from linkwalk_client.options import Options
from linkwalk_client.results import Failure, LinkedDocument

ATTEMPTS = 3
ALONE_SECONDS = 2.0  # about what starting the workers takes; a shorter job is done without them


def link_all(
    make_linker: Callable[[], Linker],
    documents: Iterable[Document | Failure],
    options: Options,
    processes: int,
    batch_size: int = BATCH_DOCUMENTS,
) -> Iterator[LinkedDocument | Failure]:
    """Link documents in order, at first in this process and then in several. `make_linker` must pickle."""
    remaining = batches(documents, options, batch_size)
    started = None
    with make_linker() as linker:
        linker.similarity(options)
        for batch in remaining:
            if started is None:
                with linker.request() as request:
                    request.method(options)  # a fault in the options is not one document's
            yield from linker.link_many(batch, options)
            started = started or time.monotonic()
            if processes > 1 and time.monotonic() - started > ALONE_SECONDS:
                break
        else:
            return
    with Workers(processes, partial(warmed, make_linker)) as workers:
        workers.wait_until_ready()
        link = partial(_link_on, workers, options, threading.Lock())
        for results in in_parallel(link, remaining, processes + 1):
            yield from results


def warmed(make_linker: Callable[[], Linker]) -> Linker:
    """Make a linker that is ready for its first request."""
    linker = make_linker()
    linker.warm()
    return linker


def _link_on(
    workers: Workers[Linker], options: Options, retrying: threading.Lock, batch: Sequence[Document | Failure]
) -> list[LinkedDocument | Failure]:
    """Link a batch. If its worker is lost, its documents take turns, so one that kills workers costs only itself."""
    with suppress(WorkerLost):
        return workers.run(partial(_link, batch, options), Deadline())
    with retrying:
        return [_link_again(workers, options, document) for document in batch]


def _link_again(
    workers: Workers[Linker], options: Options, document: Document | Failure
) -> LinkedDocument | Failure:
    for _ in range(ATTEMPTS - 1):
        with suppress(WorkerLost):
            return workers.run(partial(_link, [document], options), Deadline())[0]
    return Failure(document.id, f"the process that linked it died {ATTEMPTS} times; check the memory")


def _link(
    batch: Sequence[Document | Failure], options: Options, linker: Linker, _: Deadline
) -> list[LinkedDocument | Failure]:
    return list(linker.link_many(batch, options))
