from hypothesis import given
from hypothesis import strategies as st

from linkwalk.text.grams import grams, indexed_grams


def test_the_indexed_grams_mark_ends_and_spaces():
    assert indexed_grams("a b") == "_a a_ _b b_ _a_ a_b _b_"


@given(st.text(max_size=12))
def test_the_index_holds_the_grams_that_queries_ask_for(name):
    assert indexed_grams(name) == " ".join(grams(name, 2) + grams(name, 3))
