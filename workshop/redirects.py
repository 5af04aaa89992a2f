"""Real variants of people's names, from wikigraph's redirects. Names that an alias set lists are left out.

Organisations' redirects are not used: so many are of a subsidiary that they teach a matcher to accept those.
"""

import bz2
import re
from collections.abc import Iterator
from random import Random
from urllib.parse import unquote

from rapidfuzz.fuzz import token_set_ratio

from linkwalk.matching import FormalName
from linkwalk.text.names import normalise, without_qualifier
from workshop.data import ALIAS_SETS, data_folder, names_of

LIFE = re.compile(r'"[^"]{0,120}(\bborn |\([^)]*\d{4} ?[–-] ?[^)]*\d{4})')
PERSONAL = re.compile(r"[^\W\d][\w.'-]*( [^\W\d][\w.'-]*){1,4}")
PEOPLE = {"Person", "MusicalArtist", "Politician", "OfficeHolder", "SoccerPlayer", "Writer", "Scientist"}
MOST_ALIASES = 4  # of one title; the famous have hundreds
LEAST_LIKENESS = 55  # many redirects are of a subtopic, and no name of their target


def lines(name: str) -> Iterator[list[str]]:
    with bz2.open(data_folder() / f"wikigraph/{name}_en.ttl.bz2", "rt", encoding="utf-8") as file:
        yield from (line.split(" ", 2) for line in file if line[0] != "#")


def title(iri: str) -> str:
    return unquote(iri.partition(">")[0].partition("/resource/")[2]).replace("_", " ")


def is_personal(name: str) -> bool:
    return bool(PERSONAL.fullmatch(name)) and name.split()[-1][0].isupper()


def people_with_aliases(random: Random) -> tuple[list[FormalName], list[tuple[str, str]]]:
    """Return the titles of biographies, and their redirects."""
    titles = {title(page) for page, _, text in lines("short_abstracts") if LIFE.match(text)}
    titles |= {
        title(page)
        for page, _, kind in lines("instance_types_transitive")
        if kind.partition(">")[0].rpartition("/")[2] in PEOPLE
    }
    listed = {normalise(without_qualifier(formal.name)) for name in ALIAS_SETS for formal in names_of(name)}
    names = {title: without_qualifier(title) for title in titles}
    names = {
        formal: name for formal, name in names.items() if is_personal(name) and normalise(name) not in listed
    }
    aliases: dict[str, list[str]] = {}
    for page, _, target in lines("redirects"):
        alias, name = title(page), names.get(title(target))
        if name and is_personal(alias):
            one, other = normalise(alias), normalise(name)
            if one != other and token_set_ratio(one, other) >= LEAST_LIKENESS:
                aliases.setdefault(name, []).append(alias)
    rows = [
        (alias, name)
        for name, others in aliases.items()
        for alias in random.sample(others, len(others))[:MOST_ALIASES]
    ]
    return [FormalName(name, name) for name in sorted(set(names.values()))], random.sample(rows, len(rows))
