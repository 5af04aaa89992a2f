import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkwalk.text.names import normalise, page_identity, without_qualifier


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Zürich", "zurich"),
        ("Zu\u0308rich", "zurich"),
        ("U.S.", "us"),
        ("AC/DC", "ac dc"),
        ("AT&T", "at and t"),
        ("C++", "c++"),
        ("C#", "c#"),
        ("!!!", "!!!"),
        ("  LED   ZEPPELIN\n", "led zeppelin"),
        ("O’Brien", "obrien"),
        ("Straße", "strasse"),
        ("東京", "東京"),
        ('*"Heroes"*', "heroes"),
    ],
)
def test_stored_names_keep_their_spelling(name, expected):
    assert normalise(name) == expected


@given(st.text())
def test_a_normalised_name_has_single_spaces_and_no_control_characters(text):
    name = normalise(text)
    assert name == " ".join(name.split())
    assert name.isprintable()


def test_only_a_trailing_qualifier_is_cut():
    assert without_qualifier("Paris (film)") == "Paris"
    assert without_qualifier("(I Can't Get No) Satisfaction") == "(I Can't Get No) Satisfaction"
    assert without_qualifier("( )") == "( )"


def test_percent_escapes_do_not_make_another_page():
    assert page_identity("http://x.org/Z%C3%BCrich") == "http://x.org/Zürich"
    assert page_identity("http://x.org/100%") == "http://x.org/100%"
    assert page_identity("50%25") == "50%25"
