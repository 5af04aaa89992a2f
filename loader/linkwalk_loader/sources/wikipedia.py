"""Reads a MediaWiki XML dump, in any language, under DBpedia's URIs."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from html import unescape
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa
from lxml import etree

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import FACTS, Fact, Role, table
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.markup import template_name
from linkwalk_loader.sources.processes import chunks
from linkwalk_loader.sources.reading import Piece, Reading, Work
from linkwalk_loader.sources.wiki import Wiki
from linkwalk_loader.sources.wikitext import article_facts, marks_listings

HEAD_BYTES = 2**16
ENGLISH_MEGABYTES = 100_000  # about what the English articles unpack to
FEWEST_TIMED_BYTES = 20 * 10**6  # less says little of the speed
ARTICLES, TEMPLATES = "0", "10"
_TITLE, _TIME, _ID = map(re.compile, (rb"<title>([^<]*)", rb"<timestamp>([\w:-]+)", rb"<id>(\d+)"))


def read_wikipedia(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Yield the work of reading a Wikipedia dump, a chunk at a time."""
    started = time.monotonic()
    head = content.read(HEAD_BYTES)
    size = 0
    wiki = wiki_of(head)
    reading.report.language = wiki.language
    for chunk in _whole_titles(content.path, chunks(content, b"</page>", head)):
        size += len(chunk)
        yield Work(partial(_parse, wiki, chunk, content.path), in_python=True)
    if reading.is_resumed or size < FEWEST_TIMED_BYTES:
        return
    speed = size / 1e6 / (time.monotonic() - started)
    hours = ENGLISH_MEGABYTES / max(speed, 1e-3) / 3600
    reading.report.notes.append(
        f"Parsed {size / 1e6:,.1f} MB at {speed:.1f} MB/s; all of English would take {hours:.0f} hours"
    )


def wiki_of(head: bytes) -> Wiki:
    """Return the language and the namespaces that a dump's header gives."""
    text = head.partition(b"<page>")[0].decode(errors="replace")
    by_address = re.search(r"<base>\w+://([a-z-]+)\.wikipedia\.org", text)
    named = by_address or re.search(r'xml:lang="([\w-]+)"', text)
    namespaces = frozenset(
        name.lower() for name in re.findall(r"<namespace [^<>]*>([^<>]+)</namespace>", text)
    )
    return Wiki(named[1].lower() if named else "en", namespaces)


def _split(chunk: bytes) -> list[bytes]:
    pages = chunk.split(b"</page>")[:-1]
    return [page[page.find(b"<page>") :] + b"</page>" for page in pages]


def _title_of(page: bytes) -> bytes:
    found = _TITLE.search(page)
    return found[1] if found else b""


def _whole_titles(path: Path, pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Yield chunks that part no page from its repeats: the last page of each is held over for the next."""
    held = b""
    for piece in pieces:
        text = held + piece
        start = max(text.rfind(b"<page>"), 0)
        title = _title_of(text[start:])
        before, held = text[:start], text[start:]
        while (start := before.rfind(b"<page>")) >= 0 and _title_of(before[start:]) == title:
            before, held = before[:start], max(held, before[start:], key=_age)
        yield before
    if held.rfind(b"<page>") > held.rfind(b"</page>"):
        raise InvalidInput(f"{path}: the last page is cut short; download the dump again")
    yield held


def _age(page: bytes) -> str:
    """Return what sorts the repeats of a page, the latest last: the time and the id of its last revision."""
    revision = page[page.rfind(b"<revision>") :].partition(b"<text")[0]
    stamp, number = _TIME.search(revision), _ID.search(revision)
    return f"{stamp[1].decode() if stamp else ''} {int(number[1]) if number else 0:012}"


def _parse(wiki: Wiki, chunk: bytes, path: Path, report: Report) -> pa.Table:
    facts: list[Fact] = [(Role.CLOSED, wiki.home, "", "")]
    parser = etree.XMLParser(huge_tree=True, resolve_entities=False)
    for title, repeats in groupby(_split(chunk), _title_of):
        *older, (age, page) = sorted(((_age(repeat), repeat) for repeat in repeats), key=itemgetter(0))
        report.skip("older revisions of a page", len(older))
        try:
            facts += list(_facts(wiki, etree.fromstring(page, parser), age, report.skipped))
        except Exception as error:  # no one page is worth the hours that the others took
            cause = str(error)[:100] or type(error).__name__
            report.broken_page(path, unescape(title.decode(errors="replace")), cause)
    return table(facts, FACTS)


def _facts(wiki: Wiki, page: Any, age: str, skipped: Counter[str]) -> Iterator[Fact]:
    parts = {part.tag: part for part in page.iter("title", "ns", "redirect", "text")}  # the last text holds
    title, wikitext = (parts[tag].text or "" if tag in parts else "" for tag in ("title", "text"))
    namespace = parts["ns"].text if "ns" in parts else ARTICLES
    redirect = parts.get("redirect")
    target = (
        ""
        if redirect is None
        else redirect.get("title") or "".join(re.findall(r"\[\[([^\]|]*)", wikitext)[:1])
    )
    if namespace == TEMPLATES:
        name = template_name(title.partition(":")[2])
        other = template_name(target.partition(":")[2])
        if marks_listings(name, wikitext) or marks_listings(other):
            yield Role.LISTING, name, "template", ""
        elif target:
            yield Role.TEMPLATE, name, other, ""
    if namespace != ARTICLES or not (uri := wiki.uri(title)):
        skipped["pages that are no articles"] += 1
    elif redirect is None:
        yield Role.LABEL, uri, title, wiki.language
        yield Role.REVISION, uri, f"{age}\t", ""
        yield from article_facts(wiki, uri, wikitext)
    elif leads_to := wiki.uri(target):
        yield Role.LABEL, uri, title, wiki.language
        yield Role.REVISION, uri, f"{age}\t{leads_to}", ""
        yield Role.REDIRECT, uri, leads_to, None
    else:
        skipped["redirects to pages that are no articles"] += 1
