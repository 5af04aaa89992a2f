"""What an import leaves in Neo4j."""

import numpy as np
import pytest

from linkwalk import Document, InvalidInput, SetupError
from linkwalk_loader import estimate
from tests.support.graphs import DBO, DBR, LABEL, label, load, parts, query, ring, titles, triple, written
from tests.support.processes import run

DUMP = "".join(
    [
        label("Zürich", "Zürich"),
        label("Zürich", "Zurigo", "it"),
        label("Bern_(city)", "Bern (city)"),
        label("Alone", "Alone"),
        label("Geneva", "Geneva"),
        label("Category:Cities", "Cities"),
        triple("Z%C3%BCrich", "wikiPageWikiLink", "Berne"),
        triple("Bern_(city)", "twinCity", "Zürich"),
        triple("Berne", "wikiPageRedirects", "Bern_(city)"),
        triple("Zürich", "wikiPageWikiLink", "Category:Cities"),
        triple("Zürich", "thumbnail", "File:Lake.jpg"),
        triple("Zürich", "lake", "Lake_Zürich"),
        f'<{DBR}Zürich> <http://dbpedia.org/property/rival> "Geneva"@en .\n',
        f"<{DBR}Zürich> <http://xmlns.com/foaf/0.1/homepage> <http://example.org/zurich> .\n",
        f"<{DBR}Zürich> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{DBO}City> .\n",
        f'<{DBR}Zürich> <{LABEL.replace("label", "comment")}> "A Swiss city."@en .\n',
        f'<{DBR}Berne> <{DBO}wikiPageWikiLinkText> "the federal city"@en .\n' * 2,
        "this line is broken\n",
    ]
)


@pytest.fixture
def dump(tmp_path):
    return written(tmp_path / "anything.nt", DUMP)


def embeddings(database, generation):
    rows = query(database, "MATCH (e:LinkwalkPages:LinkwalkEntity) RETURN e.label, e.embedding", generation)
    return {name: packed and np.frombuffer(packed, "<f4") for name, packed in rows}


def test_the_graph_is_cleaned_and_ranked(database, kb, linker, dump):
    generation, _ = load(database, kb, dump)
    links = query(database, "MATCH (a:LinkwalkPages)-[:LINKS_TO]->(b) RETURN a.label, b.label", generation)
    assert sorted(map(sorted, links)) == [
        ["Bern (city)", "Zürich"],
        ["Geneva", "Zürich"],
        ["Lake Zürich", "Zürich"],
    ]
    ranks = dict(
        query(database, "MATCH (e:LinkwalkPages:LinkwalkEntity) RETURN e.name, e.pagerank", generation)
    )
    hub = 0.15 * (1 + 3 * 0.85) / (1 - 0.85**2)  # the fixed point of a star with three leaves
    leaves = dict.fromkeys(("bern", "geneva", "lake zurich"), 0.15 + 0.85 * hub / 3)
    assert ranks == pytest.approx({"zurich": hub, "alone": 0.15, **leaves}, abs=2e-3)
    (entity,) = linker.entities([f"{DBR}Z%C3%BCrich"], kb=kb)
    assert (entity.uri, entity.abstract) == (f"{DBR}Zürich", "A Swiss city.")
    assert entity.types == ("City", "Place", "PopulatedPlace", "Settlement")
    assert [candidate.label for candidate in linker.candidates("The Federal City", kb=kb)] == ["Bern (city)"]
    assert linker.candidates("Zurigo", kb=kb)[0].path == ("Zurigo", "Zürich")


def test_the_summary_says_what_was_loaded_and_skipped(kb, dump):
    lines = [" ".join(line.split()) for line in run("loader", "import", dump, "--kb", kb).stdout.splitlines()]
    expected = {
        "5 entities",
        "3 links",
        "1 broken lines",
        "2 Category, File and Template pages",
        "1 addresses outside the graph",
    }
    assert expected <= set(lines)
    assert any(line.startswith(f"{dump}:19: ") for line in lines)


def halves(graph, settings, advance):
    return np.full((len(graph.pages), settings.dimensions), 0.5)


@pytest.mark.parametrize("embedder", ["deepwalk", "gensim", "fastrp", f"{__name__}:halves"])
def test_each_embedder_gives_linked_entities_a_vector(database, kb, dump, embedder):
    found = embeddings(database, load(database, kb, dump, embedder=embedder)[0])
    assert found.pop("Alone") is None
    assert all(len(vector) == 16 and np.linalg.norm(vector) > 0 for vector in found.values())


def test_vectors_come_from_a_word2vec_file(database, kb, dump, tmp_path):
    vectors = written(
        tmp_path / "vectors.txt", f"3 2\n{DBR}Z%C3%BCrich 1 2\nENTITY/Geneva 3 4\nelsewhere 5 6\n"
    )
    found = embeddings(database, load(database, kb, dump, vectors=vectors)[0])
    assert {name: list(value) for name, value in found.items() if value is not None} == {
        "Zürich": [1, 2],
        "Geneva": [3, 4],
    }


def test_a_list_and_its_edges_are_a_knowledge_base(database, kb, linker, tmp_path):
    names = "ID;Name;Aliases;Type\n007;Acme Tools Inc;Acme|ATI;Company\n2;Acme Foods Ltd;Acme;Company\n"
    names += "3;Ada Quill;;Person\nNA;Bo Reyes;;Person\n"
    load(
        database,
        kb,
        written(tmp_path / "names.csv", names),
        written(tmp_path / "edges.tsv", "source\ttarget\n3\t007\nNA\t2\n"),
    )
    assert titles(linker.link(Document(mentions=["Acme", "Ada Quill"]), kb=kb)) == ["007", "3"]
    assert titles(linker.link(Document(mentions=["Acme", "Bo Reyes"]), kb=kb)) == ["2", "NA"]
    assert [match.id for match in linker.match(["A.T.I."], top=1, type="organization", kb=kb)[0]] == ["007"]
    matched = run(
        "linkwalk", "match", written(tmp_path / "q.csv", "name\nAcme Tool\n"), "--kb", kb, "--format", "csv"
    )
    assert "007,Acme Tools Inc" in matched.stdout


def test_a_failed_import_leaves_the_live_generation(database, kb, tmp_path):
    live, _ = load(database, kb, ring(tmp_path / "ten.nt", 10))
    failures = {
        "no usable triple": written(tmp_path / "empty.nt", ""),
        "truncated": written(tmp_path / "cut.nt.bz2", "BZh91AY"),
        "no such file": tmp_path / "absent.nt",
        "from 10 to 4 entities; pass --force": ring(tmp_path / "four.nt", 4),
    }
    for cause, source in failures.items():
        with pytest.raises(InvalidInput, match=cause):
            load(database, kb, source)
    assert parts(database, kb) == {live.id: "live"}
    assert load(database, kb, tmp_path / "four.nt", force=True)[0].entities == 4


def test_an_import_that_will_not_fit_is_refused_with_the_figures(database, kb, tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "machine_memory", lambda: 10**8)
    with pytest.raises(
        SetupError, match=r"needs about 0.7 GB of memory \(0.1 GB available\); lower --dimensions"
    ):
        load(database, kb, ring(tmp_path / "large.nt", 20_000), dimensions=4096)
    assert parts(database, kb) == {}


def test_real_dbpedia_files_import(database, kb, linker, data):
    generation, report = load(database, kb, data / "dbpedia-samples", embedder="fastrp")
    assert generation.entities > 8000 and generation.links > 10_000
    assert report.skipped["Category, File and Template pages"] > 1000
    assert linker.candidates("Bruges", kb=kb)[0].uri.endswith("/Bruges")


def entity_labels(database, generation):
    return {
        name
        for (name,) in query(database, "MATCH (e:LinkwalkPages:LinkwalkEntity) RETURN e.label", generation)
    }


def test_only_articles_of_a_release_are_entities(database, kb, tmp_path):
    towns = [f"Town_{n}" for n in range(1000)]
    lines = [label(town, town) + triple(town, "wikiPageWikiLink", "Town_0") for town in towns]
    lines += [
        triple("Town_1", "wikiPageWikiLink", other) for other in ("Red_link", "Portal:Music", "Wikt:bond")
    ]
    lines += [label("Cities", "Cities"), triple("Cities", "wikiPageRedirects", "Category:Cities")]
    lines += [f'<{DBR}Red_link> <{DBO}wikiPageWikiLinkText> "red"@en .\n']
    generation, report = load(database, kb, written(tmp_path / "a.nt", "".join(lines)), embedder="fastrp")
    assert entity_labels(database, generation) == set(towns)
    assert report.skipped["link targets with no article"] == 1


def test_a_list_keeps_the_first_name_of_an_id_and_its_types_in_any_spelling(database, kb, linker, tmp_path):
    names = "id,name,type\n1,Zenith Tools Inc,ORG\n1,Acme,\n2,Ada Quill,person\n"
    generation, _ = load(database, kb, written(tmp_path / "names.csv", names))
    assert entity_labels(database, generation) == {"Zenith Tools Inc", "Ada Quill"}
    assert linker.entities(["2"], kb=kb)[0].types == ("Person",)
    for kind in ("ORG", "organisation"):
        assert linker.match(["Acme"], type=kind, kb=kb)[0][0].id == "1"


def test_a_bad_vectors_file_is_the_error_and_nothing_goes_live(database, kb, dump, tmp_path):
    with pytest.raises(InvalidInput, match="not in word2vec format"):
        load(database, kb, dump, vectors=written(tmp_path / "vectors.txt", "no vectors here\n"))
    assert "live" not in parts(database, kb).values()


def test_a_users_type_is_not_taken_for_the_dbpedia_class_of_that_name(database, kb, linker, tmp_path):
    names = written(tmp_path / "names.csv", "id,name,type\n1,Resnet,Model\n2,Orders,Stream\n3,Riga,City\n")
    theirs = f"<{DBR}Twiggy> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{DBO}Model> .\n"
    load(database, kb, names, written(tmp_path / "a.nt", theirs))
    assert [entity.types for entity in linker.entities(["1", "2", "3", f"{DBR}Twiggy"], kb=kb)] == [
        ("Model",),
        ("Stream",),
        ("City", "Place", "PopulatedPlace", "Settlement"),
        ("Model", "Person"),
    ]


@pytest.mark.parametrize("repeats", [1, 2])
def test_anchor_texts_that_never_repeat_are_warned_of(database, kb, tmp_path, repeats):
    lines = [f'<{DBR}Town_{n}> <{DBO}wikiPageWikiLinkText> "town {n}"@en .\n' for n in range(30)]
    _, report = load(database, kb, written(tmp_path / "a.nt", "".join(lines + lines[: repeats - 1])))
    assert any("no anchor text is repeated" in warning for warning in report.warnings) == (repeats == 1)
