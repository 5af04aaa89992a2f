"""What pyoxigraph parses, as tables of triples."""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import TRIPLES, table
from linkwalk_loader.sources.predicates import SOME_VALUES, TEXT_TYPES, VALUE

BASE = "file:///"
_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"

Triple = tuple[str, str, str, str | None]


def triple_of(quad: Quad, report: Report, path: Path) -> Triple | None:
    """Of blank nodes, only OWL's restrictions are kept, as two halves of a link. Their ids hold in one file."""
    subject, value = quad.subject, quad.object
    if isinstance(value, BlankNode) and isinstance(subject, NamedNode) and quad.predicate.value == _SUBCLASS:
        return subject.value, SOME_VALUES, f"_:{hash(path)}{value}", None
    if (
        isinstance(subject, BlankNode)
        and isinstance(value, NamedNode)
        and quad.predicate.value == SOME_VALUES
    ):
        return f"_:{hash(path)}{subject}", SOME_VALUES, value.value, None
    if not isinstance(subject, NamedNode) or not isinstance(value, NamedNode | Literal):
        report.skip("triples about blank nodes")
        return None
    if isinstance(value, NamedNode):
        return subject.value, quad.predicate.value, value.value, None
    language = (value.language or "") if value.datatype.value in TEXT_TYPES else VALUE
    return subject.value, quad.predicate.value, value.value, language


def triples_of(quads: Iterable[Quad], report: Report, path: Path) -> pa.Table:
    return table([triple for quad in quads if (triple := triple_of(quad, report, path))], TRIPLES)


def cause_of(error: SyntaxError) -> str:
    return error.msg.partition(": ")[2][:120] or error.msg[:120]
