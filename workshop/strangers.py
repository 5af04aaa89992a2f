"""Adds to samples what only looks like a listed name, so that a short list does not make the model sure of itself."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from linkwalk.files.gold import Gold
from linkwalk.text.given_names import FEMALE_NAMES, MALE_NAMES
from linkwalk.text.word_lists import FIRM_WORDS
from linkwalk_client.documents import Document, Mention
from linkwalk_client.results import Entity
from workshop.gum import Tagged
from workshop.name_lists import LEGAL_FORMS
from workshop.recasing import edited, marked, marks_of, span_of
from workshop.samples import Sample
from workshop.shortening import joined, title_for

STRANGERS = 0.4  # of the mentions that can be made a stranger's
OPENING_WORDS = range(3, 13)
_GIVEN_NAMES = sorted(name.title() for name in FEMALE_NAMES | MALE_NAMES)


def with_strangers(sample: Sample, random: Random) -> Sample:
    """Change a word of some people's names, and make firms of some people and places. These mean nobody listed.

    Each document also comes as its mentions alone, where a stranger's surname may follow his name.
    """
    entities = {entity.uri: entity for entity in sample.entities}
    surnames = [entity.label.split()[-1] for entity in sample.entities if _is_person(entity)] or ["Holm"]
    golds = []
    for gold in sample.golds:
        edits: list[tuple[int, int, str]] = []
        marks, following = marks_of(gold), []
        for place, (span, uris) in enumerate(marks):
            entity, name = entities.get(uris[0]) if uris else None, gold.document.text[slice(*span)]
            is_alone = sum(other == uris for _, other in marks) == 1 and (
                not edits or edits[-1][1] <= span[0]
            )
            if (
                entity
                and is_alone
                and random.random() < STRANGERS
                and (other := _stranger(name, entity, surnames, random))
            ):
                edits.append((*span, other))
                marks[place] = span, []
                if other.endswith(f" {name.split()[-1]}") and random.random() < 0.5:
                    following.append(other.split()[-1])
        changed = edited(marked(gold, marks), edits)
        names = [*(mention.text for mention in changed.mentions), *following]
        golds += [
            changed,
            Gold(Document(mentions=list(map(Mention, names))), [*changed.uris, *[[]] * len(following)]),
        ]
    random.shuffle(golds)
    return replace(sample, golds=golds)


def with_other_given_names(sample: Sample, random: Random) -> Sample:
    """Give some people who are named in full another given name. Their surname then means that stranger too."""
    golds = []
    for gold in sample.golds:
        pairs = list(zip(gold.mentions, gold.uris, strict=True))
        surnames = {(mention.text, *uris) for mention, uris in pairs if uris}
        full = [
            (mention.text, uris)
            for mention, uris in pairs
            if (mention.text.partition(" ")[2], *uris) in surnames
        ]
        if full and random.random() < STRANGERS:
            name, uris = full[0]
            stranger = f"{random.choice(_GIVEN_NAMES)} {name.partition(' ')[2]}"
            if stranger != name:
                gold = replace(
                    _renamed(gold, name, stranger), uris=[[] if own == uris else own for own in gold.uris]
                )
        golds.append(gold)
    return replace(sample, golds=golds)


def _renamed(gold: Gold, old: str, new: str) -> Gold:
    if gold.document.text:
        return edited(gold, [(*span_of(mention), new) for mention in gold.mentions if mention.text == old])
    names = [new if mention.text == old else mention.text for mention in gold.mentions]
    return replace(gold, document=Document(mentions=list(map(Mention, names))))


def _is_person(entity: Entity) -> bool:
    """Return whether the type or the given name says so, since many people in the graph have no type."""
    return "Person" in entity.types or (" " in entity.label and bool(title_for(entity.label.split()[0])))


def _stranger(name: str, entity: Entity, surnames: Sequence[str], random: Random) -> str:
    words = name.split()
    if _is_person(entity) and len(words) == 2:
        other = random.choice([[random.choice(_GIVEN_NAMES), words[1]], [words[0], random.choice(surnames)]])
        return " ".join(other) if other != words else ""
    if len(words) == 1 and (_is_person(entity) or "Place" in entity.types) and random.random() < 0.5:
        firm = f"{name} Holdings" if random.random() < 0.2 else name
        return f"{firm} {random.choice(LEGAL_FORMS)}"
    return ""


def with_other_namesakes(sample: Sample, random: Random) -> Sample:
    """Replace some listed people with others of their surname, whom the documents do not mean."""
    gone = {
        entity.uri: Entity(
            f"{entity.uri}#other", f"{random.choice(_GIVEN_NAMES)} {entity.label.split()[1]}", entity.types
        )
        for entity in sample.entities
        if _is_person(entity) and re.fullmatch(r"\w+ \w+", entity.label) and random.random() < STRANGERS
    }
    kept = [entity.uri for entity in sample.entities if entity.uri not in gone]
    # Each takes a place somewhere else in the graph.
    stand_ins = {uri: random.choice(kept or [uri]) for uri in gone}
    links = [link for link in sample.links if gone.keys().isdisjoint(link)]
    return replace(
        sample,
        entities=[gone.get(entity.uri, entity) for entity in sample.entities],
        pointers=[pointer for pointer in sample.pointers if gone.keys().isdisjoint(pointer.targets)],
        links=[
            *links,
            *((gone[uri].uri, other) for uri, other in stand_ins.items() if links and other != uri),
        ],
        embeddings={uri: vector for uri, vector in sample.embeddings.items() if uri not in gone},
    )


def openings(documents: Sequence[Tagged]) -> Iterator[Gold]:
    """Yield short stretches that open with a capitalised common noun and name nothing. Most have lost an article."""
    for gold, tokens in documents:
        for place, noun in enumerate(tokens):
            is_subject = noun.relation.startswith("nsubj") or (
                noun.relation == "compound" and tokens[noun.parent].relation.startswith("nsubj")
            )
            if (
                noun.tag == "NN"
                and is_subject
                and noun.form.isalpha()
                and noun.form.lower() not in FIRM_WORDS
            ):
                rest = re.match(r"[a-z ,'’-]+[.!?]", gold.document.text[noun.end : noun.end + 80])
                if rest and rest[0].count(" ") + 1 in OPENING_WORDS and place:
                    yield Gold(Document(f"{noun.form.title()}{rest[0]} ", []), [])


def with_openings(sample: Sample, stretches: Sequence[Gold], random: Random) -> Sample:
    """List the first word of some stretches as a firm. They come alone, in pairs, or after one of the documents."""
    chosen = random.sample(stretches, 4)
    taken = {entity.label.split()[0] for entity in sample.entities}
    chosen = [gold for gold in chosen if gold.document.text.split()[0].strip(",") not in taken]
    words = sorted({gold.document.text.split()[0].strip(",") for gold in chosen})
    has_forms, is_typed = random.random() < 0.7, any(entity.types for entity in sample.entities)
    firms = [
        Entity(
            f"opening:{word}",
            f"{word} {random.choice(LEGAL_FORMS)}" if has_forms else word,
            ("Organisation",) * is_typed,
        )
        for word in words
    ]
    groups = [
        chosen[:1],
        chosen[1:3],
        [*(gold for gold in sample.golds[:1] if gold.document.text), *chosen[3:]],
    ]
    return replace(
        sample, entities=[*sample.entities, *firms], golds=[*sample.golds, *map(joined, filter(None, groups))]
    )
