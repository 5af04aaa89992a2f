"""Both promises, against the released commits: their programs keep working, and what they stored opens."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from benchmarks.release import RELEASES, source
from linkwalk import Document, Linker, Options
from linkwalk.matching import Matcher
from linkwalk.v1 import linkwalk_pb2
from linkwalk_loader.exports.archive import opened
from linkwalk_loader.exports.exporting import export_live
from linkwalk_loader.exports.restoring import restore
from linkwalk_loader.importing import import_sources
from linkwalk_loader.publishing.updating.update import roll_back, update_live
from tests.support.graphs import DBR, SAMPLE, drop, load, titles, written

KB = "released"
COMMANDS = {"linkwalk": "linkwalk_cli.linkwalk", "loader": "linkwalk_cli.loader"}
FIRST_COMMANDS = {"linkwalk": "linkwalk_server.cli", "loader": "linkwalk_loader.cli"}
TEXT = "Page played with Plant in Zeppelin."
BAND = ["Jimmy_Page", "Robert_Plant", "Led_Zeppelin"]
# The public names of each module. None stands for its `__all__`.
CORE = {"linkwalk": None, "linkwalk.matching": None, "linkwalk.tables": ["read_names"]}
EXTRAS = {
    "linkwalk.matching.training": None,
    "linkwalk.spacy": ["make_component"],
    "linkwalk.spark": ["link_dataframe"],
}
SURFACE = """
import importlib, inspect, json, sys, typer
from linkwalk.v1 import linkwalk_pb2

def parameters(function):
    try:
        listed = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [(parameter.name, parameter.kind.name, parameter.default is not parameter.empty) for parameter in listed]

def flags(name, command):
    yield from (f"{name} {flag}" for parameter in command.params for flag in parameter.opts if flag[0] == "-")
    for word, inner in getattr(command, "commands", {}).items():
        yield from [f"{name} {word}", *flags(f"{name} {word}", inner)]

calls = {}
for module, names in json.loads(sys.argv[1]).items():
    found = importlib.import_module(module)
    for name in names or found.__all__:
        calls[f"{module}.{name}"] = parameters(thing := getattr(found, name))
        for member in vars(thing) if inspect.isclass(thing) else ():
            if member[0] != "_":
                calls[f"{module}.{name}.{member}"] = parameters(getattr(thing, member))
apps = {name: importlib.import_module(module).app for name, module in zip(("linkwalk", "loader"), sys.argv[2:])}
print(json.dumps({
    "calls": calls,
    "flags": [flag for name, app in apps.items() for flag in flags(name, typer.main.get_command(app))],
    "proto": linkwalk_pb2.DESCRIPTOR.serialized_pb.hex(),
}))
"""


def python(script, *arguments, **variables):
    env = os.environ | variables
    done = subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, env=env)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.fixture(scope="module", params=RELEASES)
def release(request, tmp_path_factory):
    """Runs a script on a release's source, with today's dependencies."""
    try:
        source(folder := tmp_path_factory.mktemp("release"), request.param)
    except (subprocess.CalledProcessError, FileNotFoundError):
        pytest.skip("this checkout lacks the released commit")
    shutil.copytree(folder / "cypher", folder / "cli" / "linkwalk_cypher")
    path = os.pathsep.join(str(folder / name) for name in ("client", "linker", "loader", "server", "cli"))

    def run(script, *arguments):
        # Compiling would take minutes.
        return python(script, *arguments, PYTHONPATH=path, NUMBA_DISABLE_JIT="1")

    assert run("import linkwalk; print(linkwalk.__file__)").startswith(str(folder))
    run.number = RELEASES.index(request.param) + 1
    run.commands = FIRST_COMMANDS if run.number == 1 else COMMANDS
    return run


def command(release, name, *arguments):
    return release(f"from {release.commands[name]} import main; main()", *arguments)


def loader_steps(release, kb, *steps):
    """Runs several of a release's loader commands in one process."""
    script = """
import json, sys
from linkwalk_cli.loader import app
for arguments in json.loads(sys.argv[1]):
    app(arguments, standalone_mode=False)
"""
    release(script, json.dumps([[*map(str, step), "--kb", kb] for step in steps]))


@pytest.fixture(scope="module")
def stored(release, database):
    command(release, "loader", "import", SAMPLE, "--kb", KB, "--embedder", "fastrp")
    yield
    drop(database, KB)


def test_its_knowledge_base_opens_whole_and_takes_updates_and_a_rollback(
    stored, sample, database, linker, tmp_path
):
    counts = "entities", "redirects", "disambiguations", "links", "anchors", "abstracts"
    assert [getattr(linker.describe(kb=KB), name) for name in counts] == [
        getattr(sample, name) for name in counts
    ]
    assert titles(linker.link(TEXT, kb=KB)) == BAND
    assert linker.entities([f"{DBR}Led_Zep"], kb=KB) == linker.entities([f"{DBR}Led_Zep"])
    update_live(database, [written(tmp_path / "more.csv", "id,name\nq,Ada Quill\n")], None, KB)
    load(database, KB, SAMPLE)
    roll_back(database, KB)
    assert titles(linker.link(f"Ada Quill wrote that {TEXT}", kb=KB)) == ["q", *BAND]


def test_its_ranking_file_still_ranks(release, stored, tmp_path):
    mentions = [
        {"text": text, "uri": DBR + title}
        for text, title in zip(("Page", "Plant", "Zeppelin"), BAND, strict=True)
    ]
    gold = written(tmp_path / "gold.jsonl", f"{json.dumps({'text': TEXT, 'mentions': mentions})}\n" * 40)
    command(release, "linkwalk", "fit", gold, "--kb", KB, "--out", ranking := tmp_path / "ranking.json")
    assert json.loads(ranking.read_text())["format"] == release.number
    with Linker(KB, ranking=ranking) as linker:
        assert titles(linker.link(Document(TEXT, ["Page", "Plant", "Zeppelin"]), Options())) == BAND
        assert titles(linker.link(TEXT)) == BAND

    # A file that was ignored would give the same, so this one is made to prefer the least known entity.
    weights = json.loads(ranking.read_text())
    weights["weights"] |= {"pagerank": -500.0}
    with Linker(KB, ranking=written(ranking, json.dumps(weights))) as linker:
        assert titles(linker.link(Document(mentions=["Paris"]), Options(min_confidence=0))) != ["Paris"]


@pytest.mark.parametrize("release", RELEASES[1:], indirect=True)
def test_its_corrections_and_kept_updates_outlive_an_import(release, database, kb, linker, tmp_path):
    more = written(tmp_path / "more.csv", "id,name\nk,Kestrel Varga\n")
    rules = written(
        tmp_path / "rules.csv", f"action,name,entity\npin,The Old Band,{DBR}Led_Zeppelin\nignore,Rome,\n"
    )
    importing = ["import", SAMPLE, "--embedder", "fastrp"]
    loader_steps(release, kb, importing, ["import", more, "--update", "--keep"], ["correct", rules])
    asked = Document(mentions=["Kestrel Varga", "The Old Band", "Rome"])
    assert titles(linker.link(asked, kb=kb)) == ["k", "Led_Zeppelin", None]
    for _ in range(2):  # the second import reads what the first has migrated
        load(database, kb, SAMPLE)
        assert titles(linker.link(asked, kb=kb)) == ["k", "Led_Zeppelin", None]


@pytest.mark.parametrize("release", RELEASES[2:], indirect=True)
def test_its_export_opens_and_its_merges_and_rules_are_checked_and_leak_nothing(
    release, database, kb, linker, tmp_path
):
    names = written(tmp_path / "names.csv", "id,name\n1,Ada Quill\n2,A. Quill\n3,Corran Tools\n")
    header = "id,name,aliases,type,mentions,documents,example,nearest"
    new = written(tmp_path / "new.csv", f"{header}\nnew:bexby,Bexby,,,1,1,a secret of [Bexby],\n")
    steps = [
        ["import", names, "--embedder", "fastrp"],
        ["merge", written(tmp_path / "r.csv", "id,cluster,decision\n1,1,\n2,1,same\n")],
        ["import", new, "--update", "--keep"],
        ["correct", written(tmp_path / "rules.csv", "action,name,entity\npin,The Shop,3\n")],
        ["export", tmp_path / "old"],
    ]
    loader_steps(release, kb, *steps)
    drop(database, kb)
    restore(database, kb, tmp_path / "old")
    asked = Document(mentions=["A. Quill", "Bexby", "The Shop", "Corran Tools"])
    assert titles(linker.link(asked, kb=kb)) == ["1", "new:bexby", "3", "3"]
    export_live(database, kb, tmp_path / "new")
    with opened(tmp_path / "new") as archive:
        facts = str([update.change().facts.to_pylist() for update in archive.manifest.updates])
        assert "Bexby" in facts and "secret" not in facts
    written(names, "id,name\n1,Ada Quill\n2,Corran Tools\n3,Dunmere\n")
    import_sources(database, kb, {})
    assert titles(linker.link(asked, kb=kb))[1:] == ["new:bexby", None, "2"]


def test_its_matcher_index_opens_whole(release, tmp_path):
    names = written(
        tmp_path / "names.csv", "id,name,aliases,type\n1,Orrin Growth Fund IV,OGF,Fund\n2,Orrin Ltd,,Firm\n"
    )
    command(
        release,
        "linkwalk",
        "match",
        names,
        "--names",
        names,
        "--column",
        "name",
        "--save-index",
        tmp_path / "i",
    )
    matcher = Matcher.load(tmp_path / "i")
    assert [matches[0].id for matches in matcher.match(["Orrin Growth Fund 4", "OGF", "Orrin Limited"])] == [
        "1",
        "1",
        "2",
    ]
    assert matcher.types == {"fund", "firm"}


def test_its_client_works_with_todays_server(release, server):
    script = """
import json, sys, linkwalk
with linkwalk.Client(sys.argv[1]) as client:
    linked = client.link(sys.argv[2], linkwalk.Options(explain=True, alternatives=1))
    (streamed,) = client.link_many([linkwalk.Document(mentions=["Rome"])])
    others = client.candidates("Lyon")[0].uri, client.match(["Led Zep"])[0][0].id
    print(json.dumps([*(link.uri for link in (*linked.mentions, *streamed.mentions)), *others, client.describe().kb]))
"""
    found = [uri.removeprefix(DBR) for uri in json.loads(release(script, server.grpc, TEXT))]
    assert found == [*BAND, "Rome", "Lyon", "Led_Zeppelin", "sample"]


@cache
def todays_surface(modules):
    return json.loads(python(SURFACE, modules, *COMMANDS.values()))


@pytest.mark.parametrize(
    "modules", [CORE, pytest.param(EXTRAS, marks=pytest.mark.extras)], ids=["core", "extras"]
)
def test_every_name_argument_flag_and_field_that_it_offered_is_still_there(release, modules):
    if modules is EXTRAS and not all(map(find_spec, ("torch", "spacy", "pyspark"))):
        pytest.skip("needs all the extras")
    listed = json.dumps(modules)
    old, new = json.loads(release(SURFACE, listed, *release.commands.values())), todays_surface(listed)
    assert len(old["calls"]) > (100 if modules is CORE else 3) and len(old["flags"]) > 100
    assert set(old["flags"]) - set(new["flags"]) == set()
    # This method was for the linker alone, and no document showed it.
    old["calls"].pop("linkwalk.MemoryKnowledgeBase.starting_with", None)
    assert set(old["calls"]) - set(new["calls"]) == set()
    for name, before in old["calls"].items():
        now = new["calls"][name]
        in_order = [parameter[0] for parameter in before if parameter[1] != "KEYWORD_ONLY"]
        assert [parameter[0] for parameter in now if parameter[1] != "KEYWORD_ONLY"][
            : len(in_order)
        ] == in_order, name
        assert {parameter[0] for parameter in before} <= {parameter[0] for parameter in now}, name
        assert {parameter[0] for parameter in now if not parameter[2]} <= {
            parameter[0] for parameter in before if not parameter[2]
        }, name

    def contract(serialised):
        file = FileDescriptorProto.FromString(serialised)
        parts = [(message.name, field) for message in file.message_type for field in message.field]
        parts += [(service.name, method) for service in file.service for method in service.method]
        return {(name, part.SerializeToString()) for name, part in parts}

    assert contract(bytes.fromhex(old["proto"])) <= contract(linkwalk_pb2.DESCRIPTOR.serialized_pb)
