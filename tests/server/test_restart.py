import pytest
import requests

from linkwalk import Unavailable
from tests.support.graphs import titles
from tests.support.processes import health, wait_until


def test_the_server_outlives_a_restart_of_neo4j(neo4j, server, client):
    neo4j.stop()
    try:
        with pytest.raises(Unavailable, match="Neo4j does not answer"):
            client.link("Rome")
        wait_until(lambda: health(server) == "NOT_SERVING")
        assert health(server, "liveness") == "SERVING"
        assert [requests.get(f"{server.http}/{path}").status_code for path in ("readyz", "healthz")] == [
            503,
            200,
        ]
    finally:
        neo4j.start()
    wait_until(lambda: health(server) == "SERVING", 120)
    assert all(titles(linked) == ["Rome"] for linked in client.link_many(["Rome"] * 20))
