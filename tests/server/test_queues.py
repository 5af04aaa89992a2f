"""The order of jobs, their batches, and their deadlines."""

import threading

import pytest

from linkwalk import DeadlineExceeded, InvalidInput
from linkwalk.runtime.clock import Deadline
from linkwalk_server.queues import Job, WorkQueue
from tests.support.processes import wait_until


class Recorder:
    """Work that notes its batches, and doubles each item once it is let go."""

    def __init__(self):
        self.batches, self.deadlines, self.go = [], [], threading.Semaphore(0)

    def __call__(self, items, deadline):
        self.batches.append(list(items))
        self.deadlines.append(deadline)
        self.go.acquire()
        return [InvalidInput("bad") if item == "bad" else 2 * item for item in items]


def held(queue, work):
    """Take the queue's thread, so that later jobs wait."""
    job = queue.submit(Job(work, 0, Deadline()))
    wait_until(lambda: work.batches)
    return job


def test_calls_take_turns_in_order_and_one_that_gives_up_blocks_nobody():
    queue, work = WorkQueue(1), Recorder()
    held(queue, work)
    jobs = [queue.submit(Job(work, number, Deadline())) for number in range(1, 5)]
    jobs[1].deadline.cancel()
    with pytest.raises(DeadlineExceeded):
        jobs[1].result()
    work.go.release(9)
    assert jobs[-1].result() == 8
    assert work.batches == [[0], [1], [3], [4]]


def test_jobs_that_are_waiting_share_a_bounded_batch_with_those_of_equal_work():
    queue, work, other = WorkQueue(1, batch_size=10), Recorder(), Recorder()
    held(queue, work)
    asked = [(work, 1, 4), (other, 2, 4), (work, "bad", 4), (work, 4, 4), (work, 5, 2)]
    jobs = [queue.submit(Job(doing, item, Deadline(), size)) for doing, item, size in asked]
    work.go.release(9)
    other.go.release()
    assert [job.result() for job in jobs if job.item != "bad"] == [2, 4, 8, 10]
    with pytest.raises(InvalidInput):
        jobs[2].result()
    assert (work.batches, other.batches) == ([[0], [1, "bad", 5], [4]], [[2]])


def test_a_batch_goes_on_until_its_last_caller_has_given_up():
    queue, work = WorkQueue(1, batch_size=10), Recorder()
    held(queue, work)
    first, second = (queue.submit(Job(work, number, Deadline(1000 * number))) for number in (1, 2))
    work.go.release()
    wait_until(lambda: len(work.deadlines) == 2)
    first.deadline.cancel()
    with pytest.raises(DeadlineExceeded):
        first.result()
    assert work.deadlines[1].remaining() > 1000 and not queue.is_stuck()
    second.deadline.cancel()
    assert work.deadlines[1].has_passed() and queue.is_stuck()
    work.go.release()


def test_an_item_that_causes_a_fault_fails_alone():
    queue, work = WorkQueue(1, batch_size=10), Recorder()
    held(queue, work)
    good, faulty, other = (queue.submit(Job(work, item, Deadline())) for item in (1, None, 3))
    work.go.release(9)
    assert (good.result(), other.result()) == (2, 6)
    with pytest.raises(TypeError):
        faulty.result()
