"""Which knowledge base answers a call that names none. It takes a Neo4j of its own, to start empty."""

import pytest

from linkwalk import Client, Linker, NotFound
from linkwalk.store.connection import Database
from tests.support.graphs import load, ring
from tests.support.neo4j_server import neo4j_server
from tests.support.processes import running_server, wait_until


@pytest.fixture
def empty_database(tmp_path, monkeypatch):
    monkeypatch.setenv("LINKWALK_HOME", str(tmp_path / "home"))
    with neo4j_server() as neo4j:
        for name, value in neo4j.environment.items():
            monkeypatch.setenv(name, value)
        with Database() as database:
            yield database


def test_a_second_knowledge_base_takes_over_only_if_it_is_named_default(empty_database, tmp_path):
    towns = ring(tmp_path / "towns.nt", 5)
    with running_server() as server, Client(server.grpc) as client, Linker() as linker:
        load(empty_database, "towns", towns)
        wait_until(lambda: server.events("ready"))
        assert linker.describe().kb == "towns"

        load(empty_database, "another", towns)
        assert client.link("Town 1").kb == linker.describe().kb == "towns"
        with Linker() as newcomer, pytest.raises(NotFound, match="pick one of: another, towns"):
            newcomer.describe()

        load(empty_database, "default", towns)
        assert client.link("Town 1").kb == linker.describe().kb == "default"
