"""Reads RDF through a full parser: Turtle, and the lines that the fast reader does not take."""

import re
from collections.abc import Iterator
from typing import IO, cast

import pyarrow as pa
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from linkwalk.types.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import TEXT_TYPES, TRIPLES, skip_values, table
from linkwalk_loader.sources.files import Unpacked

BATCH = 100_000
_TURTLE_ONLY = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*(?:@?prefix\s|@?base\s|<\S+>\s+a\s|<.*[;,][ \t\r]*$)", re.I | re.M
)
_WHOLE_LINE = re.compile(rb"^<\S+> <\S+> .* \.\r?$", re.M)

Triple = tuple[str, str, str, str | None]


def is_turtle(head: bytes) -> bool:
    """DBpedia's .ttl files are N-Triples, so the content decides: which syntax shows first, or most."""
    head = head.rpartition(b"\n")[0] or head
    marks = _TURTLE_ONLY.findall(head)
    declares = any(b"<" not in mark for mark in marks)
    return declares or 10 * len(marks) > len(_WHOLE_LINE.findall(head))


def triple_of(quad: Quad, report: Report) -> Triple | None:
    subject, value = quad.subject, quad.object
    if not isinstance(subject, NamedNode) or not isinstance(value, NamedNode | Literal):
        report.skip("triples about blank nodes")
    elif isinstance(value, NamedNode):
        return subject.value, quad.predicate.value, value.value, None
    elif value.datatype.value in TEXT_TYPES:
        return subject.value, quad.predicate.value, value.value, value.language or ""
    else:
        skip_values(report)
    return None


def cause_of(error: SyntaxError) -> str:
    return error.msg.partition(": ")[2][:120] or error.msg[:120]


def read_turtle(content: Unpacked, report: Report, start: int = 0) -> Iterator[pa.Table]:
    content.read(start)
    # Strict parsing refuses real DBpedia files, which type literals rdf:langString with no language.
    quads = parse(cast(IO[bytes], content), RdfFormat.TURTLE, base_iri="file:///", lenient=True)
    triples: list[Triple] = []
    last_broken = None
    while True:
        try:
            triple = triple_of(next(quads), report)
        except StopIteration:
            break
        except MemoryError as error:
            raise InvalidInput(f"{content.path}: a literal never ends, or is over 16 MB") from error
        except SyntaxError as error:
            if error.lineno != last_broken:
                report.broken_line(content.path, error.lineno or 0, cause_of(error))
            last_broken = error.lineno
            continue
        if triple:
            triples.append(triple)
        if len(triples) == BATCH:
            yield table(triples, TRIPLES)
            triples = []
    yield table(triples, TRIPLES)
