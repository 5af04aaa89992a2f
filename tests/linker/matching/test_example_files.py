import pytest

from linkwalk import InvalidInput
from linkwalk.matching.example_files import read_examples
from tests.support.graphs import written


@pytest.mark.parametrize(
    ("content", "column", "examples"),
    [
        ("id,alias\n007,Bond\n", None, [("Bond", "007")]),
        ("id,name,match_id,decision\n1,Ada,7,Yes\n2,Bo,8,no\n3,Cy,9,\n", None, [("Ada", "7"), ("Bo", "")]),
        ("name,vendor,match_id,decision\nAda,Acme,7,yes\n", "vendor", [("Acme", "7")]),
        (
            "name,alias,match_id,decision\nAda,,7,y\nBo,,8,y\nCy,C,9,y\n",
            None,
            [("Ada", "7"), ("Bo", "8"), ("Cy", "9")],
        ),
        ("name,match_id,match_id_2,decision\nAda,7,8,yes\n", None, [("Ada", "8")]),
    ],
)
def test_a_reviewed_file_gives_the_pairs_that_were_decided(tmp_path, content, column, examples):
    assert list(read_examples(written(tmp_path / "r.csv", content), column)) == examples


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,name,match_id,match_score,ok?\n1,Ada,7,0.9,yes\n", "no column is called 'decision'"),
        ("name,match_id,decision\nAda,7,maybe\n", "line 2: the decision 'maybe'"),
    ],
)
def test_a_review_that_cannot_be_read_is_refused(tmp_path, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        list(read_examples(written(tmp_path / "r.csv", content)))
