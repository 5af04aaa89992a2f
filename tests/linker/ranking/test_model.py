import pytest

from linkwalk import InvalidInput, SetupError
from linkwalk.ranking.model import Model, load_model
from tests.support.graphs import written


def test_a_file_of_format_1_opens(tmp_path):
    stored = '{"format": 1, "weights": {"similarity": 2.5}, "calibration": {"bias": -1}}'
    assert load_model(written(tmp_path / "ranking.json", stored)) == Model({"similarity": 2.5}, {"bias": -1})


@pytest.mark.parametrize(
    ("stored", "error", "cause"),
    [
        ('{"format": 2}', SetupError, "upgrade linkwalk"),
        ("[]", InvalidInput, "not a file that `linkwalk fit` wrote"),
        ('{"format": 1, "weights": {"topic": NaN}, "calibration": {}}', InvalidInput, "'topic' is nan"),
    ],
)
def test_other_files_are_refused(tmp_path, stored, error, cause):
    with pytest.raises(error, match=cause):
        load_model(written(tmp_path / "ranking.json", stored))
