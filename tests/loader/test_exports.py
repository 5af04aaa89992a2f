import json
import shutil
import stat
import zipfile
from io import BytesIO
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from linkwalk import InvalidInput, Options, SetupError
from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.rules import correct, stored_rules
from linkwalk.kb.neo4j.stored_model import has_model, store_model
from linkwalk.models.ranking import shipped_model
from linkwalk_loader.exports.archive import MANIFEST
from linkwalk_loader.exports.exporting import export_live
from linkwalk_loader.exports.restoring import restore
from linkwalk_loader.importing import import_sources
from linkwalk_loader.publishing.updating.stored import kept_updates
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import DBR, LABEL, SAMPLE, drop, load, parts, titles, written
from tests.support.processes import run

TEXT = "Page played with Plant in Zeppelin. Mercury met Ada Quill in Paris, and Armstrong saw The Airship."


@pytest.fixture(scope="module")
def exported(database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    load(database, "exported", Path(shutil.copy(SAMPLE, folder)))
    update_live(database, [written(folder / "a.csv", "id,name\nq,Ada Quill\n")], None, "exported", keep=True)
    correct(database, "exported", [Rule("pin", "The Airship", f"{DBR}Led_Zeppelin")])
    store_model(database, "exported", shipped_model())
    export_live(database, "exported", folder / "any name")
    yield folder / "any name"
    drop(database, "exported")


def test_an_export_links_identically_and_keeps_the_users_work(database, kb, linker, exported):
    assert "is live" in run("loader", "import", exported, "--kb", kb).stdout
    options = Options(alternatives=3, details=True, explain=True)
    assert linker.link(TEXT, options, kb=kb).mentions == linker.link(TEXT, options, kb="exported").mentions
    assert stored_rules(database, kb) == stored_rules(database, "exported") and has_model(database, kb)
    import_sources(database, kb, {})
    assert {"q", "Led_Zeppelin"} <= set(titles(linker.link("We saw Ada Quill and The Airship.", kb=kb)))
    correct(database, kb, [Rule("ignore", "Paris", "")])
    with pytest.raises(InvalidInput, match="has rules that the export lacks"):
        restore(database, kb, exported)


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-3000] + bytes(9) + data[-2991:]]
)
def test_a_damaged_export_changes_nothing(database, kb, exported, tmp_path, damage):
    (tmp_path / "a").write_bytes(damage(exported.read_bytes()))
    with pytest.raises(InvalidInput, match="damaged"):
        restore(database, kb, tmp_path / "a")
    assert not parts(database, kb)


@pytest.mark.parametrize("part", ["format", "rules_format"])
def test_a_newer_export_changes_nothing(database, kb, exported, tmp_path, part):
    with zipfile.ZipFile(exported) as old, zipfile.ZipFile(tmp_path / "a", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, json.dumps(json.loads(content) | {part: 99}) if name == MANIFEST else content)
    with pytest.raises(SetupError, match="upgrade linkwalk"):
        restore(database, kb, tmp_path / "a")
    assert not parts(database, kb)


def test_an_export_whose_encoder_is_missing_changes_nothing(database, kb, exported, tmp_path):
    with zipfile.ZipFile(exported) as old, zipfile.ZipFile(tmp_path / "a", "w") as new:
        manifest = json.loads(old.read(MANIFEST))
        manifest["generation"]["encoder"] = str(tmp_path)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == MANIFEST else old.read(name))
    with pytest.raises(SetupError, match="cannot load the encoder"):
        restore(database, kb, tmp_path / "a")
    assert not parts(database, kb)


def test_an_export_replaces_no_other_file(database, exported, tmp_path):
    with pytest.raises(InvalidInput, match="an earlier export"):
        export_live(database, "exported", written(tmp_path / "names.csv", "id,name\n"))


def test_an_export_and_a_kept_update_hold_no_private_text_and_no_path(database, kb, tmp_path):
    load(database, kb, written(tmp_path / "names.csv", "id,name\n1,Aldwick\n2,Corran\n"))
    sources = [
        written(tmp_path / "new.csv", "id,name,example\nnew:ada_quill,Ada Quill,[Ada Quill] has a secret\n"),
        written(
            tmp_path / "more.ttl", f'<{DBR}Bexby> <{LABEL}> "Bexby"; <urn:x:note> "a secret" . # secret\n'
        ),
    ]
    update_live(database, sources, None, kb, keep=True)
    (update,) = kept_updates(database, kb)
    stored = str(update.change().facts.to_pylist())
    assert "Ada Quill" in stored and "Bexby" in stored and "secret" not in stored
    assert zipfile.ZipFile(BytesIO(update.files)).namelist() == ["rows.json", "facts.parquet"]
    export_live(database, kb, path := tmp_path / "export")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with zipfile.ZipFile(path) as archive:
        assert str(tmp_path) not in archive.read(MANIFEST).decode()
        assert "secret" not in str(pq.read_table(archive.open("nodes.parquet")).to_pylist())
    (tmp_path / "backups").mkdir()
    restore(database, kb, path.rename(tmp_path / "backups/export"))
    assert import_sources(database, kb, {})[0].entities == 4
