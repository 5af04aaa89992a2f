import numpy  # noqa: F401  (loads the BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from linkwalk.runtime.blas import _SharedLimit


def threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture
def limit(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    with threadpool_limits(2, "blas"):
        if threads() != {2}:
            pytest.skip("this BLAS has no threads to limit")
        yield _SharedLimit()


def test_the_callers_threads_come_back_when_the_last_of_two_overlapping_documents_ends(limit):
    first, second = limit(), limit()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert threads() == {1}
    assert threads() == {2}


def test_a_number_of_threads_that_the_user_has_set_holds(limit, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    with limit():
        assert threads() == {2}
