import pytest

from linkwalk.files.html import page_text, visible_text
from tests.support.processes import within_a_gigabyte


def test_only_what_a_browser_shows_is_text():
    page = b"""<title>Menu</title><p><b>Ro</b>me <i style="display: none">Nice</i>and<!-- no --> Lyon
    <table><tr><td>Robert<td>Plant</table><pre>Paris\nTexas</pre>"""
    assert page_text(page).split() == ["Rome", "and", "Lyon", "Robert", "Plant", "Paris", "Texas"]
    assert "Robert\nPlant" in page_text(page) and "Paris\nTexas" in page_text(page)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Bern<sup>1,2</sup> and Basel<sup><a href=#n>[a]</a></sup> met", "Bern [1,2] and Basel [a] met"),
        ("Ca<sup>2+</sup> in CO<sub>2</sub> on the 4<sup>th</sup>", "Ca2+ in CO2 on the 4th"),
        (
            "<table><tr><td>Then Ada<br>Quill sang.<td>Bern<br>Basel</table>",
            "Then Ada Quill sang.\nBern\nBasel",
        ),
    ],
)
def test_a_note_is_parted_from_its_word_and_wrapped_prose_is_joined(html, text):
    assert visible_text(html) == text


@pytest.mark.parametrize(
    "html",
    [
        "<div>Africa</div><main><h1>Bern</h1><nav>Europe</nav><p>Ada left.</main><p>WordPress",
        "<header>Africa</header><article><header>Bern</header>Ada left.</article><aside>Europe</aside><footer>X",
        '<ul class="main-menu"><li>Africa</ul><div class="page sidebar"><h1>Bern</h1>Ada left.</div>'
        '<div id="cookie-banner">Google</div><div role="contentinfo">Facebook</div>',
    ],
)
def test_menus_footers_and_notices_are_left_out(html):
    assert visible_text(html).split() == ["Bern", "Ada", "left."]


def test_a_long_cell_does_not_widen_every_row_of_its_table():
    script = """
from linkwalk.files.html import visible_text
print(len(visible_text("<table><tr><td>" + "word " * 20_000 + "<tr><td>a<td>b" * 10_000)))"""
    assert int(within_a_gigabyte(script).stdout) < 200_000


@pytest.mark.parametrize(
    ("head", "encoding", "name"),
    [
        ("", "utf-8", "Zürich"),
        ("", "cp1252", "Zürich"),
        ("", "utf-16", "Zürich"),
        ('<meta charset="utf-16">', "utf-8", "Zürich"),
        ('<meta charset="nonsense">', "utf-8", "Zürich"),
        ('<meta charset="koi8-r">', "utf-8-sig", "Zürich"),
        ('<!-- <meta charset="koi8-r"> --><meta charset=ISO-8859-1>', "cp1252", "Škoda"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=gb2312">', "gbk", "朱镕基"),
        ('<?xml version="1.0" encoding="Shift_JIS"?>', "cp932", "髙橋"),
    ],
)
def test_a_page_is_decoded_as_a_browser_decodes_it(head, encoding, name):
    assert page_text(f"{head}<p>{name}".encode(encoding)) == name
