"""Reads the text of a PDF, with its running headers and footers moved out of the way of its sentences."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from linkwalk.files.pdf_lines import Line, joined
from linkwalk.files.pdf_pages import Page, read_pages
from linkwalk_client.errors import InvalidInput

# These are shares of the page's height, from its top or its bottom.
_REPEATED_WITHIN = 0.2  # LaTeX's page numbers stand this far inside
_MARGIN = 0.1
# These are multiples of the font size, between baselines.
_SET_OFF = 1.6  # more than between the lines of a paragraph
_FAR_OFF = 2.2

_NUMBER = re.compile(r"\d{1,9}")
_NOTE_MARK = re.compile(r"\[\S{1,3}\] ")
_SENTENCE_END = re.compile(r"[.!?]\W*$")
_UNFINISHED_PROSE = re.compile(r"\s[a-z]+\s.*\b[a-z]+\s.*\w$")

# What a line has in common with its repeats: the text round its page number, and that number less the page's place.
_Pattern = tuple[str, int, str]


@dataclass(frozen=True)
class PdfText:
    """The text of a PDF, and the numbers of the pages that are pictures with no text."""

    text: str
    unread_pages: list[int]


def pdf_text(content: bytes) -> PdfText:
    """Return the text of the pages and their form fields, then the footnotes, and each header and footer once."""
    pages = read_pages(content)
    text, unread = "", []
    margins: list[str] = []
    seen: set[_Pattern] = set()
    for number, (page, running) in enumerate(zip(pages, _running_lines(pages), strict=True), 1):
        body = [line for line in page.lines if line not in running]
        if page.is_picture and all(_depth(line) < _MARGIN for line in body):  # a scan may bear a stamp
            unread.append(number)
        body, notes = _without_footnotes(body)
        if body:
            text += _page_break(text, body[0]) + joined(body)
        if notes:
            margins.append(joined(notes))
        text += "".join(f"\n\n{value}\n" for value in page.field_values)
        for line in running:
            if seen.isdisjoint(_patterns(line, number)):
                margins.append(line.text)
            seen |= _patterns(line, number)
    text = "\n\n".join([text, *margins]).strip()
    if not text:
        raise InvalidInput("the PDF has no text, as a scanned one has none; run OCR on it first")
    return PdfText(text, unread)


def page_ranges(numbers: Sequence[int]) -> str:
    """Return ascending page numbers as a print dialogue takes them: `2-4, 7`."""
    ranges = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ", ".join(ranges)


def _without_footnotes(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Part a page's lines into its text and the footnotes after it, which start with a mark and are in smaller type."""
    for place, line in enumerate(lines):
        if place and _NOTE_MARK.match(line.text):
            text_size = median(other.size for other in lines)
            if all(note.size < 0.95 * text_size for note in lines[place:]):
                return lines[:place], lines[place:]
    return lines, []


def _page_break(text: str, following: Line) -> str:
    """Return what stands between the text so far and a new page, into which a sentence may go on."""
    if len(following.starts) > 1:
        return "\n\n"
    last_line = text[-200:].rpartition("\n")[2]
    return " " if "\t" not in last_line and _UNFINISHED_PROSE.search(last_line) else "\n"


def _running_lines(pages: Sequence[Page]) -> list[list[Line]]:
    """Return each page's headers and footers, which are set off above or below the rest of it."""
    places: dict[_Pattern, dict[int, float]] = defaultdict(dict)
    for number, page in enumerate(pages, 1):
        for line in page.lines:
            for pattern in _patterns(line, number):
                places[pattern][number] = line.baseline

    def is_repeated(line: Line, number: int) -> bool:
        return any(
            other != number and abs(baseline - line.baseline) < line.size
            for pattern in _patterns(line, number)
            for other, baseline in places[pattern].items()
        )

    running = []
    has_body = False
    for number, page in enumerate(pages, 1):
        marked = [line for line in page.lines if is_repeated(line, number) or _is_numbered(line, number)]
        body = [line for line in page.lines if line not in marked]
        running.append([line for line in marked if _is_set_off(line, body, _SET_OFF)])
        has_body |= bool(body) or page.is_picture
    if not has_body:  # the pages are copies of each other
        return [[] for _ in pages]
    return _with_lone_headers(pages, running)


def _with_lone_headers(pages: Sequence[Page], running: list[list[Line]]) -> list[list[Line]]:
    """Add the headers that do not repeat, such as a section's title. They stand above where text starts on any page."""
    lone: dict[int, Line] = {}
    tops = []
    for place, page in enumerate(pages):
        body = sorted(
            (line for line in page.lines if line not in running[place]), key=lambda line: line.baseline
        )
        if place and body[1:] and _could_be_header(body[0], body[1:]):
            lone[place] = body.pop(0)
        tops += [line.baseline for line in body[:1]]
    for place, line in lone.items():
        if line.baseline + line.size < min(tops):
            running[place].append(line)
    return running


def _could_be_header(line: Line, body: Sequence[Line]) -> bool:
    is_sentence = _SENTENCE_END.search(line.text)
    return _depth(line) < _REPEATED_WITHIN and not is_sentence and _is_set_off(line, body, _FAR_OFF)


def _patterns(line: Line, page_number: int) -> set[_Pattern]:
    """Return the ways in which a line near the top or the bottom may be repeated on another page."""
    if _depth(line) > _REPEATED_WITHIN:
        return set()
    text = line.text
    numbered = {
        (text[: found.start()], int(found[0]) - page_number, text[found.end() :])
        for found in _NUMBER.finditer(text)
    }
    return numbered | {(text, 0, "")}


def _is_numbered(line: Line, page_number: int) -> bool:
    """Return whether a line near the top or the bottom gives the page's own number."""
    pattern = rf"(?i)(?:^|\t)[-– ]*(?:page )?{page_number}(?: ?(?:of|/) ?\d+)?[-– ]*$"
    is_leading = _depth(line) < _MARGIN and line.text.startswith(f"{page_number}\t")
    return is_leading or (_depth(line) < _REPEATED_WITHIN and bool(re.search(pattern, line.text)))


def _is_set_off(line: Line, body: Sequence[Line], distance: float) -> bool:
    is_above = all(other.baseline - line.baseline > distance * line.size for other in body)
    is_below = all(line.baseline - other.baseline > distance * line.size for other in body)
    return is_above if line.baseline < line.page_height / 2 else is_below


def _depth(line: Line) -> float:
    """Return a line's distance from the top or the bottom of its page, as a share of the page's height."""
    return min(line.baseline, line.page_height - line.baseline) / line.page_height
