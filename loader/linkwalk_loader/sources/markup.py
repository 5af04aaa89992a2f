"""Reads the links and the prose out of wikitext, with regular expressions and without building a tree.

Each pattern opens with a fixed character, which `re` skips to quickly. tests/support/wikitext_twin.py is a full parser.
"""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from linkwalk_loader.sources.wiki import Wiki

_GAP = "\x01"  # stands where markup was taken out, so that the letters after it do not join a link before it
_UNSEEN = "ref|math|gallery|timeline|score|syntaxhighlight"
_LITERAL = "nowiki|pre|source|hiero|chem|ce|imagemap|inputbox|categorytree|section|templatedata|graph"
_ANGLED = re.compile(rf"<(?:(!--)|(?i:ref\b[^<>]*/>|({_UNSEEN})\b|({_LITERAL})\b[^<>]*(?<!/)>))")
_ESCAPED = {ord(sign): f"&#{ord(sign)};" for sign in "[]{}<>|*#:;=-"}
_QUOTES, _SWITCH = re.compile("''{1,4}"), re.compile(r"__[A-Z]+__")
_BLOCK = re.compile(r"\{[{|]|\}(?:\}|(?<=\|\}))|</?(?i:table|div)\b[^<>]*>")  # a lone "}" ends a table
_BRACES = {"{{": ("{{", False), "}}": ("{{", True), "{|": ("{|", False), "}": ("{|", True)}
_TEMPLATE_NAME = re.compile(r"[^|{}]*")
_CAPTIONED = re.compile(
    r"\[\[[^\[\]|:\n]*+:[^\[\]|\n]*+\|"
    r"(?>(?:[^\[\]]*+(?:\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]))+)[^\[\]]*+\]\]"
)
_LINK = re.compile(
    r"\[\[([^\[\]{}<>|\n]*+)(?:\|((?>(?:[^\[\]]++|\[(?!\[)|\](?!\]))*))|)\]\]([a-zà-ÿā-žα-ωа-яё]*+)"
)
_HEADING = re.compile(r"\n=[^\n]*=")
_BRACKETED_URL = re.compile(r"\[(?!\[)(?i:(?:[a-z]{3,6}:)?//|mailto:|news:)[^\s\[\]<>\"]+ ?([^\[\]\n]*)\]")
_URL = re.compile(r"http(?<!\w....)s?://[^\s\[\]<>\"\x01]*[^\s\[\]<>\"\x01,;\\.:!?)]")
_LIST_MARKS = re.compile(
    r"\n(?=[-*#:;])(?:([*#:]*;[*#:;]*)((?>(?:[^\n:\[]++|\[\[[^\[\]\n]*\]\])*):)?|([*#:]+)|----+)"
)
_TAG = re.compile(r"<(/?)([^\W\d_]\w*)(?=[\s/>])[^<>]*>")
_EMPTY_TAGS = frozenset("br wbr hr meta link img".split())
_UNCLOSED_TAGS = frozenset("li dt dd th td tr".split())
_ENTITY = re.compile(r"&(?:#(\d{1,7})|#[xX]([\da-fA-F]{1,6})|(\w{2,8};));?(?<=;)")
_has_markup = re.compile(r"[<&{\x01]").search


class Markup(NamedTuple):
    """What has been read from one page of wikitext.

    `links` are targets with their texts. `shown` is the prose, and `unlinked` has a line's end for each link.
    """

    links: list[tuple[str, str]]
    templates: set[str]  # those that stand in the prose
    shown: str
    unlinked: str


def read_markup(wiki: Wiki, wikitext: str) -> Markup:
    """Read a page. Templates, tables and captions are no prose, and their links count. A heading's links do not."""
    text = _SWITCH.sub("", _QUOTES.sub("", "".join(_seen(f"\n{wikitext}"))))
    prose, asides, templates = _without_blocks(text)

    def set_aside(caption: re.Match[str]) -> str:
        asides.append(caption[0][2:])
        return _GAP

    prose = _CAPTIONED.sub(set_aside, _HEADING.sub("\n\n", prose))
    parts = _LINK.split(_LIST_MARKS.sub(_bullets, _without_urls(prose)))
    links: list[tuple[str, str]] = []
    shown, unlinked = [parts[0]], [parts[0]]
    uri = wiki.uri
    for title, label, trail, following in zip(
        parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True
    ):
        if _GAP not in title and (target := uri(title)):
            label = label or title
            if _has_markup(label):
                label = _label(label)
            links.append((target, " ".join((label + trail).split())))
            shown += label, trail, following
            unlinked += "\n", trail, following
        else:
            shown += trail, following
            unlinked += trail, following
    for title, label, trail in _LINK.findall(_GAP.join(asides)):
        if target := uri(title):
            text = _label(label or title) + trail
            links.append((target, " ".join(text.split())))
    return Markup(links, templates, _plain("".join(shown))[1:], _plain("".join(unlinked))[1:])


def template_name(written: str) -> str:
    """Return a template's name in the form in which names are compared."""
    return " ".join(written.replace("_", " ").split()).lower()


def _seen(text: str) -> Iterator[str]:
    """Yield the text less its comments, footnotes and formulas, and with what is to be read literally escaped."""
    done, unclosed = 0, set()
    for found in _ANGLED.finditer(text):
        name = (found[1] or found[2] or found[3] or "").lower()
        if found.start() < done or name in unclosed:
            continue
        end = (
            re.compile("-->" if found[1] else rf"</(?i:{name})\s*>").search(text, found.end())
            if name
            else found
        )
        if not end:
            unclosed.add(name)  # so that a page of opening tags takes no more than linear time
            continue
        yield text[done : found.start()]
        if found[3]:
            yield _GAP + text[found.end() : end.start()].translate(_ESCAPED).replace("&&#35;", "&#") + _GAP
        done = end.end()
    yield text[done:]


def _without_blocks(text: str) -> tuple[str, list[str], set[str]]:
    """Return the text with a gap for each template, table and division, and those, and the templates' names."""
    prose: list[str] = []
    asides, templates, done = [], set(), 0
    for start, end in _outer_blocks(text):
        prose += text[done:start], _GAP
        asides.append(text[start:end])
        if text.startswith("{{", start) and (name := _TEMPLATE_NAME.match(text, start + 2)):
            templates.add(template_name(name[0]))
        done = end
    return "".join([*prose, text[done:]]), asides, templates


def _outer_blocks(text: str) -> list[tuple[int, int]]:
    """Return where each block starts and ends that lies in no other. One that is never closed is text."""
    opened: list[tuple[str, int]] = []
    counts = dict.fromkeys(("{{", "{|", "table", "div"), 0)
    blocks: list[tuple[int, int]] = []
    for found in _BLOCK.finditer(text):
        sign, start = found[0], found.start()
        if sign[0] == "<":
            kind = "div" if sign.lstrip("</")[0] in "dD" else "table"
            closes = sign[1] == "/"
        else:
            kind, closes = _BRACES[sign]
        if sign.endswith("/>") or (kind == "{|" and not _opens_line(text, start - closes)):
            continue
        if not closes:
            opened.append((kind, start))
            counts[kind] += 1
        elif counts[kind]:
            inner = ""
            while inner != kind:
                inner, start = opened.pop()
                counts[inner] -= 1
            while blocks and blocks[-1][0] > start:
                blocks.pop()
            blocks.append((start, found.end()))
    return blocks


def _opens_line(text: str, place: int) -> bool:
    return text[max(place - 40, 0) : place].rstrip(" \t").endswith("\n")


def _bullets(marks: re.Match[str]) -> str:
    """Return "* " for each mark of a list, and for the colon that ends a term. A rule becomes a space."""
    bullets = "* " * len(marks[1] or marks[3] or "") or " "
    return f"\n{bullets}{marks[2][:-1]}* " if marks[2] else f"\n{bullets}"


def _without_urls(text: str) -> str:
    return _URL.sub(_GAP, _BRACKETED_URL.sub(lambda link: _GAP + link[1] + _GAP, text))


def _label(text: str) -> str:
    return _plain(_without_blocks(text)[0], empty="") if _has_markup(text) else text


def _plain(text: str, empty: str = " ") -> str:
    """Return text without gaps, character references and tags. A tag that lacks its other half is text."""
    if "<" in text:
        text = "".join(_without_tags(text, empty))
    text = text.replace(_GAP, "")
    if "&" in text:
        # A page may give the two halves of a character, as in "&#55357;&#56832;".
        text = _ENTITY.sub(_character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _without_tags(text: str, empty: str) -> list[str]:
    parts: list[str] = []
    done = 0
    opened: dict[str, list[int]] = {}
    for tag in _TAG.finditer(text):
        parts += text[done : tag.start()], tag[0]
        name = tag[2].lower()
        done = tag.end()
        if name in _EMPTY_TAGS or tag[0].endswith("/>"):
            parts[-1] = empty
        elif not tag[1]:
            opened.setdefault(name, []).append(len(parts) - 1)
            parts[-1] = empty if name in _UNCLOSED_TAGS else tag[0]
        elif opened.get(name):
            parts[opened[name].pop()] = parts[-1] = ""
    return [*parts, text[done:]]


def _character(reference: re.Match[str]) -> str:
    if reference[3]:
        return html5.get(reference[3], reference[0])
    code = int(reference[1]) if reference[1] else int(reference[2], 16)
    return chr(code) if 0 < code <= 0x10FFFF else reference[0]
