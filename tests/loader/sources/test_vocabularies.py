"""Ontologies, thesauri and tables. Counts of real files come from rdflib, or from a reading of the lines."""

import bz2
import csv
import gzip
import re

import pytest
import rdflib
from rdflib.namespace import OWL, RDF, RDFS, SKOS

from linkwalk import InvalidInput
from tests.support.building import built
from tests.support.graphs import written

OBO = "http://purl.obolibrary.org/obo/"
ONTOLOGY = f"""
@prefix obo: <{OBO}> . @prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> .
@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
obo:birds.owl a owl:Ontology ; rdfs:label "Bird ontology" .
obo:IAO_0000115 a owl:AnnotationProperty ; rdfs:label "definition" .
obo:B_slim rdfs:label "garden slim" .
obo:B_1 a owl:Class ; rdfs:label "songbird" ; obo:IAO_0000115 "A bird that sings." .
obo:B_2 a owl:Class ; rdfs:label "blackbird" ; rdfs:subClassOf obo:B_1 ; oio:hasExactSynonym "merle" ;
    oio:hasRelatedSynonym "ouzel" ; oio:hasDbXref "TAXA:77" ; oio:inSubset obo:B_slim .
obo:B_5 a owl:Class ; rdfs:label "worm" .
obo:B_2 rdfs:subClassOf [ a owl:Restriction ; owl:onProperty obo:eats ; owl:someValuesFrom obo:B_5 ] .
obo:B_3 a owl:Class ; rdfs:label "black thrush" ; owl:deprecated true ; obo:IAO_0100001 obo:B_2 .
obo:B_4 a owl:Class ; rdfs:label "phoenix" ; owl:deprecated true .
[] a owl:Axiom ; owl:annotatedSource obo:B_2 ; rdfs:label "a note on an axiom" .
"""
AS_OBO = """format-version: 1.4
subsetdef: slim "garden slim"

[Term]
id: B:1
name: songbird
def: "A bird that sings." []

[Term]
id: B:2
name: blackbird
is_a: B:1 ! songbird
synonym: "merle" EXACT []
synonym: "ouzel" RELATED []
xref: TAXA:77
subset: slim
relationship: eats B:5

[Term]
id: B:5
name: worm

[Term]
id: B:3
name: black thrush
is_obsolete: true
replaced_by: B:2

[Term]
id: B:4
name: phoenix
is_obsolete: true

[Typedef]
id: eats
name: eats
"""


@pytest.mark.parametrize("name", ["a.ttl", "a.nt", "a.owl", "a.jsonld", "a.obo", "a.owl.gz", "a.obo.bz2"])
def test_an_ontology_gives_its_classes_in_any_syntax(tmp_path, name):
    syntax = {"ttl": "turtle", "nt": "nt", "owl": "xml", "jsonld": "json-ld"}.get(name.split(".")[1])
    text = rdflib.Graph().parse(data=ONTOLOGY).serialize(format=syntax) if syntax else AS_OBO
    pack = {"gz": gzip.compress, "bz2": bz2.compress}.get(name.rpartition(".")[2], bytes)
    (tmp_path / name).write_bytes(pack(text.encode()))
    graph, songbird, blackbird = built(tmp_path / name), f"{OBO}B_1", f"{OBO}B_2"
    assert {uri: entity["label"] for uri, entity in graph.entities.items()} == {
        songbird: "songbird",
        blackbird: "blackbird",
        f"{OBO}B_5": "worm",
    }
    assert graph.aliases == {("merle", blackbird)}
    assert graph.related == {("ouzel", blackbird), ("black thrush", blackbird)}
    assert graph.links == {(blackbird, songbird), (blackbird, f"{OBO}B_5")}
    assert graph.entities[songbird]["abstract"] == "A bird that sings."
    assert "songbird" in graph.entities[blackbird]["types"]
    assert "TAXA:77" in graph.entities[blackbird]["same_as"]


def test_a_thesaurus_keeps_hidden_labels_and_names_what_it_did_not_use(tmp_path):
    text = f"""@prefix s: <{SKOS}> . @prefix : <http://x.test/> .
        :all a s:ConceptScheme ; s:prefLabel "Weather words"@en .
        :rain a s:Concept ; s:prefLabel "Rain"@en, "Regen"@de ; s:narrower :drizzle ; s:inScheme :all .
        :drizzle a s:Concept ; s:prefLabel "Drizzle"@en ; s:hiddenLabel "drizle"@en ; :editor "someone" ."""
    graph = built(written(tmp_path / "words.ttl", text))
    assert [entity["label"] for entity in graph.entities.values()] == ["Drizzle", "Rain"]
    assert graph.aliases == {("drizle", "http://x.test/drizzle"), ("Regen", "http://x.test/rain")}
    assert "Rain" in graph.entities["http://x.test/drizzle"]["types"]
    assert graph.report.unused == {"http://x.test/editor": 1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.owl", b'<?xml version="1.0"?>\n<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
        ("a.ofn", b"Prefix(:=<http://x.test/>)\nOntology()", "functional"),
        ("a.json", b'[{"name": "Rain"}]', "JSON that is neither"),
        ("a.nt", b"PK\x03\x04", "end the name in"),
    ],
)
def test_an_unsupported_format_is_called_that(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InvalidInput, match=f"unsupported format.*{cause}"):
        built(tmp_path / name)


def test_keeping_few_of_the_named_things_is_warned_of(tmp_path):
    retired = "".join(f"\n[Term]\nid: B:{n}\nname: old {n}\nis_obsolete: true\n" for n in range(10, 30))
    assert (
        "only 4 of the source's 25" in built(written(tmp_path / "a.obo", AS_OBO + retired)).report.warnings[0]
    )


def test_a_tables_own_titles_are_mapped_and_its_other_columns_named(tmp_path):
    text = 'Code;Town;Also;Population;Mayor\n1;Aldwick;Ald|Wick;"1,250";Quill\n2;Bexby;;;\n'
    (path := tmp_path / "towns.csv.gz").write_bytes(gzip.compress(text.encode()))
    graph = built(path, columns={"id": "code", "name": "Town", "aliases": "ALSO"})
    assert [(entity["label"], entity["popularity"]) for entity in graph.entities.values()] == [
        ("Aldwick", 1250),
        ("Bexby", None),
    ]
    assert graph.aliases == {("Ald", "1"), ("Wick", "1")}
    assert graph.report.notes == ["Linking reads these columns of towns.csv.gz: Mayor"]


def test_one_real_graph_in_four_syntaxes_is_one_knowledge_base(data):
    first, *others = (built(path) for path in sorted((data / "formats/jsonld").iterdir()))
    assert len(others) == 3 and all(other == first for other in others)
    assert "Thing" in first.entities["https://schema.org/Person"]["types"]


@pytest.mark.parametrize(
    ("name", "syntax", "kind"),
    [("skos/UAT.rdf.gz", "xml", SKOS.Concept), ("owl/EDAM_1.25.owl.gz", "xml", OWL.Class)],
)
def test_a_real_vocabulary_has_the_concepts_that_rdflib_finds(data, name, syntax, kind):
    with gzip.open(data / "formats" / name) as file:
        peer = rdflib.Graph().parse(file, format=syntax)
    live = {
        str(subject)
        for subject in peer.subjects(RDF.type, kind)
        if any(peer.objects(subject, SKOS.prefLabel | RDFS.label))
        and str(peer.value(subject, OWL.deprecated)).lower() != "true"
    }
    assert set(built(data / "formats" / name).entities) == live


def test_a_real_obo_file_has_all_its_live_terms(data):
    stanzas = (
        gzip.decompress((path := data / "domains/phenotypes/hp.obo.gz").read_bytes()).decode().split("\n\n")
    )
    live = [
        stanza for stanza in stanzas if stanza.startswith("[Term]") and "\nis_obsolete: true" not in stanza
    ]
    graph = built(path)
    assert len(graph.entities) == len(live)
    assert len(graph.links) == sum(len(re.findall("\nis_a: ", stanza)) for stanza in live)


def test_ctds_table_imports_as_it_is_published(data):
    with gzip.open(path := data / "formats/tables/CTD_diseases.tsv.gz", "rt", encoding="utf-8") as file:
        rows = list(
            csv.reader((line for line in file if line[0] != "#"), "excel-tab", quoting=csv.QUOTE_NONE)
        )
    graph = built(path, columns={"id": "DiseaseID", "name": "DiseaseName", "parents": "ParentIDs"})
    assert {uri: entity["label"] for uri, entity in graph.entities.items()} == {
        row[1]: row[0] for row in rows
    }


def test_edges_are_told_from_a_list_of_names_that_has_dates_from_and_to(tmp_path):
    names = written(tmp_path / "names.csv", "id,name,from,to\n1,Acme,1990,1999\n007,Bond,1,1\n")
    graph = built(names, written(tmp_path / "edges.csv", "To,From\n1,007\n"))
    assert (set(graph.entities), graph.links) == ({"1", "007"}, {("007", "1")})


def test_rdf_xml_may_have_owl_as_its_default_namespace(tmp_path):
    text = f"""<?xml version="1.0"?><rdf:RDF xmlns="{OWL}" xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}">
        <Ontology rdf:about="{OBO}b.owl"/><Class rdf:about="{OBO}B_1"><rdfs:label>wren</rdfs:label></Class></rdf:RDF>"""
    assert list(built(written(tmp_path / "a.owl", text)).entities) == [f"{OBO}B_1"]


def rdf_with_entities(path, declarations, label):
    spaces = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"'
    body = f'<rdf:Description rdf:about="http://x/1"><rdfs:label>{label}</rdfs:label></rdf:Description>'
    return written(
        path, f'<?xml version="1.0"?><!DOCTYPE r [{declarations}]><rdf:RDF {spaces}>{body}</rdf:RDF>'
    )


@pytest.mark.parametrize("padding", [0, 8150])
def test_xml_entities_are_expanded_unless_they_nest_without_bound(tmp_path, padding):
    nested = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(5))
    opening = f'<!ENTITY a0 "ab">{" " * padding}'
    assert (
        built(rdf_with_entities(tmp_path / "a.owl", opening, "&a0;c")).entities["http://x/1"]["label"]
        == "abc"
    )
    with pytest.raises(InvalidInput, match="the XML entity 'a3' expands"):
        built(rdf_with_entities(tmp_path / "a.owl", opening + nested, "&a5;"))
