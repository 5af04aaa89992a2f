"""What becomes of updates and rules at a refresh, a rollback and a drop."""

import pytest

from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.rules import correct, stored_rules
from linkwalk_loader.publishing.updating.stored import kept_updates
from linkwalk_loader.publishing.updating.update import roll_back, update_live
from tests.support.graphs import load, parts, written
from tests.support.processes import one_line_error, run

NAMES = "id,name\n1,Aldwick\n2,Bexby\n3,Corran\n"


@pytest.fixture
def refresh(database, kb, tmp_path):
    return lambda names=NAMES: load(database, kb, written(tmp_path / "names.csv", names))[1]


@pytest.fixture
def update(database, kb, tmp_path):
    return lambda rows, **how: update_live(database, [written(tmp_path / "more.csv", rows)], None, kb, **how)


@pytest.fixture
def present(linker, kb):
    return lambda: [entity.uri for entity in linker.entities(list("123456"), kb=kb) if entity]


@pytest.mark.parametrize(
    "rows", ["id,name,aliases\n3,Corran,Corrie\n4,Dunmere,\n", "id,name,parents\n4,Dunmere,3\n"]
)
def test_a_kept_update_brings_back_its_own_entities_and_none_that_the_source_deleted(
    refresh, update, present, rows
):
    refresh()
    update(rows, keep=True)
    report = refresh(NAMES.replace("3,Corran\n", ""))
    assert present() == ["1", "2", "4"]
    assert "3 (Corran)" in report.warnings[0]


def test_a_kept_alias_waits_for_its_entity_to_return(refresh, update, present, linker, kb):
    refresh()
    update("id,name,aliases\n3,Corran,Zembla\n", keep=True)
    refresh(NAMES.replace("3,Corran\n", ""))
    assert present() == ["1", "2"]
    refresh()
    assert linker.candidates("Zembla", kb=kb)[0].uri == "3"


def test_a_rollback_undoes_an_import_and_no_update(database, kb, refresh, update, present):
    refresh()
    update("id,name\n6,Fenwick\n")
    refresh(f"{NAMES}4,Dunmere\n")
    update("id,name\n5,Eskdale\n")
    roll_back(database, kb)
    assert present() == ["1", "2", "3", "5", "6"]
    roll_back(database, kb)
    assert present() == ["1", "2", "3", "4", "5"]
    assert kept_updates(database, kb) == []
    refresh()
    assert present() == ["1", "2", "3"]


def test_a_drop_takes_rules_and_kept_updates_only_when_told_to(database, kb, refresh, update):
    refresh()
    update("id,name\n4,Dunmere\n", keep=True)
    correct(database, kb, [Rule("ignore", "Home", ""), Rule("block", "", "1")])
    assert "2 rules and 1 kept update" in one_line_error("loader", "drop", "--kb", kb)
    assert len(stored_rules(database, kb)[0]) == 2
    assert "with 2 rules and 1 kept update" in run("loader", "drop", "--kb", kb, "--force").stdout
    assert not parts(database, kb) and not kept_updates(database, kb)
