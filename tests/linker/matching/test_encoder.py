import numpy as np
import pytest

from linkwalk.matching.encoder import compare


@pytest.mark.parametrize(
    ("comparison", "expected"),
    [
        # sigmoid(cosine) / (1 + distance), over sigmoid(1): 0.5 / 2.41421 / 0.73106, 0.26894 / 3 / 0.73106
        ("gesd", [1, 0.28330, 0.12263]),
        ("cosine", [1, 0.5, 0]),
    ],
)
def test_vectors_alike_square_and_opposite_compare_as_in_equation_2(comparison, expected):
    vectors = np.array([[127, 0], [0, 50], [-3, 0]], np.int8)
    found = compare(comparison, vectors, np.zeros(3, np.int64), vectors, np.arange(3))
    assert found == pytest.approx(expected, abs=1e-5)


def test_similarity_is_one_only_for_the_same_name(model):
    name = "a" * 70  # the encoder reads 64 characters, so it cannot tell this from the next
    found = model.similarity(name, [name + "b", name, "", "東京", name])
    assert (found == 1).tolist() == [False, True, False, False, True]
    assert ((found >= 0) & (found <= 1)).all()
    assert model.similarity(name, []).shape == (0,)
