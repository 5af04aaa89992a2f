"""Reads RDF in any syntax."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, cast

import pyarrow as pa
from pyoxigraph import Quad, RdfFormat, parse

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import BATCH
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.ntriples import Block, blocks, read_block
from linkwalk_loader.sources.predicates import facts_of
from linkwalk_loader.sources.reading import Piece, Reading, Work
from linkwalk_loader.sources.safe_xml import SafeXml
from linkwalk_loader.sources.triples import BASE, cause_of, triples_of
from linkwalk_loader.sources.turtle import read_turtle


def read_lines(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Read N-Triples or N-Quads, and raise IsTurtle if the file turns out to be Turtle."""

    def read(block: Block, report: Report) -> pa.Table:
        return facts_of(read_block(block, report), report, reading.language)

    return (Work(partial(read, block)) for block in blocks(content))


def read_statements(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Yield the facts of a Turtle file."""
    return (
        facts_of(triples, reading.report, reading.language)
        for triples in read_turtle(content, reading.report)
    )


def read_document(syntax: RdfFormat, content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Read RDF/XML, JSON-LD or TriG. Nothing can be trusted after an error in these, so one fails the import."""
    try:
        stream = SafeXml(content) if syntax == RdfFormat.RDF_XML else content
        yield from _pieces(
            parse(cast(IO[bytes], stream), syntax, base_iri=BASE, lenient=True), content, reading
        )
    except SyntaxError as error:
        cure = "put the context into the file" if "remote context" in error.msg.lower() else "mend the file"
        raise InvalidInput(f"{content.path}: not valid {syntax.name} ({error.msg[:200]}); {cure}") from error


def read_json_lines(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Read JSON-LD with a record on each line. A broken line costs only itself."""

    def quads() -> Iterator[Quad]:
        for number, line in enumerate(content.lines(), 1):
            try:
                yield from (
                    list(parse(line, RdfFormat.JSON_LD, base_iri=BASE, lenient=True, rename_blank_nodes=True))
                    if line.strip()
                    else ()
                )
            except SyntaxError as error:
                reading.report.broken_line(content.path, number, cause_of(error))

    return _pieces(quads(), content, reading)


def _pieces(quads: Iterator[Quad], content: Unpacked, reading: Reading) -> Iterator[Piece]:
    while batch := list(islice(quads, BATCH)):
        yield facts_of(triples_of(batch, reading.report, content.path), reading.report, reading.language)
