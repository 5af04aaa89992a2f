import json

import numpy as np
import pytest

from linkwalk import InvalidInput, Options, SetupError
from linkwalk.linking.decision.confidence import evidence
from linkwalk.linking.decision.selection import linked_spans
from linkwalk.linking.methods import method_for
from linkwalk.linking.pieces import Piece
from linkwalk.linking.pipeline import solve
from linkwalk.models.network import Inputs
from linkwalk.models.ranking import load_model, shipped_model
from linkwalk.runtime.clock import Clock
from tests.support.graphs import written


def test_a_file_of_format_1_opens(tmp_path):
    stored = '{"format": 1, "weights": {"similarity": 2.5}, "calibration": {"bias": -1}}'
    model = load_model(written(tmp_path / "ranking.json", stored))
    assert model.weights == {**shipped_model().weights, "similarity": 2.5}
    assert (model.calibration, model.refinement) == (shipped_model().calibration, None)


def test_a_file_of_format_3_keeps_its_ranking_less_the_features_that_have_gone(tmp_path):
    refinement = {
        "inputs": {"bearer": "2", "gone": "3", "acronym": "1"},
        "later_layers": [["5"]],
        "biases": ["0", "0"],
    }
    stored = {
        "format": 3,
        "weights": {"bearer": 7, "gone": 1},
        "refinement": refinement,
        "knowledge_bases": ["a"],
    }
    model = load_model(written(tmp_path / "ranking.json", json.dumps(stored)))
    assert (model.weights, model.knowledge_bases) == ({**shipped_model().weights, "longer": 7}, ("a",))
    assert model.refinement(Inputs(("title", "longer", "acronym"), np.ones((1, 3), np.float32))) == 15


@pytest.mark.parametrize("name", ["names", "terms", "places"])
def test_the_shipped_weights_are_for_todays_features(sample_in_memory, name):
    model, method = shipped_model(name), method_for(sample_in_memory, Options())
    batch = method.find_mentions(sample_in_memory, [Piece("Page met Plant.", detect=True)])
    outcome = solve(batch, sample_in_memory, method, Clock())[0]
    known = evidence(outcome)
    assert set(model.weights) == {*outcome.table.sources, "coherence"} > set(model.refinement.names)
    assert set(model.calibration) == set(model.recalibration.names) == set(known.names)
    assert model.spans.names == batch.spans.features.names
    assert model.links.names == linked_spans(batch.spans, outcome, known, np.ones(len(batch))).features.names


def test_a_saved_file_holds_every_part(tmp_path):
    shipped = shipped_model()
    shipped.save(tmp_path / "ranking.json")
    again = load_model(tmp_path / "ranking.json")
    assert (again.weights, again.fitted_on) == (shipped.weights, shipped.fitted_on)
    for part in "spans", "links", "refinement", "recalibration":
        assert getattr(again, part).stored(9) == getattr(shipped, part).stored(9)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored: stored["weights"].pop("topic"), "the feature 'topic' has no weight"),
        (lambda stored: stored["calibration"].update(smell=1), "the weight 'smell' has no feature"),
        (lambda stored: stored["spans"]["inputs"].pop("known"), "the feature 'known' has no weight"),
        (lambda stored: stored["refinement"]["inputs"].pop("title"), "the feature 'title' has no weight"),
    ],
)
def test_weights_and_features_must_agree_in_a_current_file(tmp_path, change, cause):
    shipped_model().save(path := tmp_path / "ranking.json")
    change(stored := json.loads(path.read_text()))
    with pytest.raises(InvalidInput, match=cause):
        load_model(written(path, json.dumps(stored)))


@pytest.mark.parametrize(
    ("stored", "error", "cause"),
    [
        ('{"format": 99}', SetupError, "upgrade linkwalk"),
        ("[]", InvalidInput, "not a file that `linkwalk fit` wrote"),
        ('{"format": 1, "weights": {"topic": NaN}, "calibration": {}}', InvalidInput, "'topic' is nan"),
    ],
)
def test_other_files_are_refused(tmp_path, stored, error, cause):
    with pytest.raises(error, match=cause):
        load_model(written(tmp_path / "ranking.json", stored))
