import json

import pytest
from pynif import NIFCollection

from tests.support.graphs import DBR, drop, written
from tests.support.processes import one_line_error, run

SAMPLE = "--kb", "sample"


def test_the_demo_resolves_each_name_in_more_than_one_way(database):
    try:
        lines = [
            line.split() for line in run("linkwalk", "demo").stdout.splitlines() if line.startswith("  ")
        ]
    finally:
        drop(database, "demo")
    *lines, stranger = lines
    assert "Jordan" in stranger and not stranger[-1].startswith(DBR)
    meanings = {name: [line[-1].removeprefix(DBR) for line in lines if line[0] == name] for name, *_ in lines}
    assert all(line[-1].startswith(DBR) for line in lines)
    assert meanings["Page"] == ["Jimmy_Page", "Larry_Page"]
    assert meanings["Zeppelin"] == ["Led_Zeppelin", "Zeppelin"]
    assert meanings["Paris"] == ["Paris_(mythology)", "Paris"]
    assert meanings["Mercury"] == ["Freddie_Mercury", "Mercury_(planet)"]
    assert meanings["Jordan"] == ["Michael_Jordan", "Jordan"]


def test_piped_text_gives_a_table_with_reasons(sample):
    shown = run("linkwalk", "link", *SAMPLE, "--explain", stdin="Page played with Plant in Zeppelin\n").stdout
    assert shown.split()[:3] == ["Page", "Jimmy", "Page"]
    assert "path: Page > Jimmy Page" in shown and "in the graph: " in shown


@pytest.mark.parametrize("remote", [False, True])
def test_lines_keep_their_order_and_a_bad_one_is_named(server, remote):
    lines = '{"id": 1, "mentions": ["Rome"]}\n{oops\n'
    lines += '{"id": "c", "text": "a", "mentions": [{"start": 0, "end": 4}]}\n{"text": "東京"}\n'
    done = run("linkwalk", "link", *(("--server", server.grpc) if remote else SAMPLE), stdin=lines, status=1)
    first, second, third, fourth = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["mentions"][0]["uri"], fourth["mentions"][0]["label"]) == (
        1,
        f"{DBR}Rome",
        "Tokyo",
    )
    assert "not JSON" in second["error"] and "past the text" in third["error"]
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == [
        "line 2",
        "line 3, document c",
        "error",
    ]


def test_nif_goes_out_and_comes_back_in(sample):
    turtle = run("linkwalk", "link", *SAMPLE, "--format", "nif", stdin="From Lyon to Rome").stdout
    again = run("linkwalk", "link", *SAMPLE, stdin=turtle.replace("Lyon", "Nice")).stdout
    (context,) = NIFCollection.loads(again, format="turtle").contexts
    assert sorted(phrase.taIdentRef for phrase in context.phrases) == [f"{DBR}Nice", f"{DBR}Rome"]


def test_candidates_show_their_paths(server):
    lines = run(
        "linkwalk", "candidates", "Paris", "--server", server.grpc, "--type", "place", "--format", "jsonl"
    ).stdout
    assert [json.loads(line)["path"] for line in lines.splitlines()] == [
        ["Paris"], ["Paris (disambiguation)", "Paris, Texas"], ["Notre-Dame de Paris"]
    ]  # fmt: skip


def test_evaluate_prints_accuracy_and_time(sample, tmp_path):
    mentions = [
        {"text": "Rome", "uri": f"{DBR}Rome"},
        {"text": "Lyon", "uri": f"{DBR}Nice"},
        {"text": "Qzxvw", "uri": None},
    ]
    gold = written(tmp_path / "news.jsonl", json.dumps({"mentions": mentions}))
    titles, row, _, stages, _ = (
        line.split() for line in run("linkwalk", "evaluate", gold, *SAMPLE).stdout.splitlines()
    )
    figures = dict(zip(titles[2:], row[1:], strict=True))
    assert (figures["micro"], figures["F1"], figures["accuracy_nil"]) == ("50.0", "50.0", "66.7")
    assert {"lookup", "scoring", "optimisation", "total"} <= set(stages)


@pytest.mark.parametrize(("setting", "cause"), [("k=3", "give NAME=VALUE"), ("steps=many", "steps: 'many'")])
def test_a_bad_option_is_refused_before_anything_starts(setting, cause):
    assert cause in one_line_error("linkwalk", "link", "--set", setting)


def test_tables_are_utf_8_whatever_the_locale(sample):
    printed = run("linkwalk", "candidates", "Zurich", "--kb", "sample", env={"PYTHONIOENCODING": "ascii"})
    assert "Zürich" in printed.stdout
