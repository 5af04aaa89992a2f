"""Reads Wikidata's JSON: a dump, which has an entity on each line, or one reply of its API."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa
from pydantic import TypeAdapter

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.report import Report
from linkwalk_loader.sources.facts import FACTS, Fact, Role, table
from linkwalk_loader.sources.files import Unpacked
from linkwalk_loader.sources.processes import RECORD_BYTES, chunks
from linkwalk_loader.sources.reading import Piece, Reading, Work
from linkwalk_loader.sources.wiki_languages import label_tags, site_of, wikipedia_of
from linkwalk_loader.sources.wikidata_triples import ENTITY

_SUBCLASS_OF = "P279"
_ROLES = {"P31": Role.INSTANCE, _SUBCLASS_OF: Role.BROADER}
_ONE_A_LINE = re.compile(rb'\s*(\[\s*\n)?\{ ?"(?!entities)')

_FactsOf = Callable[[dict[str, Any], Counter[str]], Iterator[Fact]]
from_json = TypeAdapter[Any](Any).validate_json  # faster than the standard library's


def read_wikidata(content: Unpacked, reading: Reading) -> Iterator[Piece]:
    """Yield the work of reading a Wikidata dump, a chunk at a time."""
    head, line = content.read(2**12), 1
    facts_of = partial(_facts, language=reading.language, with_article=reading.with_article)
    if not _ONE_A_LINE.match(head):
        yield _parse_whole(facts_of, head + content.read(RECORD_BYTES), content.path, reading.report)
        return
    for chunk in chunks(content, b"\n", head):
        yield Work(partial(_parse_lines, facts_of, chunk, content.path, line), in_python=True)
        line += chunk.count(b"\n")


def _parse_lines(facts_of: _FactsOf, chunk: bytes, path: Path, first_line: int, report: Report) -> pa.Table:
    facts: list[Fact] = []
    for number, line in enumerate(chunk.split(b"\n"), first_line):
        if entity := line.strip(b"[], \t\r"):
            try:
                facts += list(facts_of(from_json(entity), report.skipped))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                report.broken_line(path, number, f"not a Wikidata entity ({error})"[:120])
    return table(facts, FACTS)


def _parse_whole(facts_of: _FactsOf, text: bytes, path: Path, report: Report) -> pa.Table:
    try:
        whole = from_json(text)
        entities = whole if isinstance(whole, list) else whole.get("entities", {"": whole}).values()
        return table([fact for entity in entities for fact in facts_of(entity, report.skipped)], FACTS)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InvalidInput(
            f"{path}: not Wikidata's JSON ({error}); a file of over 64 MB needs an entity on each line"
        ) from error


def _facts(
    entity: dict[str, Any], skipped: Counter[str], language: str, with_article: bool
) -> Iterator[Fact]:
    """Yield an entity's facts. An empty part is a list in some dumps, and missing in others."""
    if entity["type"] != "item":
        skipped["Wikidata's properties and lexemes"] += 1
        return
    item = ENTITY + entity["id"]
    labels, aliases, descriptions, claims, sitelinks = (
        entity.get(part) or {} for part in ("labels", "aliases", "descriptions", "claims", "sitelinks")
    )
    if with_article and site_of(language) not in sitelinks:
        # It will be left out, and may still be a class that names a kept item's type.
        aliases = descriptions = sitelinks = {}
        claims = {name: claims[name] for name in claims.keys() & {_SUBCLASS_OF}}
    else:
        yield Role.TYPE, item, "http://wikiba.se/ontology#Item", None
    for tag in label_tags(language):
        yield from ((Role.ALIAS, item, alias["value"], tag) for alias in aliases.get(tag, ()))
        for role, texts in ((Role.LABEL, labels), (Role.ABSTRACT, descriptions)):
            if tag in texts:
                yield role, item, texts[tag]["value"], tag
    for name, statements in claims.items():
        # The truthy ones, as in Wikidata's RDF: the preferred if there are any, and never the deprecated.
        best = [statement for statement in statements if statement.get("rank") == "preferred"]
        for statement in best or [
            statement for statement in statements if statement.get("rank") != "deprecated"
        ]:
            value = statement["mainsnak"].get("datavalue", {}).get("value")
            if isinstance(value, dict) and value.get("entity-type") == "item":
                yield (
                    _ROLES.get(name, Role.LINK),
                    item,
                    ENTITY + (value.get("id") or f"Q{value['numeric-id']}"),
                    None,
                )
            else:
                skipped["statements whose value is no item"] += 1
    if sitelinks:
        yield Role.POPULARITY, item, str(len(sitelinks)), ""
    if article := sitelinks.get(site_of(language)):
        title = quote(article["title"].replace(" ", "_"), safe=";@$!*(),/~:")
        yield Role.ARTICLE, f"https://{wikipedia_of(language)}.wikipedia.org/wiki/{title}", item, None
