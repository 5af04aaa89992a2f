import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from linkwalk.matching import Matcher, MatcherModel
from linkwalk_client.errors import InvalidInput, SetupError

QUERIES = ["Philip Morris", "MIT", "socgen", "Tolkien"]


@pytest.fixture
def copy(format_1, tmp_path):
    return shutil.copytree(format_1, tmp_path / "copy")


def edit(manifest, **changes):
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


def test_format_1_ranks_as_when_it_was_saved(format_1, model, names):
    recorded = json.loads((format_1 / "answers.json").read_text())
    for matcher in Matcher.load(format_1 / "index", model), Matcher(names, model):
        for query, expected in recorded.items():
            found = matcher.match([query], len(expected), min_score=0)[0]
            assert [(match.id, match.name) for match in found] == [
                (match["id"], match["name"]) for match in expected
            ]


def test_matching_needs_neither_pytorch_nor_onnx(format_1):
    script = """
import sys
sys.modules["torch"] = sys.modules["onnx"] = None
from linkwalk import SetupError
from linkwalk.matching import Matcher
from linkwalk.matching import MatcherModel
print(Matcher.load("index", MatcherModel.load("model")).match(["Philip Morris"])[0][0].id)
try:
    import linkwalk.matching.training
except SetupError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=format_1, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found, refusal = done.stdout.splitlines()
    assert found == "pm"
    assert "linkwalk[train]" in refusal


@pytest.mark.parametrize("saved_with_model", [False, True])
@pytest.mark.parametrize("opened_with_model", [False, True])
def test_a_saved_index_answers_like_a_new_one(names, model, tmp_path, saved_with_model, opened_with_model):
    Matcher(names, model if saved_with_model else None).save(tmp_path / "index")
    used = model if opened_with_model else None
    opened, new = Matcher.load(tmp_path / "index", used), Matcher(names, used)
    for name_type in None, "company":
        assert opened.match(QUERIES, 3, 0, name_type) == new.match(QUERIES, 3, 0, name_type)


def test_saving_replaces_an_index_and_nothing_else(untrained, names, tmp_path):
    untrained.save(tmp_path / "index")
    Matcher(names[:2]).save(tmp_path / "index")
    assert len(Matcher.load(tmp_path / "index")) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["index"]
    (tmp_path / "index" / "notes.txt").write_text("mine")
    with pytest.raises(InvalidInput, match="choose a new folder"):
        untrained.save(tmp_path / "index")
    assert (tmp_path / "index" / "notes.txt").read_text() == "mine"


def test_a_failed_save_leaves_the_earlier_index(untrained, names, tmp_path, monkeypatch):
    def disk_full(*_, **__):
        raise OSError("disk full")

    untrained.save(tmp_path / "index")
    monkeypatch.setattr(np, "savez", disk_full)
    with pytest.raises(OSError, match="disk full"):
        Matcher(names[:2]).save(tmp_path / "index")
    assert len(Matcher.load(tmp_path / "index")) == len(names)


@pytest.mark.parametrize(
    ("changes", "message"), [({"format": 99}, "newer linkwalk"), ({"normalisation": 0}, "older way")]
)
def test_a_folder_of_another_version_is_refused(copy, changes, message):
    edit(copy / "model" / "model.json", **changes)
    with pytest.raises(SetupError, match=message):
        MatcherModel.load(copy / "model")


@pytest.mark.parametrize(
    "file",
    [
        "model/model.json", "model/encoder.onnx", "model/ranker.npz",
        "index/index.json", "index/names.json", "index/index.npz", "index/vectors.npz",
    ],
)  # fmt: skip
def test_a_cut_file_is_reported_as_damage(copy, file, names, model):
    Matcher(names, model).save(copy / "index")
    (copy / file).write_bytes((copy / file).read_bytes()[:40])
    with pytest.raises(SetupError, match="damaged"):
        Matcher.load(copy / "index", MatcherModel.load(copy / "model"))


def test_a_ranker_of_the_wrong_shape_is_refused(copy):
    with np.load(copy / "model" / "ranker.npz") as stored:
        arrays = dict(stored)
    np.savez(copy / "model" / "ranker.npz", **arrays | {"second": arrays["second"][:5]})
    with pytest.raises(SetupError, match="damaged"):
        MatcherModel.load(copy / "model")


def test_a_pickle_is_never_loaded(copy):
    np.savez(copy / "model" / "ranker.npz", first=np.array([{}], dtype=object))
    with pytest.raises(SetupError, match="allow_pickle"):
        MatcherModel.load(copy / "model")


def test_an_index_is_not_taken_for_a_model(format_1):
    with pytest.raises(InvalidInput, match="not a saved model"):
        MatcherModel.load(format_1 / "index")
