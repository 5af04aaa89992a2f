"""Finds the files of a source and opens them, whatever they are packed in."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import indexed_bzip2

from linkwalk.files import archives, graphrag_output
from linkwalk.files.archives import ARCHIVES, BZIP2, DAMAGED, inner
from linkwalk.files.folders import contents_of
from linkwalk.files.pipes import rereadable
from linkwalk.files.table import TABLE_SUFFIXES
from linkwalk.runtime.cores import cores
from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.zips import ZIP, unzipped

GRAPH_SUFFIXES = frozenset(
    ".nt .nq .tql .ttl .turtle .ntriples .nquads .n3 .trig .rdf .rdfs .owl .skos .jsonld .obo".split()
)
_DUMP = re.compile(r"\.(xml|json|ndjson|jsonl)$|wiki.*\.xml-p\d+p\d+$")
HEAD_BYTES = 2**14
LINE_BYTES = 16 * 2**20
BZIP2_END = 0x177245385090


def is_table(path: Path) -> bool:
    """Return whether a file's ending is that of a table, packed or not."""
    return inner(path).suffix.lower() in TABLE_SUFFIXES


def is_archive(path: Path) -> bool:
    """Return whether a file's ending is that of an archive of several files."""
    return path.suffix.lower() in ARCHIVES


def _is_known(path: Path) -> bool:
    """XML and JSON are also what a folder's catalogues and notes are written in, so their content decides."""
    if not _DUMP.search(inner(path).name.lower()):
        return is_table(path) or inner(path).suffix.lower() in GRAPH_SUFFIXES
    return bool(re.search(rb'<mediawiki|<rdf:RDF|"@context"|"labels"', head_of(path)))


def head_of(path: Path) -> bytes:
    """Return the first bytes of a file, unpacked."""
    with _opened(path, threads=1) as content:
        return content.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8)


@contextmanager
def source_files(sources: Sequence[Path], report: Report) -> Iterator[list[Path]]:
    """Yield the files to read: each one that is named, and those with a known ending in each folder."""
    with ExitStack() as copies:
        yield _listed([copies.enter_context(rereadable(source)) for source in sources], report, copies)


def _listed(
    sources: Sequence[Path], report: Report, copies: ExitStack, *, is_unzipped: bool = False
) -> list[Path]:
    files: list[Path] = []
    for source in sources:
        if not source.exists():
            raise InvalidInput(f"{source}: no such file or folder")
        if source.suffix.lower() == ZIP and source.is_file() and not is_unzipped:
            files += _listed([copies.enter_context(unzipped(source))], report, copies, is_unzipped=True)
            continue
        if not source.is_dir():
            files.append(source)
            continue
        contents = contents_of(source)
        for path, cause in contents.unreadable.items():
            raise InvalidInput(f"{path}: {cause}; mend that or move it away. Nothing was changed")
        inside = contents.files
        if unfinished := [path for path in inside if path.suffix == ".part"]:
            raise InvalidInput(f"{unfinished[0]} is an unfinished download; finish it or delete it")
        known = [path for path in inside if _is_known(path)]
        report.skip("files that are neither RDF nor a table", len(inside) - len(known))
        known = [path for path in known if not graphrag_output.is_other_table(path)]
        for path in sorted(set(inside).difference(known)):
            report.leave_unused(f"the file {path.name}", 0)
        if not known:
            raise InvalidInput(f"{source} holds no RDF, ontology, table, or dump of Wikipedia or Wikidata")
        files += known
    return list({path.resolve(): path for path in files}.values())


@dataclass(frozen=True)
class Unpacked:
    """A file's content. Reading a damaged archive raises InvalidInput."""

    path: Path
    _raw: IO[bytes]
    _content: IO[bytes]

    def read(self, size: int = -1) -> bytes:
        """Return the next bytes, or refuse an archive that is cut short."""
        try:
            return self._content.read(size)
        except (RuntimeError, ValueError, *DAMAGED) as error:
            raise _damaged(self.path) from error

    def lines(self) -> Iterator[bytes]:
        """Yield the lines without their ends, whichever system wrote them."""
        rest = b""
        while chunk := self.read(LINE_BYTES):
            *whole, rest = (rest + chunk).splitlines(keepends=True)
            if len(rest) > LINE_BYTES:
                raise InvalidInput(f"{self.path}: a line is over {LINE_BYTES // 2**20} MB")
            yield from (line.rstrip(b"\r\n") for line in whole)
        yield rest.rstrip(b"\r\n")

    def position(self) -> int:
        """Return about how many bytes of the file on disk have been read."""
        if isinstance(self._content, indexed_bzip2.IndexedBzip2File):
            return int(self._content.tell_compressed()) // 8
        return self._raw.tell()


def _damaged(path: Path) -> InvalidInput:
    return InvalidInput(f"{path} is a truncated or damaged archive; download it again")


def _is_whole_bzip2(raw: IO[bytes]) -> bool:
    """Return whether a bzip2 file has its end.

    The parallel reader takes a cut near the start of a stream for the end of the file.

    A whole archive ends in a 48-bit mark, a 32-bit checksum and up to 7 bits of padding.
    """
    head = raw.read(3)
    raw.seek(max(raw.seek(0, os.SEEK_END) - 11, 0))
    tail = int.from_bytes(raw.read())
    return head == b"BZh" and any((tail >> 32 + padding) % 2**48 == BZIP2_END for padding in range(8))


@contextmanager
def unpack(path: Path) -> Iterator[Unpacked]:
    """Yield the content, from after any byte-order mark."""
    with _opened(path, threads=1) as content:
        marked = content.read(3) == codecs.BOM_UTF8
    with _opened(path) as content:
        content.read(3 * marked)
        yield content


@contextmanager
def _opened(path: Path, threads: int = 0) -> Iterator[Unpacked]:
    with path.open("rb") as raw:
        is_bzip2 = path.suffix.lower() in BZIP2
        if is_archive(path) and (not path.stat().st_size or (is_bzip2 and not _is_whole_bzip2(raw))):
            raise _damaged(path)
        raw.seek(0)
        with archives.unpacked(path, raw, threads or cores()) as content:
            yield Unpacked(path, raw, content)
