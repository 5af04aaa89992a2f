"""A fact is a triple whose predicate has been reduced to the role that it plays here."""

from collections.abc import Sequence
from enum import StrEnum, auto

import pyarrow as pa
import pyarrow.compute as pc

from linkwalk_loader.report import Report


class Role(StrEnum):
    LABEL = auto()
    NAME = auto()  # a label, where the resource has no better one
    ALIAS = auto()
    ABSTRACT = auto()
    LONG_ABSTRACT = auto()
    ANCHOR = auto()
    LITERAL = auto()
    REDIRECT = auto()
    DISAMBIGUATION = auto()
    TYPE = auto()
    SUBCLASS = auto()
    LINK = auto()


FACTS = pa.schema([(name, pa.string()) for name in ("role", "subject", "object", "language")])
# `language` is null where the object is a resource, and empty for a literal with no tag.
TRIPLES = pa.schema([(name, pa.string()) for name in ("subject", "predicate", "object", "language")])

_DBO = "http://dbpedia.org/ontology/"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_SCHEMA = ("http://schema.org/", "https://schema.org/")

_LITERAL_ROLES = {
    f"{_RDFS}label": Role.LABEL,
    f"{_SKOS}prefLabel": Role.LABEL,
    "http://xmlns.com/foaf/0.1/name": Role.NAME,
    f"{_SKOS}altLabel": Role.ALIAS,
    f"{_RDFS}comment": Role.ABSTRACT,
    f"{_SKOS}definition": Role.ABSTRACT,
    f"{_DBO}abstract": Role.LONG_ABSTRACT,
    f"{_DBO}wikiPageWikiLinkText": Role.ANCHOR,
    **{f"{schema}name": Role.NAME for schema in _SCHEMA},
    **{f"{schema}alternateName": Role.ALIAS for schema in _SCHEMA},
    **{f"{schema}description": Role.ABSTRACT for schema in _SCHEMA},
}
_RESOURCE_ROLES = {
    f"{_DBO}wikiPageRedirects": Role.REDIRECT,
    f"{_DBO}wikiPageDisambiguates": Role.DISAMBIGUATION,
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": Role.TYPE,
    f"{_RDFS}subClassOf": Role.SUBCLASS,
}

TEXT_TYPES = (
    "http://www.w3.org/2001/XMLSchema#string",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString",
)


def skip_values(report: Report, count: int = 1) -> None:
    report.skip("triples whose object is a number, date or other typed value", count)


def table(rows: Sequence[Sequence[str | None]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


def facts_of(triples: pa.Table) -> pa.Table:
    """Recognise triples by their predicate, whatever file they came in."""

    def roles(known: dict[str, Role], other: Role) -> pa.Array:
        position = pc.index_in(triples["predicate"], pa.array(known.keys()))
        return pa.array([*known.values(), other]).take(pc.fill_null(position, len(known)))

    role = pc.if_else(
        pc.is_null(triples["language"]),
        roles(_RESOURCE_ROLES, Role.LINK),
        roles(_LITERAL_ROLES, Role.LITERAL),
    )
    return pa.table([role, triples["subject"], triples["object"], triples["language"]], schema=FACTS)
