import shutil
import subprocess

import pytest

from tests.support.graphs import load, parts, ring
from tests.support.processes import program

# A small file system that only this one command sees.
ON_A_SMALL_DISK = 'mount -t tmpfs -o size="$1" none "$2" && export LINKWALK_HOME="$2" && shift 2 && exec "$@"'


@pytest.mark.parametrize(("size", "flags"), [("64k", []), ("64k", ["--force"]), ("4m", ["--force"])])
def test_a_full_disk_is_one_line_and_loses_nothing(neo4j, database, kb, tmp_path, monkeypatch, size, flags):
    if (
        not shutil.which("unshare")
        or subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", tmp_path]).returncode
    ):
        pytest.skip("this machine allows no private mount to fill")
    live, _ = load(database, kb, ring(tmp_path / "old.nt", 5))
    (tmp_path / "small").mkdir()
    monkeypatch.setenv("NEO4J_URI", neo4j.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j.password)
    importing = [
        program("loader"),
        "import",
        ring(tmp_path / "new.nt", 10_000),
        "--kb",
        kb,
        "--epochs",
        "1",
        *flags,
    ]
    command = ["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh", size, tmp_path / "small", *importing]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    last = done.stderr.splitlines()[-1]
    assert last.startswith("error: ") and "LINKWALK_HOME" in last
    assert parts(database, kb)[live.id] == "live"
