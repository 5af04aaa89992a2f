"""Reads Turtle in pieces of whole statements, so that a broken statement costs only itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import pyarrow as pa
from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.triples import BASE, cause_of, triples_of

PIECE_BYTES = 2**18
STATEMENT_BYTES = 64 * 2**20

# A line that ends in a full stop. It may lie inside a long literal, which only the parser can tell.
_STATEMENT_END = re.compile(rb"\.[ \t]*(?:#[^\r\n]*)?(?:\r\n?|\n)")
_LINE_END = re.compile(rb"\r\n?|\n")
_UNCLOSED = re.compile(rb"<([^<>\r\n]*)(?=[<\r\n])")  # in a literal or a comment, that is only text
_SWALLOWED = re.compile(r"[<\r\n]")


def opens_statement(text: bytes) -> bool:
    """Return whether the text begins with valid Turtle: a directive, or a whole statement."""
    if re.match(rb"\s*@?(prefix\s+\S*:|base\s)\s*<", text, re.IGNORECASE):
        return True
    for end in [*(found.end() for found in _STATEMENT_END.finditer(text)), len(text)][:100]:
        try:
            list(parse(text[:end], RdfFormat.TURTLE, base_iri=BASE))
        except SyntaxError as error:
            if not _is_cut_short(error):
                break
        else:
            return True
    return False


@dataclass
class _Parser:
    """Carries the prefixes and the base from each piece to the next."""

    prefixes: dict[str, str] = field(default_factory=dict)
    base: str | None = BASE

    def read(self, piece: bytes) -> list[Quad]:
        declared = "".join(f"@prefix {name}: <{iri}> . " for name, iri in self.prefixes.items()).encode()
        # Strict parsing refuses real DBpedia files, which type literals rdf:langString with no language.
        parser = parse(declared + piece, RdfFormat.TURTLE, base_iri=self.base, lenient=True)
        quads = list(parser)
        if _UNCLOSED.search(piece):
            _refuse_unclosed(piece, quads, parser.prefixes.values())
        self.prefixes, self.base = parser.prefixes, parser.base_iri
        return quads


def _refuse_unclosed(piece: bytes, quads: list[Quad], prefixes: Iterable[str]) -> None:
    """Refuse an IRI that is never closed. The lenient parser lets an IRI with no `>` swallow all up to the next one."""
    terms = (getattr(term, "datatype", term) for quad in quads for term in quad.triple)
    for iri in chain(prefixes, (term.value for term in terms if isinstance(term, NamedNode))):
        if swallowed := _SWALLOWED.search(iri):
            opening = iri[: swallowed.start()].encode()
            starts = [found for found in _UNCLOSED.finditer(piece) if opening.endswith(found[1])]
            start = max(starts, key=lambda found: len(found[1])).start() if starts else 0
            raise SyntaxError("an IRI is not closed", ("", _count_lines(piece[:start]) + 1, 1, ""))


def read_turtle(content: Unpacked, report: Report) -> Iterator[pa.Table]:
    """Yield the triples of a Turtle file, a part at a time."""
    parser, text, line, wanted, ended = _Parser(), b"", 1, PIECE_BYTES, False
    while text or not ended:
        while len(text) < wanted and not ended:
            more = content.read(max(wanted - len(text), PIECE_BYTES))
            text, ended = text + more, not more
        size = len(text) if ended else _last_end(text, len(text))
        try:
            quads = parser.read(text[:size])
        except MemoryError as error:
            raise InvalidInput(f"{content.path}:{line}: a literal from here on is over 16 MB") from error
        except SyntaxError as error:
            quads, size = [], 0
            if ended or not _is_cut_short(error):
                quads, size = _recover(parser, text, error, content, line, report)
        if not size and len(text) >= STATEMENT_BYTES:
            raise InvalidInput(f"{content.path}:{line}: no line within 64 MB ends the statement")
        yield triples_of(quads, report, content.path)
        line, text = line + _count_lines(text[:size]), text[size:]
        wanted = PIECE_BYTES if size else 2 * len(text)


def _recover(
    parser: _Parser, text: bytes, error: SyntaxError, content: Unpacked, line: int, report: Report
) -> tuple[list[Quad], int]:
    """Return the statements before the broken one, and where the next begins.

    A stray quote opens a literal that swallows good lines, so the error can show well after its cause. What
    lies before it then fails too, and the search goes back.
    """
    good = len(text)
    while True:
        broken = min(_start_of_line(text, error.lineno or 1), good - 1)
        good = _last_end(text, broken)
        try:
            quads = parser.read(text[:good])
            break
        except SyntaxError as earlier:
            error = earlier
    following = _STATEMENT_END.search(text, broken)
    report.broken_line(content.path, line + _count_lines(text[:broken]), cause_of(error))
    return quads, following.end() if following else len(text)


def _is_cut_short(error: SyntaxError) -> bool:
    return "Unexpected end" in error.msg


def _last_end(text: bytes, before: int) -> int:
    for reach in (2**10, before):
        if ends := [found.end() for found in _STATEMENT_END.finditer(text, max(before - reach, 0), before)]:
            return ends[-1] - (text[ends[-1] - 1 :] == b"\r")  # its line feed may not have been read yet
    return 0


def _start_of_line(text: bytes, number: int) -> int:
    start = 0
    for _, found in zip(range(number - 1), _LINE_END.finditer(text), strict=False):
        start = found.end()
    return start


def _count_lines(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
