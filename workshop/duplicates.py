"""Fits the two networks that weigh the names and neighbours of two rows, and writes them beside their features.

    python -m workshop.duplicates [--hold-out]

It reads the tune half of duplicates/phrases, and the dev aliases of orgs and wiki. It adds model-written variants of
firms and people, model-written stories' characters, and close calls.
 `--hold-out` leaves out every other group of the tune half.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from linkwalk.matching import FormalName
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.duplicates import features
from linkwalk.matching.duplicates.blocking import candidate_pairs, ends_of, keys_of
from linkwalk.matching.duplicates.features import Describer, Networks
from linkwalk.matching.duplicates.rows import Rows
from linkwalk.matching.lists import sorted_lists
from linkwalk.matching.training.contradictions import near_misses
from linkwalk.models.descent import train
from linkwalk.models.network import Inputs, Network
from linkwalk.runtime.arrays import Array, Ints
from workshop.character_lists import Labelled, cast
from workshop.close_calls import Words, close_calls
from workshop.data import duplicates_table, names_of, rows_of
from workshop.gum import tagged_documents
from workshop.name_variants import ORGANISATION_RULES, PERSON_RULES, variants
from workshop.redirects import people_with_aliases

MEMBERS, UNITS, PENALTY = 3, (24, 1), 12.0
ALIASES, SHORT_LISTS, CASTS = 2000, 60, 250
SEVERAL = 3
# The share of the plainly wrong pairs that are learned from, each with the weight of the others.
UNALIKE_KEPT = 0.15
LIKE_A_THIRD = -1.5  # the log odds from which rows count as alike, in picking pairs for `compatible`

Task = tuple[Rows, Describer, Ints, float]  # with each row's entity, and a weight


def phrases(*, hold_out: bool) -> Labelled:
    rows, gold = (
        duplicates_table("phrases", "names"),
        {row["id"]: row["cluster"] for row in duplicates_table("phrases", "tune")},
    )
    numbers = {cluster: number for number, cluster in enumerate(sorted(set(gold.values()))[:: 1 + hold_out])}
    places = {row["id"]: place for place, row in enumerate(rows)}
    return Labelled(
        [row["name"] for row in rows],
        [numbers.get(gold.get(row["id"], ""), -1) for row in rows],
        [(places[edge["source"]], places[edge["target"]]) for edge in duplicates_table("phrases", "edges")],
    )


def listed(
    names: Sequence[FormalName], aliases: Sequence[tuple[str, str]], random: Random
) -> Iterator[Labelled]:
    """Yield a long list and short ones, with aliases, repeats, namesakes, and other things that differ in a word."""
    by_id = {name.id: name.name for name in names}
    groups = [[(by_id[key], key), (alias, key)] for alias, key in aliases]
    misses = near_misses(Catalogue.of(names), len(aliases), random)
    for miss, key in misses:  # with the words that both have, which may name either or neither
        both = " ".join(word for word in by_id[key].split() if word in miss.split())
        third = [(both, random.choice([key, miss, both]))] if both and random.random() < 0.7 else []
        groups.append([(by_id[key], key), (miss, miss), *third])
    for formal in random.sample(names, len(aliases)):
        other = random.choices(
            [[], [(formal.name, formal.id)], [(formal.name, f"{formal.id} too")]], [66, 29, 5]
        )[0]
        groups.append([(formal.name, formal.id), *other])
    for chosen in (
        groups,
        *(random.sample(groups, random.choice([2, 4, 10, 25])) for _ in range(SHORT_LISTS)),
    ):
        rows = [row for group in chosen for row in group]
        yield Labelled(
            [name for name, _ in rows], np.unique([key for _, key in rows], return_inverse=True)[1].tolist()
        )


def sources(random: Random, *, hold_out: bool) -> Iterator[tuple[Labelled, float]]:
    extracted = phrases(hold_out=hold_out)
    yield extracted, 0.6
    yield extracted._replace(edges=()), 0.2
    orgs, (people, other_names) = names_of("orgs"), people_with_aliases(random)
    for names, aliases in (
        (orgs, rows_of("orgs", "dev")[:ALIASES]),
        (names_of("wiki"), rows_of("wiki", "dev")[:ALIASES]),
        variants([org.name for org in orgs[::4]], ORGANISATION_RULES, ALIASES),
        variants([person.name for person in people[::2]], PERSON_RULES, ALIASES),
    ):
        yield from ((name, 0.7) for name in listed(names, aliases, random))
    surnames = sorted({person.name.split()[-1] for person in people})
    nouns = sorted(
        {name.split()[-1] for name in extracted.names if name.count(" ") > 1 and name.split()[-1].isalpha()}
    )
    yield from (
        (graph, 2.0)
        for graph in (cast(surnames, nouns, random) for _ in range(CASTS))
        if len(graph.names) > 1
    )
    words = words_of(people, other_names, surnames)
    yield from ((close_calls(words, random), 1.2) for _ in range(2 * CASTS))


def words_of(
    people: Sequence[FormalName], aliases: Sequence[tuple[str, str]], surnames: Sequence[str]
) -> Words:
    """Gather the given names that several people have, the nicknames that several go by, and GUM's nouns."""
    counts = Counter(person.name.split()[0] for person in people)
    given = sorted(name for name, count in counts.items() if count >= SEVERAL and name.isalpha())
    names = {person.id: person.name.split() for person in people}
    pairs = Counter(
        (names[key][0], alias.split()[0]) for alias, key in aliases if alias.split()[1:] == names[key][1:]
    )
    nicknames: dict[str, list[str]] = defaultdict(list)
    for (name, other), count in pairs.items():
        if count >= SEVERAL and other.isalpha():
            nicknames[name].append(other)
    nouns = {token.form for document in tagged_documents() for token in document.tokens if token.tag == "NN"}
    return Words(
        given, nicknames, surnames, sorted(noun for noun in nouns if noun.isalpha() and len(noun) > 3)
    )


def task_of(labelled: Labelled, weight: float) -> Task:
    rows = Rows([FormalName(str(row), name) for row, name in enumerate(labelled.names)], labelled.edges)
    return rows, Describer(rows), np.array(labelled.entities), weight


def fitted(examples: Sequence[tuple[Task, Ints]], random: np.random.Generator) -> Network:
    """Fit on pairs of which one row's entity is known. That tells, since all the rows of such an entity are."""
    parts: list[tuple[Array, Array, Array]] = []
    for (_, describe, entities, weight), keys in examples:
        left, right = ends_of(keys)
        known = (entities[left] >= 0).astype(int) + (entities[right] >= 0)
        left, right, known = left[known > 0], right[known > 0], known[known > 0]
        names, values = describe(left, right)
        same = entities[left] == entities[right]
        is_plain = ~same & (values[:, names.index("odds")] < -1.5) & (values[:, names.index("held")] == 0)
        kept = ~is_plain | (random.random(len(same)) < UNALIKE_KEPT)
        weights = weight * known / 2 / np.where(is_plain, UNALIKE_KEPT, 1)
        parts.append((values[kept].astype(np.float16), same[kept], weights[kept]))
    values, same, weights = map(np.concatenate, zip(*parts, strict=True))
    targets, weights = (column[:, None].astype(np.float32) for column in (same, weights))
    return train(UNITS, Inputs(names, values), targets, weights, PENALTY, members=MEMBERS)


def through_a_third(task: Task, keys: Ints, same: Network) -> Ints:
    """Return the pairs of rows that are alike, or that are both like a third."""
    rows, describe, *_ = task
    keys = keys[same(describe(*ends_of(keys)))[:, 0] > LIKE_A_THIRD]
    left, right = ends_of(keys)
    alike = sorted_lists(np.append(left, right), np.append(right, left), rows.size)
    further = alike.take(alike.values)
    left, right = alike.owners[further.owners], further.values
    return np.union1d(keys, keys_of(left[left != right], right[left != right]))


def main() -> None:
    tasks = [task_of(*source) for source in sources(Random(0), hold_out="--hold-out" in sys.argv)]
    examples = [(task, candidate_pairs(task[0], np.ones(task[0].size, np.bool_))) for task in tasks]
    random = np.random.default_rng(0)
    same = fitted(examples, random)
    compatible = fitted([(task, through_a_third(task, keys, same)) for task, keys in examples], random)
    stored = {name: network.stored() for name, network in Networks(same, compatible)._asdict().items()}
    Path(features.__file__).with_name(features.FILE).write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
