"""Short requests share one reading of what is live, and still see every change that has been reported."""

import pytest

from linkwalk import Document, Linker, NotFound
from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j import catalog, leases
from linkwalk.kb.neo4j.connection import Transaction
from linkwalk.kb.neo4j.rules import correct
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import drop, load, titles, written


@pytest.mark.parametrize(("seconds", "readings"), [(0, 3), (1000, 1)])
def test_requests_ask_what_is_live_once_in_a_lease(sample, monkeypatch, seconds, readings):
    plain, queries = Transaction.rows, []

    def counting(transaction, query, *arguments, **parameters):
        queries.append(query)
        return plain(transaction, query, *arguments, **parameters)

    monkeypatch.setattr(leases, "SECONDS", seconds)
    monkeypatch.setattr(Transaction, "rows", counting)
    with Linker("sample") as linker:
        assert [titles(linker.link("We went to Rome.")) for _ in range(3)] == [["Rome"]] * 3
    assert queries.count("read/live_generation") == readings


class StoppedTime:
    """Time passes only while someone sleeps, so a lease ends only if a writer waits for that."""

    now = 0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def test_the_request_after_a_change_sees_it_however_late_its_lease_began(database, kb, tmp_path, monkeypatch):
    load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Ada Quill\n"))
    stopped = StoppedTime()
    monkeypatch.setattr(leases, "SECONDS", 1)
    for module in (leases, catalog):
        monkeypatch.setattr(module, "time", stopped)
    names = Document(mentions=["Ada Quill", "Corran Tools"])
    with Linker(kb) as linker:
        assert titles(linker.link(names)) == ["1", None]
        update_live(database, [written(tmp_path / "b.csv", "id,name\n2,Corran Tools\n")], None, kb)
        assert titles(linker.link(names)) == ["1", "2"]
        correct(database, kb, [Rule("ignore", "Ada Quill", "")])
        assert titles(linker.link(names)) == [None, "2"]
        drop(database, kb)
        with pytest.raises(NotFound):
            linker.link(names)
