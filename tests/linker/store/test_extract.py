import shutil

from linkwalk import Document, Linker, Options
from linkwalk.runtime.home import home
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import DBR, SAMPLE, load, written

NAMES = ["Page", "Plant", "Paris", "Ada Quill", "Quil", "The Quill", "Led Zep", "Rome", "Lyon"]


def test_an_extract_that_updates_have_patched_answers_as_one_that_is_read_anew(database, kb, tmp_path):
    def candidates():
        with Linker(kb) as linker:
            linked = linker.link(Document(mentions=NAMES), Options(details=True))
            found = [
                {
                    (one.uri, one.similarity, one.path)
                    for one in linker.candidates(name)
                    if one.similarity > 0.6
                }
                for name in NAMES
            ]
        return [(one.uri, one.types, one.description) for one in linked.mentions], found

    generation, _ = load(database, kb, SAMPLE)
    before = candidates()
    added = written(
        tmp_path / "a.csv", f"id,name,aliases,type\nq,Ada Quill,The Quill|Page,Person\n{DBR}Lyon,Lyons,,\n"
    )
    update_live(database, [added], None, kb)
    update_live(database, [], written(tmp_path / "r.csv", f"id,alias\n{DBR}Rome,\n{DBR}Larry_Page,\n"), kb)
    patched = candidates()
    (folder,) = home().glob(f"extracts/*/{generation.id}-*")
    assert any(folder.glob("patch-2-*"))
    shutil.rmtree(folder)
    assert before != patched == candidates()


def test_the_extracts_of_deleted_generations_go_too(database, kb, tmp_path):
    ids = [load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n"))[0].id for _ in range(3)]
    assert [any(home().glob(f"extracts/*/{one}-*")) for one in ids] == [False, True, True]
