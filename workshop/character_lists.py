"""Model-written graphs such as a language model extracts from a story: few people, under many names, all related."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from linkwalk.text.given_names import FEMALE_NAMES, MALE_NAMES

_RELATIONS = (
    "wife husband son daughter father mother brother sister cousin servant house office family dog".split()
)
_EPITHETS = "Young Old Little Uncle Captain Doctor Poor".split()
_DESCRIPTIONS = "Baby Child Widow Grandfather Cousin Aunt Lady Sister".split()
_GIVEN = {"Mr.": sorted(map(str.title, MALE_NAMES)), "Mrs.": sorted(map(str.title, FEMALE_NAMES))}


class Labelled(NamedTuple):
    """A list with the entity of each name, or -1 where that is not known, and pairs of related rows."""

    names: Sequence[str]
    entities: Sequence[int]
    edges: Sequence[tuple[int, int]] = ()


def cast(surnames: Sequence[str], nouns: Sequence[str], random: Random) -> Labelled:
    """Return households and things. The rows of one household share neighbours whether or not they are one person."""
    scenes = [
        list(_household(surname, random))
        for surname in random.sample(surnames, random.choice([1, 3, 8, 15, 40]))
    ]
    scenes += [list(_things(nouns, random)) for _ in range(random.choice([0, 3, 30]))]
    names: list[str] = []
    entities: list[int] = []
    edges: list[tuple[int, int]] = []
    own_neighbours: list[list[float]] = []
    for scene in scenes:
        first = len(names)
        for forms in scene:
            own = [name for name in dict.fromkeys(forms) if name not in names]
            entities += [len(own_neighbours)] * len(own)
            own_neighbours.append([random.random() for _ in range(4)])
            names += own
        edges += [
            (row, random.randrange(first, len(names))) for row in range(first, len(names)) for _ in range(2)
        ]
    for row, entity in enumerate(entities):
        edges += [
            (row, int(len(names) * place**2)) for place in own_neighbours[entity] if random.random() < 0.5
        ]
        edges += [
            (row, random.randrange(len(names))) for _ in range(random.choice([0, 0, 0, 1, 1, 3, 12, 60]))
        ]
    hubs = len(names)
    # These are the things of one scene, which nothing else is said of.
    for _ in range(random.choice([0, 3, 20]) if hubs else 0):
        hub, shared = random.randrange(hubs), random.choice(nouns).title()
        for word in map(str.title, random.sample(nouns, random.choice([2, 3, 6]))):
            name = random.choice([word, word, f"{word} {shared}", f"{shared} {word}", f"{word}-{shared}"])
            if name not in names:
                edges.append((len(names), hub))
                entities.append(len(own_neighbours) + len(names))
                names.append(name)
    # Extraction seldom relates a thing to itself.
    edges = [edge for edge in edges if entities[edge[0]] != entities[edge[1]] or random.random() < 0.3]
    return Labelled(names, entities, edges if random.random() < 0.7 else ())


def _household(surname: str, random: Random) -> Iterator[list[str]]:
    """Yield each member's names. The surname alone means the first of them."""
    titles = random.choice(
        [["Mr."], ["Mr."], ["Mr.", "Mrs."], ["Mr.", "Mrs.", "Mr."], ["Mr.", "Mrs.", "Mrs."], ["Mrs."]]
    )
    for number, title in enumerate(titles):
        given = random.choice(_GIVEN[title])
        forms = {
            f"{given} {surname}": 0.4 if number == 1 else 0.8,
            f"{surname}, {given}": 0.1,
            given: 0.3,
            f"{given[0]}. {surname}": 0.08,
        }
        forms |= {f"{title} {given} {surname}": 0.08, f"{random.choice(_EPITHETS)} {given}": 0.05}
        forms |= {f"{title} {surname}": 0.8 if number else 0.5} if number < 2 else {}
        forms |= {} if number else {surname: 0.7, f"{random.choice(_EPITHETS)} {surname}": 0.25}
        yield [name for name, chance in forms.items() if random.random() < chance]
        if random.random() < 0.05:
            yield from ([f"{given} {surname} {suffix}"] for suffix in ("Jr.", "Sr."))
        for relation in random.sample(_RELATIONS, random.choice([0, 0, 1, 3, 9])):
            yield [f"{given if number else surname}'s {relation.title()}"]
    others: tuple[str, ...] = tuple(
        form.format(surname) for form in ("{} Family", "{} Street", "{} and Sons", "Portrait of {}")
    )
    others += tuple(f"{word} {surname}" for word in random.sample(_DESCRIPTIONS, 3))
    yield from ([name] for name in others if random.random() < 0.1)


def _things(nouns: Sequence[str], random: Random) -> Iterator[list[str]]:
    """Yield things that share a noun. An article changes nothing, and another word mostly does."""
    noun, *others = (word.title() for word in random.sample(nouns, 5))
    forms = "{0}|{1} {0}|{2} {0}|{0} {2}|{0} of {3}|{0} of {4}|{1} and {0}|{0} in the {3}".split("|")
    for name in (form.format(noun, *others) for form in random.sample(forms, random.choice([1, 1, 2, 4, 6]))):
        yield [name, f"The {name}"][: random.choice([1, 1, 2])][:: random.choice([1, -1])]
