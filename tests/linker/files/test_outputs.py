import os

from linkwalk.files.outputs import replacing


def test_a_file_is_replaced_where_there_is_no_chown(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "chown", raising=False)
    path = tmp_path / "a.csv"
    path.write_text("old")
    with replacing(path) as file:
        file.write("new")
    assert path.read_text() == "new"
