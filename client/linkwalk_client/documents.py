"""What is linked: a document and its mentions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from linkwalk_client import limits
from linkwalk_client.errors import InvalidInput


@dataclass(frozen=True)
class Mention:
    """A name, given by its text or by its offsets: code points from 0, end exclusive.

    `type` keeps only candidates of that class or a subclass. `entity` is a URI that fixes the answer.
    """

    text: str = ""
    start: int | None = None
    end: int | None = None
    type: str | None = None
    entity: str | None = None


@dataclass(frozen=True)
class Document:
    """A text to link.

    With `mentions` left out, they are looked for in the text. An empty list stays empty. With `detect`, the rest of the
    text is searched too, and what is found follows the given mentions. `context` is text that is read but not linked,
    such as a title, a sender or the conversation so far.
    """

    text: str = ""
    mentions: Sequence[Mention | str] | None = None
    id: str = ""
    detect: bool = False
    context: str = ""


def check_text(field: str, text: str, limit: int) -> None:
    """Refuse a field that is no valid text, or is too long."""
    if not isinstance(text, str):
        raise InvalidInput(f"{field}: must be a string")
    if len(text) > limit:
        raise InvalidInput(f"{field}: has {len(text):,} characters, and the limit is {limit:,}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidInput(f"{field}: holds half of a surrogate pair at offset {error.start}") from error


def checked_mentions(document: Document) -> list[Mention] | None:
    """Return the document's mentions, each with its text, or an error that names the field at fault."""
    check_text("id", document.id, limits.ID_CHARACTERS)
    check_text("text", document.text, limits.TEXT_CHARACTERS)
    check_text("context", document.context, limits.CONTEXT_CHARACTERS)
    if document.mentions is None:
        return None
    if isinstance(document.mentions, str):
        raise InvalidInput("mentions: must be a list, not one string")
    if len(document.mentions) > limits.MENTIONS:
        raise InvalidInput(
            f"mentions: there are {len(document.mentions):,}, and the limit is {limits.MENTIONS:,}; split the document"
        )
    return [
        checked_mention(mention, document.text, number) for number, mention in enumerate(document.mentions)
    ]


def checked_mention(given: Mention | str, text: str, number: int) -> Mention:
    """Return a mention with its text, or refuse it by its `number`."""
    mention, field = Mention(given) if isinstance(given, str) else given, f"mentions[{number}]"
    start, end = mention.start, mention.end
    if start is not None and end is not None:
        if not 0 <= start < end:
            raise InvalidInput(f"{field}: start {start} must be at least 0 and less than end {end}")
        if text or not mention.text or end >= limits.OFFSET:
            if end > len(text):
                raise InvalidInput(f"{field}: end {end} is past the text, which has {len(text)} code points")
            if mention.text and mention.text != text[start:end]:
                raise InvalidInput(
                    f"{field}: text is {mention.text[:80]!r} but the offsets give {text[start:end][:80]!r}; "
                    "offsets count code points, end exclusive"
                )
            mention = mention if mention.text else replace(mention, text=text[start:end])
    elif start is not None or end is not None:
        raise InvalidInput(f"{field}: give both start and end, or neither")
    elif not mention.text:
        raise InvalidInput(f"{field}: give its text, or its start and end")
    check_text(f"{field}.text", mention.text, limits.MENTION_CHARACTERS)
    check_text(f"{field}.type", mention.type or "", limits.ID_CHARACTERS)
    check_text(f"{field}.entity", mention.entity or "", limits.ID_CHARACTERS)
    return mention


def check_queries(
    queries: Sequence[str], top: int, min_score: float | None, on: Sequence[Mapping[str, str]] = ()
) -> None:
    """Refuse a request to match that is past a limit."""
    if on and len(on) != len(queries):
        raise InvalidInput(
            f"on: has {len(on):,} rows for {len(queries):,} queries; give one for each, or none"
        )
    for number, cells in enumerate(on):
        if not isinstance(cells, Mapping) or len(cells) > limits.MATCH_COLUMNS:
            raise InvalidInput(f"on[{number}]: must map at most {limits.MATCH_COLUMNS} titles to values")
        for text in (*cells, *cells.values()):
            check_text(f"on[{number}]", text, limits.MENTION_CHARACTERS)
    if isinstance(queries, str) or len(queries) > limits.MATCH_QUERIES:
        raise InvalidInput(f"queries: must be a list of at most {limits.MATCH_QUERIES:,} names")
    for number, query in enumerate(queries):
        check_text(f"queries[{number}]", query, limits.MENTION_CHARACTERS)
    if not 1 <= top <= limits.MATCHES:
        raise InvalidInput(f"top: {top} is not from 1 to {limits.MATCHES}")
    if min_score is not None and not 0 <= min_score <= 1:
        raise InvalidInput(f"min_score: {min_score} is not from 0 to 1")


def check_search(query: str, top: int) -> None:
    """Refuse a search that is past the limits."""
    check_text("query", query, limits.SEARCH_CHARACTERS)
    if not (isinstance(top, int) and 1 <= top <= limits.HITS):
        raise InvalidInput(f"top: {top!r} is not a whole number from 1 to {limits.HITS:,}")


def check_uris(uris: Sequence[str]) -> None:
    """Refuse a URI that is no valid text, or is too long."""
    if isinstance(uris, str):
        raise InvalidInput("uris: must be a list, not one string")
    for uri in uris:
        check_text("uri", uri, limits.ID_CHARACTERS)
