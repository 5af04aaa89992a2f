"""The full-text index, as the linker asks it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkwalk import Document, Linker, Options
from linkwalk.text.grams import grams
from linkwalk.text.names import normalise

PRESETS = ["accurate", "fast", "paper"]


def test_mentions_share_round_trips(linker, monkeypatch):
    from linkwalk.kb.neo4j.connection import Transaction

    trips, plain = [], Transaction.rows
    monkeypatch.setattr(
        Transaction, "rows", lambda self, *given, **named: trips.append(given) or plain(self, *given, **named)
    )
    with Linker("sample", cache_mb=0, threads=1) as own_linker, own_linker.request() as request:
        request.link(Document(mentions=[f"Paris {n}" for n in range(30)]), Options())
    assert len(trips) <= 6


hostile = st.text(
    st.sampled_from("+-&|!(){}[]^\"~*?:\\/<>=@#'` \u3000\0\nANDOTR") | st.characters(codec="utf-8"),
    min_size=1,
    max_size=30,
)


@settings(max_examples=150)
@given(hostile)
def test_lucene_reads_any_name_as_terms(linker, text):
    name = normalise(text) or "x"
    with linker.request() as request:
        pages = np.append(
            request.kb.sharing_grams([name], 5).values, request.kb.sharing_half([name], 5).values
        )
        found = request.kb.pages.name(pages)
    assert all(not set(grams(name, 2)).isdisjoint(grams(other, 2)) for other in found)


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    "name",
    ["*", "name:*", "'}) DETACH DELETE n //", "ﷺ" * 500, "".join(map(chr, range(0x4E00, 0x4E00 + 500)))],
)
def test_syntax_and_the_longest_names_match_nothing_exactly(linker, preset, name):
    assert all(candidate.similarity < 0.6 for candidate in linker.candidates(name, Options(preset=preset)))


@pytest.mark.parametrize("preset", ["accurate", "paper"])
def test_threads_and_the_cache_do_not_change_the_answer(sample, preset):
    document = Document(mentions=["Page", "Mercury", "Jordan", "Python", "Amazon", "Ford", "Apollo"])
    answers = []
    for threads, cache_mb in [(1, 0), (4, 64)]:
        with Linker("sample", threads=threads, cache_mb=cache_mb) as linker:
            answers += [
                linker.link(document, Options(preset=preset, restarts=8, seed=5)).mentions for _ in range(2)
            ]
    assert answers[1:] == answers[:-1]
