"""Hides the HTML in a text, and keeps every offset as it was."""

import re
from html import unescape

from linkwalk.files.html_tags import INLINE, LINES, PARAGRAPHS

SILENT = "\u200b"  # it is no letter and no space, so words run on across it
_BLOCKS = [*LINES, *PARAGRAPHS, "body", "head", "html", "link", "meta", "tbody", "tfoot", "thead"]
_STANDS_FOR = (
    dict.fromkeys(INLINE, SILENT) | dict.fromkeys(_BLOCKS, "\u2029") | {"br": "\n", "img": " ", "sup": "["}
)
_ATTRIBUTE = r"""\s+[\w:-]+\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,9}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_MARKUP = re.compile(rf"</?(\w+)(?>(?:{_ATTRIBUTE})*)\s*/?>|{_ENTITY.pattern}")
_LONGEST_ENTITY = 12


def masked(text: str) -> str:
    """Return the text with each tag and character reference as a browser shows it, padded with silent signs."""
    return _MARKUP.sub(_shown, text) if "<" in text or "&" in text else text


def _shown(found: re.Match[str]) -> str:
    shown = _STANDS_FOR.get(found[1].lower(), found[0]) if found[1] else unescape(found[0])
    return shown.ljust(len(found[0]), SILENT)


def whole_references(text: str, end: int) -> int:
    """Return the end of a span, moved past a character reference that it ends in."""
    found = _ENTITY.match(text, end - 1, end + _LONGEST_ENTITY)
    return found.end() if found else end
