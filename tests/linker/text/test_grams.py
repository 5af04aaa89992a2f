from hypothesis import given
from hypothesis import strategies as st

from linkwalk.text.grams import grams, indexed_grams
from linkwalk.text.names import normalise


def test_the_indexed_grams_mark_ends_and_spaces():
    assert indexed_grams(["a b", "é"]) == ["_a a_ _b b_ _a_ a_b _b_", "_é é_ _é_"]


@given(st.lists(st.text(max_size=12).map(normalise), max_size=4))
def test_the_index_holds_the_grams_that_queries_ask_for(names):
    assert indexed_grams(names) == [" ".join(grams(name, 2) + grams(name, 3)) for name in names]
