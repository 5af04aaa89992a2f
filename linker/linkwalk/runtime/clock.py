"""A request's time: how much is left, and where it went."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from linkwalk.types.arrays import Flags
from linkwalk.types.errors import DeadlineExceeded

LOOK_SECONDS = 0.1  # how often a waiting call looks at its deadline


class Deadline:
    """Stops a request when its time is up, or when another thread calls `cancel`."""

    def __init__(self, seconds: float | None = None) -> None:
        self._end = None if seconds is None else time.monotonic() + seconds
        self._cancelled = np.zeros(1, np.bool_)  # an array, so that compiled code can watch it

    def cancel(self) -> None:
        self._cancelled[0] = True

    def remaining(self) -> float | None:
        """The seconds left, if they are limited. Raises DeadlineExceeded once there are none."""
        left = None if self._end is None else self._end - time.monotonic()
        if self._cancelled[0] or (left is not None and left <= 0):
            raise DeadlineExceeded("the call was cancelled, or its deadline passed")
        return left

    @contextmanager
    def watched(self) -> Iterator[Flags]:
        """A flag that rises when the time is up, for compiled code that cannot call `remaining`."""
        left = self.remaining()
        if left is None:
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
    def __init__(self, deadline: Deadline | None = None) -> None:
        self.deadline = deadline or Deadline()
        self._started = time.perf_counter()
        self._spent: dict[str, float] = defaultdict(float)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self.deadline.remaining()
        started = time.perf_counter()
        yield
        self._spent[name] += time.perf_counter() - started

    def timings(self) -> dict[str, float]:
        return {**self._spent, "total": time.perf_counter() - self._started}
