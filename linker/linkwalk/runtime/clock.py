"""A request's time: how much is left, and where it went."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from linkwalk.runtime.arrays import Flags
from linkwalk_client.errors import DeadlineExceeded

Result = TypeVar("Result")
LOOK_SECONDS = 0.1  # how often a waiting call looks at its deadline


class Deadline:
    """Stops a request when its time is up, or when another thread calls `cancel`."""

    def __init__(self, seconds: float | None = None, cancelled: Flags | None = None) -> None:
        self._end = None if seconds is None else time.monotonic() + seconds
        # An array, so that compiled code and other processes can watch it.
        self._cancelled = np.zeros(1, np.bool_) if cancelled is None else cancelled

    def or_within(self, seconds: float) -> "Deadline":
        """Return this one if it has an end, or else one that ends so soon and is cancelled with it."""
        return self if self._end is not None else Deadline(seconds, self._cancelled)

    def wait_for(self, future: "Future[Result]") -> Result:
        """Wait for a result until the deadline. The work goes on when its caller gives up."""
        while True:
            try:
                return future.result(LOOK_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
                self.remaining()

    def cancel(self) -> None:
        """Make the deadline pass now."""
        self._cancelled[0] = True

    def has_passed(self) -> bool:
        """Return whether the call was cancelled, or its time is up."""
        return bool(self._cancelled[0]) or (self._end is not None and time.monotonic() >= self._end)

    def remaining(self) -> float | None:
        """Return the seconds left, if they are limited. Raises DeadlineExceeded once there are none."""
        left = self.seconds_left()
        if self.has_passed():
            raise DeadlineExceeded("the call was cancelled, or its deadline passed")
        return left

    def seconds_left(self) -> float | None:
        """Return the seconds until the end, or None if there is no end."""
        return None if self._end is None else self._end - time.monotonic()

    @contextmanager
    def watched(self, *, long: bool) -> Iterator[Flags]:
        """Yield a flag that rises when the time is up, for compiled code that cannot call `remaining`.

        Work that is not `long` is over before a timer could be started for it.
        """
        left = self.remaining()
        if left is None or not long:
            yield self._cancelled
        else:
            timer = threading.Timer(left, self.cancel)
            timer.start()
            try:
                yield self._cancelled
            finally:
                timer.cancel()
        self.remaining()


class Clock:
    """Times the stages of one request and stops it at its deadline. `threads` may share its long searches."""

    def __init__(self, deadline: Deadline | None = None, threads: Executor | None = None) -> None:
        self.deadline = deadline or Deadline()
        self.threads = threads
        self._started = time.perf_counter()
        self._spent: dict[str, float] = defaultdict(float)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Look at the deadline, and time a block as a part of the named stage."""
        self.deadline.remaining()
        started = time.perf_counter()
        yield
        self._spent[name] += time.perf_counter() - started

    def paced(self, items: Iterable[Result]) -> Iterator[Result]:
        """Yield the items, looking at the deadline after each."""
        for item in items:
            self.deadline.remaining()
            yield item

    def timings(self, documents: int = 1) -> dict[str, float]:
        """Return the seconds of each stage, shared out evenly among the documents of a batch."""
        spent = {**self._spent, "total": time.perf_counter() - self._started}
        return {stage: seconds / max(documents, 1) for stage, seconds in spent.items()}
