"""Decisions that were made on ids, once the source renames its rows or numbers them anew."""

import pytest

from linkwalk import Document, InvalidInput
from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.rules import correct, stored_rules
from linkwalk_loader.publishing.corrections import read_corrections
from linkwalk_loader.publishing.updating.update import roll_back, update_live
from tests.support.graphs import load, titles, written

NAMES = "id,name,same_as\n1,Ada Quill,urn:a\n2,A. Quill,urn:b\n3,Corran Tools,\n4,Dunmere,\n"
REVIEWED = "id,name,cluster,decision\n1,Ada Quill,1,\n2,A. Quill,1,same\n"


@pytest.fixture
def refresh(database, kb, tmp_path):
    return lambda names: load(database, kb, written(tmp_path / "names.csv", names))[1]


@pytest.fixture
def linked(linker, kb):
    return lambda *names: titles(linker.link(Document(mentions=names), kb=kb))


def test_a_merge_and_a_pin_follow_a_new_name_and_stop_at_a_new_numbering(
    database, kb, linker, refresh, linked, tmp_path
):
    refresh(NAMES)
    _, report = update_live(database, [], None, kb, merges=written(tmp_path / "r.csv", REVIEWED), keep=True)
    assert report.removed == ["2 (A. Quill), which is now another name of 1 (Ada Quill)"]
    assert linker.entities(["1"], kb=kb)[0].same_as == ("urn:a", "urn:b")
    correct(database, kb, [Rule("pin", "The Boss", "2"), Rule("block", "", "4")])

    assert refresh(NAMES.replace("Ada Quill", "Ada Holm").replace("Dunmere", "Eskdale")).warnings == []
    assert linked("A. Quill", "The Boss", "Eskdale") == ["1", "1", None]

    # The duplicate's row is deleted, so each later row takes the id of the one before.
    shifted = "id,name\n1,Ada Holm\n2,Corran Tools\n3,Eskdale\n4,Fenwick\n"
    for _ in range(2):
        assert "2 is no longer 'A. Quill', but 'Corran Tools'" in refresh(shifted).warnings[0]
        assert linked("Corran Tools", "The Boss", "Fenwick") == ["2", None, "4"]
    assert "4 is no longer 'Eskdale', but 'Fenwick'" in stored_rules(database, kb)[1][1]

    refresh("id,name\n1,Ada Holm\n2,A. Quill\n3,Corran Tools\n4,Eskdale\n")
    assert linked("A. Quill", "The Boss", "Eskdale") == ["1", "1", None]
    roll_back(database, kb)
    assert linked("The Boss", "Fenwick") == [None, "4"]


def test_a_kept_update_changes_no_row_that_has_taken_one_of_its_ids(database, kb, refresh, linked, tmp_path):
    refresh(NAMES)
    more = written(tmp_path / "more.csv", "id,name,aliases\n3,Corran Tools,Zembla\n5,Orla Whitcombe,\n")
    update_live(database, [more], written(tmp_path / "less.csv", "id\n4\n"), kb, keep=True)
    correct(database, kb, [Rule("pin", "The Chair", "5")])
    refresh("id,name\n1,Bexby\n2,Ada Quill\n3,A. Quill\n4,Corran Tools\n5,Dunmere\n")
    assert linked("A. Quill", "Corran Tools", "Dunmere", "Zembla", "The Chair") == ["3", "4", "5", None, None]


def test_a_reviewed_file_is_refused_by_a_knowledge_base_with_other_names(
    database, kb, refresh, linked, tmp_path
):
    refresh("id,name\n001,Ada Quill\n002,A. Quill\n1,Bexby\n3,Corran Tools\n")
    other = written(tmp_path / "other.csv", "id,name,cluster,decision\n1,Bexby,1,\n3,Bexbey,1,same\n")
    with pytest.raises(InvalidInput, match="3 is no longer 'Bexbey', but 'Corran Tools'"):
        update_live(database, [], None, kb, merges=other)
    for rows in (
        "action,name,entity,label\npin,Bex,3,Bexby\n",
        "action,name,entity\npin,Bex,Bexby <3>\n",
        "action,name,entity,label,alternatives\npin,Bex,3,Bexley,Bexley <7> | Bexby <3>\n",
    ):
        with pytest.raises(InvalidInput, match="3 is no longer 'Bexby', but 'Corran Tools'"):
            correct(database, kb, read_corrections(written(tmp_path / "rules.csv", rows)))

    typed_over = "action,name,entity,label,alternatives\npin,Bex,3,Bexby,Bexby <1>\n"
    correct(database, kb, read_corrections(written(tmp_path / "rules.csv", typed_over)))
    without_zeros = REVIEWED.replace("cluster,", "cluster,best_name,").replace(",1,", ",1,Ada Quill,")
    update_live(database, [], None, kb, merges=written(tmp_path / "r.csv", without_zeros))
    assert linked("Bex", "A. Quill", "Bexby") == ["3", "001", "1"]
