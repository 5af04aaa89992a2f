"""Asks PDFium where each word of a PDF page stands, and what else the page holds.

Positions are in points, measured along and across the direction of writing, so a rotated page needs no special case.
"""

import ctypes
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from linkwalk.files.pdf_lines import Line, Word, lines_of
from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput

# TeX's default fonts have no accented letters, so it prints one of these signs over the bare letter.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_DOTTED = {"ı": "i", "ȷ": "j"}
_STROKED = {"l": "ł", "L": "Ł"}
_LINE_CHARACTERS = 150
_BREAKING_HYPHENS = "\x02\ufffe"  # PDFium puts one in place of a hyphen and the line's end after it
_TEXT_FIELDS = (
    pdfium.FPDF_FORMFIELD_TEXTFIELD,
    pdfium.FPDF_FORMFIELD_COMBOBOX,
    pdfium.FPDF_FORMFIELD_LISTBOX,
)
_PASSWORD_FIELD = 1 << 13  # among a field's flags
_PREVIEW_PIXELS = 200  # a page's longer side, which is enough to tell it from a blank one
_KERNING = 0.15  # of the font size; letters that are further apart or overlap more may be of two words


@dataclass(frozen=True)
class Page:
    """A page's lines of text and its filled form fields.

    `is_picture` says that images cover most of it, or that it shows something although it has no text.
    """

    lines: list[Line]
    field_values: list[str]
    is_picture: bool


def read_pages(content: bytes) -> list[Page]:
    """Return the pages of a PDF.

    Every object of PDFium's is closed here, since the garbage collector might do it from another thread.
    """
    pages = []
    try:
        with closing(pypdfium2.PdfDocument(content)) as document, _form_of(document) as form:
            _refuse_long(document)
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    lines = lines_of(_words(_accented(list(_characters(page, text)))))
                    is_picture = _image_share(page) > 0.5 or (not lines and not _is_blank(page))
                    pages.append(Page(lines, _field_values(page, form), is_picture))
    except pypdfium2.PdfiumError as error:
        raise InvalidInput(f"the PDF cannot be opened ({error}); save it again, with no password") from error
    return pages


def _refuse_long(document: Any) -> None:
    """Count the characters first, which is many times as fast as placing them."""
    count = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            count += text.count_chars()
        if count > limits.TEXT_CHARACTERS:
            raise InvalidInput(f"the PDF has over {limits.TEXT_CHARACTERS:,} characters; split it")


def _characters(page: Any, text: Any) -> Iterator[Word]:
    """Yield each visible character as a word of its own."""
    handle, frame = text.raw, page.get_bbox()
    box = pdfium.FS_RECTF()
    matrix = pdfium.FS_MATRIX()
    x, y = ctypes.c_double(), ctypes.c_double()
    space, last_run = "", None
    for index in range(text.count_chars()):
        character = chr(min(pdfium.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character.isspace() or character == "\0":
            space += character.strip("\0")
            continue
        run = bytes(pdfium.FPDFText_GetTextObject(handle, index))
        if run != last_run:
            pdfium.FPDFText_GetMatrix(handle, index, matrix)
            size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
            angle = math.atan2(matrix.b, matrix.a)
            cosine = math.cos(angle)
            sine = math.sin(angle)
            edges = [across * sine - up * cosine for across in frame[::2] for up in frame[1::2]]
            top = min(edges)
            height = max(max(edges) - top, 1)
        pdfium.FPDFText_GetLooseCharBox(handle, index, box)
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        middle = ((box.left + box.right) * cosine + (box.top + box.bottom) * sine) / 2
        width = abs((box.right - box.left) * cosine) + abs((box.top - box.bottom) * sine)
        baseline = x.value * sine - y.value * cosine - top
        if space and cosine == 1 and character in _STROKED and _is_stroked(handle, index, x.value, size):
            character, space = _STROKED[character], space[:-1]
        is_hyphen = character in _BREAKING_HYPHENS
        yield Word(
            "-" if is_hyphen else character,
            space,
            middle - width / 2,
            middle + width / 2,
            baseline,
            size,
            height,
            run != last_run,
        )
        space = "\n" if is_hyphen else ""
        last_run = run


def _is_stroked(handle: Any, index: int, x: float, size: float) -> bool:
    """Return whether the L at `index` is a Polish one. TeX prints its stroke with the code of a space."""
    if pdfium.FPDFText_GetUnicode(handle, index - 1) != ord(" ") or pdfium.FPDFText_IsGenerated(
        handle, index - 1
    ):
        return False
    stroke_x, stroke_y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(handle, index - 1, stroke_x, stroke_y)
    return abs(stroke_x.value - x) < 0.05 * size


def _accented(characters: list[Word]) -> list[Word]:
    """Join each accent to the letter that it is printed over. PDFium may put it anywhere in the line."""
    used = set()
    for place, accent in enumerate(characters):
        if accent.text not in _ACCENTS:
            continue
        nearby = characters[max(place - _LINE_CHARACTERS, 0) : place + _LINE_CHARACTERS]
        if letter := next((other for other in nearby if _is_over(accent, other)), None):
            bare = _DOTTED.get(letter.text, letter.text)
            letter.text = unicodedata.normalize("NFC", bare + _ACCENTS[accent.text])
            used.add(place)
    kept: list[Word] = []
    for place, character in enumerate(characters):
        if kept and place - 1 in used:
            spaces = characters[place - 1].space + character.space
            character.space = (spaces or " ") if _is_apart(kept[-1], character) else ""
        if place not in used:
            kept.append(character)
    return kept


def _is_over(accent: Word, letter: Word) -> bool:
    if not letter.left < (accent.left + accent.right) / 2 < letter.right:
        return False
    is_in_line = abs(accent.baseline - letter.baseline) < letter.size / 2
    return is_in_line and letter.text.isalpha() and letter.text not in _ACCENTS


def _words(characters: list[Word]) -> list[Word]:
    """Join characters until a space, or until a new run of text that may be a cell or a superscript."""
    words: list[Word] = []
    for character in characters:
        if not words or character.space or _may_start_cell(words[-1], character):
            words.append(character)
            continue
        word = words[-1]
        word.text += character.text
        word.left = min(word.left, character.left)
        word.right = max(word.right, character.right)
    return words


def _may_start_cell(word: Word, character: Word) -> bool:
    """A capital needs no gap, since a spreadsheet prints a long cell right up to the next."""
    return character.starts_run and (character.text.isupper() or _is_apart(word, character))


def _is_apart(word: Word, character: Word) -> bool:
    shift = max(abs(character.left - word.right), abs(character.baseline - word.baseline))
    return shift > _KERNING * word.size


def _image_share(page: Any) -> float:
    """Return the share of the page that images cover, counting in full a group of objects that holds one."""
    area = group_area = 0.0
    for item in page.get_objects():
        if item.level == 0 and item.type in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM):
            left, bottom, right, top = item.get_bounds()
            group_area = (right - left) * (top - bottom)
        if item.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            area += group_area
            group_area = 0.0
    return area / max(float(page.get_width() * page.get_height()), 1)


def _is_blank(page: Any) -> bool:
    scale = _PREVIEW_PIXELS / max(page.get_size())
    with closing(page.render(scale=scale, grayscale=True, draw_annots=False)) as bitmap:
        inside = bitmap.to_numpy()[1:-1, 1:-1]  # a background may leave the outermost pixels half covered
        return not inside.size or bool(inside.min() == inside.max())


@contextmanager
def _form_of(document: Any) -> Iterator[Any]:
    """Yield PDFium's handle for the document's form fields."""
    settings = pdfium.FPDF_FORMFILLINFO(version=2)
    form = pdfium.FPDFDOC_InitFormFillEnvironment(document, settings)
    try:
        yield form
    finally:
        pdfium.FPDFDOC_ExitFormFillEnvironment(form)


def _field_values(page: Any, form: Any) -> list[str]:
    """Return what was typed into the page's fields or onto the page, or chosen from its lists."""
    values = []
    pdfium.FORM_OnAfterLoadPage(page, form)
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        values += _shown_values(form, annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)
    pdfium.FORM_OnBeforeClosePage(page, form)
    return [value.strip() for value in values if value.strip()]


def _shown_values(form: Any, annotation: Any) -> list[str]:
    if pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
        return []
    if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_FREETEXT:
        return [_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")]
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind not in _TEXT_FIELDS or pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FIELD:
        return []
    options = (
        0 if kind == pdfium.FPDF_FORMFIELD_TEXTFIELD else pdfium.FPDFAnnot_GetOptionCount(form, annotation)
    )
    chosen = [
        _string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option)
        for option in range(options)
        if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)
    ]
    return chosen or [_string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)]


def _string(function: Any, *arguments: object) -> str:
    """Call one of PDFium's functions that give first the size of a string and then the string."""
    size = function(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return "\n".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").splitlines())
