"""Samples registers: lists in which each entity has a profile, and which lack most of the names in a text.

The right entity is often gone while a namesake stays, so that a model learns when to refuse a name.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log
from random import Random
from typing import NamedTuple

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.memory import Pointer
from linkwalk.text.names import without_qualifier
from linkwalk.text.topics import topic_vectors
from linkwalk_client.documents import Document, Mention
from linkwalk_client.results import Entity
from workshop.frames import PLACE_FRAMES, PLAIN_FRAMES, ROLE_FRAMES, THING_FRAMES, filled, one_of
from workshop.recasing import span_of
from workshop.samples import Sample, size_between, some
from workshop.shortening import rewritten, title_for

SMALLEST, LARGEST = 5, 6000
STATED = 0.75  # of the people whose value is another name of their sentence
_ROLE = re.compile(
    r"\b(?:is|was) an? (?:[A-Z\d][\w-]* |former |retired |professional )*([a-z-]+(?: [a-z-]+)??)"
    r"(?= (?:who|that|which|from|and|in|of|for|by|based|best|known)\b|[.,;]| \()"
)
_SENTENCE = re.compile(r"(?<=[a-z)]{2}\.) (?=[A-Z])")
# What a list has under the name of someone whom a sentence is about, and how often. Set by hand.
_LISTED = {
    "that person": 0.52,
    "that person and a namesake": 0.18,
    "only a namesake": 0.27,
    "another calling": 0.03,
}
_YEAR = re.compile(r"\b(1[6-9]|20)\d\d\b")
OTHER_ROLE = 0.4  # of the sentences that give a role, which are about a namesake of another calling
OTHER_THING = 0.25  # of the sentences about a thing, which name a stranger of the same kind
_THING = re.compile(r"[A-Z][a-z]+( [A-Z][a-z]+){1,2}")


class Record(NamedTuple):
    """An entity as a register may have it: with a description, or with some columns."""

    entity: Entity
    columns: dict[str, str]

    @property
    def is_person(self) -> bool:
        """Whether it is a person with a given name and a surname."""
        return "Person" in self.entity.types and bool(
            re.fullmatch(r"\w+( \w\.?| \w+)? \w+", self.entity.label)
        )

    def renamed(self, label: str) -> "Record":
        """Return another entity with this one's profile."""
        abstract = self.entity.abstract.replace(self.entity.label, label)
        return Record(Entity(f"{self.entity.uri}#{label}", label, self.entity.types, abstract), self.columns)

    def beginning_with(self, word: str) -> "Record":
        """Return another entity with this one's profile, whose name has another first word."""
        return self.renamed(f"{word} {self.entity.label.partition(' ')[2]}")


class Registers:
    """Draws registers from the described entities of one graph."""

    def __init__(self, kb: KnowledgeBase, random: Random) -> None:
        self._kb, self._random = kb, random
        entities = kb.entities
        rows = entities.all_rows()
        rows = rows[entities.marks(rows) & (schema.DESCRIBED | schema.LOWER_CASE) == schema.DESCRIBED]
        rows = rows[np.argsort(entities.link_key(rows), kind="stable")]
        rows = rows[entities.profile(rows).sizes > 0]
        assert kb.about.word_vectors
        topics = (entities.profile(rows).values @ topic_vectors(kb.about.word_vectors).T).argmax(axis=1)
        self._records = dict(zip(rows.tolist(), self._read(rows), strict=True))
        self._topics = {
            record.entity.uri: topic for record, topic in zip(self._records.values(), topics, strict=True)
        }
        self._topic_cosines = topic_vectors(kb.about.word_vectors) @ topic_vectors(kb.about.word_vectors).T
        places = entities.all_rows()[(entities.marks(entities.all_rows()) & schema.PLACE > 0)]
        self._places = sorted(filter(str.isalpha, entities.label(places[entities.links(places) > 60])))
        self._every = list(self._records.values())
        self._people = [record for record in self._every if record.is_person]
        self._things = [
            record
            for record in self._every
            if "Person" not in record.entity.types and _THING.fullmatch(record.entity.label)
        ]
        self._people_by_topic: dict[int, list[Record]] = {}
        for record in self._people:
            self._people_by_topic.setdefault(self._topics[record.entity.uri], []).append(record)

    def _read(self, rows: np.ndarray) -> Iterator[Record]:
        entities = self._kb.entities
        sources, targets = entities.linked_to(rows)
        linked: dict[int, dict[str, str]] = {}
        for source, label, marks in zip(
            sources.tolist(), entities.label(targets), entities.marks(targets), strict=True
        ):
            if not marks & (schema.PERSON | schema.BIOGRAPHY | schema.LOWER_CASE):
                title = "place" if marks & (schema.PLACE | schema.HAS_COMMA) else "organisation"
                linked.setdefault(source, {})[title] = without_qualifier(label).partition(",")[0]
        for row, entity, marks in zip(
            rows.tolist(), entities.described(rows), entities.marks(rows), strict=True
        ):
            role, year = _ROLE.search(entity.abstract), _YEAR.search(entity.abstract)
            columns = {
                "role": role[1] if role else "",
                "year": year[0] if year else "",
                **linked.get(row, {}),
            }
            kinds = [kind for kind, mark in schema.KINDS.items() if marks & mark]
            if not kinds and marks & schema.BIOGRAPHY:
                kinds = ["Person"]
            yield Record(replace(entity, label=without_qualifier(entity.label), types=tuple(kinds)), columns)

    def register(self, golds: Sequence[Gold]) -> Sample:
        """Return a register of any size: of people of one calling, of any people, or of anything.

        The larger it is, the more of the documents' names it has by chance.
        """
        random, size = self._random, size_between(SMALLEST, LARGEST, self._random)
        golds, mentioned = self._resolved(golds)
        people = [record for record in mentioned if record.is_person]
        kind = random.choice(["calling", "calling", "people", "anything"])
        pool = self._every if kind == "anything" else self._people
        fitting = mentioned if kind == "anything" else people
        if kind == "calling":
            topic = self._topics[
                random.choice(people if people and random.random() < 0.7 else pool).entity.uri
            ]
            pool = self._people_by_topic[topic]
            fitting = [record for record in people if self._topics[record.entity.uri] == topic]
        share = random.uniform(0.5 if kind == "calling" else 0.2, 1)
        own = [record for record in fitting if random.random() < share][:size]
        uris = {record.entity.uri for record in mentioned}
        others = [
            record for record in random.sample(pool, min(size, len(pool))) if record.entity.uri not in uris
        ]
        crowding = log(size / SMALLEST) / log(LARGEST / SMALLEST)
        rate = len(own) / max(len(mentioned), 1)
        namesakes = self._namesakes(
            golds, mentioned, pool, 0.12 * rate + 0.12 * crowding, 0.15 * rate + 0.5 * crowding**2
        )
        return self._sample([*own, *others, *namesakes], golds)

    def by_values(self, sentences: Sequence[Gold]) -> Sample:
        """Return people who share surnames. A sentence calls one by surname alone, and may have that one's value."""
        random = self._random
        sentences, mentioned = self._resolved(sentences)
        people = {record.entity.uri: record for record in mentioned if record.is_person}
        pool = self._people_by_topic[self._topics[random.choice(self._people).entity.uri]]
        names = sorted({name for gold in sentences for name, _ in _other_names(gold, 0, people)})
        crowd, share = random.choice([1, 2, 4, 8, 25]), random.uniform(0.6, 1)
        has_roles, records, golds = random.random() < 0.5, {}, []

        def with_value(record: Record, value: str) -> Record:
            return Record(
                record.entity, {"role": record.columns["role"] if has_roles else "", "place": value}
            )

        for gold in sentences:
            places = [place for place, uris in enumerate(gold.uris) if uris and uris[0] in people]
            person = people[gold.uris[places[0]][0]] if places else None
            if (
                not person
                or person.entity.uri in records
                or not (near := _other_names(gold, places[0], people))
            ):
                continue
            given, *_, surname = person.entity.label.split()
            (value,) = random.choices([name for name, _ in near], [(20 + gap) ** -3.0 for _, gap in near])
            if random.random() < share:
                records[person.entity.uri] = with_value(
                    person, value if random.random() < STATED else random.choice(names)
                )
            for rival in random.choices(pool, k=random.randint(1, crowd)):
                rival = rival.renamed(f"{rival.entity.label.split()[0]} {surname}")
                is_also_stated = random.random() < 0.5 / crowd and near[1:]
                other = random.choice(
                    [name for name, _ in near if name != value] or names if is_also_stated else names
                )
                records[rival.entity.uri] = with_value(rival, other)
            golds.append(rewritten(gold, places[0], surname, random.choice(["", title_for(given)])))
        others = some(pool, size_between(SMALLEST, LARGEST, random), random) if names else []
        fillers = [
            with_value(record, random.choice(names)) for record in others if record.entity.uri not in people
        ]
        return self._sample([*records.values(), *fillers], golds, form="columns")

    def by_callings(self, count: int) -> Sample:
        """Return people, each with a sentence from later in their description. Some are listed, and some namesakes.

        A profile has only the first sentence. A few people are listed under another calling, as those are who have two.
        """
        random = self._random
        records = [
            _opening(record)
            for record in some(self._people, size_between(SMALLEST, LARGEST // 6, random), random)
        ]
        golds = []
        for person in some(self._people, count, random):
            surname = person.entity.label.split()[-1]
            later = _SENTENCE.split(person.entity.abstract)[1:]
            about = [
                re.fullmatch(rf"(.{{0,60}}?)\b(?:[Hh]e|[Ss]he|{surname})\b( .{{20,200}}\.)", text)
                for text in later
            ]
            if not any(about):
                continue
            before, after = random.choice(list(filter(None, about))).groups()
            label = f"{person.entity.label.split()[0]} {random.choice(self._people).entity.label.split()[-1]}"
            own, other = (_opening(record).renamed(label) for record in (person, random.choice(self._people)))
            (listed,) = random.choices(list(_LISTED), list(_LISTED.values()))
            if listed.startswith("that person"):
                records.append(own)
            if listed != "that person":
                records.append(other)
            name = label if random.random() < 0.85 else label.split()[-1]
            role = random.choice([person.columns["role"].capitalize(), "", "", ""]) if not before else ""
            before = f"{role} " if role else before
            text = before + name + after
            unscored = [word.span() for word in re.finditer(r"\b[A-Z]\w*", text) if word.start()]
            mention = Mention(name, len(before), len(before + name))
            unscored = [
                (start, end) for start, end in unscored if not len(before) <= start < len(before + name)
            ]
            meant = other if listed == "another calling" else own
            golds.append(Gold(Document(text, [mention]), [[meant.entity.uri]], unscored))
        return self._sample(records, golds)

    def with_roles(self, people: Sequence[Record]) -> list[Gold]:
        """Return a sentence for each person, which gives their own role, or the unrelated one of a stranger."""
        random, golds = self._random, []
        for person in people:
            other = random.choice(self._people_by_topic[random.choice(list(self._people_by_topic))])
            is_unrelated = (
                self._topic_cosines[self._topics[person.entity.uri], self._topics[other.entity.uri]] < 0.15
            )
            is_stranger = is_unrelated and random.random() < OTHER_ROLE
            if role := (other if is_stranger else person).columns["role"]:
                frame = (
                    one_of(ROLE_FRAMES, random).replace("{role}", role).replace("{Role}", role.capitalize())
                )
                title = random.choice(["", "", "", "Dr. ", title_for(person.entity.label.split()[0])])
                frame = frame.replace("{}", f"{title.strip()} {{}}".strip())
                golds.append(filled(frame, person.entity.label, [] if is_stranger else [person.entity.uri]))
        return golds

    def famous(self, count: int) -> list[Record]:
        """Return people who have many links in the graph."""
        rows = np.array([row for row, record in self._records.items() if record.is_person])
        best = rows[np.argsort(-self._kb.entities.links(rows), kind="stable")[: 2 * count]]
        return [self._records[row] for row in some(best.tolist(), count, self._random)]

    def by_roles(self, count: int) -> Sample:
        """Return a register of people, with sentences that give roles."""
        records = list(
            map(
                _opening, some(self._people, size_between(SMALLEST, LARGEST // 6, self._random), self._random)
            )
        )
        form = self._random.choice(["descriptions", "columns"])
        return self._sample(records, self.with_roles(self._random.choices(records, k=count)), form)

    def plain(self, count: int) -> Sample:
        """Return people who are named in sentences that say nothing about them, and a few who are not listed.

        Some have the name of a well-known place as their surname, and a sentence is about that place.
        """
        random = self._random
        size = size_between(SMALLEST, LARGEST // 3, random)
        records = [
            record.renamed(
                f"{record.entity.label.split()[0]} {random.choice(self._people).entity.label.split()[-1]}"
            )
            for record in random.sample(self._people, size)
        ]
        golds = []
        for record in random.choices(records, k=count):
            frame = one_of(PLAIN_FRAMES, random)
            given, surname = record.entity.label.split()
            forms = [
                (record.entity.label, True),
                (f"{random.choice(self._people).entity.label.split()[0]} {surname}", False),
            ]
            if size < 100:
                forms += [(surname, random.random() < 0.8), (given, random.random() < 0.7)]
            ((name, is_listed),) = random.choices(forms, [8, 1.5, 2, 0.5][: len(forms)])
            if random.random() < 0.12:  # a namesake, who may have no profile, is meant just as often
                twin = random.choice(self._people).renamed(record.entity.label)
                twin = twin if random.random() < 0.5 else Record(replace(twin.entity, abstract=""), {})
                records.append(twin)
                record = random.choice([record, twin])
            golds.append(filled(frame, name, [record.entity.uri] if is_listed else []))
        for place in some(self._places, 3, random):
            person = random.choice(self._people)
            records.append(person.renamed(f"{person.entity.label.split()[0]} {place}"))
            golds.append(filled(one_of(PLACE_FRAMES, random), place, []))
        return self._sample(records, golds)

    def plain_things(self, count: int) -> Sample:
        """Return firms, works and places under new names, with sentences that say nothing about them.

        The list may have a single entity. A stranger's name differs from a listed one in its first word.
        """
        random = self._random
        listed = some(self._things, size_between(1, LARGEST // 6, random), random)
        records = [_opening(record.beginning_with(self._any_surname())) for record in listed]
        golds = []
        for record in random.choices(records, k=count):
            meant = record.beginning_with(self._any_surname()) if random.random() < OTHER_THING else record
            golds.append(filled(one_of(THING_FRAMES, random), meant.entity.label, [meant.entity.uri]))
        return self._sample(records, golds)

    def named_after_places(self, count: int) -> Sample:
        """Return things whose names begin with a place, with sentences about those places and about the things.

        Half of the places are little known, and have a surname for their name.
        """
        random, records, golds = self._random, [], []
        for thing in some(self._things, size_between(1, count, random), random):
            unknown = self._any_surname()
            place = random.choice([random.choice(self._places), unknown])
            records.append(_opening(thing.beginning_with(place)))
            listed = records[-1].entity
            golds.append(filled(one_of(PLACE_FRAMES, random), place, []))
            golds.append(filled(one_of(THING_FRAMES, random), listed.label, [listed.uri]))
        return self._sample(records, golds, random.choice(["names", ""]))

    def _any_surname(self) -> str:
        return self._random.choice(self._people).entity.label.split()[-1]

    def _resolved(self, golds: Sequence[Gold]) -> tuple[list[Gold], list[Record]]:
        """Return the documents with each entity under its own URI, and the records of those that are described."""
        given = sorted({uris[0] for gold in golds for uris in gold.uris if uris})
        rows = dict(zip(given, self._kb.entities_at(given).tolist(), strict=True))
        records = {uri: self._records[row] for uri, row in rows.items() if row in self._records}
        resolved = [
            replace(
                gold,
                uris=[[records[uri].entity.uri for uri in uris[:1] if uri in records] for uris in gold.uris],
            )
            for gold in golds
        ]
        return resolved, list({record.entity.uri: record for record in records.values()}.values())

    def _namesakes(
        self,
        golds: Sequence[Gold],
        mentioned: Sequence[Record],
        pool: Sequence[Record],
        whole: float,
        partial: float,
    ) -> Iterator[Record]:
        """Yield entities that no document means: some with a mentioned name, and some with one as their surname."""
        random = self._random
        for record in mentioned:
            other = random.choice(pool)
            if record.is_person == other.is_person and random.random() < whole:
                yield other.renamed(record.entity.label)
        last_words = {
            mention.text.split()[-1] for gold in golds for mention in gold.mentions if mention.text.strip()
        }
        surnames = {record.entity.label.split()[-1] for record in mentioned if record.is_person}
        for word in sorted(filter(str.istitle, last_words)):
            other = random.choice(pool)
            if (
                other.is_person
                and word.isalpha()
                and random.random() < partial * (1 if word in surnames else 0.5)
            ):
                yield other.renamed(f"{other.entity.label.split()[0]} {word}")

    def _sample(self, records: Sequence[Record], golds: Sequence[Gold], form: str = "") -> Sample:
        """Give the records descriptions, columns, both or neither, and perhaps their surnames as other names."""
        random = self._random
        form = form or random.choices(["descriptions", "columns", "both", "names"], [3, 5, 1, 1])[0]
        records = list({record.entity.uri: record for record in records}.values())
        random.shuffle(records)
        is_typed, has_surnames = random.random() < 0.7, random.random() < 0.25
        titles = [title for title in ("role", "place", "organisation", "year") if random.random() < 0.85]
        entities = [
            replace(
                entity,
                types=entity.types * is_typed,
                abstract=entity.abstract * (form in ("descriptions", "both")),
            )
            for entity, _ in records
        ]
        columns = {
            entity.uri: {title: cells[title] for title in titles if cells.get(title)}
            for entity, cells in records
            if form in ("columns", "both")
        }
        surnames = [
            Pointer(record.entity.label.split()[-1], [record.entity.uri])
            for record in records
            if has_surnames and record.is_person
        ]
        return Sample(entities, golds, surnames, columns=columns)


def _opening(record: Record) -> Record:
    """Return a record whose description is its first sentence."""
    return Record(replace(record.entity, abstract=_SENTENCE.split(record.entity.abstract)[0]), record.columns)


def _other_names(gold: Gold, place: int, people: dict[str, Record]) -> list[tuple[str, int]]:
    """Return a sentence's names that are not of people, each with its distance from one mention in characters."""
    start, end = span_of(gold.mentions[place])
    return [
        (mention.text, max(span_of(mention)[0] - end, start - span_of(mention)[1], 0))
        for mention, uris in zip(gold.mentions, gold.uris, strict=True)
        if mention.text[:1].isupper() and not (uris and uris[0] in people) and len(mention.text) < 30
    ]
