"""Reads wikitext with mwparserfromhell's full parser: the slow twin of `linkwalk_loader.sources.markup`."""

import re
from dataclasses import dataclass, field

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from linkwalk_loader.sources.markup import Markup, template_name
from linkwalk_loader.sources.wiki import Wiki

_UNSEEN = re.compile(
    r"<!--.*?-->|<ref\b[^<>]*/>|<(ref|math|gallery|timeline|score|syntaxhighlight)\b.*?</\1\s*>", re.S | re.I
)
_STYLE = re.compile(r"'{2,5}|__[A-Z]+__")
_TRAIL = re.compile(r"[a-zà-ÿā-žα-ωа-яё]*")


@dataclass
class Page:
    """`shown` is the prose, and `unlinked` the same with a line's end for each link."""

    wiki: Wiki
    links: list[tuple[str, str]] = field(default_factory=list)
    templates: set[str] = field(default_factory=set)
    shown: list[str] = field(default_factory=list)
    unlinked: list[str] = field(default_factory=list)

    def read(self, code: Wikicode, *, prose: bool) -> None:
        for node, following in zip(code.nodes, [*code.nodes[1:], None], strict=False):
            if isinstance(node, Wikilink):
                self._link(node, following, prose)
            elif isinstance(node, Template):
                if prose:
                    self.templates.add(template_name(str(node.name)))
                for parameter in node.params:
                    self.read(parameter.value, prose=False)
            elif isinstance(node, Tag):
                self._write(
                    "* " if node.wiki_markup in ("*", "#", ":", ";") else " " * node.self_closing, prose
                )
                self.read(node.contents, prose=prose and str(node.tag).lower() not in ("table", "div"))
            elif isinstance(node, Text | HTMLEntity):
                self._write(node.value if isinstance(node, Text) else node.normalize(), prose)
            elif isinstance(node, ExternalLink | Heading):
                self._write(
                    "\n" if isinstance(node, Heading) else (node.title.strip_code() if node.title else ""),
                    prose,
                )

    def _link(self, link: Wikilink, following: object, prose: bool) -> None:
        if target := self.wiki.uri(str(link.title)):
            text = (link.text or link.title).strip_code()
            trail = _TRAIL.match(following.value if isinstance(following, Text) else "")
            self.links.append((target, " ".join((text + (trail[0] if trail else "")).split())))
            if prose:
                self.shown.append(text)
                self.unlinked.append("\n")
        elif link.text:  # a picture's caption
            self.read(link.text, prose=False)

    def _write(self, text: str, prose: bool) -> None:
        if prose:
            self.shown.append(text)
            self.unlinked.append(text)


def read_markup(wiki, wikitext):
    page = Page(wiki)
    page.read(
        mwparserfromhell.parse(_STYLE.sub("", _UNSEEN.sub("", wikitext)), skip_style_tags=True), prose=True
    )
    links = [(_joined(target), _joined(text)) for target, text in page.links]
    return Markup(links, page.templates, _joined("".join(page.shown)), _joined("".join(page.unlinked)))


def _joined(text):
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
