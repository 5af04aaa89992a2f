"""The names in these tests are model-written."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from linkwalk_cli.linkwalk import main

NAMES = """id,name,aliases,type
007,Philip Morris International Inc,,company
2,Phil Moors,,person
3,NA,,place
4,Société Générale,SocGen,company
5,=SUM(A1),,
"""
PLACEHOLDER = "the name stands for a missing value"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("names.csv", NAMES)
    write("queries.csv", "article,name\n01,Philip Morris\n02,NA\n03,Zanzibar Fisheries\n04,\n")


@pytest.fixture
def linkwalk(monkeypatch, capsys):
    """Run a command line, and return its output. A failure is a SystemExit with the message."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["linkwalk", *line.split()])
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out

    return run


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def rows(output):
    return list(csv.reader(io.StringIO(output, newline="")))


def matched_ids(output):
    return [[match["id"] for match in json.loads(line)["matches"]] for line in output.splitlines()]


def test_jsonl_has_a_line_for_each_query_with_its_other_columns(linkwalk):
    output = linkwalk("match queries.csv --names names.csv --format jsonl")
    assert matched_ids(output) == [["007"], ["3"], [], []]
    assert json.loads(output.splitlines()[1]) == {
        "query": "NA",
        "matches": [{"id": "3", "name": "NA", "score": 1.0, "verdict": "review", "reason": PLACEHOLDER}],
        "columns": {"article": "02"},
    }


def test_csv_keeps_every_row_and_column(linkwalk):
    header, first, *rest = rows(linkwalk("match queries.csv --names names.csv --format csv"))
    assert header == [
        "article",
        "name",
        "match_id",
        "match_name",
        "match_score",
        "match_verdict",
        "match_reason",
    ]
    assert first[:4] == ["01", "Philip Morris", "007", "Philip Morris International Inc"]
    assert rest == [
        ["02", "NA", "3", "NA", "1.0000", "review", PLACEHOLDER],
        ["03", "Zanzibar Fisheries", "", "", "", "no match", "no name is alike"],
        ["04"] + [""] * 4 + ["no match", "no name is alike"],
    ]


def test_the_table_is_aligned_and_holds_no_control_characters(linkwalk):
    write("queries.csv", "name,note\nNA,\x1b[2J\n東京,b\n")
    assert linkwalk("match queries.csv --names names.csv").splitlines() == [
        "name  note  match_id  match_name  match_score  match_verdict  match_reason",
        f"NA    [2J   3         NA          1.0000       review         {PLACEHOLDER}",
        "東京  b               (no match)               no match       no name is alike",
    ]


def test_formulas_stay_text_and_signed_numbers_stay_numbers(linkwalk):
    write("queries.csv", "name,@a,b,c\n=SUM(A1),+1+1,-12.5,-x\n")
    header, row = rows(linkwalk("match queries.csv --names names.csv --format csv"))
    assert header[1] == "'@a"
    assert row[:7] == ["'=SUM(A1)", "'+1+1", "-12.5", "'-x", "5", "'=SUM(A1)", "1.0000"]


def test_a_column_of_an_earlier_run_is_not_overwritten(linkwalk):
    write("queries.csv", "name,match_id\nNA,old\n")
    header, row = rows(linkwalk("match queries.csv --names names.csv --format csv"))
    assert (header[1:3], row[1:3]) == (["match_id", "match_id_2"], ["old", "3"])


def test_a_workbook_is_matched_by_a_chosen_column(linkwalk):
    book = openpyxl.Workbook()
    for row in ["name", "Client"], ["NA", "socgen"]:
        book.active.append(row)
    book.save("queries.xlsx")
    assert matched_ids(linkwalk("match queries.xlsx --names names.csv --column client --format jsonl")) == [
        ["4"]
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [("--top 2", ["007", "2"]), ("--top 2 --type Person", ["2"]), ("--top 2 --min-score 1", [])],
)
def test_options_shape_the_answer(linkwalk, options, expected):
    assert (
        matched_ids(linkwalk(f"match queries.csv --names names.csv --format jsonl {options}"))[0] == expected
    )


def test_a_saved_index_stands_in_for_the_list(linkwalk):
    first = linkwalk("match queries.csv --names names.csv --save-index index --top 3")
    Path("names.csv").unlink()
    assert linkwalk("match queries.csv --index index --top 3") == first


def test_answers_are_written_before_the_file_is_read_to_its_end(linkwalk, capsys):
    write("queries.csv", "name,n\n" + "NA,1\n" * 1500 + "NA,1,stray\n")
    with pytest.raises(SystemExit, match="line 1502"):
        linkwalk("match queries.csv --names names.csv --format jsonl")
    assert matched_ids(capsys.readouterr().out) == [["3"]] * 1000


def test_output_is_utf_8_whatever_the_locale():
    write("queries.csv", "name\nsocgen\n")
    command = [sys.executable, "-c", "from linkwalk_cli.linkwalk import main; main()"]
    done = subprocess.run(
        [*command, "match", "queries.csv", "--names", "names.csv", "--format", "csv"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert done.stdout.decode().splitlines()[1:] == ["socgen,4,Société Générale,1.0000,safe,the same name"], (
        done.stderr
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "give one of --names"),
        ("--names names.csv --kb other", "give one of --names"),
        ("--names absent.csv", "absent.csv: cannot be read"),
        ("--names empty.csv", "holds no names"),
        ("--names names.csv --column client", "no header row with 'client'"),
        ("--names names.csv --type planet", "company, person, place"),
        ("--names names.csv --top 0", "top is 0"),
        ("--names names.csv --model absent", "not a saved model"),
        ("--names names.csv --save-index .", "choose a new folder"),
    ],
)
def test_a_mistake_is_explained(linkwalk, options, message):
    write("empty.csv", "id,name\n")
    with pytest.raises(SystemExit, match=message):
        linkwalk(f"match queries.csv {options}")


@pytest.mark.parametrize(
    ("options", "facts"),
    [
        ("", {"comparison": "gesd", "has_ranker": True}),
        (
            "--paper --window 0 --negatives 5 --sampling random --no-score --similarity cosine --seed 3",
            {"comparison": "cosine", "has_ranker": False, "window": 0},
        ),
    ],
)
@pytest.mark.extras
def test_a_trained_model_serves_the_match_command(linkwalk, options, facts):
    pytest.importorskip("torch", reason="needs the train extra")
    write("train.csv", "alias,id\nPhilip Morris Intl,007\nP. Moors,2\n")
    write("dev.csv", "alias,id\nSociete Generale SA,4\n")
    files = "--names names.csv --train train.csv --dev dev.csv --out model"
    assert linkwalk(f"train-matcher {files} --epochs 1 {options}") == ""
    assert json.loads(Path("model/model.json").read_text()).items() >= facts.items()
    output = linkwalk("match queries.csv --names names.csv --model model --format jsonl")
    assert matched_ids(output)[:2] == [["007"], ["3"]]
