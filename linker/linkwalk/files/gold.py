"""Reads documents whose mentions carry their right entities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from linkwalk.files.documents import NIF_BYTES, format_of, whole
from linkwalk.files.jsonl import read_records
from linkwalk.files.nif import read_nif
from linkwalk.files.records import Record
from linkwalk_client.documents import Document, Mention, checked_mention
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Failure


@dataclass(frozen=True)
class Gold:
    """Holds a document and the right URIs of each mention, which are none for a name with no entity.

    Links that touch an `unscored` span, or lie outside the `scored` range, are neither right nor wrong.
    """

    document: Document
    uris: list[list[str]]
    unscored: Sequence[tuple[int, int]] = ()
    scored: tuple[int, int] | None = None

    @property
    def mentions(self) -> list[Mention]:
        """Return the document's mentions, with each bare name made a `Mention`."""
        given = self.document.mentions or ()
        return [Mention(mention) if isinstance(mention, str) else mention for mention in given]


class _Mark(BaseModel):
    uri: str | None = None
    others: list[str] = Field([], alias="or")
    same_as: str | list[str] | None = None
    unscored: bool = False


class _Marks(BaseModel):
    mentions: list[_Mark]
    scored: tuple[int, int] | None = None


def read_gold(path: Path, skip: Callable[[str], object]) -> list[Gold]:
    """Read a file of gold. A bad document or mention is left out, and `skip` is told where it is and why."""
    golds = []
    found: list[tuple[str, Gold | str]]
    with path.open("rb") as stream:
        try:
            if format_of(stream, path.name) == "nif":
                found = [(pair[0].id, Gold(*pair)) for pair in read_nif(whole(stream, NIF_BYTES))]
            else:
                found = [(f"line {record.line}", _gold(record)) for record in read_records(stream)]
        except InvalidInput as error:
            raise InvalidInput(f"{path}: {error}") from error
    for where, gold in found:
        if isinstance(gold, str):
            skip(f"{path}: {where}: {gold}")
        else:
            golds.append(_usable(gold, f"{path}: {where}", skip))
    if not any(any(gold.uris) for gold in golds):
        raise InvalidInput(f'{path}: no usable mention has a "uri", so this is not gold')
    return golds


def _gold(record: Record) -> Gold | str:
    if isinstance(record.document, Failure):
        return record.document.error
    try:
        marks = _Marks.model_validate(record.fields)
    except ValidationError:
        marks = None
    if not marks or not all(mark.unscored or "uri" in mark.model_fields_set for mark in marks.mentions):
        return 'gold needs "mentions", each with a "uri" that is a string or null'
    pairs = list(zip(Gold(record.document, []).mentions, marks.mentions, strict=True))
    judged = [(mention, mark) for mention, mark in pairs if mark.uri or not mark.unscored]
    return Gold(
        replace(record.document, mentions=[mention for mention, _ in judged]),
        [[mark.uri, *mark.others, *_as_list(mark.same_as)] if mark.uri else [] for _, mark in judged],
        [(mention.start or 0, mention.end or 0) for mention, mark in pairs if mark.unscored],
        marks.scored,
    )


def _as_list(given: str | list[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else given or []


def _usable(gold: Gold, where: str, skip: Callable[[str], object]) -> Gold:
    mentions, uris = [], []
    for number, (mention, right_uris) in enumerate(zip(gold.document.mentions or (), gold.uris, strict=True)):
        try:
            mentions.append(checked_mention(mention, gold.document.text, number))
            uris.append(right_uris)
        except InvalidInput as error:
            skip(f"{where}: {error}")
    return replace(gold, document=replace(gold.document, mentions=mentions), uris=uris)
