"""Reviewed answers with odd or repeated ids, or ids that a spreadsheet has changed. The lists are model-written."""

import io
import re
from dataclasses import replace

import pytest

from linkwalk import InvalidInput
from linkwalk.files.spreadsheets import write_rows
from linkwalk.matching import FormalName, find_duplicates
from linkwalk.matching.duplicates import tables
from tests.support.graphs import written

NAMES = ["Boris Marlock", "Boris Marlock", "Dunmere Pictures", "Orla Whitcombe"]


def rows_with(*ids):
    return list(map(FormalName, ids, NAMES))


def parted(found):
    return [
        replace(answer, decision="different") if answer.id != answer.cluster else answer for answer in found
    ]


def saved(found, folder, change=str):
    table = io.StringIO()
    write_rows(tables.answer_rows(found), table)
    return tables.read_reviewed(written(folder / "reviewed.csv", change(table.getvalue())))


def without_zeros(table):
    return re.sub(r"(?m)(^|,)0+(?=\d+,)", r"\1", table)


@pytest.mark.parametrize(
    "ids", [("00101", "00102", "7", "8"), ("a|b", 'c"|', "a", "b"), ("00101", "2", "101", "4")]
)
def test_a_parted_pair_stays_apart_round_after_round(ids, tmp_path):
    rows = rows_with(*ids)
    found = find_duplicates(rows)
    assert found[0].cluster == found[1].cluster
    found = find_duplicates(rows, reviewed=saved(parted(found), tmp_path, without_zeros))
    assert found[0].cluster != found[1].cluster
    found = find_duplicates(rows, reviewed=saved(found, tmp_path))
    assert found[0].cluster != found[1].cluster and found[0].different_from == (ids[1],)


@pytest.mark.parametrize(
    ("ids", "change", "cause"),
    [
        (("0101", "101", "3", "4"), without_zeros, "is reviewed twice"),
        (
            ("3-1", "3-2", "5", "6"),
            lambda table: table.replace("3-", "Mar "),
            "keep a spreadsheet from changing",
        ),
    ],
)
def test_ids_that_cannot_be_told_again_are_refused(ids, change, cause, tmp_path):
    rows = rows_with(*ids)
    with pytest.raises(InvalidInput, match=cause):
        find_duplicates(rows, reviewed=saved(parted(find_duplicates(rows)), tmp_path, change))


def test_a_row_that_repeats_an_id_is_shown_for_review(tmp_path):
    rows = rows_with("1", "2", "3", "3")
    found = find_duplicates(rows)
    assert [answer.name for answer in found] == NAMES
    assert found[3].verdict == "review" and "the same id as 'Dunmere Pictures'" in found[3].reason
    assert find_duplicates(rows, reviewed=saved(found, tmp_path)) == found
    with pytest.raises(InvalidInput, match="give each row an id of its own"):
        find_duplicates(rows, reviewed=[*found[:3], replace(found[3], decision="different")])
