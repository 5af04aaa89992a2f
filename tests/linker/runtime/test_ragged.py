import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from linkwalk.runtime.hashing import index_of
from linkwalk.runtime.ragged import Ragged, among, best_of, ranked, rows_with
from linkwalk.runtime.searching import occurrences

NUMBERS = st.lists(st.integers(-5, 5) | st.integers(-(2**63), 2**63 - 1))


@given(NUMBERS, NUMBERS)
def test_among_agrees_with_a_set(values, known):
    found = among(np.array(values, np.int64), np.sort(np.array(known, np.int64)))
    assert found.tolist() == [value in known for value in values]


@given(st.lists(NUMBERS, min_size=1), st.data())
def test_lists_are_taken_in_the_order_asked_for(lists, data):
    numbers = data.draw(st.lists(st.integers(0, len(lists) - 1)))
    taken = Ragged.of(lists).take(np.array(numbers, np.int64))
    assert [taken[place].tolist() for place in range(len(taken))] == [lists[number] for number in numbers]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-3, 3))))
def test_rows_are_ranked_as_a_stable_sort_ranks_them(rows):
    groups, scores = np.array(rows, np.int64).reshape(-1, 2).T
    order, places = ranked(groups, scores)
    assert order.tolist() == np.lexsort((-scores, groups)).tolist()
    assert places.tolist() == [
        np.count_nonzero(groups[order[:n]] == groups[row]) for n, row in enumerate(order)
    ]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-3, 3))), st.integers(0, 4))
def test_the_best_rows_of_each_group_are_the_first_of_a_stable_sort(rows, limit):
    groups, scores = np.array(rows, np.int64).reshape(-1, 2).T
    order = np.lexsort((-scores, groups))
    wanted = [row for group in range(5) for row in order[groups[order] == group][:limit]]
    assert best_of(groups, scores, limit).tolist() == wanted


@given(st.lists(st.integers(-5, 5)), st.lists(st.integers(-7, 7)))
def test_each_asked_key_gets_the_rows_that_have_it(keys, asked):
    found = rows_with(np.array(keys, np.int64), np.array(asked, np.int64))
    wanted = [[row for row, key in enumerate(keys) if key == asked_key] for asked_key in asked]
    assert [found[number].tolist() for number in range(len(found))] == wanted


@given(st.lists(st.integers(-5, 5)), st.lists(st.integers(-7, 7)))
def test_occurrences_are_counted_as_a_list_counts_them(known, keys):
    sorted_keys = np.array(sorted(known), np.int64)
    sorted_keys.flags.writeable = False
    assert occurrences(sorted_keys, np.array(keys, np.int64)).tolist() == list(map(known.count, keys))


@given(st.lists(st.integers(-5, 5)))
def test_an_index_chains_each_row_to_the_last_before_it_with_its_key(keys):
    expected = [
        max((other for other in range(row) if keys[other] == key), default=-1) for row, key in enumerate(keys)
    ]
    assert index_of(np.array(keys, np.int64)).earlier.tolist() == expected
