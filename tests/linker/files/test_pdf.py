"""What is read of a PDF. Every file is made here with ReportLab, from model-written text."""

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, Table

from linkwalk import InvalidInput, LinkedDocument
from linkwalk.files.corpus import Layout, corpus_files, read_corpus
from linkwalk_cli.commands.link import link

ROWS = [
    ["03/01", "Halbrook Incorporated", "Kelsworth", "Layoff"],
    ["03/02", "Dunlin Freight Corporation Inc.", "San Jose", "Closure"],
    ["03/03", "Sedge", "Kelsworth", "Layoff"],
]
PROSE = (
    "The extraordinarily distinguished Orla Whitcombe represented Sheffield Gasfitters throughout negotiations in "
    "Paris, Texas. Dr. Ivo Brandreth notwithstanding, Anne Tolland disagreed fundamentally with Corran Tools."
)


@pytest.fixture
def canvas(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"))


@pytest.fixture
def read(canvas, tmp_path):
    def save_and_read():
        canvas.save()
        (entry,) = read_corpus(corpus_files([tmp_path / "a.pdf"], print), Layout())
        return entry.record

    return save_and_read


def place(canvas, flowable, width=480, top=700):
    _, height = flowable.wrapOn(canvas, width, 700)
    flowable.drawOn(canvas, 60, top - height)


def write_lines(canvas, *lines, top=740):
    for number, line in enumerate(lines):
        canvas.drawString(60, top - 14 * number, line)


def draw_scan(canvas):
    canvas.drawImage(ImageReader(Image.linear_gradient("L")), 0, 0, 595, 842)


def cells(text):
    return [row.split("\t") for row in text.split("\n\n")]


@pytest.mark.parametrize("is_sideways", [False, True])
@pytest.mark.parametrize("padding", [6, 1.5])
def test_a_tables_cells_and_rows_stay_apart(canvas, read, padding, is_sideways):
    if is_sideways:
        canvas.transform(0, 1, -1, 0, 800, 0)
    style = [(side, (0, 0), (-1, -1), padding) for side in ("LEFTPADDING", "RIGHTPADDING")]
    rows = [*ROWS, ["3/4", "Pennywort Bakeries", "Bern", "Closure"], ["3/5", "Quill", "Bern", "Layoff"]]
    place(canvas, Table(rows, style=style))
    assert cells(read().document.text) == rows


def test_a_cell_that_runs_under_the_next_is_not_glued_to_it(canvas, read):
    canvas.drawString(60, 700, "Dunlin Freight Corporation")
    canvas.drawString(160, 700, "Kelsworth")
    assert read().document.text == "Dunlin Freight Corporation\tKelsworth"


def test_a_cell_that_is_cut_off_at_the_next_is_not_glued_to_it(canvas, read):
    employers = ["Sedge", "Dunlin Freight Corpor", "Quill"]
    for number, employer in enumerate(employers):
        canvas.drawString(60, 700 - 14 * number, employer)
        canvas.drawString(60 + canvas.stringWidth(employers[1]), 700 - 14 * number, "San Jose")
    assert cells(read().document.text) == [[employer, "San Jose"] for employer in employers]


@pytest.mark.parametrize("font", ["Times-Roman", "Courier"])
@pytest.mark.parametrize("width", [110, 130, 160, 220, 450])
def test_justified_prose_is_not_taken_for_a_table(canvas, read, width, font):
    place(canvas, Paragraph(PROSE, ParagraphStyle("prose", fontName=font, alignment=TA_JUSTIFY)), width)
    assert read().document.text.replace("\n", " ") == PROSE


def test_a_name_may_go_on_from_the_first_line_of_a_numbered_paragraph(canvas, read):
    canvas.drawString(60, 700, "1.")
    canvas.drawString(90, 700, "The site is run by Orla")
    canvas.drawString(60, 688, "Whitcombe.")
    assert read().document.text.endswith("Orla\nWhitcombe.")


def test_filled_fields_are_read_and_passwords_and_boxes_are_not(canvas, read):
    write_lines(canvas, "Applicant:")
    form = canvas.acroForm
    form.textfield(name="who", value="Jürgen Möller", y=700)
    form.textfield(name="empty", y=650)
    form.textfield(name="secret", value="Rome", fieldFlags="password", y=600)
    form.checkbox(name="agreed", checked=True, y=550)
    form.choice(name="town", value="K", options=[("Kelsworth", "K"), ("Bern", "B")], y=500)
    assert read().document.text.split() == ["Applicant:", "Jürgen", "Möller", "Kelsworth"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Orla Whitcombe<super>1,2</super>, of Bern", "Orla Whitcombe [1,2], of Bern"),
        ("Bern<super>a,b</super> and Basel<super>1*</super>", "Bern [a,b] and Basel [1*]"),
        ("<super>1</super>Corran Tools", "[1] Corran Tools"),
        ("Ca<super>2+</super> in CO<sub>2</sub> on the 4<super>th</super>", "Ca2+ in CO2 on the 4th"),
    ],
)
def test_a_notes_mark_is_parted_from_its_word(canvas, read, markup, text):
    place(canvas, Paragraph(markup, ParagraphStyle("prose")))
    assert read().document.text == text


def test_an_accent_that_is_printed_over_a_letter_joins_it(canvas, read):
    left = 60
    for part in ["J", "¨u", "rgen ", "´E", "mile Fran", "¸c", "ois O", "´", "Neill"]:
        if len(part) == 2:
            accent, part = part
            rise = 2.5 if part.isupper() else 0
            canvas.drawCentredString(left + canvas.stringWidth(part) / 2, 700 + rise, accent)
        canvas.drawString(left, 700, part)
        left += canvas.stringWidth(part)
    assert read().document.text == "Jürgen Émile François O´Neill"


@pytest.mark.parametrize(
    "headers",
    [("Annual report", "Annual report"), ("Report 2020, page 7", "Report 2020, page 8"), ("", "Staff")],
    ids=["repeated", "numbered", "lone"],
)
def test_no_header_or_footer_lands_inside_a_name(canvas, read, headers):
    bodies = [("The board met.", "The site is run by Orla"), ("Whitcombe, who came in May.", "Costs fell.")]
    for number, (header, body) in enumerate(zip(headers, bodies, strict=True), 1):
        canvas.drawString(60, 800, header)
        write_lines(canvas, *body)
        canvas.drawString(290, 40, f"Page {number} of 2")
        canvas.showPage()
    text = read().document.text
    assert "Orla Whitcombe" in text
    assert text.count(headers[0] or headers[1]) == text.count("Page") == 1


def test_no_footnote_lands_inside_a_name(canvas, read):
    write_lines(canvas, "The board met.", "The site is run by Orla")
    place(canvas, Paragraph("<super>1</super>See Bern.", ParagraphStyle("note", fontSize=8)), top=100)
    canvas.showPage()
    write_lines(canvas, "Whitcombe.")
    assert read().document.text == "The board met.\nThe site is run by Orla Whitcombe.\n\n[1] See Bern."


def test_rows_that_differ_only_in_their_numbers_are_no_running_header(canvas, read):
    for staff in (7, 31, 12):
        place(canvas, Table([["Kelsworth", staff], ["Kelsworth", staff * 2], ["Bern", staff]]), top=800)
        canvas.showPage()
    assert read().document.text.count("Kelsworth") == 6


def test_scanned_pages_are_named_and_blank_or_illustrated_ones_are_not(canvas, read):
    write_lines(canvas, "From Kelsworth.")
    canvas.showPage()
    for stamp in ("", "Scanned on Monday"):
        draw_scan(canvas)
        canvas.drawString(400, 20, stamp)
        canvas.showPage()
    canvas.showPage()
    canvas.setFillGray(1)
    canvas.rect(0, 0, 595, 842, stroke=0, fill=1)
    canvas.showPage()
    canvas.circle(300, 400, 20)  # as the outline of a letter is drawn
    canvas.showPage()
    draw_scan(canvas)
    write_lines(canvas, "A view of Bern.", top=400)
    record = read()
    assert record.fields["unread_pages"] == [2, 3, 6]
    assert "pages 2-3, 6" in record.unread
    assert record.document.text.startswith("From Kelsworth.")


def test_a_partly_scanned_pdf_is_linked_and_then_fails_the_run(canvas, tmp_path, monkeypatch, capsys):
    def link_all(make_linker, documents, options, workers):
        return (LinkedDocument(document.id, document.text, ()) for document in documents)

    monkeypatch.setattr("linkwalk.linker.processes.link_all", link_all)
    write_lines(canvas, "From Kelsworth.")
    canvas.showPage()
    draw_scan(canvas)
    canvas.save()
    with pytest.raises(InvalidInput, match="were not read in 1 of"):
        link([tmp_path / "a.pdf"])
    printed = capsys.readouterr()
    assert "(no names)" in printed.out
    assert "no text on page 2" in printed.err


def test_pdfium_is_left_with_nothing_open_even_after_a_refusal(canvas, read, monkeypatch):
    opened = []
    for kind in (pypdfium2.PdfDocument, pypdfium2.PdfPage, pypdfium2.PdfTextPage):

        def noting(self, *arguments, start=kind.__init__, **settings):
            start(self, *arguments, **settings)
            opened.append(self)

        monkeypatch.setattr(kind, "__init__", noting)
    monkeypatch.setattr("linkwalk_client.limits.TEXT_CHARACTERS", 5)
    write_lines(canvas, "From Kelsworth.")
    with pytest.raises(InvalidInput, match="over 5 characters"):
        read()
    assert [bool(item.raw) for item in opened] == [False, False, False]
