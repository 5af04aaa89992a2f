import duckdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkwalk import SetupError
from linkwalk_loader.building import graph
from linkwalk_loader.building.edges import distinct_links
from linkwalk_loader.building.tables import Tables
from tests.support.building import built, pairs_of
from tests.support.graphs import SAMPLE


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2, 3, 2**31 - 1])] * 2), max_size=20))
def test_each_pair_is_linked_once_in_a_direction_that_was_given(pairs):
    links, found = distinct_links([tuple(np.array(pairs, np.int32).reshape(-1, 2).T)], len(pairs) + 3)
    wanted = {(a, b) for a, b in pairs if a < b or (a > b and (b, a) not in pairs)}
    assert (list(pairs_of(links)), found) == (sorted(wanted), len(pairs))


def test_the_pages_are_the_same_however_many_are_gathered_at_once(monkeypatch):
    whole = built(SAMPLE)
    monkeypatch.setattr(graph, "RANGE_ROWS", 100)
    assert built(SAMPLE) == whole and any(
        entity["types"] and entity["abstract"] for entity in whole.entities.values()
    )


def test_too_little_memory_is_named_with_its_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKWALK_BUILD_MB", "250")
    with pytest.raises(SetupError, match="LINKWALK_BUILD_MB above 250") as caught:
        Tables(tmp_path / "a").all("SELECT len(list(n)) FROM range(100_000_000) AS numbers(n)")
    assert isinstance(caught.value.__cause__, duckdb.OutOfMemoryException)
