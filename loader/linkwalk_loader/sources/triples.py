"""What pyoxigraph parses, as tables of triples."""

from collections.abc import Iterable

import pyarrow as pa
from pyoxigraph import Literal, NamedNode, Quad

from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import TRIPLES, table
from linkwalk_loader.sources.predicates import TEXT_TYPES, VALUE

BASE = "file:///"

Triple = tuple[str, str, str, str | None]


def triple_of(quad: Quad, report: Report) -> Triple | None:
    subject, value = quad.subject, quad.object
    if not isinstance(subject, NamedNode) or not isinstance(value, NamedNode | Literal):
        report.skip("triples about blank nodes")
        return None
    if isinstance(value, NamedNode):
        return subject.value, quad.predicate.value, value.value, None
    language = (value.language or "") if value.datatype.value in TEXT_TYPES else VALUE
    return subject.value, quad.predicate.value, value.value, language


def triples_of(quads: Iterable[Quad], report: Report) -> pa.Table:
    return table([triple for quad in quads if (triple := triple_of(quad, report))], TRIPLES)


def cause_of(error: SyntaxError) -> str:
    return error.msg.partition(": ")[2][:120] or error.msg[:120]
