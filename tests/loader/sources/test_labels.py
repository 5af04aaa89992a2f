"""Labels in each of the ways that vocabularies give them, and in the files that they import. All is model-written."""

import pytest
import rdflib

from tests.support.building import built
from tests.support.graphs import written

X = "http://example.org/"
PREFIXES = f"""@prefix : <{X}> . @prefix skos: <{rdflib.SKOS}> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix rdfs: <{rdflib.RDFS}> . @prefix rdf: <{rdflib.RDF}> . @prefix owl: <{rdflib.OWL}> .
@prefix xsd: <{rdflib.XSD}> .\n"""


def labels(graph):
    return {uri.removeprefix(X): entity["label"] for uri, entity in graph.entities.items()}


def saved(tmp_path, turtle, syntax):
    text = rdflib.Graph().parse(data=PREFIXES + turtle).serialize(format=syntax)
    return written(tmp_path / f"a.{syntax.replace('xml', 'rdf')}", text)


@pytest.mark.parametrize("syntax", ["ttl", "nt", "xml"])
def test_the_labels_of_skos_xl_are_their_concepts_and_no_entities(tmp_path, syntax):
    turtle = """:grain a skos:Concept ; xl:prefLabel [ a xl:Label ; xl:literalForm "grain"@en ] .
    :rye a skos:Concept ; skos:broader :grain ; xl:prefLabel :en, :de ; xl:hiddenLabel :slip .
    :en a xl:Label ; xl:literalForm "rye"@en ; rdfs:label "a label of a label" ; xl:labelRelation :de .
    :de xl:literalForm "Roggen"@de . :slip xl:literalForm "rhye"@en ."""
    graph = built(saved(tmp_path, turtle, syntax))
    assert labels(graph) == {"grain": "grain", "rye": "rye"}
    assert (graph.aliases, graph.links) == (
        {("Roggen", f"{X}rye"), ("rhye", f"{X}rye")},
        {(f"{X}rye", f"{X}grain")},
    )


@pytest.mark.parametrize("syntax", ["ttl", "nt"])
def test_a_label_is_one_whatever_its_datatype(tmp_path, syntax):
    turtle = """:a a owl:Class ; rdfs:label "whey"^^rdfs:Literal . :b a owl:Class ; rdfs:label "curd"^^xsd:token .
    :c a owl:Class ; rdfs:label "Rahm@de"^^rdf:PlainLiteral, "cream@en"^^rdf:PlainLiteral ; :fat 30 .
    :d a owl:Class ; rdfs:label 1984 ."""
    assert labels(built(saved(tmp_path, turtle, syntax))) == {
        "a": "whey",
        "b": "curd",
        "c": "cream",
        "d": "1984",
    }


def ontology(path, name, *imports):
    path.parent.mkdir(exist_ok=True)
    header = "".join(f"<{X}{name}.owl> a owl:Ontology ; owl:imports <{iri}> .\n" for iri in imports)
    return written(path, f'{PREFIXES}{header}:{name} a owl:Class ; rdfs:label "{name}" .')


def test_imports_are_followed_beside_the_source_and_named_elsewhere(tmp_path):
    folder, far = tmp_path / "own", "http://127.0.0.1:9/far.owl"
    ontology(tmp_path / "secret.ttl", "secret")
    main = ontology(folder / "main.ttl", "main", f"{X}v/imports/tools.owl", far, "urn:parts", "urn:secret")
    ontology(folder / "imports/tools.ttl", "tools", "saws.obo")
    written(folder / "imports/saws.obo", f"import: tools.owl\n\n[Term]\nid: {X}saw\nname: saw\n")
    ontology(folder / "p.ttl", "parts", "main.ttl")
    written(
        folder / "catalog-v001.xml",
        '<catalog><uri name="urn:parts" uri="p.ttl"/><uri name="urn:secret" uri="../secret.ttl"/></catalog>',
    )
    graph = built(main)
    assert set(labels(graph)) == {"main", "tools", "saw", "parts"}
    assert sorted(warning.split()[2] for warning in graph.report.warnings) == [f"{far},", "urn:secret,"]


@pytest.mark.parametrize("syntax", ["ttl", "nt", "xml"])
def test_a_subproperty_of_a_label_or_a_synonym_gives_names(tmp_path, syntax):
    turtle = """:short rdfs:subPropertyOf :other . :other rdfs:subPropertyOf skos:altLabel, :short .
    :other rdfs:label "other" . :title rdfs:subPropertyOf rdfs:label . :motto rdfs:subPropertyOf :saying .
    :mill rdfs:label "Tide Mill" ; :short "TM"@en ; :other "Old Grinder" ; :motto "Ever turning" .
    :weir :title "Long Weir" ; <https://www.omg.org/spec/Commons/AnnotationVocabulary/abbreviation> "LW" ."""
    graph = built(saved(tmp_path, turtle, syntax))
    assert labels(graph) == {"mill": "Tide Mill", "weir": "Long Weir"}
    assert graph.aliases == {("TM", f"{X}mill"), ("Old Grinder", f"{X}mill"), ("LW", f"{X}weir")}
    assert set(graph.report.unused) == {f"{X}motto"}
