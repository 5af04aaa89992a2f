"""Reads N-Triples and N-Quads a block at a time, in Arrow kernels that run outside the GIL."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat, parse

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import TRIPLES, table
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.predicates import PLAIN_LITERAL, TEXT_TYPES, VALUE
from linkwalk_loader.sources.triples import Triple, cause_of, triple_of
from linkwalk_loader.sources.turtle import opens_statement

BLOCK_BYTES = 16 * 2**20  # also the longest line
LOOK_AHEAD_BYTES = 2**16

# The plain spelling that nearly every line of a dump has. The others go to the full parser.
_IRI = r'<[^\x00-\x20<>"\\]+>'
_LITERAL = rf'"[^"\\\r]*"(@[a-z-]+|\^\^{_IRI})?'
_PLAIN_LINE = rf"^{_IRI} {_IRI} ({_IRI}|{_LITERAL})( {_IRI})? \.\r?$"
_UNUSABLE_IRI = re.compile(r"[\x00-\x20<]|^$")


class IsTurtle(Exception):
    """DBpedia's .ttl files are N-Triples, so every file is read by lines until one proves to be Turtle."""


@dataclass(frozen=True)
class Block:
    """Some whole lines of a file."""

    path: Path
    first_line: int
    text: bytes


def blocks(content: Unpacked) -> Iterator[Block]:
    """Yield whole lines, about BLOCK_BYTES at a time."""
    line, rest = 1, b""
    while chunk := content.read(BLOCK_BYTES):
        text, newline, rest = (rest + chunk).rpartition(b"\n")
        if len(rest) >= BLOCK_BYTES:
            if opens_statement(rest[:LOOK_AHEAD_BYTES]):
                raise IsTurtle
            raise InvalidInput(f"{content.path}:{line}: a line is over 16 MB; this is not an RDF dump")
        if newline:
            yield Block(content.path, line, text)
            line += text.count(b"\n") + 1
    if rest:
        yield Block(content.path, line, rest)


def read_block(block: Block, report: Report) -> pa.Table:
    """Return the triples of a block, and report its broken lines."""
    lines = raw = pc.split_pattern(pa.array([block.text], pa.binary()), "\n").flatten()
    try:
        lines = lines.cast(pa.string())
        plain = pc.match_substring_regex(lines, _PLAIN_LINE).to_numpy(zero_copy_only=False)
        if PLAIN_LITERAL.encode() in block.text:
            plain = plain & ~pc.match_substring(lines, PLAIN_LITERAL).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:  # not all UTF-8: the full parser names the lines
        plain = np.zeros(len(lines), bool)
    others = np.flatnonzero(~plain)
    starts = np.cumsum(np.r_[0, pc.binary_length(raw).to_numpy() + 1])
    triples: list[Triple] = []
    for number, line in zip(others.tolist(), lines.take(others).to_pylist(), strict=True):
        try:
            triples += _parse_line(line, report, block.path)
        except SyntaxError as error:
            if opens_statement(block.text[starts[number] : starts[number] + LOOK_AHEAD_BYTES]):
                raise IsTurtle from error
            report.broken_line(block.path, block.first_line + number, cause_of(error))
    return pa.concat_tables([*_split(lines.filter(plain).cast(pa.string())), table(triples, TRIPLES)])


def _split(lines: pa.Array) -> Iterator[pa.Table]:
    terms = pc.split_pattern(lines, "> ", max_splits=2)
    subject, predicate = (_from_second_byte(pc.list_element(terms, index)) for index in (0, 1))
    rest = pc.list_element(terms, 2)
    is_resource = pc.starts_with(rest, "<")
    triples = pa.table({"subject": subject, "predicate": predicate, "rest": rest})

    links = triples.filter(is_resource)
    target = _from_second_byte(pc.list_element(pc.split_pattern(links["rest"], ">", max_splits=1), 0))
    yield pa.table(
        [links["subject"], links["predicate"], target, pa.nulls(len(links), pa.string())], schema=TRIPLES
    )

    literals = triples.filter(pc.invert(is_resource))
    parts = pc.split_pattern(literals["rest"], '"', max_splits=2)
    suffix = pc.list_element(pc.split_pattern(pc.list_element(parts, 2), " ", max_splits=1), 0)
    tagged = pc.starts_with(suffix, "@")
    is_text = pc.or_(tagged, pc.is_in(suffix, pa.array(["", *(f"^^<{name}>" for name in TEXT_TYPES)])))
    language = pc.if_else(tagged, _from_second_byte(suffix), pc.if_else(is_text, "", VALUE))
    columns = [literals["subject"], literals["predicate"], pc.list_element(parts, 1), language]
    yield pa.table(columns, schema=TRIPLES)


def _from_second_byte(texts: pa.Array) -> pa.Array:
    return pc.binary_replace_slice(texts, 0, 1, "")


def _parse_line(line: str | bytes, report: Report, path: Path) -> list[Triple]:
    quads = list(parse(line, RdfFormat.N_QUADS, lenient=True))
    triples = [triple for quad in quads if (triple := triple_of(quad, report, path))]
    for subject, _, value, language in triples:
        if _UNUSABLE_IRI.search(subject) or (language is None and _UNUSABLE_IRI.search(value)):
            raise SyntaxError("an IRI is empty, unclosed or holds white space")
    return triples
