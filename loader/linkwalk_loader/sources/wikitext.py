"""What one page of a wiki says: its links, their texts, and its prose."""

import re
from collections.abc import Iterator

from linkwalk_loader.sources.facts import Fact, Role
from linkwalk_loader.sources.markup import read_markup
from linkwalk_loader.sources.wiki import Wiki

ABSTRACT_CHARACTERS = 400
SHORTEST_PARAGRAPH = 30

# Most wikis' templates say so through a module, which a dump's text does not show. These are their usual names.
_LISTING = re.compile(
    r"disamb(ig(uation|ua)?)?|dab|hndis|geodis|schooldis|roaddis|numberdis|dmbox|surname|given name|nickname|sia|"
    r"(set|ship|mountain|lake|road|chemistry) ?index( article)?|(animal|plant) common name|"
    r"begriffsklärung|homonymie|desambiguaci?[óo]n?|desambiguação|"
    r"dp|dpintro|ujednoznacznienie|förgrening|täsmennyssivu|rozcestník|неоднозначность|aimai|曖昧さ回避|消歧义|동음이의|توضيح",
    re.IGNORECASE,
)
_MARKS_LISTING = re.compile(r"__DISAMBIG__|\{\{\s*(dmbox|#invoke:\s*disambiguation)\s*[|}]", re.IGNORECASE)
_NOT_INCLUDED = re.compile(r"<noinclude>.*?(</noinclude>|\Z)", re.DOTALL)
# What follows such a heading on a disambiguation page is no meaning of its title.
_SEE_ALSO = re.compile(
    r"\n(?:=+\s*(?:see also|related pages|other websites|external links|references|siehe auch|voir aussi|"
    r"articles connexes|"
    r"véase también|ver também|voci correlate|zie ook|zobacz też|se även|см\. также|関連項目|参见|參見|같이 보기)\s*=|"
    r"'*siehe auch)",
    re.IGNORECASE,
)
_ANNOTATED = re.compile(
    r"\{\{\s*(?:annotated[ _]link|anli?)\s*\|\s*(?:1\s*=)?([^{}|]+)[^{}]*\}\}", re.IGNORECASE
)
_ITEM = re.compile(r"\n[*#][^\n\[]*+\[\[([^\[\]|]+)")
_EMPTY_BRACKETS = re.compile(r" ?\([\s,;]*\)|(?<=\()[\s,;]+")
_has_gap = re.compile(r"\([\s,;)]").search  # far quicker to rule out than _EMPTY_BRACKETS
_SENTENCES = re.compile(r"(?s).*(?:[.!?](?= )|。)")


def marks_listings(template: str, wikitext: str = "") -> bool:
    """Return whether a template, by its name or by its own text, makes a page a list of meanings."""
    return bool(_LISTING.fullmatch(template) or _MARKS_LISTING.search(_NOT_INCLUDED.sub("", wikitext)))


def article_facts(wiki: Wiki, uri: str, wikitext: str) -> Iterator[Fact]:
    """Yield an article's links, anchors and opening."""
    wikitext = _ANNOTATED.sub(lambda link: f"[[{link[1]}]]", wikitext)
    page = read_markup(wiki, wikitext)
    lines = f"\n{wikitext}"
    items = _ITEM.findall(lines)
    if items and (see_also := _SEE_ALSO.search(lines)):
        items = _ITEM.findall(lines, 0, see_also.start())
    listed = set(map(wiki.uri, items))
    targets = dict.fromkeys(target for target, _ in page.links)
    # These are looked up once, as plain strings, for the hottest loops.
    link, anchor, language = Role.LINK.value, Role.ANCHOR.value, wiki.language
    yield from [(Role.LISTED if target in listed else link, uri, target, None) for target in targets]
    # "School disambiguation" marks a list. "Italic disambiguation", on an article, styles its title.
    has_template = any(name.endswith(" disambiguation") for name in page.templates)
    of_a_kind = has_template and 2 * len(listed) >= len(targets)
    if of_a_kind or "__DISAMBIG__" in wikitext or any(map(marks_listings, page.templates)):
        yield Role.LISTING, uri, "", ""
        return
    yield from [(anchor, target, text, language) for target, text in page.links if text]
    yield from ((Role.TEMPLATE, uri, name, "") for name in page.templates if listed)
    yield Role.TEXT, uri, page.unlinked, wiki.language
    if opening := _opening(page.shown):
        yield Role.ABSTRACT, uri, opening, wiki.language


def _opening(prose: str) -> str:
    """Return the first paragraph's first sentences."""
    for line in prose.split("\n"):
        if len(line) < SHORTEST_PARAGRAPH or line[0] == "*":  # most lines, which are not worth tidying
            continue
        paragraph = " ".join((_EMPTY_BRACKETS.sub("", line) if _has_gap(line) else line).split())
        if len(paragraph) >= SHORTEST_PARAGRAPH and paragraph[0] not in "*|!{":
            whole = _SENTENCES.match(f"{paragraph} ", 0, ABSTRACT_CHARACTERS)
            return (
                whole[0]
                if whole and len(paragraph) > ABSTRACT_CHARACTERS
                else paragraph[:ABSTRACT_CHARACTERS]
            )
    return ""
