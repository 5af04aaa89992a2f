from linkwalk.linking.engine import Engine
from linkwalk.store import formal_names
from tests.support.graphs import load, written


def test_a_request_on_the_old_generation_does_not_evict_the_new_index(database, kb, tmp_path, monkeypatch):
    built, read = [], formal_names.formal_names
    monkeypatch.setattr(
        formal_names, "formal_names", lambda *given: built.append(given[1].id) or read(*given)
    )
    load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n"))
    with Engine(kb) as engine, engine.session() as old:
        new, _ = load(database, kb, written(tmp_path / "a.csv", "id,name\n2,Aldwick\n"))
        for session in (None, old, None):
            with engine.session() as fresh:
                assert (session or fresh).match(["Aldwick"], 1)[0][0].id == "2"
    assert built == [new.id]


def test_a_knowledge_base_is_matched_on_the_columns_that_the_loader_kept(database, kb, client, tmp_path):
    load(database, kb, written(tmp_path / "a.csv", "id,name,Country\n1,Banco Ribera,ES\n2,Banco Ribera,PT\n"))
    found = client.match(["Banco Ribera"] * 2, top=1, on=[{"country": "PT"}, {}], kb=kb)
    assert [(its[0].id, its[0].verdict) for its in found] == [("2", "safe"), ("1", "review")]
