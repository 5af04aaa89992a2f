"""A pool of processes with a watchdog. Each makes its own state, such as a linker, and runs functions on it."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from traceback import format_exc
from typing import Any, Generic, Self, TypeVar

import numpy as np
import psutil

from linkwalk.runtime.clock import LOOK_SECONDS, Deadline
from linkwalk_client.errors import LinkwalkError, SetupError, Unavailable

CHANNELS = 4  # calls that one worker takes at once, each on a thread
RESTART_SECONDS = 1.0
PULSE_SECONDS = 0.5
SILENT_SECONDS = 3.0  # a worker with no pulse for so long gets no more calls
HUNG_SECONDS = 10.0  # it is killed after this long without a pulse, or working on a call that was cancelled

State = TypeVar("State")
Result = TypeVar("Result")


class WorkerLost(Unavailable):
    """The process that held a call died or hung."""


@dataclass
class _Worker:
    """Each of its `channels` carries one call at a time, and has a flag in `cancelled`."""

    process: BaseProcess
    channels: list[Connection]
    cancelled: Any
    free: list[int] = field(default_factory=list)
    silent_seconds: float = 0


class Workers(Generic[State]):
    """A worker that dies or hangs is replaced, and `on_death` is told its exit status. All that is sent must pickle."""

    def __init__(
        self,
        count: int,
        make_state: Callable[[], State],
        on_death: Callable[[int | None], object] = id,
        hung_seconds: float = HUNG_SECONDS,
    ) -> None:
        self._make_state = make_state
        self._on_death = on_death
        self._hung_seconds = hung_seconds
        self._closed = False
        self._changed = threading.Condition()
        self._live: list[_Worker] = []
        self._failure: LinkwalkError | None = None
        self._count = count
        atexit.register(self.close)  # multiprocessing would send SIGTERM, and wait for ever
        for _ in range(count):
            threading.Thread(target=self._keep_one, daemon=True).start()

    @property
    def pids(self) -> list[int | None]:
        """The process ids of the workers that are fit to take calls."""
        return [worker.process.pid for worker in self._responsive()]

    def _responsive(self) -> list[_Worker]:
        return [worker for worker in self._live if worker.silent_seconds < SILENT_SECONDS]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait_until_ready(self) -> None:
        """Wait until every worker has started, and raise the error of one that could not."""
        with self._changed:
            self._changed.wait_for(lambda: self._failure or len(self._live) == self._count)
        if self._failure:
            raise self._failure

    def close(self) -> None:
        """Kill the workers."""
        atexit.unregister(self.close)
        with self._changed:
            self._closed = True
            for worker in self._live:
                worker.process.kill()

    def run(self, work: Callable[[State, Deadline], Result], deadline: Deadline) -> Result:
        """Run the work on the least busy worker, and return once that has stopped, which may be after the deadline."""
        with self._changed:
            while not (idle := [worker for worker in self._responsive() if worker.free]):
                self._changed.wait(LOOK_SECONDS)
                deadline.remaining()
            worker = max(idle, key=lambda worker: len(worker.free))
            number = worker.free.pop()
        try:
            channel, worker.cancelled[number] = worker.channels[number], False
            channel.send((work, deadline.remaining()))
            overdue = 0.0
            while not channel.poll(LOOK_SECONDS):
                if deadline.has_passed():
                    worker.cancelled[number] = True
                    overdue += LOOK_SECONDS
                if overdue > self._hung_seconds:
                    worker.process.kill()
            result, error = channel.recv()
        except (EOFError, OSError) as cause:
            worker.free.clear()
            raise WorkerLost("a worker process died or hung, and is being replaced; try again") from cause
        except BaseException:
            self._give_back(worker, number)
            raise
        self._give_back(worker, number)
        if error:
            raise error
        return result  # type: ignore[no-any-return]

    def _give_back(self, worker: _Worker, number: int) -> None:
        with self._changed:
            worker.free.append(number)
            self._changed.notify()

    def _keep_one(self) -> None:
        context = multiprocessing.get_context("spawn")  # neither gRPC nor a Bolt socket survives a fork
        while not self._closed:
            ours, theirs = zip(*(context.Pipe() for _ in range(CHANNELS)), strict=True)
            cancelled = context.RawArray("b", CHANNELS)
            pulses = context.RawValue("q")
            process = context.Process(
                target=_work, args=(self._make_state, theirs, cancelled, pulses), daemon=True
            )
            process.start()
            for channel in theirs:
                channel.close()
            worker = _Worker(process, list(ours), cancelled, list(range(CHANNELS)))
            threading.Thread(target=_watch, args=(worker, pulses, self._hung_seconds), daemon=True).start()
            try:
                failure = ours[0].recv()
            except (EOFError, OSError):
                failure = SetupError(
                    "a worker process died as it started; check the memory, or lower --workers"
                )
            with self._changed:
                self._failure = failure
                self._live += [] if failure else [worker]
                self._changed.notify_all()
                if self._closed:
                    process.kill()
            process.join()
            with self._changed:
                self._live = [other for other in self._live if other is not worker]
            if not self._closed:
                self._on_death(process.exitcode)
                time.sleep(RESTART_SECONDS)


def _watch(worker: _Worker, pulses: Any, hung_seconds: float) -> None:
    """Kill the worker once its pulse stops.

    While it is working, its silence is counted in its own processor time, so that a busy machine does not make it look
    hung. Otherwise looks are counted, and not seconds, since the machine may have slept.
    """
    last_pulse, last_used = 0, 0.0
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(worker.process.pid)
        while not wait([worker.process.sentinel], PULSE_SECONDS):
            times = process.cpu_times()
            used = times.user + times.system
            if pulses.value == 0 or pulses.value != last_pulse:
                worker.silent_seconds = 0
            elif used > last_used:
                worker.silent_seconds += min(used - last_used, PULSE_SECONDS)
            else:
                worker.silent_seconds += PULSE_SECONDS
            last_pulse, last_used = pulses.value, used
            if worker.silent_seconds > hung_seconds:
                worker.process.kill()


def _pulse(pulses: Any) -> None:
    while True:
        pulses.value += 1
        time.sleep(PULSE_SECONDS / 2)


def _work(
    make_state: Callable[[], object], channels: tuple[Connection, ...], cancelled: Any, pulses: Any
) -> None:
    """It ends when its parent does. A signal to the whole group is the parent's to act on, by draining."""
    os.setpgrp() if hasattr(os, "setpgrp") else signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_pulse, args=(pulses,), daemon=True).start()
    try:
        state = make_state()
    except LinkwalkError as error:
        channels[0].send(error)
        return
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # systemd sends it to every process of a service
    gc.freeze()
    flags = np.frombuffer(cancelled, np.bool_)

    def attend(number: int) -> None:
        with suppress(EOFError, OSError):
            while True:
                work, seconds = channels[number].recv()
                reply: tuple[Any, Exception | None]
                try:
                    reply = work(state, Deadline(seconds, flags[number : number + 1])), None
                except Exception as fault:
                    reply = None, fault if isinstance(fault, LinkwalkError) else RuntimeError(format_exc())
                channels[number].send(reply)
        os._exit(0)

    for number in range(1, CHANNELS):
        threading.Thread(target=attend, args=(number,), daemon=True).start()
    with suppress(OSError):
        channels[0].send(None)
    attend(0)
