"""Samples lists of names and small graphs from a big graph, with the documents that mention some of them.

A short list has few names by chance, so it is given some on purpose: firms that are called by ordinary words.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.memory import Pointer
from linkwalk.linking.spans.usage import usage
from linkwalk.text.names import without_qualifier
from linkwalk.text.word_lists import CALENDAR, FUNCTION_WORDS
from linkwalk_client.results import Entity
from workshop.recasing import edited, marks_of, span_of
from workshop.samples import DECOY, Sample, size_between, some

WELL_KNOWN = 20_000  # entities that fill the lists
SMALLEST, LARGEST = 3, 2_000
RENAMED = 0.12  # of the listed firms and places, which are called by an ordinary word
NAMESAKES = 0.06  # of the listed entities, which get a twin
TITLED = 0.2  # of the listed people, who get a title or a suffix
RIVALS = 6  # of each mention in a small graph
LEGAL_FORMS = "Inc", "Ltd", "Corp", "plc", "GmbH", "SA", "AG", "LLC", "Inc.", "Holdings", "Group", "Co"
_OPENING = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)?")


class NameLists:
    """Draws samples from one graph."""

    def __init__(
        self, kb: KnowledgeBase, random: Random, renamed: float = RENAMED, titled: float = TITLED
    ) -> None:
        self._kb, self._random = kb, random
        self._renamed_share, self._titled_share = renamed, titled
        rows = np.argsort(-kb.entities.base["entities.pagerank"], kind="stable")[:WELL_KNOWN]
        rows = rows[kb.entities.marks(rows) & schema.LOWER_CASE == 0]
        self._others = sorted(kb.entities.described(rows), key=lambda entity: entity.uri)
        self._surnames = [entity.label.split()[-1] for entity in self._others if "Person" in entity.types]

    def listed(self, golds: Sequence[Gold], most: int = LARGEST, names: Sequence[str] = ()) -> Sample:
        """Return a list that has some of the documents' entities, and perhaps their types and descriptions.

        Those that are renamed get one of `names`, or else an ordinary word of the documents.
        """
        random, size = self._random, size_between(SMALLEST, most, self._random)
        mentioned = self._mentioned(golds)
        own = some(mentioned, min(round(len(mentioned) * random.uniform(0.3, 1)), size), random)
        absent = {entity.uri for entity in mentioned}
        others = [
            entity for entity in some(self._others, size - len(own), random) if entity.uri not in absent
        ]
        ordinary = self._ordinary_words(golds)
        own, golds = self._renamed(own, golds, list(names) or ordinary)
        own, golds = self._titled(own, golds)
        decoys = list(self._decoys(golds, ordinary, 2 + len(own) // 3))
        has_forms, is_typed, is_described, has_aliases = (random.random() < p for p in (0.5, 0.5, 0.3, 0.4))
        entities = [
            replace(
                entity,
                label=self._registered(entity) if has_forms else entity.label,
                types=entity.types * is_typed,
                abstract=entity.abstract * is_described,
            )
            for entity in (*own, *others, *decoys)
        ]
        entities += [
            replace(entity, uri=f"{entity.uri}#twin", abstract="")
            for entity in entities
            if self._chance(NAMESAKES)
        ]
        golds = self._with_twins(entities, golds)
        aliases = self._aliases(entities, golds) if has_aliases else []
        random.shuffle(entities)
        return Sample(entities, golds, aliases)

    def graph(self, golds: Sequence[Gold]) -> Sample:
        """Return a small graph: the documents' entities, their namesakes and some neighbours, with their links."""
        kb, random = self._kb, self._random
        own = kb.entities_at([entity.uri for entity in self._mentioned(golds) if self._chance(0.93)])
        names = kb.about.language.read(sorted({mention.text for gold in golds for mention in gold.mentions}))
        pages = kb.pages.by_key(names.name_keys, 2 * RIVALS)[1]
        pages = pages[kb.pages.kind(pages) != schema.ANCHOR]
        namesakes = kb.entities.rows_of(kb.pages.entities(pages).values)
        longer_names = kb.entities.by_end(names.codes[names.firsts[:-1][np.diff(names.firsts) == 1]], 2)[1]
        rivals = np.append(namesakes[namesakes >= 0], longer_names)
        rivals = np.array(self._in_order(rivals[kb.entities.links(rivals) > 2]), np.int64)
        rows = np.union1d(own, np.array(some(rivals.tolist(), 2 * len(own), random), np.int64))
        near = kb.entities.linked_to(rows)[1]
        rows = np.union1d(rows, np.array(some(self._in_order(near), len(rows), random), np.int64))
        rows = np.array(self._in_order(rows), np.int64)
        entities = kb.entities.described(rows)
        uris = dict(
            zip(kb.entities.link_key(rows).tolist(), (entity.uri for entity in entities), strict=True)
        )
        neighbours = kb.entities.neighbours(rows)
        inside = np.isin(neighbours.values, list(uris))
        ends = zip(neighbours.owners[inside].tolist(), neighbours.values[inside].tolist(), strict=True)
        links = sorted((entities[source].uri, uris[key]) for source, key in ends)
        linked = {uri for link in links for uri in link}
        vectors = zip(kb.entities.uri(rows), kb.entities.embedding(rows), strict=True)
        return Sample(
            entities,
            self._resolved(golds),
            list(self._disambiguations(entities)) if self._chance(0.6) else [],
            links,
            {uri: vector for uri, vector in vectors if uri in linked},
        )

    def _in_order(self, rows: Sequence[int] | np.ndarray) -> list[int]:
        """Return distinct rows by their URIs, since their own order differs between imports."""
        distinct = np.unique(rows)
        return [
            row for _, row in sorted(zip(self._kb.entities.uri(distinct), distinct.tolist(), strict=True))
        ]

    def _mentioned(self, golds: Sequence[Gold]) -> list[Entity]:
        rows = self._kb.entities_at(sorted({uris[0] for gold in golds for uris in gold.uris if uris}))
        return self._kb.entities.described(np.array(self._in_order(rows[rows >= 0]), np.int64))

    def _resolved(self, golds: Sequence[Gold]) -> list[Gold]:
        """Return the documents with each entity under its own URI, since the sample has no redirects."""
        given = sorted({uris[0] for gold in golds for uris in gold.uris if uris})
        rows = self._kb.entities_at(given)
        own = {
            old: new
            for old, new, row in zip(given, self._kb.entities.uri(rows.clip(0)), rows, strict=True)
            if row >= 0
        }
        return [
            replace(gold, uris=[[own.get(uri, uri) for uri in uris[:1]] for uris in gold.uris])
            for gold in golds
        ]

    def _ordinary_words(self, golds: Sequence[Gold]) -> list[str]:
        words = sorted({word for gold in golds for word in re.findall(r"\b[a-z]{3,9}\b", gold.document.text)})
        shares = usage(self._kb, self._kb.about.language.read(words).name_keys).name_share
        return [
            word.title()
            for word, share in zip(words, shares.tolist(), strict=True)
            if share < 0.5
            and word not in FUNCTION_WORDS | CALENDAR
            and not word.endswith(("ed", "ly", "ing"))
        ]

    def _renamed(
        self, own: list[Entity], golds: Sequence[Gold], ordinary: list[str]
    ) -> tuple[list[Entity], list[Gold]]:
        """Call some of the entities by an ordinary word, in the list and in the documents."""
        chosen = [
            entity.uri for entity in own if "Person" not in entity.types and self._chance(self._renamed_share)
        ]
        names = dict(zip(chosen, some(ordinary, len(chosen), self._random), strict=False))
        golds = [_with_names(gold, names) for gold in self._resolved(golds)]
        return [
            Entity(entity.uri, names[entity.uri], ("Organisation",)) if entity.uri in names else entity
            for entity in own
        ], golds

    def _titled(self, own: list[Entity], golds: Sequence[Gold]) -> tuple[list[Entity], list[Gold]]:
        """List some people under a title or with a suffix. The documents name them so, or name a relative."""
        labels, written, relatives = {}, {}, set()
        for other_entity in own:
            if (
                "Person" in other_entity.types
                and re.fullmatch(r"\w+ \w+", other_entity.label)
                and self._chance(self._titled_share)
            ):
                suffix, other = self._random.sample(["Jr.", "Sr.", "III"], 2)
                title = self._random.choice(["Mrs.", "Mrs.", "Mr.", "Dr.", "Miss"])
                labels[other_entity.uri] = written[other_entity.uri] = (
                    f"{title} {other_entity.label.split()[1]}"
                )
                if self._chance(0.6):
                    labels[other_entity.uri] = written[other_entity.uri] = f"{other_entity.label} {suffix}"
                    if self._chance(0.5):
                        written[other_entity.uri] = f"{other_entity.label} {other}"
                        relatives.add(other_entity.uri)
        changed = [
            replace(
                _with_names(gold, written),
                uris=[[uri for uri in uris if uri not in relatives] for uris in gold.uris],
            )
            for gold in golds
        ]
        return [replace(entity, label=labels.get(entity.uri, entity.label)) for entity in own], changed

    def _decoys(self, golds: Sequence[Gold], ordinary: list[str], count: int) -> Iterator[Entity]:
        """Yield entities that the documents never mean, though they have their words: most open a sentence."""
        openings: dict[str, None] = {}
        for gold in golds:
            named = [*map(span_of, gold.mentions), *gold.unscored]
            for found in _OPENING.finditer(gold.document.text):
                if not any(start <= found.start() < end for start, end in named):
                    openings[found[0]] = None
        distinctive = [name for name in openings if name.lower() not in FUNCTION_WORDS or self._chance(0.1)]
        used = {mention.text for gold in golds for mention in gold.mentions}
        for name in (*some(distinctive, count, self._random), *some(ordinary, count // 2, self._random)):
            if name not in used:
                yield Entity(f"{DECOY}{name}", name, ("Organisation",))
        for name in some(sorted(filter(str.isalpha, used)), count // 2, self._random):
            yield Entity(f"{DECOY}{name}+", f"{name} {self._random.choice(self._surnames)}")

    def _registered(self, entity: Entity) -> str:
        """Return an entity's name as a register has it: with a firm's legal form, which a text seldom gives."""
        is_firm = {"Person", "Place"}.isdisjoint(entity.types) and not re.search("[(,]", entity.label)
        is_firm = is_firm and self._chance(0.8 if "Organisation" in entity.types else 0.3)
        return f"{entity.label} {self._random.choice(LEGAL_FORMS)}" if is_firm else entity.label

    def _with_twins(self, entities: Sequence[Entity], golds: Sequence[Gold]) -> list[Gold]:
        """Let each document mean either of two twins, since nothing tells them apart."""
        twins = [entity.uri for entity in entities if entity.uri.endswith("#twin")]
        changed = []
        for gold in golds:
            meant = {uri.removesuffix("#twin"): uri for uri in twins if self._chance(0.5)}
            changed.append(replace(gold, uris=[[meant.get(uri, uri) for uri in uris] for uris in gold.uris]))
        return changed

    def _aliases(self, entities: Sequence[Entity], golds: Sequence[Gold]) -> list[Pointer]:
        """Return other names: some that the documents use, and some made of initials, which they do not."""
        labels = {entity.uri: entity.label for entity in entities}
        used = {
            (mention.text, uris[0])
            for gold in golds
            for mention, uris in zip(gold.mentions, gold.uris, strict=True)
            if uris
        }
        pairs = [
            (name, uri)
            for name, uri in sorted(used)
            if name not in labels.get(uri, name) and not uri.endswith("#twin") and self._chance(0.6)
        ]
        pairs += [
            (f"{label[0]}. {label.partition(' ')[2]}", uri)
            for uri, label in labels.items()
            if " " in label and self._chance(0.3)
        ]
        return [Pointer(name, [uri]) for name, uri in pairs]

    def _disambiguations(self, entities: Sequence[Entity]) -> Iterator[Pointer]:
        meanings: dict[str, list[str]] = {}
        for entity in entities:
            words = without_qualifier(entity.label).partition(",")[0].split() or [""]
            for word in dict.fromkeys((words[-1], words[0]) if self._chance(0.3) else words[-1:]):
                meanings.setdefault(word, []).append(entity.uri)
        for word, uris in meanings.items():
            if word.istitle() and self._chance(0.8 if uris[1:] else 0.15):
                yield Pointer(word, uris, schema.LISTING if uris[1:] else schema.REDIRECT)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _with_names(gold: Gold, names: Mapping[str, str]) -> Gold:
    """Return the gold with a new name for each mention of some entities."""
    return edited(
        gold, _apart([(*span, names[uris[0]]) for span, uris in marks_of(gold) if uris and uris[0] in names])
    )


def _apart(edits: list[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
    """Yield the edits in order, less any that overlaps the one before."""
    reached = 0
    for edit in sorted(edits):
        if edit[0] >= reached:
            reached = edit[1]
            yield edit
