"""Makes short and ambiguous sentences out of wiki text: surnames, titles, namesakes, and towns with their state."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from urllib.parse import unquote

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.pieces import shifted
from linkwalk.text.given_names import FEMALE_NAMES, MALE_NAMES
from linkwalk.text.names import normalise, without_qualifier
from linkwalk.text.word_lists import CALENDAR, FIRM_WORDS, FUNCTION_WORDS, GENERATIONS, IMPERSONAL
from linkwalk_client.documents import Document
from workshop.recasing import cut, span_of, with_name

KNOWN_LINKS = 3  # only an entity with so many is called by a short name without being introduced
# A last word that so many linked entities have, such as "Records", is short for none of them.
COMMON_HEAD = 30
TAKEN_LINKS = 20
_SENTENCE_END = re.compile(r"(?<=[a-z)\d]{3}[.!?]) (?=[A-Z])|\n\n")
_CAPITALISED = re.compile(r"\b[A-Z][\w'-]*")
_LEGAL_FORMS = "Inc", "Inc", "Corp", "Corp", "Co", "Ltd", "Plc", "AG", "SA", "Group", "Holdings"
_STATES = {
    name: short
    for name, *short in (
        entry.strip().split("/")
        for entry in """Alabama/AL/Ala.|Alaska/AK|Arizona/AZ/Ariz.|Arkansas/AR/Ark.|California/CA/Calif.
        |Colorado/CO/Colo.|Connecticut/CT/Conn.|Delaware/DE/Del.|Florida/FL/Fla.|Georgia/GA/Ga.|Hawaii/HI|Idaho/ID
        |Illinois/IL/Ill.|Indiana/IN/Ind.|Iowa/IA|Kansas/KS/Kan.|Kentucky/KY/Ky.|Louisiana/LA/La.|Maine/ME
        |Maryland/MD/Md.|Massachusetts/MA/Mass.|Michigan/MI/Mich.|Minnesota/MN/Minn.|Mississippi/MS/Miss.
        |Missouri/MO/Mo.|Montana/MT/Mont.|Nebraska/NE/Neb.|Nevada/NV/Nev.|New Hampshire/NH/N.H.|New Jersey/NJ/N.J.
        |New Mexico/NM/N.M.|New York/NY/N.Y.|North Carolina/NC/N.C.|North Dakota/ND/N.D.|Ohio/OH|Oklahoma/OK/Okla.
        |Oregon/OR/Ore.|Pennsylvania/PA/Pa.|Rhode Island/RI/R.I.|South Carolina/SC/S.C.|South Dakota/SD/S.D.
        |Tennessee/TN/Tenn.|Texas/TX|Utah/UT|Vermont/VT/Vt.|Virginia/VA/Va.|Washington/WA/Wash.
        |West Virginia/WV/W.Va.|Wisconsin/WI/Wis.|Wyoming/WY/Wyo.|Ontario/ON/Ont.""".split("|")
    )
}


def sentences(articles: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Yield each sentence that links a name, or a part of it. Capitalised words that are not linked are unscored."""
    for article in articles:
        text = article.document.text
        ordinary = set(re.findall(r"\b[a-z]+", text)) | FUNCTION_WORDS
        for sentence in cut(_names_only(article), [end.end() for end in _SENTENCE_END.finditer(text)]):
            if sentence.uris and 20 < len(sentence.document.text) < 400:
                yield _with_unscored(_part_of(sentence, random), ordinary)


def _names_only(gold: Gold) -> Gold:
    kept = [
        n for n, mention in enumerate(gold.mentions)
        if mention.text[0].isupper() and mention.text.split()[0].lower() not in CALENDAR
    ]  # fmt: skip
    document = replace(gold.document, mentions=[gold.mentions[n] for n in kept])
    return replace(gold, document=document, uris=[gold.uris[n] for n in kept])


def _part_of(sentence: Gold, random: Random) -> Gold:
    """Half of the time, keep only the stretch from one name to a few words after another."""
    if len(sentence.uris) < 2 or random.random() < 0.5:
        return sentence
    first = random.randrange(len(sentence.uris) - 1)
    start, _ = span_of(sentence.mentions[first])
    _, end = span_of(sentence.mentions[min(first + random.randint(1, 3), len(sentence.uris) - 1)])
    return list(cut(sentence, [start, end]))[start > 0]


def _with_unscored(gold: Gold, ordinary: set[str]) -> Gold:
    """Mark the capitalised words that are not linked as unscored.

    An ordinary word that opens the sentence is no name, unless it is linked, which leaves it in doubt.
    """
    text = gold.document.text
    doubtful = [
        n
        for n, mention in enumerate(gold.mentions)
        if mention.start == 0 and mention.text.lower() in ordinary
    ]
    mentions, uris = gold.mentions[len(doubtful) :], gold.uris[len(doubtful) :]
    unscored = [
        word.span()
        for word in _CAPITALISED.finditer(text)
        if not any(span_of(mention)[0] <= word.start() < span_of(mention)[1] for mention in mentions)
        and (word.start() or doubtful or word[0].lower() not in ordinary)
    ]
    return Gold(Document(text, mentions), uris, unscored)


def rewritten(gold: Gold, place: int, name: str, before: str = "", after: str = "") -> Gold:
    """Return the gold with one mention written as `name`. What is put `after` it is unscored."""
    start, end = span_of(gold.mentions[place])
    whole = with_name(gold, place, before + name + after, "")
    mentions = whole.mentions
    mentions[place] = replace(
        mentions[place], text=name, start=start + len(before), end=start + len(before + name)
    )
    moved = len(before + name + after) - (end - start)
    unscored = [(a + moved, b + moved) if a >= end else (a, b) for a, b in gold.unscored]
    unscored += [(end + moved - len(after) + 1, end + moved)] if after else []
    return Gold(Document(whole.document.text, mentions), gold.uris, unscored)


class Shortener:
    """Rewrites sentences by what a knowledge base says of their entities."""

    def __init__(self, kb: KnowledgeBase, golds: Sequence[Gold], random: Random) -> None:
        self._kb, self._golds, self._random = kb, golds, random
        uris = sorted({uris[0] for gold in golds for uris in gold.uris if uris})
        rows = kb.entities_at(uris)
        uris, rows = [uri for uri, row in zip(uris, rows, strict=True) if row >= 0], rows[rows >= 0]
        self._labels = dict(zip(uris, map(without_qualifier, kb.entities.label(rows)), strict=True))
        self._known = {
            uri for uri, links in zip(uris, kb.entities.links(rows), strict=True) if links >= KNOWN_LINKS
        }
        marked = kb.entities.marks(rows) & (schema.PERSON | schema.BIOGRAPHY)
        self._firms = {
            uri for uri, is_firm in zip(uris, kb.entities.of_type(rows, ["Company"]), strict=True) if is_firm
        }
        self._surnames = {
            uri: parts[-1]
            for uri, is_marked in zip(uris, marked, strict=True)
            if 1 < len(parts := self._labels[uri].split()) < 4
            and (is_marked or title_for(parts[0]))
            and parts[-1].isalpha() and parts[-1].istitle() and parts[-1].lower() not in GENERATIONS | IMPERSONAL
            and "of" not in parts and "," not in self._labels[uri]
        }  # fmt: skip

    def shortened(self) -> Iterator[Gold]:
        """Yield the sentences of several names in which one can be cut to a word, with most such names cut."""
        for gold in self._golds:
            changed = gold
            for place, uri in _linked(gold):
                if (
                    " " in gold.mentions[place].text
                    and (name := self._short_form(uri))
                    and self._chance(0.85)
                ):
                    changed = rewritten(changed, place, name)
            if changed is not gold and len(gold.uris) > 1:
                yield changed

    def _short_form(self, uri: str) -> str | None:
        if uri not in self._known or uri in self._surnames:
            return self._surnames.get(uri) if uri in self._known else None
        parts = self._labels[uri].split()
        if not 1 < len(parts) < 4 or "," in self._labels[uri] or not parts[-1].istitle():
            return None
        distinctive = [part for part in parts if part.lower() not in IMPERSONAL | FIRM_WORDS | FUNCTION_WORDS]
        if len(distinctive) == 1 and {"university", "company", "corporation", "inc.", "f.c."} & set(
            map(str.lower, parts)
        ):
            return distinctive[0]
        if len(distinctive) < len(parts) or not self._chance(0.6 if parts[-1].endswith("s") else 0.4):
            return None
        kb, word = self._kb, self._kb.about.language.read(parts[-1:])
        with_surname = kb.entities.by_end(word.codes[:1], 10 * COMMON_HEAD)[1]
        # A word that is the very name of something well known is not short for anything else.
        pages = kb.pages.by_key(word.name_keys, 100)[1]
        named = kb.entities.rows_of(kb.pages.id(pages))
        is_taken = (kb.entities.links(named[named >= 0]) >= TAKEN_LINKS).any()
        is_common = np.count_nonzero(kb.entities.links(with_surname)) >= COMMON_HEAD
        return None if is_taken or is_common else parts[-1]

    def with_legal_forms(self) -> Iterator[Gold]:
        """Yield the sentences that name a firm, with a legal form after it as business news has."""
        for gold in self._golds:
            for place, uri in _linked(gold):
                name = gold.mentions[place].text
                if uri in self._firms and FIRM_WORDS.isdisjoint(normalise(name).split()):
                    yield rewritten(gold, place, f"{name} {self._random.choice(_LEGAL_FORMS)}")
                    break

    def with_regions(self) -> Iterator[Gold]:
        """Yield the sentences that link a town, with its region after it: in full as one name, or abbreviated."""
        for gold in self._golds:
            for place, uri in _linked(gold):
                town, _, region = self._labels.get(uri, "").partition(", ")
                mention = gold.mentions[place]
                if region in _STATES and mention.text.partition(",")[0] == town:
                    gold = _without_region(gold, place, region)
                    if self._chance(0.4):
                        yield rewritten(gold, place, f"{town}, {region}")
                    else:
                        town = town.upper() if self._chance(0.15) else town
                        yield rewritten(gold, place, town, after=f", {self._random.choice(_STATES[region])}")
                    break

    def with_namesakes(self) -> Iterator[Gold]:
        """Yield texts that name a person in full and then by surname, followed by another of that surname.

        Where there is no other, the surname has a title, or a title or suffix that makes it someone else's.
        """
        told: defaultdict[str, defaultdict[str, list[tuple[Gold, int]]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for gold in self._golds:
            for place, uri in _linked(gold):
                if uri in self._surnames and " " in gold.mentions[place].text:
                    told[self._surnames[uri]][uri].append((gold, place))
        for surname, people in told.items():
            stories = []
            for uri, found in people.items():
                (first, place), (second, other) = self._random.choice(found), self._random.choice(found)
                title = title_for(self._labels[uri].split()[0])
                stories.append([first, rewritten(second, other, surname, title * self._chance(0.3))])
                if title and self._chance(0.25):
                    yield joined([first, rewritten(second, other, surname, title)])
                if title == "Mr. " and self._chance(0.08):
                    yield joined([first, _of_nobody(rewritten(second, other, surname, "Mrs. "), other)])
                if title == "Mr. " and self._chance(0.04):
                    name = f"{self._labels[uri]} {self._random.choice(['Sr.', 'Jr.'])}"
                    yield _of_nobody(rewritten(first, place, name), place)
            self._random.shuffle(stories)
            for own_gold, another in zip(stories[::2], stories[1::2], strict=False):
                yield joined([*own_gold, *another])

    def with_other_generations(self) -> Iterator[Gold]:
        """Yield the sentences that name a "Jr.", with a "Sr." in his place who is anyone but him."""
        for gold in self._golds:
            for place, uri in _linked(gold):
                name = gold.mentions[place].text
                if name.endswith(" Jr.") and self._labels.get(uri, "").endswith(" Jr."):
                    changed = rewritten(gold, place, name.replace(" Jr.", " Sr."))
                    father = [uri.replace("_Jr.", "_Sr.")]
                    yield gold
                    yield replace(changed, uris=[*gold.uris[:place], father, *gold.uris[place + 1 :]])

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _linked(gold: Gold) -> Iterator[tuple[int, str]]:
    """Yield the place and URI of each mention that has an entity."""
    return ((place, uris[0]) for place, uris in enumerate(gold.uris) if uris)


def title_for(given_name: str) -> str:
    """Return the title that goes with a given name, with its space, or nothing if the name is not a listed one."""
    return (
        "Mr. " if given_name.lower() in MALE_NAMES else "Mrs. " if given_name.lower() in FEMALE_NAMES else ""
    )


def _of_nobody(gold: Gold, place: int) -> Gold:
    return replace(gold, uris=[[] if n == place else uris for n, uris in enumerate(gold.uris)])


def with_whole_towns(gold: Gold) -> Gold:
    """Mark a town and its spelled-out state as one name. Sets of gold differ on that, and one way must be learned."""
    for place, uri in reversed(list(_linked(gold))):
        if (region := unquote(uri).rpartition(",_")[2].replace("_", " ")) in _STATES:
            gold = _without_region(gold, place, region)
    return gold


def _without_region(gold: Gold, place: int, region: str) -> Gold:
    """Make the region that follows a town's mention a part of it."""
    start, end = span_of(gold.mentions[place])
    if not gold.document.text.startswith(f", {region}", end):
        return gold
    end += len(region) + 2
    kept = [n for n, mention in enumerate(gold.mentions) if n <= place or span_of(mention)[0] >= end]
    mentions = gold.mentions
    mentions[place] = replace(mentions[place], text=gold.document.text[start:end], end=end)
    unscored = [span for span in gold.unscored if not start <= span[0] < end]
    document = replace(gold.document, mentions=[mentions[n] for n in kept])
    return replace(gold, document=document, uris=[gold.uris[n] for n in kept], unscored=unscored)


def joined(golds: Sequence[Gold]) -> Gold:
    text, mentions, unscored = "", [], []
    for gold in golds:
        mentions += [shifted(mention, len(text)) for mention in gold.mentions]
        unscored += [(start + len(text), end + len(text)) for start, end in gold.unscored]
        own = gold.document.text
        text += own if own[-1].isspace() else f"{own}. "
    return Gold(Document(text, mentions), [uris for gold in golds for uris in gold.uris], unscored)
