"""Makes texts that name a person in full and then by surname, as news does. The tune gold has few of those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk_client.documents import Document, Mention
from linkwalk_client.results import Entity
from workshop.related_names import are_people
from workshop.shortening import joined, rewritten

BEARERS = 12  # the best known of a surname, among whom another is drawn
ANOTHER = 0.6  # the share of texts that are about another namesake than the one whom the sentence was about
WITHOUT_TEXT = 0.25  # the share that come as their mentions alone
_FULL_NAME = re.compile(r"[A-Z]\w+ [A-Z][a-z]\w+")


def introduced(kb: KnowledgeBase, sentences: Sequence[Gold], count: int, random: Random) -> Iterator[Gold]:
    """Yield texts in which a surname means whoever was named in full, even where other names suggest a namesake."""
    marked = [(gold, place) for gold in sentences for place, uris in enumerate(gold.uris) if uris]
    marked = [(gold, place) for gold, place in marked if _FULL_NAME.fullmatch(gold.mentions[place].text)]
    rows = kb.entities_at([gold.uris[place][0] for gold, place in marked])
    is_person = (rows >= 0) & are_people(kb, rows.clip(0))
    frames = [frame for frame, kept in zip(marked, is_person, strict=True) if kept]
    for gold, place in random.choices(frames, k=count) if frames else ():
        person = Entity(gold.uris[place][0], gold.mentions[place].text)
        surname = person.label.split()[1]
        if random.random() < ANOTHER:
            person = random.choice(_bearers(kb, surname) or [person])
        text = joined(
            [_naming(*random.choice(frames), person, person.label), _naming(gold, place, person, surname)]
        )
        if random.random() < WITHOUT_TEXT:
            text = Gold(Document(mentions=[Mention(mention.text) for mention in text.mentions]), text.uris)
        yield text


def _bearers(kb: KnowledgeBase, surname: str) -> list[Entity]:
    rows = kb.entities.by_end(kb.about.language.read([surname]).codes[:1], BEARERS)[1]
    people = kb.entities.described(rows[are_people(kb, rows)], details=False)
    named = (
        person
        for person in people
        if _FULL_NAME.fullmatch(person.label) and person.label.endswith(f" {surname}")
    )
    return sorted(named, key=lambda entity: entity.uri)


def _naming(gold: Gold, place: int, person: Entity, name: str) -> Gold:
    uris = [*gold.uris[:place], [person.uri], *gold.uris[place + 1 :]]
    return replace(rewritten(gold, place, name), uris=uris)
