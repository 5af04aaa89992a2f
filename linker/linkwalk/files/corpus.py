"""Reads the documents of files and folders, one at a time."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple, cast

from linkwalk.files.archives import DAMAGED, inner, unpacked
from linkwalk.files.delimited import PIPED_TABLE, BadRow
from linkwalk.files.documents import FORMAT_OF, format_of, read_documents, whole
from linkwalk.files.folders import Contents, contents_of
from linkwalk.files.own_tables import is_own_header
from linkwalk.files.records import Record
from linkwalk.files.table import TABLE_SUFFIXES, MissingHeader, Table, distinct_titles, open_table
from linkwalk.runtime.terminal import skipped, warn
from linkwalk_client import limits
from linkwalk_client.documents import Document
from linkwalk_client.errors import InvalidInput
from linkwalk_client.results import Failure

STANDARD_INPUT = Path("-")
DOCUMENT_BYTES = 256 * 2**20  # a PDF or a DOCX is held whole
MAIL_BYTES = 64 * 2**20  # and a mail several times over
HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
_READ_IN_FOLDERS = (
    TABLE_SUFFIXES
    | HTML_SUFFIXES
    | {".pdf", ".docx", ".eml", ".txt", ".text", ".md", ".jsonl", ".ndjson", ".json", ".ttl", ".nif", ""}
)
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])", re.IGNORECASE)
_SINGLE_DOCUMENTS = "html", "pdf", "docx", "eml"
_UNREAD = frozenset({".doc", ".msg", ".odt", ".rtf", ".zip", ".tar", ".7z"})
_OUTPUT_HEAD_BYTES = 4 * limits.TEXT_CHARACTERS + 2**16  # the first answer follows the first text
# How `linkwalk link` writes JSON Lines, NIF and its table.
_OUTPUT_MARKS = (
    (b"{", re.compile(rb'"local_score": [-\d.e+]+, "global_score": ')),
    (b"@prefix", re.compile(rb"<urn:linkwalk:document:")),
    (b"document ", re.compile(rb"\A.*\n(\(no names\)\n|  .*  \d\.\d\d(  \S+)?\n)")),
)
_ANSWER_FIELDS = ("id", "text", "mentions")


@dataclass(frozen=True)
class Layout:
    """Says how to find the documents in a corpus's files.

    `form` overrules a file's ending. With `named`, a document with no id of its own takes its file's path.
    """

    form: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    named: bool = False
    context_columns: Sequence[str] = ()  # of a table, or fields of JSON objects


class Entry(NamedTuple):
    """An entry is one document, with the form of its file and how many bytes of the corpus have been read."""

    record: Record
    form: str
    position: int


def corpus_files(paths: Sequence[Path], skip: Callable[[str], object]) -> Contents:
    """List each file that is named, and in each folder those with a known ending that linkwalk did not write."""
    files: list[Path] = []
    unreadable: dict[Path, str] = {}
    for path in paths:
        if not path.exists():
            raise InvalidInput(f"{path}: no such file or folder")
        if not path.is_dir():
            files.append(path)
            continue
        inside = contents_of(path)
        known = [file for file in inside.files if _suffix(file) in _READ_IN_FOLDERS]
        if others := sorted({file.suffix for file in set(inside.files).difference(known)}):
            count = len(inside.files) - len(known)
            skip(f"{count:,} of the files in {path}, which end in {', '.join(others[:10])}")
        for output in filter(_is_output, list(known)):
            known.remove(output)
            skip(f"{output}, which linkwalk wrote")
        if not known and not inside.unreadable:
            raise InvalidInput(f"{path} holds no text, HTML, PDF, DOCX, mail, JSON, NIF or table")
        files += known
        unreadable |= inside.unreadable
    return Contents(list(dict.fromkeys(files)), unreadable)


def read_corpus(corpus: Contents, layout: Layout) -> Iterator[Entry]:
    """Yield every document. Among several files, one that cannot be read is one failure, and the rest go on."""
    ids = _DistinctIds()
    done = 0
    for path, cause in corpus.unreadable.items():
        yield Entry(_failed(path, cause), "text", done)
    for path in corpus.files:
        form = "text"
        try:
            for record, form, position in _entries(path, layout):
                if len(corpus.files) > 1:
                    record = ids.of(record, path)
                yield Entry(record, form, done + position)
            if path != STANDARD_INPUT:
                done += path.stat().st_size
        except (InvalidInput, OSError) as error:
            if len(corpus.files) == 1:
                raise
            yield Entry(_failed(path, str(error)), form, done)


class _DistinctIds:
    """Puts the file's path before an id that an earlier file has used."""

    def __init__(self) -> None:
        self._first_files: dict[int, Path] = {}  # by the hash of the id, which is smaller than the id
        self._told: set[Path] = set()

    def of(self, record: Record, path: Path) -> Record:
        """Return the record with an id that no earlier file has used."""
        own = record.document.id
        first = self._first_files.setdefault(hash(own), path)
        if first == path:
            return record
        name = f"{_printed(path)}:{own}"
        if path not in self._told:
            self._told.add(path)
            warn(f"{path} repeats ids of {first}, so they are written like {name}")
        fields = dict(record.fields)
        if "id" in fields:
            fields[distinct_titles([*fields, "id"])[-1]] = fields["id"]
        return replace(record, document=replace(record.document, id=name), fields=fields | {"id": name})


def _failed(path: Path, cause: str) -> Record:
    return Record(0, Failure(_printed(path), cause), {"id": _printed(path)})


def _printed(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _is_output(path: Path) -> bool:
    """Return whether the file is standard output itself, or came from an earlier run."""
    with suppress(OSError):
        if os.path.samestat(path.stat(), os.fstat(1)):
            return True
        with path.open("rb") as file:
            line = file.readline(200)
            if is_own_header(line.decode("utf-8-sig", "replace")):
                return True
            for opening, mark in _OUTPUT_MARKS:
                if line.startswith(opening):
                    return bool(mark.search(line + file.read(_OUTPUT_HEAD_BYTES)))
    return False


def _entries(path: Path, layout: Layout) -> Iterator[Entry]:
    if layout.form == "table" or (not layout.form and _suffix(path) in TABLE_SUFFIXES):
        table = PIPED_TABLE if path == STANDARD_INPUT else path
        yield from (Entry(record, "table", 0) for record in _rows(table, layout))
        return
    try:
        with (
            cast(BufferedReader, sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as raw,
            unpacked(path, raw) as content,
        ):
            stream = cast(BufferedReader, content)  # it has `peek`, as an archive's content has
            form = layout.form or _form_of(stream, path)
            is_single = form in _SINGLE_DOCUMENTS
            records = [_single_document(stream, form, path)] if is_single else read_documents(stream, form)
            for record in records:
                record = _with_context(record, [record.fields.get(name) for name in layout.context_columns])
                if layout.named and not record.document.id:
                    record = _named_after_file(record, form, path)
                yield Entry(record, form, raw.tell() if raw.seekable() else 0)
    except DAMAGED as error:
        raise InvalidInput(f"{path} is a truncated or damaged archive; download it again") from error


def _with_context(record: Record, values: Sequence[object]) -> Record:
    """Return the record with some of its own texts before its document's context."""
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    if not texts or isinstance(record.document, Failure):
        return record
    context = "\n\n".join([*texts, record.document.context]).strip()
    return replace(record, document=replace(record.document, context=context))


def _named_after_file(record: Record, form: str, path: Path) -> Record:
    name = f"{_printed(path)}:{record.line}" if record.line else _printed(path)
    fields = record.fields if form == "jsonl" else {"id": name} | record.fields
    return replace(record, document=replace(record.document, id=name), fields=fields)


def _form_of(stream: BufferedReader, path: Path) -> str:
    """Tell a file's form by its ending, and by its beginning only where the ending says nothing."""
    suffix = _suffix(path)
    head = stream.peek(200)
    if suffix in _UNREAD:
        raise InvalidInput(f"linkwalk does not read {suffix} files; save or unpack it as text")
    if suffix in (".pdf", ".docx", ".eml"):
        return suffix[1:]
    if suffix not in FORMAT_OF and head.startswith(b"%PDF-"):
        return "pdf"
    is_html = suffix in HTML_SUFFIXES or (suffix not in FORMAT_OF and _HTML.match(head))
    return "html" if is_html else format_of(stream, inner(path).name)


def _suffix(path: Path) -> str:
    return inner(path).suffix.lower()


def _single_document(stream: BufferedReader, form: str, path: Path) -> Record:
    """Read a web page, a PDF, a DOCX or a mail. Offsets count in its text, so that is written back too."""
    if form == "pdf":
        return _pdf_record(whole(stream, DOCUMENT_BYTES))
    if form == "docx":
        from linkwalk.files.docx import docx_text

        text = docx_text(whole(stream, DOCUMENT_BYTES))
    elif form == "eml":
        from linkwalk.files.mail import read_mail

        mail = read_mail(whole(stream, MAIL_BYTES))
        if mail.attachments:
            skipped(f"the attachments of {path}: {', '.join(mail.attachments)}")
        text = mail.text
    else:
        from linkwalk.files.html import page_text

        text = page_text(whole(stream, limits.MESSAGE_BYTES))
    return Record(0, Document(text), {"text": text})


def _pdf_record(content: bytes) -> Record:
    from linkwalk.files.pdf import page_ranges, pdf_text

    pdf = pdf_text(content)
    if not pdf.unread_pages:
        return Record(0, Document(pdf.text), {"text": pdf.text})
    pages = "pages" if len(pdf.unread_pages) > 1 else "page"
    unread = (
        f"no text on {pages} {page_ranges(pdf.unread_pages)}, as on a scanned page; run OCR on the PDF first"
    )
    return Record(0, Document(pdf.text), {"text": pdf.text, "unread_pages": pdf.unread_pages}, unread)


def _rows(path: Path, layout: Layout) -> Iterator[Record]:
    try:
        with open_table(path, [(layout.text_column or "text",)]) as table:
            yield from _row_records(table, layout)
    except MissingHeader as error:
        if layout.text_column:
            raise
        raise InvalidInput(
            f"{path}: no column is called 'text'; name the one that holds the texts with --text-column"
        ) from error


def _row_records(table: Table, layout: Layout) -> Iterator[Record]:
    path = table.path
    text_at = table.position((layout.text_column or "text",)) or 0
    id_at = table.position((layout.id_column or "id",))
    if earlier := [line for line in table.rivals if line < table.header_line]:
        warn(
            f"{path}: line {table.header_line}, not {earlier[0]}, is the header, and nothing above it is linked"
        )
    if layout.id_column and id_at is None:
        raise InvalidInput(f"{path}: --id-column {layout.id_column!r} is none of {', '.join(table.header)}")
    context_at = [table.position((title,)) for title in layout.context_columns]
    if None in context_at:
        missing = layout.context_columns[context_at.index(None)]
        raise InvalidInput(f"{path}: --context-column {missing!r} is none of {', '.join(table.header)}")
    others = _other_fields(table.header, text_at, id_at)
    for row in table.rows_and_faults:
        if isinstance(row, BadRow):
            name = f"{_printed(path)}:{row.line}"
            yield Record(row.line, Failure(name, row.cause), {"id": name})
            continue
        line, cells = row
        own_id = "" if id_at is None else cells[id_at].strip()
        name = own_id or f"{_printed(path)}:{line}"
        fields = {"id": name, "text": cells[text_at]} | {title: cells[at] for title, at in others.items()}
        try:
            table.refuse_errors(line, [cells[text_at].strip()])
        except BadRow as error:
            yield Record(line, Failure(name, error.cause), fields)
        else:
            record = Record(line, Document(cells[text_at], None, name), fields)
            yield _with_context(record, [cells[place] for place in context_at if place is not None])


def _other_fields(header: Sequence[str], text_at: int, id_at: int | None) -> dict[str, int]:
    """Name the columns that are passed through. One that is titled like a field of the answer gets a number."""
    places = [
        place
        for place, title in enumerate(header)
        if place != text_at and not (place == id_at and title.strip() == "id")
    ]
    titles = distinct_titles([*_ANSWER_FIELDS, *(header[place] for place in places)])
    return dict(zip(titles[len(_ANSWER_FIELDS) :], places, strict=True))
