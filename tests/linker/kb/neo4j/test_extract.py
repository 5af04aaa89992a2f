import os
import shutil

import pytest

from linkwalk import Client, Document, Linker, Options
from linkwalk.runtime.home import home
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import DBR, SAMPLE, drop, load, written
from tests.support.processes import running_server, wait_until

NAMES = ["Page", "Plant", "Paris", "Ada Quill", "Quil", "The Quill", "Led Zep", "Rome", "Lyon"]

pytestmark = pytest.mark.own_generations


def folder_of(generation):
    (folder,) = home().glob(f"extracts/*/{generation.id}-*")
    return folder


def answers(kb, text="Page played with Plant in Zeppelin."):
    with Linker(kb) as linker:
        return linker.link(text).mentions


def test_an_extract_that_updates_have_patched_answers_as_one_that_is_read_anew(
    database, kb, tmp_path, patching
):
    def candidates():
        with Linker(kb) as linker:
            linked = linker.link(Document(mentions=NAMES), Options(details=True))
            found = [
                {
                    (candidate.uri, candidate.similarity, candidate.path)
                    for candidate in linker.candidates(name)
                    if candidate.similarity > 0.6
                }
                for name in NAMES
            ]
        return [(link.uri, link.types, link.description) for link in linked.mentions], found

    generation, _ = load(database, kb, SAMPLE)
    before = candidates()
    added = written(
        tmp_path / "a.csv", f"id,name,aliases,type\nq,Ada Quill,The Quill|Page,Person\n{DBR}Lyon,Lyons,,\n"
    )
    update_live(database, [added], None, kb)
    update_live(database, [], written(tmp_path / "r.csv", f"id,alias\n{DBR}Rome,\n{DBR}Larry_Page,\n"), kb)
    patched = candidates()
    (folder,) = home().glob(f"extracts/*/{generation.id}-*")
    assert (folder / "patch").exists()
    shutil.rmtree(folder)
    assert before != patched == candidates()


def test_the_extracts_of_deleted_generations_go_too(database, kb, tmp_path):
    ids = [load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n"))[0].id for _ in range(3)]
    assert [any(home().glob(f"extracts/*/{generation_id}-*")) for generation_id in ids] == [False, True, True]


def test_a_patch_renews_the_neighbours_of_a_removed_entity(database, kb, tmp_path, patching):
    names = written(tmp_path / "a.csv", "id,name\n1,Aldwick\n2,Bexby\n3,Corran\n")
    generation, _ = load(database, kb, names, written(tmp_path / "e.csv", "source,target\n1,2\n1,3\n"))
    update_live(database, [], written(tmp_path / "r.csv", "id\n3\n"), kb)
    with Linker(kb) as own_linker, own_linker.request() as request:
        assert request.kb.entities.links(request.kb.entities_at(["1", "2"])).tolist() == [1, 1]
    assert (folder_of(generation) / "patch").exists()


DAMAGES = {
    "truncated": lambda folder: os.truncate(folder / "pages.by_key.keys", 80),
    "emptied": lambda folder: (folder / "entities.vector").write_bytes(b""),
    "deleted": lambda folder: (folder / "entities.label").unlink(),
    "overwritten": lambda folder: (folder / "pages.key").write_bytes(
        bytes((folder / "pages.key").stat().st_size)
    ),
    "manifest": lambda folder: os.truncate(folder / "manifest.json", 100),
}


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_extract_is_read_anew(sample, database, damage, monkeypatch, tmp_path):
    expected = answers("sample")
    shutil.copytree(home() / "extracts", tmp_path / "extracts")
    monkeypatch.setenv("LINKWALK_HOME", str(tmp_path))
    damage(folder_of(sample) / "base")
    with Linker("sample", neo4j=database.settings) as linker:
        assert linker.link("Page played with Plant in Zeppelin.").mentions == expected


def test_two_homes_give_one_answer_after_an_update(database, kb, tmp_path, monkeypatch):
    load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Acme Corporation\n2,Hank Scorpio\n"))
    terms = ["kidney stone", "heart attack", "hay fever", "skin rash", "back pain", "hair loss", "dry eye"]
    update_live(
        database, [written(tmp_path / "b.csv", "id,name\n" + "".join(f"{t},{t}\n" for t in terms))], None, kb
    )
    text = "Hank Scorpio of Acme Corporation has kidney stones and hay fever."
    here = answers(kb, text)
    monkeypatch.setenv("LINKWALK_HOME", str(tmp_path))
    with Linker(kb, neo4j=database.settings) as linker:
        assert (linker.describe().holds, linker.link(text).mentions) == ("names", here)


def test_a_replicas_extracts_are_private_and_go_with_their_knowledge_base(
    neo4j, database, kb, sample, tmp_path
):
    generation, _ = load(database, kb, written(tmp_path / "a.csv", "id,name\n1,Aldwick\n"))
    (tmp_path / "extracts").mkdir(mode=0o755)
    env = {"NEO4J_URI": neo4j.uri, "NEO4J_PASSWORD": neo4j.password, "LINKWALK_HOME": str(tmp_path)}
    with running_server("--kb", "sample", env=env) as server, Client(server.grpc) as client:
        client.link("Aldwick", kb=kb)
        assert (tmp_path / "extracts").stat().st_mode & 0o777 == 0o700
        assert any(tmp_path.glob(f"extracts/*/{generation.id}-*"))
        drop(database, kb)
        wait_until(lambda: not any(tmp_path.glob(f"extracts/*/{generation.id}-*")))
