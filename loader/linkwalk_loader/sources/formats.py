"""Which reader a file needs, by its ending and by how it begins."""

import re
from functools import partial
from pathlib import Path

from pyoxigraph import RdfFormat

from linkwalk.files.archives import inner
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.sources.files import head_of, is_table
from linkwalk_loader.sources.name_lists import read_list
from linkwalk_loader.sources.obo import read_obo
from linkwalk_loader.sources.rdf import read_document, read_json_lines, read_lines
from linkwalk_loader.sources.reading import Reader
from linkwalk_loader.sources.wikidata import read_wikidata
from linkwalk_loader.sources.wikipedia import read_wikipedia

_XML = re.compile(rb"\s*<(\?xml|!--|!DOCTYPE|[\w:]+\s+(xmlns|xml:|lang)|html>)", re.IGNORECASE)
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*"')
_JSON_LINES = re.compile(rb"\s*\{.*\}[ \t\r]*\n\s*\{")
_CONVERT = "convert it to RDF/XML or Turtle, as ROBOT and Protégé can"
_UNSUPPORTED = (
    (re.compile(rb"(?s)\s*(<\?xml.*?)?<Ontology\b"), f"OWL/XML; {_CONVERT}"),
    (
        re.compile(rb"(\s|#.*\n)*(Prefix|Ontology) ?[(:]"),
        f"OWL's functional or Manchester syntax; {_CONVERT}",
    ),
    (re.compile(rb"7z\xbc\xaf|(?s:.{257})ustar"), "such an archive; unpack it"),
    (
        re.compile(rb"\x1f\x8b|BZh\d|PK\x03\x04|\xfd7zXZ|\x28\xb5\x2f\xfd"),
        "an archive under this name; end the name in .gz, .bz2, .xz, .zst or .zip",
    ),
    (re.compile(rb"PAR1"), "Parquet under this name; end the name in .parquet"),
    (re.compile(rb"\xff\xfe|\xfe\xff"), "UTF-16; save it as UTF-8"),
    (re.compile(rb"%PDF|\$HDT|SQLite"), "this binary format; export it as a table or as RDF"),
)


def reader_of(path: Path) -> Reader:
    """Return the reader for a file's format."""
    if is_table(path):
        return read_list
    head = head_of(path)
    suffix = inner(path).suffix.lower()
    is_xml, is_json = _XML.match(head), _JSON.match(head)
    if is_xml and b"<mediawiki" in head:
        return read_wikipedia
    root = re.search(rb"<(\w+:RDF|RDF|Ontology|html)\b", head)
    if is_xml and b"22-rdf-syntax-ns#" in head and (not root or root[1].endswith(b"RDF")):
        return partial(read_document, RdfFormat.RDF_XML)
    if suffix == ".jsonld" or (is_json and re.search(rb'"@(context|graph|id)"', head)):
        is_lines = suffix in (".jsonl", ".ndjson") or _JSON_LINES.match(head)
        return read_json_lines if is_lines else partial(read_document, RdfFormat.JSON_LD)
    if is_json and re.search(rb'"id": ?"[QPL]\d+"', head):
        return read_wikidata
    if suffix == ".obo" or re.match(rb"\s*(format-version:|\[Term\])", head):
        return read_obo
    if suffix == ".trig":
        return partial(read_document, RdfFormat.TRIG)
    causes = [cause for sign, cause in _UNSUPPORTED if sign.match(head)]
    if is_xml:
        causes.append("XML that is neither RDF nor a MediaWiki dump; export it as a table")
    if is_json:
        causes.append("JSON that is neither JSON-LD nor Wikidata's; export it as a table")
    if causes:
        raise InvalidInput(f"{path}: unsupported format: linkwalk does not read {causes[0]}")
    return read_lines
