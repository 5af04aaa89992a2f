"""Pages with more links than one transaction can delete."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from linkwalk import Linker, Neo4jSettings
from linkwalk.kb.neo4j.connection import Database
from linkwalk.kb.neo4j.private.server import PrivateServer
from linkwalk_loader.publishing import deleting
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import drop, load, query, ring, titles, written

LINKS = "MATCH ()-[link:LINKS_TO]->(:LinkwalkPages) RETURN count(link)"
HUB = """MATCH (hub:LinkwalkPages {name: $name}), (other:LinkwalkPages {name: 'town 4'})
UNWIND range(1, $links) AS n CALL (hub, other) { CREATE (hub)-[:LINKS_TO]->(other) } IN TRANSACTIONS OF 50000 ROWS"""


def test_no_transaction_deletes_more_than_a_batch_of_a_hubs_links(database, kb, tmp_path, monkeypatch):
    def counted(self, *arguments, **parameters):
        before = query(database, LINKS, generation)[0][0]
        rows = plain(self, *arguments, **parameters)
        gone.append(before - query(database, LINKS, generation)[0][0])
        return rows

    generation, _ = load(database, kb, ring(tmp_path / "hubs.nt", 5))
    for name in ("town 0", "town 1"):
        query(database, HUB, generation, name=name, links=250)
    gone, plain = [], Database.rows
    monkeypatch.setattr(deleting, "LINKS", 100)
    monkeypatch.setattr(Database, "rows", counted)
    update_live(
        database, [], written(tmp_path / "gone.csv", "id\nhttp://dbpedia.org/resource/Town_0\n"), kb, "en"
    )
    assert sum(gone) == 252
    drop(database, kb)
    assert (max(gone), sum(gone)) == (100, 505)


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_hubs_are_removed_and_dropped_under_a_1_gb_heap_while_requests_go_on(tmp_path, monkeypatch):
    def call():
        while not done.wait(0.2):
            answers.append(titles(linker.link("They left City 2.")))

    monkeypatch.setenv("LINKWALK_HEAP_MB", "1000")
    server, done, answers = PrivateServer(tmp_path), threading.Event(), []
    access = server.start()
    settings = Neo4jSettings(access.uri, password=access.password)
    try:
        with (
            Database(settings) as database,
            Linker("calm", neo4j=settings) as linker,
            ThreadPoolExecutor(1) as pool,
        ):
            load(database, "calm", ring(tmp_path / "calm.nt", 5, "City"))
            generation, _ = load(database, "hubs", ring(tmp_path / "hubs.nt", 5))
            for name, links in (("town 0", 60_000), ("town 1", 1_000_000)):
                query(database, HUB, generation, name=name, links=links)
            calls = pool.submit(call)
            try:
                gone = written(tmp_path / "gone.csv", "id\nhttp://dbpedia.org/resource/Town_0\n")
                update_live(database, [], gone, "hubs", "en")
                assert query(database, "MATCH ()-[link]->() RETURN count(link)") == [[1_000_000 + 3 + 5]]
                drop(database, "hubs")
            finally:
                done.set()
            calls.result()
            assert query(database, "MATCH ()-[link]->() RETURN count(link)") == [[5]]
            assert answers and all(answer == ["City_2"] for answer in answers)
    finally:
        server.stop()
