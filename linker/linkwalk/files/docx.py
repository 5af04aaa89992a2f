"""Reads the text of a Word document.

Mammoth does the reading. It passes over headers, footers and some elements that wrap text, so it is given a copy in
which these are ordinary paragraphs and runs.
"""

import io
import re
import zipfile
from typing import Any

import mammoth
from lxml import etree

from linkwalk.files.html import visible_text
from linkwalk_client.errors import InvalidInput

MOST_MARKUP_BYTES = 50 * 2**20  # of the unpacked XML, which is held whole

_TEXT_PART = re.compile(r"word/(document|footnotes|endnotes|header|footer)\d*\.xml")
# A ruby's reading would split the word that it stands over. Links and images point into their own part's relations.
_DROPPED = ("{*}rt", "{*}rubyPr", "{*}blip", "{*}imagedata", "{*}hlinkClick")
_WRAPPERS = ("{*}fldSimple", "{*}ruby", "{*}rubyBase", "{*}dir", "{*}bdo", "{*}hyperlink")
_READ_AS = {"br": "br", "cr": "br", "ptab": "tab"}


def docx_text(content: bytes) -> str:
    """Return the text of a Word document's body, of each different header and footer, and of its notes."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            html = mammoth.convert_to_html(_plain_copy(archive), include_embedded_style_map=False).value
    except InvalidInput:
        raise
    except Exception as error:  # the library has no error class of its own
        raise InvalidInput(f"not a Word document ({str(error)[:120]}); save it again as .docx") from error
    return visible_text(html.replace("\t", "<p></p>"), whole=True)  # no name goes on across a tab


def _plain_copy(archive: zipfile.ZipFile) -> io.BytesIO:
    parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
    if sum(part.file_size for part in parts) > MOST_MARKUP_BYTES:
        raise InvalidInput(f"the document unpacks to over {MOST_MARKUP_BYTES // 2**20} MB; split it")
    contents = {part.filename: archive.read(part) for part in parts}
    trees = {name: _simplified(xml) for name, xml in contents.items() if _TEXT_PART.fullmatch(name)}
    margins = [tree for tree in trees.values() if etree.QName(tree).localname in ("hdr", "ftr")]
    blocks = {"".join(block.itertext()): block for margin in margins for block in margin}
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name, tree in trees.items():
            for body in tree.iterfind("{*}body"):
                body.extend(blocks.values())
            contents[name] = etree.tostring(tree)
        for name, xml in contents.items():
            target.writestr(name, xml)
    return copy


def _simplified(xml: bytes) -> Any:
    tree = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))
    etree.strip_elements(tree, *_DROPPED)
    etree.strip_tags(tree, *_WRAPPERS)
    for element in tree.iter(*(f"{{*}}{name}" for name in _READ_AS)):
        tag = etree.QName(element)
        element.tag = etree.QName(tag.namespace, _READ_AS[tag.localname])
        element.attrib.clear()  # a page's or a column's break becomes a line's
    return tree
