"""Puts entities that the graph relates into real sentences, since gold has few short texts about well-known things."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.spans.usage import usage
from linkwalk.runtime.arrays import Flags, Ints
from linkwalk.text.names import without_qualifier
from linkwalk.text.word_lists import CALENDAR, FUNCTION_WORDS
from workshop.shortening import rewritten, title_for

WELL_KNOWN = 12  # links
LONGEST = 140  # characters of a sentence
ORDINARY = 0.4  # the share of sentences that are about someone whose surname is an ordinary word
INDIRECT = 0.3  # the share of names that are two links away, since people also name things that no link joins


def with_related_names(
    kb: KnowledgeBase, sentences: Sequence[Gold], count: int, random: Random
) -> Iterator[Gold]:
    """Yield short sentences about an entity and its neighbours. Where they can, people stand in for people."""
    entities = kb.entities
    known = entities.all_rows()
    known = known[(entities.links(known) >= WELL_KNOWN) & (entities.marks(known) & schema.LOWER_CASE == 0)]
    known = known[np.argsort(entities.uri(known))]
    people = known[are_people(kb, known)]
    surnames = [without_qualifier(label).split()[-1].lower() for label in entities.label(people)]
    is_word = usage(kb, kb.about.language.read(surnames).name_keys).name_share < 0.5
    ordinary = people[is_word | np.array([name in CALENDAR | FUNCTION_WORDS for name in surnames], np.bool_)]
    frames = [gold for gold in sentences if 1 < len(gold.uris) < 5 and len(gold.document.text) < LONGEST]
    by_key = dict(zip(entities.link_key(known).tolist(), known.tolist(), strict=True))

    def neighbour(row: int) -> int:
        near = sorted(
            by_key[key] for key in entities.neighbours(np.array([row])).values.tolist() if key in by_key
        )
        return int(random.choice(near or [row]))

    for frame in random.choices(frames, k=count) if frames and len(ordinary) else ():
        first = int(random.choice((ordinary if random.random() < ORDINARY else known).tolist()))
        near = (neighbour(first) for _ in range(12))
        rows = np.array(
            list(dict.fromkeys([first, *(neighbour(n) if random.random() < INDIRECT else n for n in near)]))
        )
        if len(rows) >= len(frame.uris):
            yield _filled(kb, frame, rows, random)


def _filled(kb: KnowledgeBase, frame: Gold, rows: Ints, random: Random) -> Gold:
    offered = list(
        zip(are_people(kb, rows).tolist(), kb.entities.described(rows, details=False), strict=True)
    )
    old = kb.entities_at([uris[0] if uris else "" for uris in frame.uris]).clip(0)
    places = list(enumerate(are_people(kb, old).tolist()))
    random.shuffle(places)
    for place, is_person in sorted(places, key=lambda entry: entry[1] != offered[0][0]):
        _, entity = offered.pop(next((n for n, offer in enumerate(offered) if offer[0] == is_person), 0))
        frame = rewritten(frame, place, without_qualifier(entity.label).partition(",")[0])
        frame = replace(frame, uris=[*frame.uris[:place], [entity.uri], *frame.uris[place + 1 :]])
    return frame


def are_people(kb: KnowledgeBase, rows: Ints) -> Flags:
    """Return whether the graph or the given name says that each entity is a person."""
    by_name = [" " in label and bool(title_for(label.split()[0])) for label in kb.entities.label(rows)]
    return np.asarray(
        (kb.entities.marks(rows) & (schema.PERSON | schema.BIOGRAPHY) > 0) | np.array(by_name, np.bool_)
    )
