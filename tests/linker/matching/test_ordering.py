import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwalk.matching.ordering import best_pairs


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.integers(0, 4)), min_size=1),
    st.integers(1, 4),
)
def test_best_pairs_are_those_of_a_full_sort(pairs, top):
    pairs.sort(key=lambda pair: pair[0])
    expected = []
    for query in range(3):
        firsts = {}
        for place in sorted(range(len(pairs)), key=lambda place: -pairs[place][2]):
            if pairs[place][0] == query:
                firsts.setdefault(pairs[place][1], place)
        expected += list(firsts.values())[:top]
    query_rows, owners, merit = np.array(pairs).T.copy()
    assert best_pairs(query_rows, owners, merit.astype(float), top).tolist() == expected
