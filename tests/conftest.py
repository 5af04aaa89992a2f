"""One real Neo4j with GDS for the whole run, with the demo's sample imported as `sample`."""

import os
import secrets
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from linkwalk import Client, Linker
from linkwalk.kb.neo4j.connection import Database
from linkwalk.runtime.home import downloads
from tests.support.graphs import SAMPLE, drop, load
from tests.support.in_memory import in_memory
from tests.support.neo4j_server import neo4j_server
from tests.support.processes import running_server

JAVA_FLAGS = (
    # These JVMs are too short-lived to repay full optimisation, and the quick compiler's default cache is too small.
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m "
    # The jars have been checked against their digests.
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote "
    "-XX:MetaspaceSize=512m -XX:+UseTransparentHugePages"
)

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """Start the longest file first, so that no worker is left alone with it at the end."""
    items.sort(key=lambda item: item.path.name != "test_release.py")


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


@pytest.fixture
def kb(database):
    """The name of a knowledge base for one test."""
    name = f"test_{secrets.token_hex(4)}"
    yield name
    drop(database, name)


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
