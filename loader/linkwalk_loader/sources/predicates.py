"""The role of each RDF predicate, whatever file it came in."""

import pyarrow as pa
import pyarrow.compute as pc

from linkwalk_loader.report import Report
from linkwalk_loader.sources import wikidata_triples
from linkwalk_loader.sources.facts import FACTS, Role

VALUE = "^"  # in place of the language of a number, date or other typed value
SOME_VALUES = "http://www.w3.org/2002/07/owl#someValuesFrom"
PLAIN_LITERAL = "http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral"  # it ends in "@" and its language
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
_IMPORTS = "http://www.w3.org/2002/07/owl#imports"
TEXT_TYPES = (
    "http://www.w3.org/2001/XMLSchema#string",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString",
)
_PREFIXES = {
    "cmns": [
        "https://www.omg.org/spec/Commons/AnnotationVocabulary/"
    ],  # FIBO imports it, and does not hold it
    "dbo": ["http://dbpedia.org/ontology/"],
    "dct": ["http://purl.org/dc/terms/"],
    "foaf": ["http://xmlns.com/foaf/0.1/"],
    "gn": ["http://www.geonames.org/ontology#", "https://www.geonames.org/ontology#"],
    "obo": ["http://purl.obolibrary.org/obo/"],
    "oio": ["http://www.geneontology.org/formats/oboInOwl#"],
    "owl": ["http://www.w3.org/2002/07/owl#"],
    "rdf": ["http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
    "rdfs": ["http://www.w3.org/2000/01/rdf-schema#"],
    "schema": ["http://schema.org/", "https://schema.org/"],
    "skos": ["http://www.w3.org/2004/02/skos/core#"],
    "xl": [SKOS_XL],
    "wdt": ["http://www.wikidata.org/prop/direct/"],
}


def _roles(listed: dict[Role, str]) -> dict[str, Role]:
    names = ((name.partition(":"), role) for role, names in listed.items() for name in names.split())
    return {start + local: role for (prefix, _, local), role in names for start in _PREFIXES[prefix]}


# These hold whatever a literal's datatype is: a label is one though it is typed as a token or a number.
_OF_LITERALS = _roles(
    {
        Role.RETIRED: "owl:deprecated",
        Role.POPULARITY: "gn:population",
        Role.LITERAL_FORM: "xl:literalForm",
        Role.LABEL: "rdfs:label skos:prefLabel",
        Role.NAME: "foaf:name schema:name gn:name",
        Role.ALIAS: "skos:altLabel skos:hiddenLabel schema:alternateName gn:alternateName "
        "oio:hasExactSynonym obo:IAO_0000118 cmns:synonym cmns:abbreviation cmns:acronym",
        Role.RELATED: "oio:hasRelatedSynonym oio:hasBroadSynonym oio:hasNarrowSynonym oio:hasSynonym",
        Role.DEFINITION: "skos:definition obo:IAO_0000115 oio:hasDefinition",
        Role.ABSTRACT: "rdfs:comment schema:description",
        Role.LONG_ABSTRACT: "dbo:abstract skos:scopeNote dct:description",
        Role.ANCHOR: "dbo:wikiPageWikiLinkText",
        Role.SAME_AS: "oio:hasDbXref oio:id oio:hasAlternativeId",
        Role.REPLACEMENT: "obo:IAO_0100001",
    }
)
_OF_RESOURCES = _roles(
    {
        Role.REDIRECT: "dbo:wikiPageRedirects",
        Role.DISAMBIGUATION: "dbo:wikiPageDisambiguates",
        Role.TYPE: "rdf:type",
        Role.SUBCLASS: "rdfs:subClassOf",
        Role.SUBPROPERTY: "rdfs:subPropertyOf",
        Role.BROADER: "skos:broader wdt:P279",
        Role.NARROWER: "skos:narrower",
        Role.INSTANCE: "wdt:P31",
        Role.SAME_AS: "owl:sameAs owl:equivalentClass skos:exactMatch schema:sameAs oio:hasDbXref",
        Role.REPLACEMENT: "obo:IAO_0100001 oio:replacedBy dct:isReplacedBy",
        Role.RESTRICTION: "owl:someValuesFrom",
        Role.SUBSET: "oio:inSubset",
        Role.LABEL_NODE: "xl:prefLabel",
        Role.ALIAS_NODE: "xl:altLabel xl:hiddenLabel",
    }
)
NAMING_ROLES = {
    predicate: role
    for predicate, role in _OF_LITERALS.items()
    if role in (Role.LABEL, Role.NAME, Role.ALIAS, Role.RELATED)
}


def facts_of(triples: pa.Table, report: Report, language: str) -> pa.Table:
    """Turn triples into facts.

    Any other predicate is a link between resources. Its texts are links too, where they name one entity.
    """
    triples, articles = wikidata_triples.split(triples, report, language)
    if pc.any(is_import := pc.equal(triples["predicate"], _IMPORTS)).as_py():
        report.imports += triples["object"].filter(is_import).to_pylist()
        triples = triples.filter(pc.invert(is_import))

    def roles(known: dict[str, Role], other: Role | None) -> pa.Array:
        position = pc.index_in(triples["predicate"], pa.array(known.keys()))
        return pa.array([*known.values(), other], pa.string()).take(pc.fill_null(position, len(known)))

    is_value = pc.equal(triples["language"], VALUE)
    of_literals = pc.if_else(is_value, roles(_OF_LITERALS, None), roles(_OF_LITERALS, Role.LITERAL))
    role = pc.if_else(pc.is_null(triples["language"]), roles(_OF_RESOURCES, Role.LINK), of_literals)
    unused = triples["predicate"].filter(pc.is_null(role))
    report.skip("triples whose object is a number, date or other typed value", len(unused))
    for predicates in (unused, triples["predicate"].filter(pc.equal(role, Role.LITERAL))):
        for counted in pc.value_counts(predicates).to_pylist():
            report.leave_unused(counted["values"], counted["counts"])
    tag = pc.if_else(is_value, "", triples["language"])
    if pc.any(is_other := pc.equal(role, Role.LITERAL)).as_py():
        tag = pc.if_else(is_other, pc.binary_join_element_wise(tag, triples["predicate"], " "), tag)
    facts = pa.table([role, triples["subject"], triples["object"], tag], schema=FACTS)
    return pa.concat_tables([facts.filter(pc.is_valid(role)) if len(unused) else facts, articles])
