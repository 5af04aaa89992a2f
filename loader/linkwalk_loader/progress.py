"""An import's progress bars, which also stop its other threads once one has failed."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

import rich.progress

from linkwalk.runtime.terminal import notices

NOTED_SECONDS = 60  # where there are no bars, a stage that takes longer says how long it took


class Progress:
    """Shows an import's stages as bars."""

    def __init__(self, bars: rich.progress.Progress) -> None:
        self._bars = bars
        self._cancelled = threading.Event()

    @contextmanager
    def stage(self, name: str, total: float = 1) -> Iterator[Callable[[float], None]]:
        """Yield the function that moves a new bar. It also stops the work once the import has failed."""
        task = self._bars.add_task(name, total=total or 1)
        started = time.monotonic()
        if not notices.is_terminal:
            notices.print(f"{name}...")

        def advance(amount: float) -> None:
            if self._cancelled.is_set():
                raise CancelledError
            self._bars.advance(task, amount)

        yield advance
        self._bars.update(task, completed=total or 1)
        if not notices.is_terminal and (seconds := time.monotonic() - started) > NOTED_SECONDS:
            notices.print(f"{name} took {seconds:,.0f} s")

    @contextmanager
    def sharing_fate_with(self, background: Future[Any]) -> Iterator[None]:
        """Whichever of the block and the background work fails first stops the other, and is reported."""
        background.add_done_callback(lambda done: self._cancelled.set() if done.exception() else None)
        try:
            yield
        except CancelledError:
            background.result()
            raise
        except BaseException:
            self._cancelled.set()
            raise
