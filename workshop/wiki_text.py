"""Reads a Wikipedia dump as gold, with its editors' links as the mentions.

    python -m workshop.wiki_text DUMP.xml

That writes Simple English Wikipedia with its held-out articles emptied, to be imported as `simple`.
"""

import html
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse, tostring

from linkwalk.files.archives import unpacked
from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk_client.documents import Document, Mention
from workshop.data import data_folder

SIMPLE_DUMP = "wikis/simplewiki-200704-pages-articles.xml.gz"
ENGLISH_DUMP = "wikis/enwiki-20060303-head-pages-articles.xml.bz2"
ENGLISH_HOME, SIMPLE_HOME = "http://dbpedia.org/resource/", "http://simple.dbpedia.org/resource/"
HELD_OUT = {"report": 0, "tune": 10}  # an article's id, modulo 20
_LINK = re.compile(r"\[\[([^\[\]|:#]+)(?:\|([^\[\]|]+))?\]\]([a-z]*)")
_MARKUP = re.compile(r"[\[\]{}<>|]|^[!=]")


def simple_gold(split: str) -> list[Gold]:
    """Return the articles that the knowledge base `simple` was imported without."""
    pages = (page for page in _articles(data_folder() / SIMPLE_DUMP) if _part(page) == HELD_OUT[split])
    golds = (_gold(page, SIMPLE_HOME) for page in pages)
    return [gold for gold in golds if gold.uris]


def english_gold(kb: KnowledgeBase) -> list[Gold]:
    """Return the articles whose own entity has no link in the knowledge base, so that none of theirs has reached it."""
    golds = [_gold(page, ENGLISH_HOME) for page in _articles(data_folder() / ENGLISH_DUMP)]
    rows = kb.entities_at([gold.document.id for gold in golds])
    unlinked = (rows < 0) | (kb.entities.links(rows.clip(0)) == 0)
    return [gold for gold, is_unlinked in zip(golds, unlinked, strict=True) if is_unlinked and gold.uris]


def in_simple_english(gold: Gold) -> Gold:
    """Return an English article with its links led to the same titles of Simple English Wikipedia."""
    return replace(gold, uris=[[uris[0].replace(ENGLISH_HOME, SIMPLE_HOME)] for uris in gold.uris])


def _pages(path: Path) -> Iterator[Element]:
    with path.open("rb") as raw, unpacked(path, raw) as content:
        for _, element in iterparse(content):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag in ("siteinfo", "page"):
                yield element
                element.clear()


def _articles(path: Path) -> Iterator[Element]:
    return (page for page in _pages(path) if page.findtext("ns") == "0" and page.find("redirect") is None)


def _part(page: Element) -> int:
    return int(page.findtext("id", "")) % 20


def _gold(page: Element, home: str) -> Gold:
    """Keep the lines that are prose once their links are read. The document's id is the article's URI."""

    def uri(title: str) -> str:
        title = "_".join(title.split())
        return home + title[:1].upper() + title[1:]

    text, mentions, uris = "", [], []
    for line in html.unescape(page.findtext("revision/text", "")).split("\n"):
        line = re.sub("'{2,}", "", line)
        if line.strip() and not _MARKUP.search(_LINK.sub("", line)):
            end = 0
            for link in _LINK.finditer(line):
                text, name, end = text + line[end : link.start()], (link[2] or link[1]) + link[3], link.end()
                if name.strip() and len(name) < 200:
                    mentions.append(Mention(name, len(text), len(text) + len(name)))
                    uris.append([uri(link[1])])
                text += name
            text += line[end:] + "\n\n"
    return Gold(Document(text, mentions, uri(page.findtext("title", ""))), uris)


def write_without_held_out(path: Path) -> None:
    with path.open("wb") as file:
        file.write(b'<mediawiki xml:lang="en">\n')
        for page in _pages(data_folder() / SIMPLE_DUMP):
            if (
                page.findtext("ns") == "0"
                and page.find("redirect") is None
                and _part(page) in HELD_OUT.values()
            ):
                for text in page.iterfind("revision/text"):
                    text.text = ""
            file.write(tostring(page, "utf-8", xml_declaration=False))
        file.write(b"</mediawiki>\n")


if __name__ == "__main__":
    write_without_held_out(Path(sys.argv[1]))
