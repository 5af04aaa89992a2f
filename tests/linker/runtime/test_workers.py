import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.workers import WorkerLost, Workers


def compute_without_a_pulse(seconds, *_):
    """Holds Python's lock throughout, as one long call into C does."""
    sys.setswitchinterval(1000)
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
    sys.setswitchinterval(0.005)
    return "done"


def test_a_worker_that_gets_little_of_the_processor_is_not_taken_for_a_hung_one():
    with Workers(1, dict, hung_seconds=1.2) as workers, ThreadPoolExecutor(1) as pool:
        workers.wait_until_ready()
        process = psutil.Process(workers.pids[0])
        call = pool.submit(workers.run, partial(compute_without_a_pulse, 0.6), Deadline())
        while not call.done():
            process.suspend()
            time.sleep(0.2)
            process.resume()
            time.sleep(0.04)
        assert call.result() == "done"
        with pytest.raises(WorkerLost):
            workers.run(partial(compute_without_a_pulse, 60), Deadline())
