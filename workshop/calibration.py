"""Fits the network that turns the matcher's outputs into probabilities, and writes it beside the shipped ranker.

    python -m workshop.calibration

It sees only aliases that the ranker was not fitted on, with half of their answers off the list. Beside those it sees
model-written affiliations, transliterations and titles, the lists' own names, and names with one word changed,
on long lists and on short ones.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from linkwalk.matching import FormalName, calibration
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.index import WINDOW
from linkwalk.matching.matcher import Matcher
from linkwalk.matching.training.contradictions import near_misses
from linkwalk.models.descent import train_to_rank
from linkwalk.models.network import Inputs
from linkwalk.runtime.arrays import Array
from linkwalk.runtime.ragged import Ragged
from workshop.data import names_of, rows_of
from workshop.name_variants import (
    ORGANISATION_RULES,
    PERSON_RULES,
    Rows,
    in_house_style,
    transliterate,
    variants,
)
from workshop.redirects import people_with_aliases

MEMBERS, UNITS, PENALTY = 3, (16, 1), 3.0
ALIASES = 3000  # of each list
SHORT_LISTS = 150
FAR_BEHIND = -12.0  # log odds; such a wrong name teaches nothing
_UNITS = (
    "Department of|Dept. of|Faculty of|School of|Institute of|Division of|Centre for|Laboratory of".split("|")
)
_SUBJECTS = """Physics|Chemistry|Mathematics|Computer Science|Medicine|Biology|Economics|Psychology|Public Health|Law
|Earth Sciences|Electrical Engineering|Materials Science|Neurology|Molecular Genetics|History""".replace(
    "\n", ""
).split("|")
_FEMALE_TITLES, _MALE_TITLES = ["Mrs.", "Ms", "Miss"], ["Mr.", "Sir"]
_TITLES = [*_FEMALE_TITLES, *_MALE_TITLES, "Dr.", "Prof.", "Sen.", "Rev.", "Capt.", "Judge"]
_FORMS = (
    ("Inc", "Incorporated"), ("Corp.", "Corporation"), ("Co", "Company"), ("Ltd.", "Limited"), ("III LLC", "3, L.L.C."),
)  # fmt: skip
_COUNTRIES = (
    "USA|UK|Germany|France|Japan|P. R. China|South Korea|The Netherlands|New Zealand|United States".split("|")
)


def affiliations(names: Sequence[FormalName], count: int, random: Random) -> Rows:
    """Return institutions, most with a unit before them, and with a town, a postcode or a country after them."""
    rows = []
    for name in random.sample(names, count):
        town = random.choice([name, random.choice(names)]).name.split()[-1].strip("()")
        postcode = f" {random.randrange(10**4, 10**5)}" if random.random() < 0.4 else ""
        units = [
            f"{random.choice(_UNITS)} {random.choice(_SUBJECTS)}"
            for _ in range(random.choice([0, 1, 1, 1, 2]))
        ]
        place = [town + postcode, random.choice(_COUNTRIES)][random.choice([0, 0, 0, 1, 2]) :]
        rows.append((", ".join([*units, name.name, *place]), name.id))
    return rows


def respelt_firms(names: Sequence[FormalName], random: Random) -> tuple[list[FormalName], Rows]:
    """Return names with a legal form or a number, and queries with the same as it is spelt another way."""
    forms = [random.sample(random.choice(_FORMS), 2) for _ in names]
    return (
        [FormalName(name.id, f"{name.name} {form}") for name, (form, _) in zip(names, forms, strict=True)],
        [(f"{name.name} {form}", name.id) for name, (_, form) in zip(names, forms, strict=True)],
    )


def transliterated(people: Sequence[FormalName], random: Random) -> Rows:
    return [
        (" ".join(transliterate(name.name.split(), ())), name.id)
        for name in random.sample(people, ALIASES // 3)
    ]


def titled(people: Sequence[FormalName], random: Random) -> tuple[list[FormalName], Rows]:
    """Return people by their full names or their surnames. One side has a title, or each has its own."""
    names, rows = [], []
    for number, person in enumerate(random.sample(people, ALIASES // 3)):
        bare = random.choice([person.name, person.name.split()[-1]])
        titles = random.sample(_TITLES if number % 4 else [*_FEMALE_TITLES, *_MALE_TITLES], 2)
        one, other = (f"{title} {bare}" for title in titles)
        name, query = random.choice([(bare, one), (bare, one), (one, bare), (one, other), (one, other)])
        names.append(FormalName(str(number), name))
        sexes_differ = all(set(titles).intersection(own) for own in (_FEMALE_TITLES, _MALE_TITLES))
        is_another = bare not in (name, query) and (sexes_differ or random.random() < 0.5)
        rows.append((query, "" if is_another else str(number)))
    return names, rows


def sources(random: Random) -> Iterator[tuple[list[FormalName], Rows]]:
    orgs = names_of("orgs")
    yield orgs, [*rows_of("orgs", "dev")[-ALIASES:], *affiliations(orgs, ALIASES // 2, random)]
    yield respelt_firms(random.sample(orgs, ALIASES // 3), random)
    yield names_of("wiki"), rows_of("wiki", "dev")[-ALIASES:]
    yield in_house_style(*variants([org.name for org in orgs[::2]], ORGANISATION_RULES, ALIASES))
    people, _ = people_with_aliases(random)
    yield variants([person.name for person in people], PERSON_RULES, ALIASES)
    yield people, transliterated(people, random)
    yield titled(people, random)


def tasks(names: list[FormalName], rows: Rows, random: Random) -> Iterator[tuple[list[FormalName], Rows]]:
    """Yield lists, each with queries. An answer that is not in its list is none."""
    own = [(name.name, name.id) for name in random.sample(names, len(rows) // 5)]
    gone = set(sorted({answer for _, answer in (*rows, *own)})[::2])
    misses = near_misses(Catalogue.of(names), len(rows), random)
    yield (
        [name for name in names if name.id not in gone],
        [*rows, *own, *((miss, "") for miss, _ in misses[::8])],
    )
    by_id = {name.id: name for name in names}
    for _ in range(SHORT_LISTS):
        size = random.choice([2, 4, 10])
        asked, missed = random.sample([*rows, *own], size), random.sample(misses, size)
        listed = [by_id[answer] for answer in dict.fromkeys(key for _, key in (*asked[::2], *missed) if key)]
        yield listed, [*asked, *((miss, "") for miss, _ in missed)]


def choices(names: list[FormalName], rows: Rows) -> tuple[Inputs, Array, Array, Array]:
    """Return each query's names and then "no name": their inputs, their log odds, their query, and which are right."""
    (queries, found), odds, _, inputs = Matcher(names).window(
        [row[0] for row in rows], np.ones(len(names), np.bool_), WINDOW
    )
    assert inputs
    places = {name.id: place for place, name in enumerate(names)}
    right = found == np.array([places.get(answer, -1) for _, answer in rows])[queries]
    kept = right | (odds > FAR_BEHIND)
    values = np.vstack([inputs.values[kept], np.zeros((len(rows), len(inputs.names)), np.float32)])
    return (
        Inputs(inputs.names, values),
        np.append(odds[kept], np.zeros(len(rows))).astype(np.float32),
        np.append(queries[kept], np.arange(len(rows))),
        np.append(right[kept], np.bincount(queries, right, len(rows)) == 0),
    )


def main() -> None:
    random = Random(0)
    inputs, odds, queries, right = zip(
        *(choices(*task) for source in sources(random) for task in tasks(*source, random)), strict=True
    )
    firsts = np.cumsum([0, *(texts[-1] + 1 for texts in queries)])
    owners = np.concatenate([own + first for own, first in zip(queries, firsts, strict=False)])
    order = np.argsort(owners, kind="stable")
    network = train_to_rank(
        UNITS,
        Inputs(inputs[0].names, np.vstack([inputs_part.values for inputs_part in inputs])),
        Ragged.grouped(owners[order], order, firsts[-1]),
        np.concatenate(right),
        np.ones(firsts[-1], np.float32),
        np.concatenate(odds),
        PENALTY,
        MEMBERS,
    )
    Path(calibration.__file__).with_name(calibration.FILE).write_text(
        json.dumps(network.stored(), indent=1) + "\n"
    )


if __name__ == "__main__":
    main()
