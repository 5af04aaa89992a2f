"""Parts the mark of a footnote or an affiliation from the name that it touches."""

import re

_MARK = r"(?:\d{1,3}|[a-z](?![a-z])|[*∗⋆†‡§¶])"
_NOTE = re.compile(
    rf"\[?(?:{_MARK}(?>(?:\s?[,–-]\s?{_MARK}|(?<!\d){_MARK}|[*∗⋆†‡§¶]){{0,20}}),?|TM|[ivx]{{2,5}})\]?"
)


def superscript_text(raised: str) -> str:
    """Return a note's mark in brackets between spaces. Other raised text, as in "4th" or "Ca2+", stays as it is."""
    mark = raised.strip()
    return f" [{mark.strip('[],')}] " if _NOTE.fullmatch(mark) else raised
