import pytest

from linkwalk.matching import Match
from linkwalk.matching.query_files import Answer, open_queries
from tests.support.graphs import written


@pytest.mark.parametrize(
    ("content", "queries", "doubt"),
    [
        ("name,alias\nAda,\nBo,\nCy,C\n", ["Ada", "Bo", "Cy"], "also has a column 'alias'"),
        ("name,alias\nAda,A\nBo,B\n", ["A", "B"], "also has a column 'name'"),
        ("Query;Staff\nMade;today\n;\nno;name\n1;Ada\n", ["Ada"], "line 4 is taken for the header"),
        ("Name\nno,alias\n1,Ada\n", ["Ada"], "line 2 is taken for the header"),
        ("no,name\n1,Ada\n2,Query\n", ["Ada", "Query"], "though line 3 could be one"),
        ("no,name\n1,\n2,\n3,Ada\n", ["", "", "Ada"], "empty in 2 of the first 3 rows"),
    ],
)
def test_a_doubtful_column_or_header_is_named(tmp_path, content, queries, doubt):
    with open_queries(written(tmp_path / "q.csv", content)) as found:
        assert [cells[found.column] for _, cells in found.table.rows] == queries
        assert [doubt in said for said in found.doubts] == [True]


def test_a_refusal_names_the_closest_and_what_is_wrong_with_it():
    closest = [Match("1", "Fund II", 0.2, "no match", "a number differs")]
    assert Answer.of([], closest, 0.3) == Answer([], [], "the closest is Fund II, at 0.20: a number differs")
    assert Answer.of([], closest, 0.1) == Answer([], closest)
