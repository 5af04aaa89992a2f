"""What pyoxigraph parses, as tables of triples."""

from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import pyarrow as pa
from pyoxigraph import BlankNode, Literal, NamedNode, Quad
from pyoxigraph import Triple as Statement

from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import TRIPLES, table
from linkwalk_loader.sources.predicates import PLAIN_LITERAL, SKOS_XL, SOME_VALUES, TEXT_TYPES, VALUE

BASE = "file:///"
_SUBCLASS = "http://www.w3.org/2000/01/rdf-schema#subClassOf"

Triple = tuple[str, str, str, str | None]


def triple_of(quad: Quad, report: Report, path: Path) -> Triple | None:
    """Return a quad as a triple. Of blank nodes, only SKOS-XL's labels are kept, and OWL's restrictions as two halves
    of a link.
    """
    subject, predicate, value = quad.subject, quad.predicate.value, quad.object
    if isinstance(value, BlankNode) and isinstance(subject, NamedNode) and predicate == _SUBCLASS:
        return subject.value, SOME_VALUES, _name(value, path), None
    is_kept = predicate.startswith(SKOS_XL) or (predicate == SOME_VALUES and isinstance(value, NamedNode))
    is_blank = isinstance(subject, BlankNode) or isinstance(value, BlankNode)
    if isinstance(subject, Statement) or isinstance(value, Statement) or (is_blank and not is_kept):
        report.skip("triples about blank nodes")
        return None
    if not isinstance(value, Literal):
        return _name(subject, path), predicate, _name(value, path), None
    if value.datatype.value == PLAIN_LITERAL and "@" in value.value:
        text, _, language = value.value.rpartition("@")
        return _name(subject, path), predicate, text, language.lower()
    language = (value.language or "") if value.datatype.value in TEXT_TYPES else VALUE
    return _name(subject, path), predicate, value.value, language


def _name(node: NamedNode | BlankNode, path: Path) -> str:
    """Return a node's IRI. The id of a blank one holds in one file alone."""
    return node.value if isinstance(node, NamedNode) else f"_:{crc32(bytes(path))}{node}"


def triples_of(quads: Iterable[Quad], report: Report, path: Path) -> pa.Table:
    """Return a parser's statements as a table."""
    return table([triple for quad in quads if (triple := triple_of(quad, report, path))], TRIPLES)


def cause_of(error: SyntaxError) -> str:
    """Return a parser's complaint, briefly."""
    return error.msg.partition(": ")[2][:120] or error.msg[:120]
