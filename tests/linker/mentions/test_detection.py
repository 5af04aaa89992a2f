from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwalk import Linker
from tests.support.graphs import load, titles, written


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Page played with Plant in Zeppelin", ["Page", "Plant", "Zeppelin"]),
        (
            "🎸🎸 Jimmy Page\r\nmet\r\nZu\u0308rich's mayor in New York City.",
            ["Jimmy Page", "Zu\u0308rich", "New York City"],
        ),
        ("She left the U.S. for AT&T and C++.", ["U.S.", "AT&T", "C++"]),
        ("We saw AC/DC in Paris, Texas.", ["AC/DC", "Paris, Texas"]),
        ("私は東京に住む", ["東京"]),
        ("The plant is on the next page. On Monday it rained.", []),
        ("They hired Dorrit Armstrong.", ["Dorrit Armstrong"]),
        ("Quarterly Report\nGoogle grew.", ["Quarterly Report", "Google"]),
    ],
)
def test_known_names_are_found_with_their_offsets(linker, text, names):
    mentions = linker.link(text).mentions
    assert [one.text for one in mentions] == [text[one.start : one.end] for one in mentions] == names


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(
            ["New", "York", "City", "Page", "of", "🎸", "\r\n", ".", "U.S", "É\u0301", " ", " ", " "]
        )
    )
)
def test_spans_never_overlap(linker, pieces):
    mentions = linker.link("".join(pieces)).mentions
    assert all(one.end <= other.start for one, other in pairwise(mentions))


def test_a_detector_of_ones_own_is_used(sample):
    with Linker("sample", detector=lambda text: [(4, 8)]) as linker:
        assert titles(linker.link("see rome")) == ["Rome"]


def test_a_name_may_begin_with_an_ordinary_word(database, kb, linker, tmp_path):
    names = ["Will Smith", "Smith", "The Who", "Paris", "In Paris", "On Monday"]
    load(database, kb, written(tmp_path / "names.csv", "id,name\n" + "".join(f"{n},{n}\n" for n in names)))
    linked = linker.link("Will Smith saw The Who. In Paris it rained. On Monday too. The Who left.", kb=kb)
    assert [one.text for one in linked.mentions] == ["Will Smith", "The Who", "Paris", "The Who"]
