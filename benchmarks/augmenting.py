"""Makes, out of gold documents, the kinds of text that users send and the gold lacks."""

import re
from dataclasses import replace

import numpy as np

from benchmarks import recasing
from benchmarks.inputs import KB
from benchmarks.matching_variants import misspell
from linkwalk import Document, Mention
from linkwalk.linking.engine import Engine
from linkwalk.text.casing import IN_LOWER, english_casing
from linkwalk.text.word_lists import FUNCTION_WORDS, NUMERALS

MISSPELT = 0.5  # of the pieces that have a long name. Set by hand.
LONGEST_KIND = 5  # words; labels of each length up to this are drawn equally often
EVERYDAY = 3  # uses in the shipped counts of English
INFLECTED, REORDERED = 0.4, 0.1
LAYOUTS = ("{term}\n", "- {term}\n", "{number}. {term}\n", "{term}; ", "{term}, ")


def varied(golds, random):
    """Short pieces of the documents, most of them in another letter case."""
    for gold in golds:
        for piece in recasing.excerpts(gold, random) if random.random() < 0.6 else [gold]:
            case = random.choice([*recasing.CASES.values(), recasing.CASES["lower case"], None])
            yield (
                recasing.with_text(piece, case(piece.document.text))
                if case
                else recasing.careless(piece, random)
            )


def renamed(golds, random):
    """Short pieces with other entities' titles in place of their names, since gold has few with signs or numbers."""
    with Engine(KB) as engine, engine.session() as session:
        columns = session.snapshot.extract.entities.base
        rows = ((columns["entities.links"] > 1) | (columns["entities.redirects"] > 1)).nonzero()[0]
        entities = [
            one for one in session.snapshot.extract.described(rows) if not re.search("[(,]|^List", one.label)
        ]
    kinds = [
        [one for one in entities if re.search(sign, one.label)]
        for sign in ("'s$", "[A-Z].*[&:!.'].*[A-Z]", r"[a-z] \d+$", " (of|the|in) [A-Z]")
    ]
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random) if piece.uris):
        if not piece.unscored and random.random() < 0.4:
            place, entity = random.randrange(len(piece.uris)), random.choice(random.choice(kinds))
            yield recasing.with_name(piece, place, entity.label, entity.uri)


def misspelt(golds, random):
    """Short pieces with one wrong letter in a long title. Gold is edited text, and what users send is not."""
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random)):
        long = [
            n
            for n, one in enumerate(piece.mentions)
            if len(one.text) > 8 and _is_title(one.text, piece.uris[n])
        ]
        if long and not piece.unscored and random.random() < MISSPELT:
            place = random.choice(long)
            name = " ".join(misspell(piece.mentions[place].text.split(), ()))
            yield recasing.with_name(piece, place, name, piece.uris[place][0])


def _is_title(name, uris):
    return any(uri.endswith(f"/{name.replace(' ', '_')}") for uri in uris)


def relabelled(kb, golds, random):
    """Short pieces with another of the vocabulary's labels in place of a term, since gold uses few of them."""
    kinds = _labels(kb, golds)
    for piece in (piece for gold in golds for piece in recasing.excerpts(gold, random)):
        alone = [n for n, one in enumerate(piece.mentions) if _stands_alone(piece, one)]
        if alone and not piece.unscored:
            place, (label, uri) = random.choice(alone), random.choice(random.choice(kinds))
            if random.random() < INFLECTED:
                label = re.sub(r"\b[IVX]+\b", lambda word: NUMERALS.get(word[0].lower(), word[0]), label)
                label = re.sub(r"(?<=[a-z]{3}[etnrmd])$", "s", label)
            if random.random() < REORDERED and not set(words := label.split()) & FUNCTION_WORDS:
                label = " ".join([*words[1:], words[0]])
            yield recasing.with_name(piece, place, label, uri)


def _labels(kb, golds):
    """As running text has them, by kind: of each length, everyday words, and those with a Roman number.

    One that the gold's texts hold and never mark is left out.
    """
    text = " ".join({gold.document.text.lower(): None for gold in golds})
    marked = {one.text.lower() for gold in golds for one in gold.mentions}
    with Engine(kb) as engine, engine.session() as session:
        extract, kinds = session.snapshot.extract, {}
        uses = english_casing().of(extract.entities.base["entities.keys"][:, 0])[:, IN_LOWER]
        for one, used in zip(extract.described(np.arange(len(uses))), uses, strict=True):
            label = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), one.label)
            if not re.search("[(,]", label) and (label in marked or f" {label} " not in text):
                size = min(label.count(" ") + 1, LONGEST_KIND)
                kind = "everyday" if used >= EVERYDAY else "Roman" if re.search(r" [IVX]+\b", label) else size
                kinds.setdefault(kind, []).append((label, one.uri))
    return [*kinds.values(), kinds["everyday"]]


def _stands_alone(gold, mention):
    overlapping = sum(one.start < mention.end and mention.start < one.end for one in gold.mentions)
    return overlapping == 1 and mention.text.islower() and gold.document.text[: mention.start].endswith(" ")


def fragments(golds, random):
    """A few words at a time, as in notes and queries."""
    for gold in golds:
        gaps = [
            gap.end()
            for gap in re.finditer(" ", gold.document.text)
            if random.random() < 0.2 and not any(one.start < gap.end() <= one.end for one in gold.mentions)
        ]
        for piece in recasing.cut(gold, gaps):
            text = piece.document.text
            if random.random() < 0.5:
                text = recasing.CASES["CAPITALS"](text[:1]) + text[1:] if text[:2].islower() else text
                text = text[:-1] + "." if re.search(r"\w $", text) else text
            yield recasing.with_text(piece, text)


def lists(golds, random):
    """Each document's terms, less its abbreviations, as a list."""
    for gold in golds:
        text, mentions, uris, layout, opens = "", [], [], random.choice(LAYOUTS), random.random() < 0.5
        terms = {
            one.text: its for one, its in zip(gold.mentions, gold.uris, strict=True) if one.text.islower()
        }
        for number, (term, its) in enumerate(terms.items(), 1):
            spelt = term.capitalize() if opens else term
            start = len(text) + layout.format(term="\0", number=number).index("\0")
            text += layout.format(term=spelt, number=number)
            mentions.append(Mention(spelt, start, start + len(spelt)))
            uris.append(its)
        if mentions:
            yield replace(gold, document=Document(text, mentions), uris=uris, unscored=[], scored=None)
