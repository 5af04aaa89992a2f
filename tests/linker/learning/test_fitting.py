import json

import pytest

from linkwalk import Document, Linker, Options
from tests.support.graphs import DBR, titles, written
from tests.support.processes import one_line_error, run

CONTRARY = {
    "Paris": "Paris_(mythology)",
    "Nirvana": "Nirvana_(band)",
    "Kashmir": "Kashmir_(song)",
    "Venus": "Venus_(mythology)",
}


def gold_file(path, repeats):
    lines = [
        json.dumps({"mentions": [{"text": name, "uri": DBR + title}]}) for name, title in CONTRARY.items()
    ]
    return written(path, "\n".join(lines * repeats))


def test_refitting_learns_a_users_own_conventions(linker, tmp_path):
    run(
        "linkwalk",
        "fit",
        gold_file(tmp_path / "gold.jsonl", 8),
        "--kb",
        "sample",
        "--out",
        tmp_path / "own.json",
    )
    document = Document(mentions=["Mars"])
    assert titles(linker.link(document, Options(min_confidence=0))) == ["Mars"]
    with Linker("sample", ranking=tmp_path / "own.json") as refitted:
        assert titles(refitted.link(document)) == ["Mars_(mythology)"]


@pytest.mark.parametrize(
    ("out", "cause"), [("own.json", "only 4 gold entities"), ("gold.jsonl", "not be one of the gold")]
)
def test_a_refused_fit_writes_nothing(sample, tmp_path, out, cause):
    gold = gold_file(tmp_path / "gold.jsonl", 1)
    before = gold.read_text()
    assert cause in one_line_error("linkwalk", "fit", gold, "--kb", "sample", "--out", tmp_path / out)
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]
