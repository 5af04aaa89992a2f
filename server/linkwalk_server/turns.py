"""Lets the documents in one process be linked one after another, as long as that keeps the processor busy.

Threads that run together hand the interpreter to each other thousands of times a document, which costs a tenth more.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

LOOK_SECONDS = 0.01
MOST_LOOKS = 10
IDLE_SHARE = 0.1  # of a core

_turn = threading.Lock()


@contextmanager
def in_turn() -> Iterator[None]:
    """Wait for the document before, unless it is a long one or is itself waiting, as for a distant Neo4j."""
    for _ in range(MOST_LOOKS):
        used = process_time()
        is_held = _turn.acquire(timeout=LOOK_SECONDS)
        if is_held or process_time() - used < IDLE_SHARE * LOOK_SECONDS:
            break
    try:
        yield
    finally:
        if is_held:
            _turn.release()
