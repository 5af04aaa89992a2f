import pytest

from linkwalk import Document, InvalidInput, Options
from linkwalk.kb.neo4j.rules import correct, stored_rules
from linkwalk_loader.publishing.corrections import read_corrections
from linkwalk_loader.publishing.updating.update import roll_back, update_live
from tests.support.graphs import DBR, SAMPLE, load, titles, written
from tests.support.processes import run
from tests.support.terms import TERMS

NAMES = "id,name\n1,Aldwick\n2,Bexby\n3,Corran\n"


@pytest.fixture
def rules(database, kb, tmp_path):
    def store(rows, remove=False):
        path = written(tmp_path / "rules.csv", f"action,name,entity\n{rows}\n")
        read = read_corrections(path)
        return correct(database, kb, *(([], read) if remove else (read, []))).rules

    return store


def test_rules_show_at_once_steer_the_others_and_can_be_removed(database, kb, client, rules):
    load(database, kb, SAMPLE, dimensions=160)
    band, every = Document(mentions=["Page", "Plant", "Zeppelin"]), Options(min_confidence=0, explain=True)
    before = titles(client.link(band, every, kb=kb))
    rules(f"PIN,Page,{DBR}Larry_Page\nignore,Rome,\nblock,,{DBR}Paris\npin,Nice (a town),{DBR}Lyon")
    for name, title in (("Nice (a town)", "Lyon"), ("Nice", "Nice")):
        assert titles(client.link(Document(mentions=[name]), every, kb=kb)) == [title]
    assert "ignores" in client.link("We left Rome for Lyon.", every, kb=kb).mentions[0].explanation.note
    pinned = client.link(band, every, kb=kb).mentions
    assert (pinned[0].uri, pinned[0].confidence) == (f"{DBR}Larry_Page", 1)
    assert "correction" in pinned[0].explanation.note
    assert all(support.label != "Jimmy Page" for support in pinned[1].explanation.supported_by)
    assert titles(client.link("We left Rome for Lyon.", kb=kb)) == ["Lyon"]
    assert titles(client.link(Document(mentions=["Paris"]), every, kb=kb))[0].startswith("Paris")
    assert "Paris" not in titles(client.link(Document(mentions=["Paris"]), every, kb=kb))
    assert len(rules(f"pin,page,{DBR}Larry_Page", remove=True)) == 3
    assert titles(client.link(band, every, kb=kb)) == before == ["Jimmy_Page", "Robert_Plant", "Led_Zeppelin"]


def test_rules_outlive_refreshes_and_one_whose_entity_has_gone_is_reported(
    database, kb, linker, rules, tmp_path
):
    load(database, kb, written(tmp_path / "names.csv", NAMES))
    rules("pin,the old port,3\npin,Bex,2")
    refresh = run("loader", "import", written(tmp_path / "names.csv", NAMES.replace("3,", "4,")), "--kb", kb)
    assert "the rule to pin 'the old port' does nothing" in refresh.stderr
    assert titles(linker.link("From Bex we went to the old port.", kb=kb)) == ["2"]
    roll_back(database, kb)
    assert titles(linker.link("From Bex we went to the old port.", kb=kb)) == ["2", "3"]
    assert run("loader", "correct", "--kb", kb).stdout.split("\n")[1:3] == ["pin,the old port,3", "pin,Bex,2"]


def test_a_bad_file_changes_no_rule(database, kb, rules, tmp_path):
    load(database, kb, written(tmp_path / "names.csv", NAMES))
    before = rules("pin,Ald,1")
    for rows, cause in [
        ("pin,Bex,2\npin,Cor,99", "'99' is no entity"),
        ("pin,Bex,2\nignore,BEX,", "lines 2 and 3"),
        ("link,Bex,2", "not pin, ignore, block or block-branch"),
        ("pin,Bex,", "needs the entity"),
        ("block,,1", "both blocked and pinned"),
        (",Bex,2", "no row has an action"),
    ]:
        with pytest.raises(InvalidInput, match=cause):
            rules(rows)
    assert stored_rules(database, kb) == (before, [])


def test_only_an_update_that_is_kept_outlives_a_refresh(database, kb, linker, tmp_path):
    load(database, kb, names := written(tmp_path / "names.csv", NAMES))
    for row, keep in (("4,Dunmere", True), ("5,Elston", False)):
        update_live(
            database, [more := written(tmp_path / "more.csv", f"id,name\n{row}\n")], None, kb, keep=keep
        )
    more.unlink()
    load(database, kb, names)
    assert [entity and entity.label for entity in linker.entities(["4", "5"], kb=kb)] == ["Dunmere", None]
    (listed,) = run("loader", "updates", "--kb", kb).stdout.splitlines()
    assert run("loader", "updates", "--kb", kb, "--forget", listed.split()[0]).stdout == ""
    load(database, kb, names)
    assert linker.entities(["4"], kb=kb) == [None]


def test_a_pin_of_a_qualified_name_leaves_the_bare_name_beside_it_alone(database, kb, linker, rules):
    load(database, kb, SAMPLE, dimensions=160)
    rules(f"pin,Nice (a town),{DBR}Lyon")
    both = Document(mentions=["Nice (a town)", "Nice"])
    assert titles(linker.link(both, Options(min_confidence=0), kb=kb)) == ["Lyon", "Nice"]


def test_two_names_alone_settle_each_other(linker):
    both = Document(mentions=["Page", "Plant"])
    assert titles(linker.link(both, Options(min_confidence=0))) == ["Jimmy_Page", "Robert_Plant"]


def test_a_blocked_branch_hides_all_below_it(database, kb, linker, rules, tmp_path):
    load(database, kb, written(tmp_path / "terms.csv", TERMS))
    rules("Block branch,,rate")
    asked = Document(mentions=["Abnormal heart rate", "Decreased heart rate", "Dry skin"])
    assert {"rate", "slow", "skin"} & set(titles(linker.link(asked, kb=kb))) == {"skin"}
