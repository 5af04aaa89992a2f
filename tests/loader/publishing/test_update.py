import sys

import numpy as np
import pytest

from linkwalk import Document, InvalidInput, Mention
from linkwalk_loader.publishing.generations import Generations, locked
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import DBO, DBR, load, query, titles, triple, written
from tests.support.processes import run

NAMES = "id,name,aliases,type\n1,Acme Tools,Acme|Toolco,Company\n2,Borealis,,Company\n3,Ada Quill,,Person\n4,Corvid,,\n"
COUNTS = """MATCH (n:LinkwalkPages) RETURN sum(toInteger(n:LinkwalkEntity)), sum(toInteger(n:LinkwalkRedirect)),
            sum(COUNT { (n)-[:LINKS_TO]->() })"""


@pytest.fixture
def update(database, kb, tmp_path):
    load(
        database,
        kb,
        written(tmp_path / "names.csv", NAMES),
        written(tmp_path / "e.csv", "source,target\n1,3\n2,3\n2,4\n"),
    )

    def update(removals=None, **sources):
        paths = [written(tmp_path / name.replace("_", "."), text) for name, text in sources.items()]
        generation, _ = update_live(
            database, paths, removals and written(tmp_path / "gone.csv", removals), kb, "en"
        )
        assert query(database, COUNTS, generation) == [
            [generation.entities, generation.redirects, generation.links]
        ]
        return generation

    return update


def test_a_new_entity_is_linked_at_once_with_its_neighbours_embedding(database, kb, client, update):
    assert titles(client.link(Document(mentions=["Dynamo Works"]), kb=kb)) == [None]  # now cached
    assert client.match(["Dynamo"], kb=kb) == [[]]
    generation = update(
        new_csv="id,name,type\n5,Dynamo Works,Company\n6,Eider,\n", links_csv="source,target\n5,1\n5,4\n6,5\n"
    )
    assert titles(client.link(Document(mentions=[Mention("Dynamo Works", type="organisation")]), kb=kb)) == [
        "5"
    ]
    assert client.match(["Dynamo Work"], kb=kb)[0][0].id == "5"
    rows = query(
        database, "MATCH (e:LinkwalkPages:LinkwalkEntity) RETURN e.uri, e.pagerank, e.embedding", generation
    )
    ranks, vectors = {row[0]: row[1] for row in rows}, {row[0]: np.frombuffer(row[2], "<f4") for row in rows}
    assert ranks["5"] == pytest.approx(0.15 + 0.85 * (ranks["1"] / 2 + ranks["4"] / 2 + 0.15))
    assert vectors["5"] == pytest.approx((vectors["1"] + vectors["4"]) / 2)
    assert vectors["6"] == pytest.approx(vectors["5"])
    assert (generation.revision, generation.entities, generation.links) == (1, 6, 6)


def test_a_change_keeps_what_it_does_not_name_and_repeats_harmlessly(kb, linker, update):
    for _ in range(2):
        generation = update(
            new_csv="id,name,aliases\n1,Zenith Tools,Zenco|Acme\n", links_csv="source,target\n3,1\n"
        )
    assert (generation.entities, generation.redirects, generation.links) == (4, 3, 3)
    assert {linker.candidates(name, kb=kb)[0].label for name in ("Zenith Tools", "Zenco", "Toolco")} == {
        "Zenith Tools"
    }
    changed, linked_to = linker.entities(["1", "3"], kb=kb)
    assert ("Company" in changed.types, linked_to.label) == (True, "Ada Quill")


def test_entities_aliases_and_links_are_removed(kb, linker, update):
    assert linker.candidates("Toolco", kb=kb)[0].similarity == 1
    generation = update("id,alias,target\n1,toolco,\n3,,2\n4,,\n")
    assert (generation.entities, generation.redirects, generation.links) == (3, 1, 1)
    assert titles(linker.link(Document(mentions=["Toolco", "Corvid", "Acme"]), kb=kb)) == [None, None, "1"]
    assert update("id\n1\n").redirects == 0


@pytest.mark.parametrize(
    ("removals", "cause"),
    [
        ("id\n1\n9\n", "'9' is no id"),
        ("id,alias\n4,\n1,Nope\n", "no alias 'Nope'"),
        ("id\n1\n2\n3\n4\n", "empty"),
    ],
)
def test_a_refused_update_changes_nothing(kb, linker, update, removals, cause):
    with pytest.raises(InvalidInput, match=cause):
        update(removals)
    assert linker.describe(kb=kb).revision == 0
    assert None not in linker.entities(["1", "2", "3", "4"], kb=kb)


def test_triples_update_too_and_an_entity_can_be_merged_into_another(database, kb, linker, tmp_path):
    first = triple("Bombay", "country", "India") + triple("Bharat", "wikiPageRedirects", "India")
    load(database, kb, written(tmp_path / "a.nt", first))
    change = triple("Bombay", "wikiPageRedirects", "Mumbai") + triple("Mumbai", "country", "Bharat")
    change += f'<{DBR}Mumbai> <{DBO}wikiPageWikiLinkText> "Maximum City"@en .\n' + triple(
        "M", "wikiPageDisambiguates", "Mumbai"
    )
    source = written(tmp_path / "b.nt", change)
    with pytest.raises(InvalidInput, match="unless --remove lists it"):
        update_live(database, [source], None, kb, "en")
    run(
        "loader",
        "import",
        source,
        "--update",
        "--remove",
        written(tmp_path / "gone.csv", f"id\n{DBR}Bombay\n"),
        "--kb",
        kb,
    )
    assert {linker.candidates(name, kb=kb)[0].label for name in ("Bombay", "Maximum City", "M")} == {"Mumbai"}
    about = linker.describe(kb=kb)
    assert (about.entities, about.redirects, about.disambiguations, about.links, about.anchors) == (
        2,
        2,
        1,
        1,
        1,
    )


def test_an_alias_that_is_also_the_end_of_the_uri_is_added(database, kb, linker, tmp_path):
    line = '<http://example.org/IBM> <http://www.w3.org/2004/02/skos/core#{}Label> "{}" .\n'
    load(database, kb, written(tmp_path / "a.nt", line.format("pref", "Big Blue")))
    update_live(database, [written(tmp_path / "b.nt", line.format("alt", "IBM"))], None, kb, "en")
    assert linker.candidates("IBM", kb=kb)[0].path == ("IBM", "Big Blue")


def test_only_the_alias_that_is_named_goes_and_a_preview_changes_nothing(kb, linker, update, tmp_path):
    update(new_csv="id,name,aliases\n2,Borealis,Bor (EU)|Bor (Asia)|B.O.R.\n")
    with pytest.raises(InvalidInput, match=r"no alias 'Bor', only 'B.O.R.', 'Bor \(Asia\)'"):
        update("id,alias\n2,Bor\n")
    with pytest.raises(InvalidInput, match=r"no alias 'Acme\.', only 'Acme'"):
        update("id,alias\n1,Acme.\n")
    command = (
        "import",
        "--update",
        "--kb",
        kb,
        "--remove",
        written(tmp_path / "r.csv", "id,alias\n2,bor (eu)\n1,\n"),
    )
    went = "  the alias 'Bor (EU)' of 2 (Borealis)\n  1 (Acme Tools), with 2 other names and 1 links\n"
    assert f"Would remove\n{went}" in run("loader", *command, "--dry-run").stdout
    assert linker.describe(kb=kb).redirects == 5
    assert (
        "2  redirects (-3)" in (summary := run("loader", *command).stdout) and f"Removed\n{went}" in summary
    )
    assert linker.describe(kb=kb).redirects == 2


def test_the_next_loader_finishes_an_update_whose_loader_died(database, kb, linker, update, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Generations, "settle", lambda *_: sys.exit())
        update("id\n1\n")
    assert titles(linker.link(Document(mentions=["Acme Tools", "Ada Quill"]), kb=kb)) == [None, "3"]
    with locked(database, kb) as generations:
        assert generations.live().settled
        assert query(database, "MATCH (n:LinkwalkPages:LinkwalkRemoved) RETURN n", generations.live()) == []


def test_a_live_parent_keeps_its_types_and_hands_down_its_ancestors(kb, linker, update):
    update(new_csv="id,name,parents\n5,Corvid Labs,4\n")
    update(new_csv="id,name,parents\n6,Corvid Optics,5\n7,Acme Rentals,1\n")
    assert [set(entity.types) for entity in linker.entities(["5", "6", "1", "7"], kb=kb)] == [
        {"Corvid", "Corvid Labs"},
        {"Corvid", "Corvid Labs"},
        {"Company", "Organisation", "Acme Tools"},
        {"Acme Tools"},
    ]
