import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from linkwalk.matching.texts import pack
from linkwalk.matching.tfidf import ALL_POSTINGS, build_tfidf, closest, cosines

NAMES = ["banana bank", "bandana", "ana nana", "cabana bay", "urban bank", "société", "xyz"]


@pytest.fixture(scope="module")
def expected():
    padded = [f" {name} " for name in NAMES]
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(2, 4)).fit_transform(padded)
    return (vectors @ vectors.T).toarray()


def test_cosines_are_scikit_learns(expected):
    texts = pack(NAMES)
    query_rows, rows = np.divmod(np.arange(expected.size), len(NAMES))
    found = cosines(build_tfidf(texts), texts, texts, query_rows, rows)
    assert found == pytest.approx(expected.ravel(), abs=1e-5)


def test_the_exact_window_is_the_highest_cosines_in_order(expected):
    texts = pack(NAMES)
    found = closest(build_tfidf(texts), texts, np.ones(len(NAMES), np.bool_), 3, ALL_POSTINGS)
    for window, scores in zip(found.tolist(), expected, strict=True):
        assert window == [row if scores[row] else -1 for row in np.argsort(-scores)[:3]]


def test_a_small_budget_is_spent_on_the_rarest_grams():
    texts = pack(["bank"] * 50 + ["quiz"])
    found = closest(build_tfidf(texts), pack(["bank quiz"]), np.ones(51, np.bool_), 2, 3)
    assert found.tolist() == [[50, -1]]
