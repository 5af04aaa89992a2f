"""What is read of a saved e-mail. The mails are model-written."""

from email.message import EmailMessage

import pytest

from linkwalk.files.corpus import Layout, corpus_files, read_corpus


@pytest.fixture
def read(tmp_path):
    def save_and_read(message):
        (tmp_path / "a.eml").write_bytes(bytes(message))
        (entry,) = read_corpus(corpus_files([tmp_path], print), Layout())
        return entry.record.document.text

    return save_and_read


def mail(body, **settings):
    message = EmailMessage()
    message.set_content(body, **settings)
    return message


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
def test_the_subject_the_people_and_the_body_are_decoded(read, charset, transfer):
    message = mail("Tell Hélène.", charset=charset, cte=transfer)
    message["Subject"] = "Zürich"
    message["From"] = "Jürgen Möller <j@example.org>"
    message["To"] = "bare@example.org, Orla Whitcombe <o@example.org>"
    assert read(message) == "Zürich\n\nJürgen Möller\n\nOrla Whitcombe\n\nTell Hélène."


def test_a_mail_that_declares_no_character_set_is_utf_8(read):
    assert read("From: Jürgen <j@example.org>\r\n\r\nHélène".encode()) == "Jürgen\n\nHélène"


def test_an_html_body_gives_its_text_and_its_signature(read):
    html = '<style>p {}</style><p>AT&amp;T</p><div class="footer">Orla Whitcombe</div>'
    assert read(mail(html, subtype="html")) == "AT&T\n\nOrla Whitcombe"


@pytest.mark.parametrize("plain", ["Orla left Kelsworth today.", "See the HTML.", ""])
def test_only_the_fuller_of_two_versions_is_read(read, plain):
    message = mail(plain)
    message.add_alternative("<p>Orla left <b>Kelsworth</b> today.", subtype="html")
    assert read(message) == "Orla left Kelsworth today."


@pytest.mark.parametrize(
    ("delsp", "body"), [("no", "> Ask Orla \n> Whitcombe."), ("yes", "Ask Orla Whit \ncombe.")]
)
def test_wrapping_and_quoting_split_no_name(read, delsp, body):
    assert read(mail(body, params={"format": "flowed", "delsp": delsp})) == "Ask Orla Whitcombe."


def test_a_forwarded_mail_is_read_and_other_attachments_are_named(read, capsys):
    message = mail("See below.")
    message.add_attachment("Rome", filename="notes.txt")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="report.pdf")
    message.add_attachment(mail("From Bern."))
    assert read(message) == "See below.\n\nFrom Bern."
    assert "a.eml: notes.txt, report.pdf" in capsys.readouterr().err
