"""The table of `--new-names`: the names in a corpus that its knowledge base lacks, with their variants gathered."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkwalk.files.name_lists import NEW_NAME_PREFIX
from linkwalk.files.own_tables import NEW_NAME_COLUMNS
from linkwalk.files.spreadsheets import as_written
from linkwalk.text import english
from linkwalk.text.names import normalise
from linkwalk.text.word_lists import CALENDAR, FUNCTION_WORDS, HONORIFICS
from linkwalk_cli.tallies import Row, context_of, replaced_rows
from linkwalk_client.options import Options
from linkwalk_client.results import Link, LinkedDocument

if TYPE_CHECKING:
    import linkwalk

MOST_NAMES = 100_000  # that are counted; past this, the rarer half is forgotten
MOST_ROWS = 10_000
NEAR = 0.4  # the similarity from which an entity is shown as the nearest
ATTRIBUTIVE = 0.6  # the share of its uses before a noun from which one word is taken for an adjective
_POSSESSIVE = re.compile(r"['’]s?$")
_NEXT_WORD = re.compile(r"[ -]([a-z]+)")
_ADJECTIVE_ENDINGS = ("an", "ese", "ish", "ch", "ic", "i", "ern", "al", "ist", "ss", "ek")
_ARTICLE = re.compile(r"\b(an?|the|his|her|its|their|of|by|and|in)(?: [a-z\d-]+)? $", re.IGNORECASE)


@dataclass
class _Name:
    example: str
    spellings: Counter[str] = field(default_factory=Counter)
    possessives: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    attributive: int = 0  # uses as in "an American film"

    def absorb(self, other: "_Name") -> None:
        self.spellings += other.spellings
        self.possessives += other.possessives
        self.documents += other.documents

    def aliases(self, label: str) -> list[str]:
        """Return the other spellings. An "'s" that every use has may be part of the name, as in "Macy's"."""
        is_always = self.possessives.total() == self.spellings.total()
        spellings = self.spellings + self.possessives if is_always else self.spellings
        return [
            spelling for spelling, _ in spellings.most_common() if normalise(spelling) != normalise(label)
        ]


@dataclass
class NewNames:
    """Gathers the names of a corpus that the knowledge base lacks.

    `open_linker` gives what looks up the nearest entities, once the corpus is through.
    """

    open_linker: Callable[[], "linkwalk.Linker | linkwalk.Client"]
    where: Mapping[str, Any] = field(default_factory=dict)
    _names: dict[str, _Name] = field(default_factory=dict)

    def add(self, linked: LinkedDocument) -> None:
        """Count a document's unlinked names. A short one counts for the one longer name here that it may stand for."""
        keyed = [(key, link) for link in linked.mentions if (key := _key(link.text))]
        longer = _by_short_form({key for key, _ in keyed})
        known = {key for key, link in keyed if link.uri}
        seen = set()
        for own, link in keyed:
            key = next(iter(longer[own])) if len(longer.get(own, ())) == 1 else own
            if not link.uri and key not in known:
                name = self._names.setdefault(key, _Name(context_of(linked.text, link)))
                name.spellings[" ".join(_POSSESSIVE.sub("", link.text).split())] += 1
                if _POSSESSIVE.search(link.text):
                    name.possessives[" ".join(link.text.split())] += 1
                name.attributive += _is_attributive(linked.text, link)
                name.documents += key not in seen
                seen.add(key)
        if len(self._names) > MOST_NAMES:
            self._names = dict(
                sorted(self._names.items(), key=lambda entry: _rank(*entry))[: MOST_NAMES // 2]
            )

    def rows(self, path: Path) -> Iterator[Row]:
        """Yield the rows at `path` that the user has edited and not yet imported, and then the other names."""
        edited = {
            row["id"] or row["name"]: row
            for row in replaced_rows(path, "--new-names", NEW_NAME_COLUMNS)
            if row["type"].strip() or row["id"] != _id(_key(row["name"]))
        }
        yield NEW_NAME_COLUMNS
        with self.open_linker() as linker:
            for uri, row in edited.items():
                if not any(linker.entities([uri])):
                    yield tuple(as_written(row[title]) for title in NEW_NAME_COLUMNS)
            for key, name in sorted(self._gathered().items(), key=lambda entry: _rank(*entry))[:MOST_ROWS]:
                if _id(key) in edited:
                    continue
                label = min(
                    (spelling for spelling, _ in name.spellings.most_common()),
                    key=lambda spelling: (_key(spelling) != key, normalise(spelling).split()[0] in _LEADING),
                )
                nearest = next(iter(linker.candidates(label, Options(where=self.where))), None)
                if not nearest or nearest.similarity < 1:
                    is_near = nearest and nearest.similarity >= NEAR
                    shown = f"{nearest.label} <{nearest.uri}>" if nearest and is_near else ""
                    counts = name.spellings.total(), name.documents
                    yield _id(key), label, "|".join(name.aliases(label)), "", *counts, name.example, shown

    def _gathered(self) -> dict[str, _Name]:
        """Return the names, with each short one counted under the one longer name that it may stand for."""
        names = dict(self._names)
        for short, longer in _by_short_form(set(names)).items():
            own = names.get(short)
            full = names.get(min(longer))
            # A name that more documents have than the longer one is more likely another thing's.
            if (
                own
                and full
                and len(longer) == 1
                and own.documents <= full.documents
                and not _is_adjective(short, own)
            ):
                full.absorb(names.pop(short))
        return names


_LEADING = HONORIFICS | {"the"}


def _id(key: str) -> str:
    return f"{NEW_NAME_PREFIX}{key.replace(' ', '_')}"


def _key(text: str) -> str:
    """Return what the variants of a name share, or nothing for a day, a month or a number."""
    key = english.bare(normalise(_POSSESSIVE.sub("", text)))
    words = key.split()
    is_name = any(
        word not in CALENDAR and word not in FUNCTION_WORDS and not word.isdigit() for word in words
    )
    return key if is_name else ""


def _by_short_form(keys: set[str]) -> dict[str, set[str]]:
    """Return the names that each surname, first name or acronym may be short for."""
    longer = defaultdict(set)
    for key in keys:
        words = key.split()
        if english.may_be_personal(key):
            longer[words[-1]].add(key)
            longer[words[0]].add(key)
        if len(words) > 2:
            longer[english.initials(key)].add(key)
    return dict(longer)


def _is_attributive(text: str, link: Link) -> bool:
    if link.start is None or link.end is None:
        return False
    following = _NEXT_WORD.match(text, link.end)
    is_before_noun = (
        following and following[1] not in FUNCTION_WORDS and not following[1].endswith(("ed", "said"))
    )
    return bool(is_before_noun and _ARTICLE.search(text, max(link.start - 30, 0), link.start))


def _is_adjective(key: str, name: _Name) -> bool:
    """Return whether a name is one word such as "American": it ends as those do, and mostly stands before a noun."""
    has_ending = " " not in key and key.endswith(_ADJECTIVE_ENDINGS)
    return has_ending and (name.attributive >= ATTRIBUTIVE * name.spellings.total() or _is_demonym(key))


def _is_demonym(key: str) -> bool:
    """Return whether English writes a name as an adjective, and has a name that it could be derived from."""
    from linkwalk.text.casing import FAMILY_NAME, GIVEN_NAME, WHOLE, english_casing
    from linkwalk.text.language import language_of

    own, *roots = english_casing().of(language_of("en").read([key, *english.demonym_roots(key)]).name_keys)
    is_personal = 10 * (own[GIVEN_NAME] + own[FAMILY_NAME]) > own[WHOLE]
    return not is_personal and any(10 * root[WHOLE] > own[WHOLE] for root in roots)


def _rank(key: str, name: _Name) -> tuple[bool, int, str]:
    return _is_adjective(key, name), -name.spellings.total(), key
