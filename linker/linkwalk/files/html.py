"""Reads the visible text of a web page's own content.

Article extractors guess at the content by its density, and then drop short pages and tables. Here only what the page
marks as surrounding its content is dropped.
"""

import re
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from linkwalk.files.html_tags import INLINE, LINES, PARAGRAPHS
from linkwalk.files.superscripts import superscript_text

_INVISIBLE = ("head", "script", "style", "template", etree.Comment, etree.ProcessingInstruction)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_LINE_ENDS = dict.fromkeys(LINES, "\n") | dict.fromkeys(PARAGRAPHS, "\n\n")  # on either side of an element
_LANDMARKS = "navigation banner contentinfo complementary dialog alertdialog search menu menubar".split()
_SURROUNDING = re.compile(
    r"(?:^|\s)(?:(?:site|main|page|top)[-_]?)?(?:nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?)(?:\s|$)"
    r"|cookie[-_]?(?:banner|bar|consent|notice|law|popup|modal)|(?:^|\s)cookies?(?:\s|$)|consent[-_]?(?:banner|sdk)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?]\W*$")


def page_text(content: bytes) -> str:
    """Return the visible text of a saved page, in the encoding that it declares."""
    return visible_text(html_to_unicode(None, content)[1])


def visible_text(html: str, *, whole: bool = False) -> str:
    """Return the page's text, with each block and each table cell on a line of its own.

    With `whole`, menus and footers are kept, and so is what lies outside the main part.
    """
    tree = etree.HTML(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    if tree is None:
        return ""
    for element in tree.xpath("//*[@hidden or @style]"):
        if "hidden" in element.attrib or _NOT_DISPLAYED.search(element.get("style")):
            element.clear(keep_tail=True)
    etree.strip_elements(tree, *_INVISIBLE, with_tail=False)
    if not whole:
        tree = _own_content(tree)
    for raised in tree.xpath("//sup"):
        text = superscript_text("".join(raised.itertext()))
        raised.clear(keep_tail=True)
        raised.text = text
    for cell in tree.xpath("//*[self::td or self::th][br]"):
        if _SENTENCE_END.search("".join(cell.itertext())):  # prose that was wrapped, and no list
            for line_break in cell.findall("br"):
                line_break.tag, line_break.text = "span", " "
    etree.strip_tags(tree, *INLINE)
    for block in tree.xpath("//pre"):
        _break_lines(block)
    return _laid_out(tree)


def _laid_out(tree: Any) -> str:
    """Return the tree's words, with the widest break that the elements between two of them ask for."""
    parts = []
    pending = " "
    for event, element in etree.iterwalk(tree, events=("start", "end")):
        if len(_LINE_ENDS.get(element.tag, "")) >= len(pending):
            pending = _LINE_ENDS[element.tag]
        text = element.text if event == "start" else element.tail
        if words := (text or "").split():
            parts += [pending, " ".join(words)]
            pending = " "
    return "".join(parts[1:])


def _own_content(tree: Any) -> Any:
    """Empty the page's menus, footers and notices, and all that lies outside its main part if it marks one."""
    main = [part for part in tree.xpath("//main | //*[@role='main']") if "".join(part.itertext()).strip()]
    content = [*main, *tree.xpath("//article | //h1")]
    holding = {parent for part in content for parent in (part, *part.iterancestors())}
    for element in list(tree.iterfind("body//*")):
        is_framing = element.tag in ("header", "footer", "aside") and not element.xpath(
            "ancestor::article | ancestor::main"
        )
        is_named = _SURROUNDING.search(f"{element.get('id', '')} {element.get('class', '')}")
        is_marked = element.tag in ("nav", "dialog") or element.get("role") in _LANDMARKS
        if (is_framing or is_named or is_marked) and element not in holding:
            element.clear(keep_tail=True)
    if main:
        outermost = [part for part in main if not set(part.iterancestors()).intersection(main)]
        tree = etree.Element("div")
        for part in outermost:
            part.tail = None
            etree.SubElement(tree, "div").append(part)
    return tree


def _break_lines(block: Any) -> None:
    """Keep the line breaks of preformatted text, which would otherwise become spaces."""
    lines = "".join(block.itertext()).splitlines()
    block.clear(keep_tail=True)
    for line in lines:
        etree.SubElement(block, "br").tail = line
