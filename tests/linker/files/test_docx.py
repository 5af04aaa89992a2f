"""What is read of a Word document. The markup is model-written, after what Word and LibreOffice write."""

import zipfile

import pytest

from linkwalk.files.corpus import Layout, corpus_files, read_corpus

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:v="urn:schemas-microsoft-com:vml"'
)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


@pytest.fixture
def read(tmp_path):
    def save_and_read(body, **parts):
        with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
            for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
                root = {"header": "hdr", "footer": "ftr"}.get(name[:-1], name)
                archive.writestr(f"word/{name}.xml", f"<w:{root} {NAMESPACES}>{xml}</w:{root}>")
        (entry,) = read_corpus(corpus_files([tmp_path / "a.docx"], print), Layout())
        return entry.record.document.text

    return save_and_read


def test_a_field_gives_its_result_and_not_its_instruction(read):
    simple = f'<w:fldSimple w:instr=" MERGEFIELD Name ">{run("Orla")}</w:fldSimple>'
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    instruction = "<w:r><w:instrText> MERGEFIELD Town </w:instrText></w:r>"
    body = paragraph("Dear ", simple, " of ", begin, instruction, separate, "Bern", end)
    assert read(body) == "Dear Orla of Bern"


def test_a_ruby_gives_its_word_without_the_reading(read):
    ruby = (
        f"<w:ruby><w:rubyPr/><w:rt>{run('とうきょう')}</w:rt><w:rubyBase>{run('東京')}</w:rubyBase></w:ruby>"
    )
    assert read(paragraph(f"<w:r>{ruby}</w:r>", "へ")) == "東京へ"


@pytest.mark.parametrize("mark", ['br w:type="page"', 'br w:type="column"', "cr", "tab", "ptab"])
def test_a_break_or_a_tab_parts_two_names(read, mark):
    text = read(paragraph("Corran Tools", f"<w:r><w:{mark}/></w:r>", "Kelsworth"))
    assert list(filter(None, text.splitlines())) == ["Corran Tools", "Kelsworth"]


def test_each_different_header_and_footer_is_read_once(read):
    logo = '<w:r><w:pict><v:shape><v:imagedata r:id="rId1"/></v:shape></w:pict></w:r>'
    header = paragraph(logo, f'<w:hyperlink r:id="rId2">{run("Corran Tools")}</w:hyperlink>')
    text = read(paragraph("Thanks."), header1=header, header2=header, footer1=paragraph("Orla Whitcombe"))
    assert text == "Thanks.\n\nCorran Tools\n\nOrla Whitcombe"


def test_notes_and_text_boxes_are_read_once_and_deleted_text_is_not(read):
    box = f"<w:txbxContent>{paragraph('Bern')}</w:txbxContent>"
    twice = (
        f"<w:r><mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>"
        f"<v:shape><v:textbox>{box}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )
    changed = f"<w:del><w:r><w:delText>Rome</w:delText></w:r></w:del><w:ins>{run('Lyon')}</w:ins>"
    mark = '<w:r><w:footnoteReference w:id="1"/></w:r>'
    text = read(
        paragraph(changed, mark, twice), footnotes=f'<w:footnote w:id="1">{paragraph("Nice")}</w:footnote>'
    )
    assert [word for word in text.split() if word.isalpha()] == ["Lyon", "Bern", "Nice"]


def test_moved_and_tagged_text_is_read_once_and_a_deleted_row_is_not(read):
    moved = f"<w:moveFrom>{run('Bern')}</w:moveFrom><w:moveTo>{run('Bern')}</w:moveTo>"
    tagged = f"<w:customXml>{run('Lyon')}</w:customXml>"
    row = f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Rome')}</w:tc></w:tr></w:tbl>"
    assert read(paragraph(moved, " and ", tagged) + row) == "Bern and Lyon"
