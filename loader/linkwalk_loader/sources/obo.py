"""Reads an ontology in the OBO format, versions 1.0 to 1.4, with the IRIs that its OWL version has.

Only the tags that linking uses are parsed, since published ontologies often break the format in the others.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import Fact, Role, tables_of
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.reading import Piece, Reading

OBO = "http://purl.obolibrary.org/obo/"
_CLASS = "http://www.w3.org/2002/07/owl#Class"
_TEXTS = {"name": Role.LABEL, "comment": Role.ABSTRACT, "is_obsolete": Role.RETIRED}
_OTHER_IDS = frozenset({"xref", "alt_id", "xref_analog", "xref_unk", "xref_unknown"})
_POINTING = {"is_a": Role.SUBCLASS, "replaced_by": Role.REPLACEMENT, "use_term": Role.REPLACEMENT}
_SYNONYMS = frozenset({"synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym"})

_STANZA = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
_PAIR = re.compile(r"([\w.-]+)\s*:\s*(.*)", re.DOTALL)
_INSIDE_QUOTES = r'(?>(?:[^"\\]++|\\.)*)'
_QUOTED = re.compile(rf'"({_INSIDE_QUOTES})"\s*(\w*)', re.DOTALL)
_MODIFIERS = r'\{\s*[^\s={}]++\s*=(?>(?:[^"{}]++|"' + _INSIDE_QUOTES + r'")*)\}'
# Writers escape neither the "!" inside a word nor the braces of a chemical's name.
_TRAILER = re.compile(rf"(?:(?<=\s){_MODIFIERS}\s*+(?:!.*)?|(?<!\S)!.*)\Z", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}


def read_obo(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Yield the facts of an OBO file."""
    return tables_of(_Parser(content.path, reading.report).facts(content))


@dataclass
class _Parser:
    """`spaces` has the IRI that the header gives each prefix of an id."""

    path: Path
    report: Report
    spaces: dict[str, str] = field(default_factory=dict)

    def facts(self, content: Unpacked) -> Iterator[Fact]:
        for kind, start, pairs in self._stanzas(content):
            ids = [_plain(value) for _, tag, value in pairs if tag == "id"]
            if not kind:
                self._read_header(pairs)
            elif kind != "term":
                self.report.skip("OBO stanzas that are no terms")
            elif len(ids) != 1 or not ids[0]:
                self.report.broken_line(self.path, start, "a term needs exactly one id")
            else:
                yield from self._of_term(ids[0], pairs)

    def _stanzas(self, content: Unpacked) -> Iterator[tuple[str, int, list[tuple[int, str, str]]]]:
        """Yield the header and each stanza: its kind, its first line, and the line, tag and value of each pair."""
        kind, start = "", 1
        pairs: list[tuple[int, str, str]] = []
        for number, line in _logical_lines(content):
            if stanza := _STANZA.fullmatch(line):
                yield kind, start, pairs
                kind, start, pairs = stanza[1].lower(), number, []
            elif pair := _PAIR.fullmatch(line):
                pairs.append((number, pair[1].lower(), pair[2]))
            elif line and not line.startswith("!"):
                self.report.broken_line(self.path, number, "it is not a tag with a value")
        yield kind, start, pairs

    def _read_header(self, pairs: list[tuple[int, str, str]]) -> None:
        for _, tag, value in pairs:
            parts = _plain(value).split()
            if tag == "idspace" and parts[1:]:
                self.spaces[parts[0]] = parts[1]
            elif tag in ("import", "typeref") and parts:
                self.report.imports.append(_plain(value))

    def _of_term(self, identifier: str, pairs: list[tuple[int, str, str]]) -> Iterator[Fact]:
        term = _iri(identifier, self.spaces)
        yield Role.TYPE, term, _CLASS, None
        yield Role.SAME_AS, term, identifier, ""
        for number, tag, value in pairs:
            try:
                if said := self._meaning(tag, value):
                    yield said[0], term, said[1], said[2]
            except ValueError as error:
                self.report.broken_line(self.path, number, f"{tag}: {error}")

    def _meaning(self, tag: str, value: str) -> tuple[Role, str, str | None] | None:
        """Return the role, the object and the language of what a pair says."""
        if tag in _TEXTS:
            return _TEXTS[tag], _plain(value), ""
        if tag in _OTHER_IDS:
            return Role.SAME_AS, _plain(value.partition(' "')[0]), ""
        if tag in _POINTING:
            return _POINTING[tag], _iri(_word(value, 0), self.spaces), None
        if tag == "relationship":
            return Role.LINK, _iri(_word(value, 1), self.spaces), None
        if tag == "def" or tag in _SYNONYMS:
            if not (quoted := _QUOTED.match(value)):
                raise ValueError("the text is not in quotation marks")
            is_exact = tag == "exact_synonym" or quoted[2].upper() == "EXACT"
            role = Role.DEFINITION if tag == "def" else Role.ALIAS if is_exact else Role.RELATED
            return role, _unescaped(quoted[1]), ""
        if tag != "id":
            self.report.leave_unused(tag)
        return None


def _logical_lines(content: Unpacked) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. One that ends in a backslash goes on in the next."""
    parts: list[str] = []
    for number, raw in enumerate(content.lines(), 1):
        try:
            line = raw.decode()
        except UnicodeDecodeError as error:
            raise InvalidInput(f"{content.path}:{number}: not UTF-8; save the file as UTF-8") from error
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts.append(line[:-1])
        else:
            yield number - len(parts), "".join([*parts, line]).strip()
            parts = []
    yield 0, "".join(parts).strip()


def _plain(value: str) -> str:
    """Return an unquoted value less its trailing modifiers and its comment."""
    return _unescaped(_TRAILER.sub("", value, count=1).strip())


def _word(value: str, place: int) -> str:
    words = _plain(value).split()
    if len(words) <= place:
        raise ValueError("the id is missing")
    return words[place]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text)


def _iri(identifier: str, spaces: Mapping[str, str]) -> str:
    prefix, colon, local = identifier.partition(":")
    if not colon or local.startswith("//"):
        return identifier
    return spaces.get(prefix, f"{OBO}{prefix}_") + local
