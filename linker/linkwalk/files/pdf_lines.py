"""Makes lines of a PDF page's words, and tells the gap between two cells from a space.

A PDF knows no tables. It only says where each letter is printed.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from linkwalk.files.superscripts import superscript_text

# These are in multiples of the font size.
_WIDEST_SPACE = 0.7  # outside justified text; a typewriter's is 0.6
_WIDEST_STRETCH = 12  # of the only space in a justified line
_ALIGNED = 0.05  # edges that differ by less are the same edge
_FLUSH = 0.2  # the same for the ends of justified lines, whose last letters differ
_SAME_LINE = 0.6  # between baselines
_RAISED = 0.15  # a superscript's baseline is at least this much higher
_OVERLAP = 0.5  # text that starts this far inside the last word is in the next cell

_NEARBY_LINES = 8  # on either side, among which a table's columns are looked for
_PUNCTUATION = tuple(".,;:!?)]”’")  # TeX stretches a space after these up to three times as much
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(slots=True)
class Word:
    """A word and its place in points, with the baseline measured from the top of the page.

    `space` is the white space that PDFium reads before it. A run is the text that one instruction prints.
    """

    text: str
    space: str
    left: float
    right: float
    baseline: float
    size: float
    page_height: float
    starts_run: bool


@dataclass(frozen=True)
class Line:
    """A line of text with a tab between its cells. `starts` says where each cell starts."""

    text: str
    starts: list[float]
    baseline: float
    size: float
    page_height: float


def lines_of(words: Sequence[Word]) -> list[Line]:
    """Return a page's lines, in the order in which the file has their words."""
    rows = _rows(words)
    nearby = [
        slice(max(number - _NEARBY_LINES, 0), number + _NEARBY_LINES + 1) for number in range(len(rows))
    ]
    wide = [_after_wide_gaps(row, rows[near]) for row, near in zip(rows, nearby, strict=True)]
    lines = []
    for row, openers, near in zip(rows, wide, nearby, strict=True):
        columns = [word.left for others in wide[near] for word in others]
        lines.append(_line(row, openers, columns))
    return lines


def joined(lines: Sequence[Line]) -> str:
    """Return the text of the lines, with an empty line where a name cannot go on into the next."""
    parts = [line.text + _ending(line, following) for line, following in pairwise(lines)]
    return "".join(parts) + lines[-1].text if lines else ""


def _ending(line: Line, following: Line) -> str:
    is_wrapped_cell = len(line.starts) > 1 and abs(line.starts[-1] - following.starts[0]) < line.size
    tabs = line.text.count("\t") + following.text.count("\t")  # a single tab may follow a bullet
    ends_row = tabs > 1 or (tabs == 1 and following.baseline < line.baseline)
    return "\n\n" if ends_row and not is_wrapped_cell else "\n"


def _rows(words: Sequence[Word]) -> list[list[Word]]:
    """Group the words by line, and make each superscript part of the word that it touches."""
    rows: list[list[Word]] = []
    for word in words:
        if not rows or _starts_line(rows[-1][-1], word):
            rows.append([word])
        elif _is_raised(word, rows[-1][-1]):
            base = rows[-1][-1]
            base.text += word.space[:1].replace("\r", "") + superscript_text(word.text).rstrip()
            base.right = word.right
        elif _is_raised(rows[-1][-1], word):
            mark = rows[-1].pop()
            word.text = superscript_text(mark.text).lstrip() + word.text
            word.left, word.space, word.starts_run = mark.left, mark.space, mark.starts_run
            rows[-1].append(word)
        else:
            before = rows[-1][-1]
            if before.text.endswith("]") and word.text[0].isalnum():
                word.space = " "
            rows[-1].append(word)
    return rows


def _starts_line(before: Word, word: Word) -> bool:
    """PDFium also ends a line at some superscripts, which are too near to be on another."""
    is_level = abs(word.baseline - before.baseline) < _SAME_LINE * max(word.size, before.size)
    return "\n" in word.space and not is_level


def _is_raised(mark: Word, base: Word) -> bool:
    rise = base.baseline - mark.baseline
    is_near = _gap(base, mark) < _WIDEST_SPACE * base.size
    is_smaller = base.size / 3 < mark.size < 0.9 * base.size
    return is_near and is_smaller and _RAISED * base.size < rise < base.size


def _gap(before: Word, word: Word) -> float:
    """Return the distance between two words in either direction. It is negative if they overlap."""
    return max(word.left - before.right, before.left - word.right)


def _after_wide_gaps(row: list[Word], nearby: Sequence[list[Word]]) -> list[Word]:
    """Return the words that are further from the word before them than a space would put them."""
    space = _even_space(row, nearby)
    if any(_RIGHT_TO_LEFT.search(word.text) for word in row):
        gaps = [min(_gap(other, word) for other in row[:place]) for place, word in enumerate(row) if place]
    else:
        gaps = [_gap(before, word) for before, word in pairwise(row)]
    found = []
    for (before, word), gap in zip(pairwise(row), gaps, strict=True):
        stretch = 3.2 if before.text.endswith(_PUNCTUATION) else 1.5
        is_wide = gap > max(_WIDEST_SPACE * max(before.size, word.size), stretch * space)
        is_level = abs(word.baseline - before.baseline) < _ALIGNED * word.size
        if is_wide or (is_level and word.starts_run and gap < -_OVERLAP * word.size):
            found.append(word)
    return found


def _even_space(row: list[Word], nearby: Sequence[list[Word]]) -> float:
    """Return the width that most of a line's spaces share, as in justified text, or 0 if there is none."""
    last = row[-1]
    gaps = [_gap(before, word) for before, word in pairwise(row) if word.space]
    plain = [
        _gap(before, word)
        for before, word in pairwise(row)
        if word.space and not before.text.endswith(_PUNCTUATION)
    ]
    if not gaps:
        return 0
    usual = median_low(plain or gaps)
    even = sum(abs(gap - usual) < 0.1 * last.size + 0.05 * usual for gap in plain)
    if even > max(len(plain) / 2, 1):
        return usual
    is_flush = any(
        abs(other[-1].right - last.right) < _FLUSH * last.size
        and abs(other[-1].left - last.left) > _ALIGNED * last.size
        for other in nearby
    )
    return usual if len(plain) < 2 and is_flush and usual < _WIDEST_STRETCH * last.size else 0


def _line(row: list[Word], openers: Sequence[Word], columns: Sequence[float]) -> Line:
    """A cell starts after a wide gap, and after a narrow one in a column that two wide gaps nearby have shown."""
    first = row[0]
    text, starts = first.text, [first.left]
    for before, word in pairwise(row):
        is_placed = word.starts_run or _gap(before, word) > _WIDEST_SPACE * word.size
        is_in_column = is_placed and sum(abs(word.left - left) < _ALIGNED * word.size for left in columns) > 1
        if is_in_column or word in openers:
            starts.append(word.left)
            text += "\t"
        elif word.space:
            text += " "
        text += word.text
    # PDFium gives a character outside the basic plane as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Line(text, starts, first.baseline, first.size, first.page_height)
