"""A wiki's names for things: which titles are its articles, and their URIs."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import unescape

# The English names hold on every wiki, as do the prefixes of other wikis.
_ANYWHERE = frozenset(
    """category file image media special template help user talk wikipedia wp portal draft module mediawiki w wikt
    wiktionary commons meta m s wikisource q wikiquote b wikibooks n wikinews v voy d wikidata mw species doi""".split()
)
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
# A dump does not list a namespace's other names, such as "Bild", so a file is told by its ending.
_FILE = re.compile(
    r"[^:]+:.+\.(jpe?g|png|gif|svg|tiff?|webp|ogg|og[av]|webm|pdf|djvu|midi?|wav|mp3|flac)", re.IGNORECASE
)
_ESCAPES = {ord(sign): f"%{ord(sign):02X}" for sign in '"%<>?[\\]^`{|}'} | {ord(" "): "_"}
_is_plain = re.compile(r"[A-Za-z0-9 ,.()'-]++").fullmatch


@dataclass(frozen=True)
class Wiki:
    """Turns the titles of one wiki into URIs. `namespaces` holds the wiki's own names for them, in lower case."""

    language: str
    namespaces: frozenset[str]

    @cached_property
    def home(self) -> str:
        """What the URI of each of its articles begins with."""
        return f"http://{'' if self.language == 'en' else f'{self.language}.'}dbpedia.org/resource/"

    def uri(self, title: str) -> str | None:
        """Return DBpedia's URI for a title, or None for what is no article of this wiki."""
        if _is_plain(title) and "  " not in title:  # nine links in ten
            title = title.strip().replace(" ", "_")
            return f"{self.home}{title[0].upper()}{title[1:]}" if title else None
        title = unescape(title).partition("#")[0].replace("_", " ").replace("\u200e", "")
        title = " ".join(title.split()).lstrip(":")
        prefix, colon, _ = title.partition(":")
        if colon and (
            prefix.strip().lower() in self._prefixes or _LANGUAGE.fullmatch(prefix) or _FILE.fullmatch(title)
        ):
            return None
        # Georgian has capitals in Unicode and none in its titles, and "ß" would become two letters.
        first = title[:1].title() if len(title[:1].title()) == 1 else title[:1]
        return self.home + (first + title[1:]).translate(_ESCAPES) if title and "{" not in title else None

    @cached_property
    def _prefixes(self) -> frozenset[str]:
        return self.namespaces | _ANYWHERE
