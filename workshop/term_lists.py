"""Samples lists of everyday terms from text whose parts of speech are known, and parts of real vocabularies.

A listed noun is a mention wherever it stands as a noun. The same word as a verb is none, and neither is another word
with its stem, nor its words in an order that the text has by chance.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.memory import Pointer
from linkwalk.text.language import language_of
from linkwalk.text.word_lists import FUNCTION_WORDS
from linkwalk_client.results import Entity
from workshop.gum import Tagged, Token
from workshop.recasing import edited, marked, marks_of, span_of
from workshop.samples import Sample, embeddings_of, size_between, some

SMALLEST, LARGEST, LARGEST_PART, LARGEST_ENCODED = 4, 20_000, 3_000, 300
MOST_WORDS = 3
TERM = "term:"  # before a term, as its URI
_ADJECTIVE_ENDINGS = (
    "al",
    "ic",
    "ar",
    "ous",
    "ary",
    "an",
)  # vocabularies differ on whether these name their noun
_STYLES: list[Callable[[str], str]] = [str, str, str.capitalize, str.capitalize, str.title]

Span = tuple[int, int]


class TermLists:
    """Draws lists of terms from tagged documents."""

    def __init__(self, documents: Sequence[Tagged], random: Random) -> None:
        self._random = random
        self._terms = sorted({term for document in documents for _, term in _phrases(document.tokens)})
        self._kin: defaultdict[int, list[str]] = defaultdict(list)
        self._narrower: defaultdict[str, list[str]] = defaultdict(list)
        for term in self._terms:
            if " " in term:
                self._narrower[term.rpartition(" ")[2]].append(term)
        nouns = [term for term in self._terms if " " not in term]
        for noun, root in zip(nouns, _roots(nouns), strict=True):
            self._kin[root].append(noun)

    def listed(self, document: Tagged) -> tuple[list[Entity], Gold]:
        """Return a list of terms, and the document with every use of one marked beside its names."""
        random, size = self._random, size_between(SMALLEST, LARGEST, self._random)
        phrases = list(_phrases(document.tokens))
        own = sorted({term for _, term in phrases})
        count = min(size, 25 + size // 40, 100)
        terms = some((entity for entity in own if " " in entity), count // 2, random)
        terms += some((entity for entity in own if " " not in entity), count // 2 + 1, random)
        terms += self._decoys(document.tokens, count)
        terms += some(
            (entity for entity in some(self._terms, size, random) if " " in entity or random.random() < 0.3),
            size - len(terms) if size > len(terms) else 0,
            random,
        )
        listed = dict.fromkeys(terms)

        gold = document.gold
        taken = [*map(span_of, gold.mentions), *gold.unscored]
        marks = marks_of(gold)
        for span, term in sorted(phrases, key=lambda entry: -entry[1].count(" ")):
            if term in listed and not any(start < span[1] and span[0] < end for start, end in taken):
                taken.append(span)
                marks.append((span, [TERM + term]))
        open_to_doubt = [
            (token.start, token.end) for token in document.tokens
            if token.tag == "JJ" and token.form.endswith(_ADJECTIVE_ENDINGS)
            and not any(start <= token.start < end for start, end in taken)
        ]  # fmt: skip
        style = random.choice(_STYLES)
        entities = [Entity(TERM + term, style(term)) for term in listed]
        return entities, marked(replace(gold, unscored=[*gold.unscored, *open_to_doubt]), marks)

    def symbols(self, gold: Gold, tokens: Sequence[Token], count: int) -> tuple[list[Entity], Gold]:
        """Return symbols that are spelt like the document's words, and the document with a few of them in it."""
        random = self._random
        words = [
            token
            for token in tokens
            if token.form.isalpha() and token.form.islower() and 2 < len(token.form) < 7
        ]
        nouns = {word.lemma for word in words if word.tag in ("NN", "NNS")}
        spellings = sorted(nouns.union(some(sorted({word.form for word in words}), len(nouns) // 2, random)))
        terms = {uris[0].removeprefix(TERM) for uris in gold.uris if uris}
        symbols = [
            word.upper()
            for word in some((spelling for spelling in spellings if spelling not in terms), count, random)
        ]
        marks, edits = marks_of(gold), []
        for place, (span, own_uris) in enumerate(marks):
            if symbols and own_uris and own_uris[0].startswith(TERM) and random.random() < 0.1:
                edits.append((*span, symbol := random.choice(symbols)))
                marks[place] = span, [f"symbol:{symbol}"]
        return [Entity(f"symbol:{entity}", entity) for entity in symbols], edited(marked(gold, marks), edits)

    def _decoys(self, tokens: Sequence[Token], count: int) -> list[str]:
        """Return terms that the text only seems to have."""
        random = self._random
        words = [
            token
            for token in tokens
            if token.form.isalpha() and token.form.islower() and token.form not in FUNCTION_WORDS
        ]
        akin: dict[str, None] = {}
        for word, root in zip(words, _roots([word.form for word in words]), strict=True):
            akin |= dict.fromkeys(
                noun for noun in self._kin[root] if noun != word.lemma or word.tag[0] == "V"
            )
        turned = [
            f"{second.lemma.removesuffix('ly')} {first.lemma}"
            for first, second in pairwise(words)
            if first.end + 1 == second.start
        ]
        # A noun that opens a sentence looks like a name, and is still not short for a term that ends in it.
        nouns = sorted(
            {token.lemma for token in tokens if token.tag in ("NN", "NNS") and token.form.istitle()}
        )
        narrower = [random.choice(self._narrower[noun]) for noun in nouns if self._narrower[noun]]
        return [term for kind in (akin, turned, narrower) for term in some(kind, count // 2 + 1, random)]


def _roots(words: Sequence[str]) -> list[int]:
    read = language_of("en").read(words)
    roots: list[int] = read.bags(read.roots).tolist()
    return roots


def _phrases(tokens: Sequence[Token]) -> Iterator[tuple[Span, str]]:
    """Yield each common noun, alone and with the words that modify it, and its dictionary form."""
    for place, head in enumerate(tokens):
        if (
            head.tag not in ("NN", "NNS")
            or not head.form.isalpha()
            or len(head.lemma) < 3
            or head.form.isupper()
        ):
            continue
        term, first = head.lemma.lower(), head
        yield (head.start, head.end), term
        for word in reversed(tokens[max(place + 1 - MOST_WORDS, 0) : place]):
            is_modifier = (
                word.tag in ("JJ", "NN") and word.form.isalpha() and word.form.lower() not in FUNCTION_WORDS
            )
            if not is_modifier or word.end + 1 != first.start:
                break
            term, first = f"{word.form.lower()} {term}", word
            yield (word.start, head.end), term


def with_capitalised_nouns(document: Tagged) -> Tagged:
    """Return the document as German would write it."""
    nouns = [token for token in document.tokens if token.tag in ("NN", "NNS") and token.form[0].isascii()]
    gold = edited(document.gold, [(noun.start, noun.start + 1, noun.form[0].upper()) for noun in nouns])
    return Tagged(gold, document.tokens)


class VocabularyParts:
    """Draws parts of a real vocabulary, with their synonyms."""

    def __init__(self, kb: KnowledgeBase, random: Random) -> None:
        self._random = random
        rows = kb.entities.all_rows()
        self._entities = {
            entity.uri: entity
            for entity in sorted(kb.entities.described(rows), key=lambda entity: entity.uri)
        }
        self._uris = list(self._entities)
        self._synonyms = {name.id: name.aliases for name in kb.formal_names()}
        self._parents: defaultdict[str, list[str]] = defaultdict(list)
        for child, parent in sorted(zip(*map(kb.entities.uri, kb.entities.linked_to(rows)), strict=True)):
            self._parents[child].append(parent)

    def encoded_part(self, golds: Sequence[Gold]) -> Sample:
        """Return a small part for the text encoder. Like a user's own list, it has few synonyms and uneven records."""
        random, sample = self._random, self.part(golds, LARGEST_ENCODED)
        described, with_synonyms = random.choice([0.5, 0.9, 1]), random.choice([0, 0, 0.2])
        entities = [
            entity if random.random() < described else replace(entity, abstract="")
            for entity in sample.entities
        ]
        pointers = [pointer for pointer in sample.pointers if random.random() < with_synonyms]
        return replace(sample, entities=entities, pointers=pointers, is_encoded=True)

    def part(self, golds: Sequence[Gold], most: int = LARGEST_PART) -> Sample:
        """Return some of the documents' terms among others, perhaps with synonyms, descriptions and parents."""
        random, size = self._random, size_between(SMALLEST, most, self._random)
        own = sorted({uris[0] for gold in golds for uris in gold.uris if uris and uris[0] in self._entities})
        uris = some(own, min(round(len(own) * random.uniform(0.6, 1)) + 1, size), random)
        uris = list(
            dict.fromkeys([*uris, *random.sample(self._uris, min(size, len(self._uris)) - len(uris))])
        )
        has_synonyms, is_described, is_linked = (random.random() < chance for chance in (0.75, 0.5, 0.5))
        links = []
        if is_linked:  # a small vocabulary is mostly a shallow tree, with a few general terms at its top
            tops = random.sample(self._uris, 1 + len(uris) // 30)
            uris = list(dict.fromkeys([*uris, *tops]))
            listed = set(uris)
            for uri in uris:
                parents = [parent for parent in self._parents[uri] if parent in listed] or [
                    random.choice(tops)
                ]
                links += [(uri, parent) for parent in parents if parent != uri]
        return Sample(
            [
                Entity(uri, self._entities[uri].label, (), self._entities[uri].abstract * is_described)
                for uri in uris
            ],
            golds,
            [
                Pointer(name, [uri], schema.REDIRECT)
                for uri in uris
                if has_synonyms
                for name in self._synonyms[uri]
            ],
            links,
            embeddings_of(links, random) if links else {},
            holds="terms",
        )
