"""Installs the released commit beside the checkout, so that it can be run as a peer."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from linkwalk.kb.neo4j.connection import Database
from linkwalk.runtime.home import downloads

RELEASES = ("7d185cb", "4079163", "c4f254f")
COMMIT = RELEASES[-1]


def release_programs():
    """The folder of its `python`, `linkwalk` and `loader`. LINKWALK_RELEASE names one that is installed already."""
    if given := os.environ.get("LINKWALK_RELEASE"):
        return Path(given)
    folder = downloads() / f"release-{COMMIT}"
    if not (folder / "installed").exists():
        shutil.rmtree(folder, ignore_errors=True)
        source(folder)
        subprocess.run([sys.executable, "-m", "venv", folder / ".venv"], check=True)
        install = [folder / ".venv/bin/pip", "install", "--quiet", "--constraint", "constraints.txt", "."]
        subprocess.run(install, cwd=folder, check=True)
        (folder / "installed").touch()
    return folder / ".venv/bin"


def release_environment():
    """The same Neo4j, and a home of its own, since today's linkwalk deletes extracts of the release's format."""
    with Database() as database:
        settings = database.settings
    return {
        "LINKWALK_HOME": str(downloads() / f"release-{COMMIT}-home"),
        "NEO4J_URI": settings.uri,
        "NEO4J_USERNAME": settings.username,
        "NEO4J_PASSWORD": settings.password,
    }


def source(folder, commit=COMMIT):
    """Unpack a commit's files from git."""
    archive = subprocess.run(
        ["git", "archive", commit], cwd=Path(__file__).parents[1], check=True, capture_output=True
    )
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
