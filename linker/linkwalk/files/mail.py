"""Reads the text of an e-mail that was saved as an `.eml` file."""

import email
import email.policy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import MessageError
from email.message import EmailMessage
from typing import cast

from w3lib.encoding import html_to_unicode

from linkwalk.files.html import visible_text
from linkwalk_client.errors import InvalidInput

_PEOPLE = ("From", "To", "Cc")
_QUOTE_MARKS = re.compile(r"(?m)^(?:> ?)+")


@dataclass(frozen=True)
class Mail:
    """The text of a mail, and the names of its attachments, which are not read."""

    text: str
    attachments: list[str]


def read_mail(content: bytes) -> Mail:
    """Return a mail's subject, the names of its sender and recipients, and its body, as paragraphs."""
    attachments: list[str] = []
    try:
        message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
        paragraphs = [text.strip() for text in _message_texts(message, attachments)]
    except (MessageError, ValueError, LookupError, AttributeError, RecursionError) as error:
        raise InvalidInput(f"not a readable mail ({str(error)[:120]}); save it again as .eml") from error
    return Mail("\n\n".join(filter(None, paragraphs)), attachments)


def _message_texts(message: EmailMessage, attachments: list[str]) -> Iterator[str]:
    yield str(message.get("Subject", ""))
    for title in _PEOPLE:
        for header in message.get_all(title, []):
            for address in header.addresses:
                # The parser leaves a name that was sent as plain UTF-8 undecoded.
                yield address.display_name.encode(errors="surrogateescape").decode(errors="replace")
    yield from _body_texts(message, attachments)


def _body_texts(part: EmailMessage, attachments: list[str]) -> Iterator[str]:
    """Yield the text of each part that a mail program shows, which includes a forwarded mail."""
    kind = part.get_content_type()
    inner = cast(list[EmailMessage], part.get_payload()) if part.is_multipart() else []
    if kind == "message/rfc822":
        for message in inner:
            yield from _message_texts(message, attachments)
    elif kind == "multipart/alternative":  # a plain version may only say that the mail is in HTML
        versions = ["\n\n".join(_body_texts(version, attachments)) for version in inner]
        yield max(versions, key=lambda text: len("".join(text.split())), default="")
    elif inner:
        for child in inner:
            yield from _body_texts(child, attachments)
    elif kind in ("text/plain", "text/html") and not part.is_attachment():
        text = html_to_unicode(str(part["content-type"]), cast(bytes, part.get_payload(decode=True)))[1]
        yield visible_text(text, whole=True) if kind == "text/html" else _unwrapped(text, part)
    elif part.is_attachment() or part.get_content_maintype() != "image":  # a logo is not worth a notice
        attachments.append(part.get_filename(kind))


def _unwrapped(text: str, part: EmailMessage) -> str:
    """Take out the quote marks, and the line ends that the sender's program put in, since both may split a name."""
    text = _QUOTE_MARKS.sub("", text.replace("\r\n", "\n"))
    if str(part.get_param("format")).lower() != "flowed":
        return text
    drops_space = str(part.get_param("delsp")).lower() == "yes"
    return re.sub(r"(?m)(?<!^--) \n", "" if drops_space else " ", text)
