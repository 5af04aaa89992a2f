"""The kernels that describe spans and candidates, each beside a brute-force twin on random texts."""

from random import Random

import numpy as np
import pytest

from linkwalk import Options
from linkwalk.linking.methods import method_for
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.linking.spans.runs import continues
from linkwalk.runtime.clock import Clock
from linkwalk.text.language import FUNCTION, language_of
from linkwalk.text.passage import Passage

NAMES = "Page|Jimmy Page|Larry Page|Plant|Robert Plant|Led Zeppelin|Paris|Texas|Mercury".split("|")
PHRASES = [*NAMES, "of the", "and", "met", "planet", ",", "."]


@pytest.fixture(params=range(3))
def table(sample_in_memory, request):
    random = Random(request.param)
    pieces = [Piece(" ".join(random.choices(PHRASES, k=25)), detect=True) for _ in range(4)]
    method = method_for(sample_in_memory, Options())
    return solve(method.find_mentions(sample_in_memory, pieces), sample_in_memory, method, Clock())[0].table


def test_the_words_that_a_title_adds_are_looked_for_in_its_own_text(table):
    batch, features = table.batch, table["titles"]
    assert 0 < features["title_in_text"].mean() < 1
    for row, group in enumerate(table.groups):
        text = batch.passage.words.codes[batch.passage.text_of == table.pieces[row]]
        added = [
            word for word in table.title[row] if word not in batch.written[group] and not word & FUNCTION
        ]
        assert features[row]["extra_words"] == min(len(added), 4) / 4
        assert features[row]["title_in_text"] == pytest.approx(
            np.isin(added, text).sum() / max(len(added), 1)
        )


def test_a_count_lags_behind_the_highest_of_those_with_the_name(table):
    scale = np.log1p(table.links) / 5
    is_rival = table.named | table.candidates.by("longer")
    leaders = [
        (table["prior"]["links_lag"] == 0) & is_rival & (table.groups == group) for group in table.groups
    ]
    for row, leading in enumerate(leaders):
        if leading.any():
            assert table["prior"][row]["links_lag"] == pytest.approx(
                min(scale[row] - scale[leading][0], 0), abs=1e-5
            )
    assert table["prior"]["links_lag"].min() < 0


def test_a_spans_rival_is_the_best_other_that_overlaps_it(table):
    spans = table.batch.spans
    overlaps = (spans.firsts[:, None] < spans.stops) & (spans.firsts < spans.stops[:, None])
    np.fill_diagonal(overlaps, False)
    values = np.random.default_rng(0).random(len(spans), np.float32)
    assert overlaps.any()
    assert spans.rivals(values).tolist() == (overlaps * values).max(axis=1).tolist()


def test_the_first_word_of_one_text_is_no_word_of_another(sample_in_memory):
    method = method_for(sample_in_memory, Options())
    pieces = [Piece("They met Page.", detect=True), Piece("Jimmy left.", detect=True)]
    table = solve(method.find_mentions(sample_in_memory, pieces), sample_in_memory, method, Clock())[0].table
    labels = np.array(sample_in_memory.entities.label(table.entities))
    assert table["titles"]["title_in_text"][(labels == "Jimmy Page") & (table.pieces == 0)].tolist() == [0]


@pytest.mark.parametrize(
    ("text", "going_on"),
    [
        ("Bank of the Rivers met Ada", "of the Rivers"),
        ("Bank of the of Rivers", ""),
        ("Quill's Mill, Ada Quill of late", "s Mill Quill"),
        ("Ada left. Quill came", ""),
    ],
)
def test_a_run_goes_on_across_two_linking_words_and_no_comma(text, going_on):
    passage = Passage(language_of("en"), [text], [0])
    assert (
        passage.words.written(continues(passage.table, passage.table.high).nonzero()[0]) == going_on.split()
    )
