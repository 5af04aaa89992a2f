"""Lets a few jobs work at once. The others wait in the order that they came, and then go in batches."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.workers import WorkerLost
from linkwalk_client.errors import DeadlineExceeded, LinkwalkError

# Returns a result or an error for each of some items.
Work = Callable[[Sequence[Any], Deadline], Sequence[Any]]


@dataclass(eq=False)
class Job:
    """Jobs whose `work` is equal can share a batch."""

    work: Work
    item: Any
    deadline: Deadline
    size: int = 1
    outcome: Future[Any] = field(default_factory=Future)

    def result(self) -> Any:
        """Wait until the job is done or its own deadline has passed, even if its batch goes on."""
        return self.deadline.wait_for(self.outcome)


class _LastDeadline(Deadline):
    """Passes when those of all the jobs have."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        super().__init__()
        self._deadlines = [job.deadline for job in jobs]

    def has_passed(self) -> bool:
        return all(deadline.has_passed() for deadline in self._deadlines)

    def seconds_left(self) -> float | None:
        limits = [deadline.seconds_left() for deadline in self._deadlines]
        return None if None in limits else max(limit or 0 for limit in limits)


class WorkQueue:
    """Runs jobs in batches on a few threads.

    Each of the `threads` takes the first job, and those like it that are already waiting, up to `batch_size`. It never
    waits for more. A thread stays taken until its work has stopped, though the caller may have given up.
    """

    def __init__(self, threads: int, batch_size: int = 1) -> None:
        self._batch_size = batch_size
        self._waiting: deque[Job] = deque()
        self._running: list[Deadline | None] = [None] * threads
        self._changed = threading.Condition()
        for number in range(threads):
            threading.Thread(target=self._serve, args=(number,), daemon=True).start()

    def submit(self, job: Job) -> Job:
        """Queue a job, and return it."""
        with self._changed:
            while self._waiting and _is_dropped(self._waiting[0]):  # they pile up while every thread is stuck
                self._waiting.popleft()
            self._waiting.append(job)
            self._changed.notify()
        return job

    def is_stuck(self) -> bool:
        """Return whether every thread is held by work whose callers have given up."""
        return all(deadline and deadline.has_passed() for deadline in self._running)

    def _serve(self, number: int) -> None:
        while True:
            with self._changed:
                self._running[number] = None
                while not (batch := self._next_batch()):
                    self._changed.wait()
                self._running[number] = _deadline_of(batch)
            _run(batch)

    def _next_batch(self) -> list[Job]:
        """Take jobs out of the queue. What is waiting is shared with the other threads that are idle."""
        waiting = [job for job in self._waiting if not _is_dropped(job)]
        share = sum(job.size for job in waiting) / self._running.count(None)
        room = min(self._batch_size, share)
        batch: list[Job] = []
        self._waiting.clear()
        for job in waiting:
            if not batch or (job.size <= room and job.work == batch[0].work):
                batch.append(job)
                room -= job.size
            else:
                self._waiting.append(job)
        return batch


def _is_dropped(job: Job) -> bool:
    """Return whether a waiting job's caller has given up, and if so end it."""
    if has_passed := job.deadline.has_passed():
        job.outcome.set_exception(DeadlineExceeded("the call was cancelled, or its deadline passed"))
    return has_passed


def _deadline_of(batch: Sequence[Job]) -> Deadline:
    return batch[0].deadline if len(batch) == 1 else _LastDeadline(batch)


def _run(batch: Sequence[Job]) -> None:
    """Give each job its outcome. After a fault that one item may have caused, each is tried alone."""
    try:
        outcomes = batch[0].work([job.item for job in batch], _deadline_of(batch))
    except Exception as error:
        is_fault = isinstance(error, WorkerLost) or not isinstance(error, LinkwalkError)
        if is_fault and len(batch) > 1:
            for job in batch:
                _run([job])
            return
        outcomes = [error] * len(batch)
    for job, outcome in zip(batch, outcomes, strict=True):
        if isinstance(outcome, Exception):
            job.outcome.set_exception(outcome)
        else:
            job.outcome.set_result(outcome)
