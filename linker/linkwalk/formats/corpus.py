"""Reads the documents of files and folders, one at a time."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from io import BufferedReader
from pathlib import Path

from linkwalk.formats import tallies
from linkwalk.formats.reading import format_of, read_documents, whole
from linkwalk.formats.table import TABLE_SUFFIXES, has_header, open_table
from linkwalk.runtime.terminal import warn
from linkwalk.types import limits
from linkwalk.types.documents import Document
from linkwalk.types.errors import InvalidInput
from linkwalk.types.results import Failure, Record

STANDARD_INPUT = Path("-")
HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
_READ_IN_FOLDERS = (
    TABLE_SUFFIXES
    | HTML_SUFFIXES
    | {".txt", ".text", ".md", ".jsonl", ".ndjson", ".json", ".ttl", ".nif", ""}
)
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])", re.IGNORECASE)
_UNREAD = frozenset({".pdf", ".doc", ".docx", ".odt", ".rtf", ".zip", ".gz", ".bz2"})


@dataclass(frozen=True)
class Layout:
    """`form` overrules a file's ending. With `named`, a document with no id of its own takes its file's path."""

    form: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    named: bool = False


def corpus_files(paths: Sequence[Path], skip: Callable[[str], object]) -> list[Path]:
    """A file that is named is always read. In a folder, only those with a known ending are, and no output."""
    files = []
    for path in paths:
        if not path.exists():
            raise InvalidInput(f"{path}: no such file or folder")
        if not path.is_dir():
            files.append(path)
            continue
        inside = sorted(
            one
            for one in path.rglob("*")
            if one.is_file()
            and not any(part.startswith((".", "~", "__MACOSX")) for part in one.relative_to(path).parts)
        )
        known = [one for one in inside if _suffix(one) in _READ_IN_FOLDERS]
        if others := sorted({one.suffix for one in set(inside).difference(known)}):
            skip(
                f"{len(inside) - len(known):,} of the files in {path}, which end in {', '.join(others[:10])}"
            )
        for output in filter(_is_output, list(known)):
            known.remove(output)
            skip(f"{output}, which linkwalk wrote")
        if not known:
            raise InvalidInput(f"{path} holds no text, HTML, JSON Lines, NIF, CSV or workbook")
        files += known
    return list(dict.fromkeys(files))


def _is_output(path: Path) -> bool:
    """Standard output itself, or a table from an earlier run."""
    with suppress(OSError):
        if os.path.samestat(path.stat(), os.fstat(1)):
            return True
        if path.suffix.lower() == ".csv":
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return tuple(file.readline(200).strip().split(",")) in tallies.HEADERS
    return False


def form_of(stream: BufferedReader, name: str, layout: Layout) -> str:
    if layout.form or _suffix(Path(name)) in TABLE_SUFFIXES:
        return layout.form or "table"
    if _suffix(Path(name)) in _UNREAD:
        raise InvalidInput(f"linkwalk does not read {Path(name).suffix} files; save or unpack it as text")
    is_html = _suffix(Path(name)) in HTML_SUFFIXES or _HTML.match(stream.peek(200))
    return "html" if is_html else format_of(stream, name)


def records_of(stream: BufferedReader, path: Path, form: str, layout: Layout) -> Iterator[Record]:
    if form == "table":
        yield from _rows(Path("/dev/stdin") if path == STANDARD_INPUT else path, layout)
        return
    for record in [_page(stream)] if form == "html" else read_documents(stream, form):
        if layout.named and not record.document.id:
            name = str(path).encode(errors="replace").decode() + (f":{record.line}" if record.line else "")
            fields = record.fields if form == "jsonl" else {"id": name} | record.fields
            record = Record(record.line, replace(record.document, id=name), fields)
        yield record


def _suffix(path: Path) -> str:
    inner = Path(path.stem).suffix.lower()
    return (
        inner if path.suffix.lower() in (".gz", ".bz2") and inner in (".csv", ".tsv") else path.suffix.lower()
    )


def _page(stream: BufferedReader) -> Record:
    """The visible text. Offsets count in that, so it is written back with the answers."""
    from inscriptis.css_profiles import CSS_PROFILES
    from inscriptis.html_engine import Inscriptis
    from inscriptis.model.config import ParserConfig
    from lxml import etree
    from w3lib.encoding import html_to_unicode

    html = html_to_unicode(None, whole(stream, limits.MESSAGE_BYTES))[1]
    tree = etree.HTML(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    for hidden in tree.xpath("//*[@hidden] | //template") if tree is not None else ():
        hidden.set("style", "display: none")
    try:
        config = ParserConfig(CSS_PROFILES["strict"], table_cell_separator="\t")
        text = "" if tree is None else Inscriptis(tree, config).get_text()
    except RecursionError as error:
        raise InvalidInput("the page is nested too deeply; save its text") from error
    text = re.sub(r"(?m)^ +|(?<! ) +(?=\t|$)", "", text).strip()
    return Record(0, Document(text), {"text": text})


def _rows(path: Path, layout: Layout) -> Iterator[Record]:
    texts = (layout.text_column or "text",)
    if not layout.text_column and not has_header(path, [texts]):
        raise InvalidInput(
            f"{path}: no column is called 'text'; name the one that holds the texts with --text-column"
        )
    with open_table(path, [texts]) as table:
        text_at, id_at = table.position(texts) or 0, table.position((layout.id_column or "id",))
        if earlier := [line for line in table.rivals if line < table.header_line]:
            warn(
                f"{path}: line {table.header_line}, not {earlier[0]}, is the header, and nothing above it is linked"
            )
        if layout.id_column and id_at is None:
            raise InvalidInput(
                f"{path}: --id-column {layout.id_column!r} is none of {', '.join(table.header)}"
            )
        for line, cells in table.rows:
            name = (cells[id_at].strip() if id_at is not None else "") or f"{path}:{line}"
            fields = dict(zip(map(str.strip, table.header), cells, strict=True)) | {
                "id": name,
                "text": cells[text_at],
            }
            fields.pop("mentions", None)
            if table.header[text_at].strip() != "text":
                fields.pop(table.header[text_at].strip(), None)
            try:
                table.refuse_errors(line, [cells[text_at].strip()])
            except InvalidInput as error:
                yield Record(line, Failure(name, str(error).rpartition(": ")[2]), fields)
            else:
                yield Record(line, Document(cells[text_at], None, name), fields)
