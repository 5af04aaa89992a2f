import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from linkwalk.matching import alignment
from linkwalk.matching.index import Pairs, build_index
from linkwalk.matching.spellings import spell
from linkwalk.matching.subsequences import PATTERN_SLOTS, common_length, prepare
from linkwalk.matching.texts import pack


@pytest.mark.parametrize(
    ("word", "name", "kind"),
    [
        ("bank", "First Bank", alignment.EXACT),
        ("Zutao", "Zu Tao", alignment.JOINED),
        ("Citroscuo", "Citrosuco", alignment.MISSPELT),
        ("Univ", "University", alignment.PREFIX),
        ("Natl", "National", alignment.CONTRACTION),
        ("R", "Ramesh", alignment.INITIAL),
        ("MIT", "Massachusetts Institute of Technology", alignment.ACRONYM),
        ("2011", "2012", alignment.UNPAIRED),
        ("apple", "orange", alignment.UNPAIRED),
    ],
)
def test_a_word_is_paired_in_the_way_that_explains_it(word, name, kind):
    only_pair = Pairs(np.zeros(1, np.int64), np.zeros(1, np.int64))
    [features], _ = build_index([name]).describe(spell([word]), only_pair)
    assert features[: alignment.KINDS] == pytest.approx(np.eye(alignment.KINDS)[kind])


@pytest.mark.filterwarnings("ignore:overflow")  # run as plain Python, where NumPy reports the intended carry
@settings(derandomize=True, deadline=None)
@given(st.text("abcя ", max_size=64), st.text("abcя ", max_size=64))
def test_common_length_is_rapidfuzzs(one, other):
    patterns = np.zeros((1, PATTERN_SLOTS), np.uint64)
    prepare(patterns, 0, pack([one]).characters, 0, len(one))
    assert common_length(patterns, 0, pack([other]).characters, 0, len(other)) == LCSseq.similarity(
        one, other
    )
