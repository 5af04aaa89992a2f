"""One real Neo4j with GDS for the whole run, with the demo's sample imported as `sample`."""

import gc
import os
import secrets
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from linkwalk import Client, Linker
from linkwalk.kb.neo4j import extracts
from linkwalk.kb.neo4j.connection import Database
from linkwalk.runtime.home import downloads
from tests.support.graphs import SAMPLE, load
from tests.support.in_memory import in_memory
from tests.support.neo4j_server import neo4j_server
from tests.support.processes import running_server
from tests.support.spare_generations import SpareGenerations

JAVA_FLAGS = (
    # Their lives are too short to repay full optimisation, and the quick compiler's default cache is too small.
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:MetaspaceSize=512m "
    # The jars have been checked against their digests.
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote "
    # Page faults are slow on virtual machines. Only Linux has this flag.
    "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages"
)
# The files that mostly wait go first, beside the longest. A restart goes last, since Neo4j is slow for a while after.
TURNS = {"test_faults.py": -3, "test_release.py": -2, "test_overload.py": -1, "test_restart.py": 1}

gc.set_threshold(100_000)  # as the command does, since the libraries and Numba's compiler leave a large heap
settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: TURNS.get(item.path.name, 0))


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test sees the user's home, server or tokens. Only downloads are shared."""
    shared = downloads()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "LINKWALK_")) and name not in (
                "LINKWALK_DATA",
                "LINKWALK_MAVEN_MIRROR",
            ):
                patch.delenv(name)
        patch.setenv("LINKWALK_DOWNLOADS", str(shared))
        patch.setenv("LINKWALK_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("JAVA_TOOL_OPTIONS", JAVA_FLAGS)
        yield patch


@pytest.fixture(scope="session")
def neo4j(_own_environment):
    with neo4j_server() as server:
        for name, value in server.environment.items():
            _own_environment.setenv(name, value)
        yield server


@pytest.fixture(scope="session")
def database(neo4j):
    with Database() as database:
        yield database


@pytest.fixture(scope="session")
def sample(database):
    return load(database, "sample", SAMPLE, dimensions=160)[0]


@pytest.fixture(scope="session")
def linker(sample):
    with Linker("sample") as linker:
        yield linker


@pytest.fixture(scope="session")
def sample_in_memory():
    return in_memory(SAMPLE, dimensions=160, name="sample")


@pytest.fixture(scope="session")
def _spare_generations(database):
    return SpareGenerations(database)


@pytest.fixture
def kb(_spare_generations, request):
    """The name of a knowledge base for one test."""
    name = f"test_{secrets.token_hex(4)}"
    with nullcontext() if request.node.get_closest_marker("own_generations") else _spare_generations.in_use():
        yield name
    _spare_generations.clear(name)


@pytest.fixture
def patching(monkeypatch):
    """Patches even a small extract."""
    monkeypatch.setattr(extracts, "UNPATCHED_NODES", 0)
    monkeypatch.setattr(extracts, "PATCH_SHARE", 1)


@pytest.fixture(scope="session")
def server(sample):
    with running_server("--kb", "sample", workers=2) as server:
        yield server


@pytest.fixture(scope="session")
def client(server):
    with Client(server.grpc) as client:
        yield client


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("LINKWALK_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("LINKWALK_DATA does not name the folder of public data")
    return Path(folder).resolve()
