import numpy as np
import pytest

from linkwalk.models.descent import averaged, train_to_rank
from linkwalk.models.network import Inputs, Network, feature_kernel
from linkwalk.runtime.ragged import Ragged


def test_a_network_learns_what_no_sum_can_and_its_slopes_explain_its_scores():
    values = np.random.default_rng(0).normal(size=(3000, 2)).astype(np.float32)
    inputs, lists = Inputs(("a", "b"), values), Ragged(np.arange(0, 3001, 3), np.arange(3000))
    best = abs(values[:, 0] - values[:, 1]).reshape(-1, 3).argmax(axis=1)
    right = (np.arange(3) == best[:, None]).ravel()
    network = train_to_rank((8, 1), inputs, lists, right, np.ones(1000), np.zeros(3000), 1.0)
    scores = network(inputs)[:, 0]
    assert (scores.reshape(-1, 3).argmax(axis=1) == best).mean() > 0.95
    assert (network.slopes(inputs) * values).sum(axis=1) == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize("sizes", [(4, 2), (4, 3, 2)])
def test_an_averaged_network_gives_the_mean_of_its_members(sizes):
    names = ("a", "b", "c")
    members = [Network.untrained(names, sizes, seed=seed) for seed in range(3)]
    inputs = Inputs(names, np.random.default_rng(0).standard_normal((20, 3), np.float32))
    assert not np.allclose(members[0](inputs), members[1](inputs))
    assert averaged(members)(inputs) == pytest.approx(
        np.mean([member(inputs) for member in members], 0), abs=1e-5
    )


def _halves(features, numbers):
    for row, own in enumerate(features):
        own.half = numbers[row] / 2
        if numbers[row] % 2:
            own.odd = True


def test_a_feature_kernel_gives_the_fields_that_it_assigns_and_zero_where_it_does_not():
    names, values = feature_kernel(_halves)(2, np.array([4, 7]))
    assert (names, values.tolist()) == (("half", "odd"), [[2, 0], [3.5, 1]])


def test_a_stored_network_has_no_negligible_weight_and_no_unit_that_does_nothing():
    first = np.array([[1, 1e-39, 2], [1e-20, -1e-30, 1], [0.5, 0, 0]], np.float32)
    last = np.array([[2], [3], [1e-25], [1]], np.float32)
    network = Network.from_stored(Network(("a", "b"), (first, last)).stored(), 1)
    assert [layer.tolist() for layer in network.layers] == [[[1], [0], [0.5]], [[2], [1]]]


def test_a_network_whose_units_all_do_nothing_keeps_its_bias():
    network = Network(("a",), (np.zeros((2, 3), np.float32), np.array([[0], [0], [0], [7]], np.float32)))
    assert Network.from_stored(network.stored(), 1)(Inputs.zeros(("a",), 1)).tolist() == [[7]]
