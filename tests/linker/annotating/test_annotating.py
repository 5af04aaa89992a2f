"""`linkwalk annotate` on a model-written film graph."""

import csv
import re
from functools import partial
from importlib.resources import files
from pathlib import Path

import pytest

from linkwalk import InvalidInput, Linker, Options
from linkwalk.annotating import annotator as annotating
from linkwalk.annotating.store import Job, Store
from linkwalk.kb.corrections import Rule
from linkwalk.kb.neo4j.rules import correct
from linkwalk_loader.importing import import_sources
from linkwalk_loader.publishing.updating.update import update_live
from tests.support.graphs import DBR, load, query
from tests.support.processes import run

# The label and the property of the texts would end a query that took them for Cypher.
LABEL, PROPERTY = "Note`) DETACH DELETE text //\\u0060", "te}xt`"
FILMS = """
CREATE (a:Star {code: 1, name: 'Ada Quill'}), (b:Star {code: 2, name: 'Boris Marlock'}),
    (f:Picture {code: 1, title: 'Harbour Lights'}), (a)-[:IN]->(f), (b)-[:IN]->(f)
WITH b UNWIND range(0, size($texts) - 1) AS n
CREATE (text:Review:$($label) {n: n}) SET text[$property] = $texts[n]
WITH b, text WHERE text.n = 0
CREATE (text)-[:MENTIONS {by: 'hand'}]->(b)
"""
TEXTS = ["🎬 We saw Ada Quill in Harbour Lights.", "We met Boris Marlock.", "It rained."]
WRITTEN = """MATCH (text:Review)-[m:LINKWALK_MENTIONS]->(entity) WHERE m.linkwalk IS NOT NULL
RETURN text.n, m.text, coalesce(entity.title, entity.name) ORDER BY text.n, m.start"""
OWN = """MATCH (n) WHERE n:Star OR n:Picture OR n:Review OR n:LinkwalkAnnotated OR n:LinkwalkResource
RETURN elementId(n), properties(n), labels(n), [(n)-[r]->() | properties(r)] ORDER BY elementId(n)"""
FIRST = [
    [0, "Ada Quill", "Ada Quill"],
    [0, "Harbour Lights", "Harbour Lights"],
    [1, "Boris Marlock", "Boris Marlock"],
]


@pytest.fixture
def graph(database):
    query(database, FILMS, texts=TEXTS, label=LABEL, property=PROPERTY)
    yield
    query(database, "MATCH (n:Star|Picture|Review|LinkwalkAnnotated|LinkwalkResource) DETACH DELETE n")


@pytest.fixture
def films(database, kb, graph):
    load(database, kb, from_graph=True, label=["Star", "Picture"], id_property=["Star.code", "Picture.code"])


def annotate(kb, label=LABEL, text_property=PROPERTY, **settings):
    annotator = annotating.Annotator(partial(Linker, kb), Options(), 1, **settings)
    annotator.run(label, text_property)
    return +annotator.counts


def set_text(database, number, text):
    query(database, "MATCH (t:Review {n: $n}) SET t[$property] = $new", n=number, property=PROPERTY, new=text)


def test_mentions_follow_the_texts_and_can_all_be_taken_away(database, kb, linker, films):
    before = query(database, OWN)
    assert annotate(kb, dry_run=True) == {"linked": 3, "added": 3} and query(database, OWN) == before
    assert annotate(kb) == {"linked": 3, "added": 3} and query(database, WRITTEN) == FIRST
    spans = """MATCH (t:Review)-[m {linkwalk: $kb}]->()
        RETURN DISTINCT substring(t[$p], m.start, m.end - m.start) = m.text"""
    assert query(database, spans, kb=kb, p=PROPERTY) == [[True]]
    assert annotate(kb) == {"unchanged": 3}

    set_text(database, 1, "We met Ada Quill.")
    assert annotate(kb) == {"linked": 1, "unchanged": 2, "added": 1, "removed": 1}
    correct(database, kb, [Rule("ignore", "Ada Quill", "")])
    assert annotate(kb) == {"linked": 3, "removed": 2} and query(database, WRITTEN) == FIRST[1:2]
    set_text(database, 0, None)
    assert annotate(kb) == {"gone": 1, "unchanged": 2, "removed": 1}

    for number, text in enumerate(TEXTS):
        set_text(database, number, text)
    annotate(kb)
    shown = run("linkwalk", "annotate", "--kb", kb, "--remove").stdout
    assert "2 MENTIONS of 3 texts were removed" in shown and query(database, OWN) == before
    assert query(database, "SHOW CONSTRAINTS YIELD name WHERE name STARTS WITH 'Linkwalk' RETURN name") == []


def test_a_mention_that_stays_keeps_its_relationship_and_the_users_properties(database, kb, films):
    annotate(kb)
    query(database, "MATCH (:Review)-[m:LINKWALK_MENTIONS {linkwalk: $kb}]->() SET m.checked = m.text", kb=kb)
    checked = "MATCH ()-[m:LINKWALK_MENTIONS]->() WHERE m.checked = m.text RETURN m.text, elementId(m) ORDER BY m.text"
    before = query(database, checked)
    import_sources(database, kb, {})
    set_text(database, 0, f"It was late. {TEXTS[0]}")
    assert annotate(kb) == {"linked": 3} and query(database, checked) == before
    assert query(database, "MATCH ()-[m {checked: 'Ada Quill'}]->() RETURN m.start") == [[22]]
    set_text(database, 1, "We met nobody.")
    flags = "--kb", kb, "--label", LABEL, "--text-property", PROPERTY, "--workers", 1
    assert "1 of those that went had properties of your own" in run("linkwalk", "annotate", *flags).stdout
    assert "2 of those that went had" in run("linkwalk", "annotate", "--kb", kb, "--remove").stdout


def test_no_mention_goes_to_a_node_that_has_taken_an_entitys_id(database, kb, graph):
    query(database, "MATCH (n:Star|Picture) SET n.id = CASE WHEN n:Star THEN n.code ELSE 3 END")
    load(database, kb, from_graph=True, label=["Star", "Picture"])
    query(database, "CREATE (:Picture {id: 1, title: 'Corran Tools'})")
    query(database, "MATCH (s:Star {id: 2}) SET s.name = 'Boris Holm'")
    annotate(kb)
    assert query(database, WRITTEN) == [*FIRST[:2], [1, "Boris Marlock", "Boris Holm"]]
    query(database, "MATCH (s:Star {id: 1}) DETACH DELETE s")
    assert annotate(kb)["deleted entities"] == 1 and query(database, WRITTEN)[0] == FIRST[1]


def test_a_run_that_dies_is_finished_by_the_next(database, kb, films, monkeypatch):
    plain, calls = Store.write, []

    def write_once(store, batch):
        if calls:
            raise KeyboardInterrupt
        calls.append(plain(store, batch))

    with monkeypatch.context() as patch:
        patch.setattr(annotating, "WRITTEN_AT_ONCE", 1)
        patch.setattr(Store, "write", write_once)
        with pytest.raises(KeyboardInterrupt):
            annotate(kb)
    counts = annotate(kb)
    assert (counts["unchanged"], counts["linked"], query(database, WRITTEN)) == (1, 2, FIRST)


def test_keys_lead_to_a_node_that_was_made_again_and_mentions_are_no_links(database, kb, linker, films):
    annotate(kb)
    query(database, "MATCH (a:Star {code: 1}) DETACH DELETE a CREATE (:Star {code: 1, name: 'Ada Quill'})")
    query(database, "MATCH (f:Picture) DETACH DELETE f")
    assert annotate(kb) == {"linked": 1, "unchanged": 2, "added": 1, "deleted entities": 1}
    assert query(database, WRITTEN) == [FIRST[0], FIRST[2]]
    query(database, "CREATE (:Picture {code: 1, title: 'Harbour Lights'})")
    assert annotate(kb) == {"linked": 1, "unchanged": 2, "added": 1} and query(database, WRITTEN) == FIRST
    assert linker.link("We met Ada Quill.", kb=kb).mentions[0].uri == "Star:1"
    query(database, "MATCH (t:Review {n: 1}) SET t:Picture, t.title = 'Review', t.code = 2")
    assert import_sources(database, kb, {})[0].links == 0


def test_mentions_follow_a_text_from_one_label_to_another(database, kb, films):
    annotate(kb, "Review")
    query(database, "MATCH (t:Review {n: 0}) REMOVE t:Review")
    try:
        assert annotate(kb) == {"linked": 1, "unchanged": 2} and annotate(kb, "Review") == {"unchanged": 2}
        query(database, "MATCH (t:Review {n: 1}) REMOVE t:Review")
        assert Store(database, Job(kb, "Review", None)).remove(dry_run=False)["mentions"] == 1
    finally:
        query(database, "MATCH (t) WHERE $label IN labels(t) SET t:Review", label=LABEL)
    assert query(database, WRITTEN) == FIRST[:2]


def test_no_mention_goes_to_a_node_that_has_become_another_during_the_run(database, kb, films):
    def rename(*_):
        query(database, "MATCH (s:Star {code: 2}) SET s.name = 'Someone Else'")

    annotate(kb, listeners=annotating.Listeners(result=rename))
    assert query(database, WRITTEN) == FIRST[:2]


def test_a_refresh_keeps_its_keys_when_a_node_lacks_one_and_refuses_a_repeat(database, kb, linker, graph):
    query(database, "MATCH (s:Star) SET s.id = 's' + s.code")
    load(database, kb, from_graph=True, label=["Star"])
    query(database, "CREATE (:Star {name: 'Orla Whitcombe'})")
    import_sources(database, kb, {})
    assert linker.link("We met Ada Quill.", kb=kb).mentions[0].uri == "s1"
    query(database, "CREATE (:Star {name: 'Jo Marlock', id: 's1'})")
    with pytest.raises(InvalidInput, match="no longer fits"):
        import_sources(database, kb, {})


def test_uniqueness_constraints_are_the_default_keys_of_a_new_knowledge_base(database, kb, linker, graph):
    query(database, "CREATE CONSTRAINT star_code FOR (n:Star) REQUIRE n.code IS UNIQUE")
    try:
        _, report = load(database, kb, from_graph=True, label=["Star", "Picture"])
    finally:
        query(database, "DROP CONSTRAINT star_code")
    assert (
        linker.link("We met Ada Quill.", kb=kb).mentions[0].uri == "Star:1" and "(Picture)" in report.notes[0]
    )


def test_an_imported_knowledge_base_gets_plain_nodes(database, sample, graph):
    set_text(database, 2, "Jimmy Page played with Robert Plant.")
    annotate("sample")
    made = "MATCH (:Review {n: 2})-[:LINKWALK_MENTIONS]->(e) RETURN labels(e), e.uri ORDER BY e.uri"
    assert query(database, made) == [
        [["LinkwalkResource"], DBR + name] for name in ("Jimmy_Page", "Robert_Plant")
    ]
    saved = files("linkwalk_cypher").joinpath("browser/mentions.cypher").read_text().replace("''", "'PLANT'")
    ((text, entities, *_),) = query(database, saved)
    assert (text["n"], sorted(entity["name"] for entity in entities)) == (2, ["Jimmy Page", "Robert Plant"])
    set_text(database, 2, "Jimmy Page played.")
    annotate("sample")
    assert query(database, "MATCH (e:LinkwalkResource) RETURN e.name") == [["Jimmy Page"]]


def test_a_wrong_label_property_or_value_is_named(database, sample, graph):
    for label, name, cause in (
        ("Reviews", PROPERTY, "the labels are"),
        ("Review", "text", "no Review node has"),
    ):
        with pytest.raises(InvalidInput, match=cause):
            annotate("sample", label, name)
    assert annotate("sample", "Review", "n") == {"refused": 3}


@pytest.mark.slow
def test_the_guide_runs_on_graphrags_output_and_its_new_names_can_be_imported(
    database, kb, neo4j, linker, data, tmp_path
):
    guide = (Path(__file__).parents[3] / "docs/annotating.md").read_text(encoding="utf-8")
    script = re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1].replace(
        "output/", f"{data}/duplicates/graphrag/"
    )
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LINKWALK_GRAPH_URI", neo4j.uri)
            patch.setenv("LINKWALK_GRAPH_PASSWORD", neo4j.password)
            exec(script, {})
        load(database, kb, from_graph=True, label=["Entity"])
        flags = (
            "--label",
            "Chunk",
            "--text-property",
            "text",
            "--workers",
            1,
            "--new-names",
            tmp_path / "new.csv",
        )
        assert "42 texts linked" in run("linkwalk", "annotate", "--kb", kb, *flags).stdout
        top = "MATCH (:Chunk)-[:MENTIONS]->(e:Entity) RETURN e.title, count(*) AS n ORDER BY n DESC LIMIT 1"
        assert "SCROOGE" in query(database, top)[0][0]
        rows = list(csv.DictReader((tmp_path / "new.csv").read_text(encoding="utf-8").splitlines()))
        generation, _ = update_live(database, [tmp_path / "new.csv"], None, kb)
        assert linker.entities([rows[0]["id"]], kb=kb)[0].label == rows[0]["name"] and not generation.columns
    finally:
        Store(database, Job(kb, None, None)).remove(dry_run=False)
        query(database, "MATCH (n:Entity|Chunk) DETACH DELETE n")
