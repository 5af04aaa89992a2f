"""Makes, out of gold documents, the kinds of text that users send and the gold lacks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from linkwalk import Document, Mention
from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.text.casing import IN_LOWER, english_casing
from linkwalk.text.word_lists import FUNCTION_WORDS, NUMERALS
from workshop import recasing
from workshop.name_variants import misspell
from workshop.recasing import span_of

MISSPELT = 0.5  # of the pieces that have a long name. Set by hand.
LONGEST_KIND = 5  # words; labels of each length up to this are drawn equally often
EVERYDAY = 3  # uses in the shipped counts of English
INFLECTED, REPHRASED, MISSPELT_TERMS = 0.4, 0.5, 0.1
HEADED = 0.4  # of the lists, which get a plural of the text as their heading
LAYOUTS = ("{term}\n", "- {term}\n", "{number}. {term}\n", "{term}; ", "{term}, ")


def varied(golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Short pieces of the documents, most of them in another letter case."""
    for gold in golds:
        for piece in recasing.excerpts(gold, random) if random.random() < 0.6 else [gold]:
            case = random.choice([*recasing.CASES.values(), recasing.CASES["lower case"], None])
            yield (
                recasing.with_text(piece, case(piece.document.text))
                if case
                else recasing.careless(piece, random)
            )


def renamed(kb: KnowledgeBase, golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Short pieces with other entities' titles in place of their names, since gold has few with signs or numbers."""
    rows = kb.entities.all_rows()
    rows = rows[(kb.entities.links(rows) > 1) | (kb.entities.redirects(rows) > 1)]
    entities = [
        entity
        for entity in kb.entities.described(rows, details=False)
        if not re.search("[(,]|^List", entity.label)
    ]
    kinds = [
        [entity for entity in entities if re.search(sign, entity.label)]
        for sign in ("'s$", "[A-Z].*[&:!.'].*[A-Z]", r"[a-z] \d+$", " (of|the|in) [A-Z]")
    ]
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random) if piece.uris):
        if not piece.unscored and random.random() < 0.4:
            place, entity = random.randrange(len(piece.uris)), random.choice(random.choice(kinds))
            yield recasing.with_name(piece, place, entity.label, entity.uri)


def misspelt(golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Short pieces with one wrong letter in a long title. Gold is edited text, and what users send is not."""
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random)):
        long = [
            n
            for n, mention in enumerate(piece.mentions)
            if len(mention.text) > 8 and _is_title(mention.text, piece.uris[n])
        ]
        if long and not piece.unscored and random.random() < MISSPELT:
            place = random.choice(long)
            name = " ".join(misspell(piece.mentions[place].text.split(), ()))
            yield recasing.with_name(piece, place, name, piece.uris[place][0])


def _is_title(name: str, uris: Sequence[str]) -> bool:
    return any(uri.endswith(f"/{name.replace(' ', '_')}") for uri in uris)


def relabelled(kb: KnowledgeBase, golds: Sequence[Gold], random: Random) -> Iterator[Gold]:
    """Short pieces with another of the vocabulary's labels in place of a term, since gold uses few of them."""
    kinds = _labels(kb, golds)
    can_be_turned = [(label, uri) for kind in kinds for label, uri in kind if _turned(label) != label]
    if can_be_turned:
        kinds.append(can_be_turned)
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random)):
        alone = [n for n, mention in enumerate(piece.mentions) if _stands_alone(piece, mention)]
        if alone and not piece.unscored:
            place, (label, uri) = random.choice(alone), random.choice(random.choice(kinds))
            if random.random() < INFLECTED:
                label = re.sub(r"\b[IVX]+\b", lambda word: NUMERALS.get(word[0].lower(), word[0]), label)
                label = re.sub(r"(?<=[a-z]{3}[etnrmd])$", "s", label)
            if random.random() < REPHRASED:
                label = _turned(label)
            if random.random() < MISSPELT_TERMS and len(label) > 8:
                label = " ".join(misspell(label.split(), ()))
            yield recasing.with_name(piece, place, label, uri)


def _turned(label: str) -> str:
    """Return "hip pain" for "pain of the hip", and "type 2 diabetes" for "diabetes type 2"."""
    label = re.sub(r"^(\w+) of (?:the )?([\w -]+)$", r"\2 \1", label)
    return re.sub(r"^([\w -]+) (type \w+)$", r"\2 \1", label)


def _labels(kb: KnowledgeBase, golds: Sequence[Gold]) -> list[list[tuple[str, str]]]:
    """Return the labels as running text has them, by kind: each length, everyday words, and those with a Roman
    number.

    One that the gold's texts hold and never mark is left out.
    """
    text = " ".join({gold.document.text.lower(): None for gold in golds})
    marked = {mention.text.lower() for gold in golds for mention in gold.mentions}
    kinds: dict[object, list[tuple[str, str]]] = {}
    rows = kb.entities.all_rows()
    uses = english_casing().of(kb.entities.keys(rows)[:, 0])[:, IN_LOWER]
    for entity, used in zip(kb.entities.described(rows), uses, strict=True):
        label = _in_prose(entity.label)
        if not re.search("[(,]", label) and (label in marked or f" {label} " not in text):
            size = min(label.count(" ") + 1, LONGEST_KIND)
            kind = "everyday" if used >= EVERYDAY else "Roman" if re.search(r" [IVX]+\b", label) else size
            kinds.setdefault(kind, []).append((label, entity.uri))
    return [*kinds.values(), *filter(None, [kinds.get("everyday")])]


def negated(golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Short pieces with "non-" before a term, which then is no longer that term."""
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random)):
        if alone := [n for n, mention in enumerate(piece.mentions) if _stands_alone(piece, mention)]:
            marks = recasing.marks_of(piece)
            (start, _), _ = marks.pop(random.choice(alone))
            yield recasing.edited(recasing.marked(piece, marks), [(start - 1, start, " non-")])


def coordinated(kb: KnowledgeBase, golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Short pieces with two of the vocabulary's labels in place of a term, which share their last or first words."""
    sharing: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for entity in sorted(
        kb.entities.described(kb.entities.all_rows(), details=False), key=lambda entity: entity.uri
    ):
        words = _in_prose(entity.label).split()
        if 1 < len(words) < 5 and not re.search("[(,]", entity.label) and FUNCTION_WORDS.isdisjoint(words):
            if len(words[-1]) < 3:
                sharing.setdefault((" ".join(words[:-1]) + " ", ""), []).append((words[-1], entity.uri))
            else:
                sharing.setdefault(("", " " + " ".join(words[1:])), []).append((words[0], entity.uri))
    kinds = [[key for key, labels in sharing.items() if labels[1:] and key[side]] for side in (0, 1, 1)]
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random)):
        alone = [n for n, mention in enumerate(piece.mentions) if _stands_alone(piece, mention)]
        if alone and (keys := random.choice(kinds)):
            opening, head = key = random.choice(keys)
            (first, first_uri), (second, second_uri) = random.sample(sharing[key], 2)
            first, second, joint = (
                opening + first,
                second + head,
                random.choice([" and ", " and ", " or ", "/"]),
            )
            marks = recasing.marks_of(piece)
            (start, end), _ = marks.pop(random.choice(alone))
            changed = recasing.edited(recasing.marked(piece, marks), [(start, end, first + joint + second)])
            middle = start + len(first + joint)
            both = [
                ((start, start + len(first)), [first_uri]),
                ((middle, middle + len(second)), [second_uri]),
            ]
            yield recasing.marked(changed, recasing.marks_of(changed) + both)


def without_composites(gold: Gold) -> Gold:
    """Leave unscored each mention that coordinates several terms, since each of them is linked on its own."""
    marks = recasing.marks_of(gold)
    composite = [
        span
        for span, _ in marks
        if re.search(r" (and|or|and/or) |[a-z]/[a-z]", gold.document.text[slice(*span)])
    ]
    kept = [mark for mark in marks if mark[0] not in composite]
    return recasing.marked(replace(gold, unscored=[*gold.unscored, *composite]), kept)


def _in_prose(label: str) -> str:
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), label)


def _stands_alone(gold: Gold, mention: Mention) -> bool:
    overlapping = sum(
        span_of(link)[0] < span_of(mention)[1] and span_of(mention)[0] < span_of(link)[1]
        for link in gold.mentions
    )
    return overlapping == 1 and mention.text.islower() and gold.document.text[: mention.start].endswith(" ")


def fragments(golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Yield a few words at a time, as in notes and queries."""
    for gold in golds:
        gaps = [
            gap.end()
            for gap in re.finditer(" ", gold.document.text)
            if random.random() < 0.2
            and not any(span_of(mention)[0] < gap.end() <= span_of(mention)[1] for mention in gold.mentions)
        ]
        for piece in recasing.cut(gold, gaps):
            text = piece.document.text
            if random.random() < 0.5:
                text = recasing.CASES["CAPITALS"](text[:1]) + text[1:] if text[:2].islower() else text
                text = text[:-1] + "." if re.search(r"\w $", text) else text
            yield recasing.with_text(piece, text)


def lists(golds: Iterable[Gold], random: Random) -> Iterator[Gold]:
    """Yield each document's terms, less its abbreviations, as a list."""
    for gold in golds:
        text, mentions, uris, layout, opens = "", [], [], random.choice(LAYOUTS), random.random() < 0.5
        if random.random() < HEADED and (words := re.findall(r"\b[a-z]{5,}s\b", gold.document.text)):
            heading = random.choice(words)
            text = (
                ""
                if any(heading[:-1] in mention.text for mention in gold.mentions)
                else f"{heading.title()}:\n"
            )
        terms = {
            mention.text: uris
            for mention, uris in zip(gold.mentions, gold.uris, strict=True)
            if mention.text.islower()
        }
        for number, (term, right_uris) in enumerate(terms.items(), 1):
            spelt = term.capitalize() if opens else term
            start = len(text) + layout.format(term="\0", number=number).index("\0")
            text += layout.format(term=spelt, number=number)
            mentions.append(Mention(spelt, start, start + len(spelt)))
            uris.append(right_uris)
        if mentions:
            yield replace(gold, document=Document(text, mentions), uris=uris, unscored=[], scored=None)
