"""Reads GUM (Zeldes and others) as gold in which every name is marked.

GUM marks whole noun phrases, nested. The name is taken to be the capitalised words round a proper noun at the head.
"""

import re
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import IO, NamedTuple, cast
from urllib.parse import unquote

from linkwalk import Document, Mention
from linkwalk.files.gold import Gold
from linkwalk.text.names import normalise, without_qualifier
from linkwalk.text.word_lists import FUNCTION_WORDS
from workshop.data import data_folder

BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
LONGEST = 9
Phrase = tuple[int, list[str], int]  # its first token, what GUM says of it, and the token after its last


@dataclass
class Token:
    form: str
    lemma: str
    tag: str
    relation: str
    start: int
    parent: int

    @property
    def end(self) -> int:
        return self.start + len(self.form)


class Tagged(NamedTuple):
    """A document's names, and its words with their parts of speech."""

    gold: Gold
    tokens: Sequence[Token]


def gum_documents() -> list[Gold]:
    return [document.gold for document in tagged_documents()]


@cache
def tagged_documents() -> list[Tagged]:
    with tarfile.open(data_folder() / "gold/plain/gum-conllu.tar.xz") as archive:
        files = {
            member.name: _read(cast(IO[bytes], archive.extractfile(member)).read().decode())
            for member in archive
            if member.name.endswith(".conllu")
        }
    return [Tagged(_gold(name, *files[name]), files[name][1]) for name in sorted(files)]


def _read(conllu: str) -> tuple[str, list[Token], list[Phrase]]:
    text = ""
    tokens: list[Token] = []
    phrases: list[Phrase] = []
    opened: dict[str, list[tuple[int, list[str]]]] = {}
    glued = range(0)
    for line in conllu.splitlines():
        if line.startswith("# newpar") and text and "=" not in line:
            text = text.rstrip() + "\n\n"
        number, *fields = line.split("\t")
        if not fields or line.startswith("#") or "." in number:
            continue
        if "-" in number:  # a word of several tokens
            first, last = map(int, number.split("-"))
            glued = range(first, last + ("SpaceAfter=No" in fields[8]))
            continue
        tokens.append(
            Token(
                fields[0],
                fields[1],
                fields[3],
                fields[6],
                len(text),
                len(tokens) + int(fields[5]) - int(number) if int(fields[5]) else -1,
            )
        )
        glued = range(0) if int(number) < glued.start else glued
        text += fields[0] + ("" if "SpaceAfter=No" in fields[8] or int(number) in glued else " ")
        glued = glued if int(number) + 1 in glued else range(0)
        brackets = re.search(r"Entity=([^|]*)", fields[8])
        for about, closed, closing in BRACKET.findall(brackets[1] if brackets else ""):
            if about:
                opened.setdefault(about.split("-")[0], []).append((len(tokens) - 1, about.split("-")))
            if (closed or closing) and (stack := opened.get(closing or about.split("-")[0])):
                phrases.append((*stack.pop(), len(tokens)))
    return text, tokens, phrases


def _gold(name: str, text: str, tokens: list[Token], phrases: list[Phrase]) -> Gold:
    titles = {about[0]: unquote("-".join(about[7:])) for _, about, _ in phrases if about[7:]}
    names: dict[tuple[int, int], str | None] = {}
    for first, about, stop in phrases:
        head = next(
            (
                n
                for n in range(first, stop)
                if not first <= tokens[n].parent < stop and tokens[n].relation != "punct"
            ),
            first,
        )
        if about[1] != "time" and (
            span := _name(text, tokens, first, stop, head, about[1], titles.get(about[0]))
        ):
            names.setdefault(span, titles.get(about[0]))
    mentions: list[Mention] = []
    uris: list[list[str]] = []
    taken: set[int] = set()
    for (first, stop), title in sorted(names.items(), key=lambda entry: entry[0][0] - entry[0][1]):
        if taken.isdisjoint(range(first, stop)):
            taken.update(range(first, stop))
            start, end = tokens[first].start, tokens[stop - 1].end
            mentions.append(Mention(text[start:end], start, end))
            uris.append([f"http://dbpedia.org/resource/{title}"] if title else [])
    dates = {place for first, about, stop in phrases if about[1] == "time" for place in range(first, stop)}
    # Capitalised adjectives, and proper nouns that head no phrase, are open to two readings.
    unscored = [
        (token.start, token.end)
        for place, token in enumerate(tokens)
        if place not in taken and place not in dates and token.form[0].isupper() and token.relation != "nmod:desc"
        and (token.tag.startswith("NNP") or (token.tag == "JJ" and re.search(r"(an|ish|ese|ic|i|ch|ek)$", token.form)))
    ]  # fmt: skip
    order = sorted(range(len(mentions)), key=lambda n: mentions[n].start or 0)
    return Gold(Document(text, [mentions[n] for n in order], name), [uris[n] for n in order], unscored)


def _name(
    text: str, tokens: list[Token], first: int, stop: int, head: int, kind: str, title: str | None
) -> tuple[int, int] | None:
    def spelled(a: int, b: int) -> str:
        return text[tokens[a].start : tokens[b - 1].end]

    is_proper = tokens[head].tag.startswith("NNP")
    wanted = normalise(without_qualifier(title.replace("_", " "))) if title else None
    for a in range(max(first, head - LONGEST), head + 1):
        for b in range(min(stop, a + LONGEST), head, -1):
            is_clean = tokens[a].form[0].isalnum() and (
                tokens[b - 1].form[-1].isalnum() or tokens[b - 1].form[1:].endswith(".")
            )
            if (
                is_clean
                and "," not in spelled(a, b)
                and normalise(spelled(a, b)) == wanted
                and tokens[a].form[0].isupper()
            ):
                return (a, b) if is_proper or (b - a > 1 and tokens[b - 1].form[0].isupper()) else None
    if not is_proper or tokens[head].form.islower():
        return None

    def belongs(place: int) -> bool:
        token = tokens[place]
        return token.relation != "nmod:desc" and (token.tag.startswith("NNP") or token.form in "-&")

    a, b = head, head + 1
    while (
        a > first and kind != "person" and (belongs(a - 1) or (tokens[a - 1].tag == "POS" and belongs(a - 2)))
    ):
        a -= 1
    while b < stop and (
        belongs(b) or tokens[b].tag == "CD" or (kind != "person" and tokens[b].form.lower() in FUNCTION_WORDS)
    ):
        b += 1
    while b > head + 1 and not (tokens[b - 1].form[0].isupper() or tokens[b - 1].tag == "CD"):
        b -= 1
    # "central Iran" has a name that is not its entity's, and "the Prime Minister" has none.
    own, whole = (
        set(normalise(words).split()) for words in (spelled(a, b), spelled(first, stop).partition(",")[0])
    )
    added = set((wanted or "").split()) - FUNCTION_WORDS
    misleads = (added & whole) - own or (kind == "person" and added and added.isdisjoint(own))
    return (a, b) if b - a <= LONGEST and not misleads else None
