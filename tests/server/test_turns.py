"""Documents in one process take turns, and none waits for one that is long or idle."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, repeat

import pytest

from linkwalk_server import turns
from linkwalk_server.turns import in_turn


def take_a_turn():
    with in_turn():
        return "done"


def test_a_document_waits_for_a_busy_one(monkeypatch):
    readings, has_waited = count(), threading.Event()

    def busy_clock():
        if (reading := next(readings)) > 6:
            has_waited.set()
        return reading

    monkeypatch.setattr(turns, "process_time", busy_clock)
    monkeypatch.setattr(turns, "MOST_LOOKS", 10**4)
    with ThreadPoolExecutor(1) as pool:
        with in_turn():
            second = pool.submit(take_a_turn)
            assert has_waited.wait(60) and not second.done()
        assert second.result(60) == "done"


@pytest.mark.parametrize(("readings", "looks"), [(count(), 3), (repeat(0), 10**4)], ids=["long", "idle"])
def test_it_goes_ahead_beside_one_that_is_long_or_idle(monkeypatch, readings, looks):
    monkeypatch.setattr(turns, "process_time", readings.__next__)
    monkeypatch.setattr(turns, "MOST_LOOKS", looks)
    with ThreadPoolExecutor(1) as pool, in_turn():
        assert pool.submit(take_a_turn).result(60) == "done"
