"""Fits the ranker that ships with linkwalk.

    python -m workshop.matcher --out linker/linkwalk/matching/default_ranker.npz
    python -m workshop.matcher --without orgs   # how it does on a set it has not seen

It reads only the train and dev splits of orgs (ROR, CC0) and wiki (AutoFuzzyJoin, MIT), whose licences
allow the weights to be shipped. Those sets have few typos, initials or legal forms, so it adds
model-written variants of their names and of the titles of wikigraph's biographies, and those titles' redirects.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from linkwalk.matching import FormalName
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.index import build_index
from linkwalk.matching.ranker import Ranker, log_odds
from linkwalk.matching.storage import write_arrays
from linkwalk.matching.training.contradictions import near_misses
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples
from linkwalk.matching.training.ranker_fitting import Windows, fit_ranker, recurring_swaps, training_windows
from linkwalk.runtime.terminal import progress_bars
from linkwalk.text.names import without_qualifier
from workshop.data import names_of, rows_of
from workshop.name_variants import (
    ORGANISATION_RULES,
    PERSON_RULES,
    Rows,
    add_legal_form,
    chance,
    in_house_style,
    variants,
)
from workshop.redirects import people_with_aliases

TEST_QUERIES = 2000
NEAR_MISSES = 1.0  # for each alias. It sets how readily a changed word counts as a contradiction.


def windows(names: list[FormalName], rows: Rows, *, to_learn_from: bool) -> Windows:
    catalogue = Catalogue.of(names)
    index, examples = build_index(catalogue.spellings()), Examples.of(rows, catalogue, "training")
    if to_learn_from:
        return training_windows(index, catalogue, examples, int(NEAR_MISSES * len(rows)), chance)
    return Windows.of(index, examples)


def short_lists(names: list[FormalName], rows: Rows, count: int) -> list[Windows]:
    """Return lists of a few dozen names, where the idf says little. Their near misses are made from the long list."""
    by_id, parts = {name.id: name for name in names}, []
    misses = near_misses(Catalogue.of(names), 30 * count, chance)
    for _ in range(count):
        size = chance.choice([4, 10, 30])
        sample, missing = chance.sample(rows, size), chance.sample(misses, size)
        catalogue = Catalogue.of(by_id[key] for key in dict.fromkeys(key for _, key in (*sample, *missing)))
        index, examples = build_index(catalogue.spellings()), Examples.of(sample, catalogue, "training")
        parts += [Windows.of(index, examples), Windows.without_answers(index, examples)]
        parts.append(Windows.of_near_misses(index, Examples.of(missing, catalogue, "training")))
    return parts


def crowded(people: list[FormalName]) -> list[FormalName]:
    """Return as many names again, with their words dealt anew, since real lists of people are dense."""
    real = [person.name.split() for person in people]
    dealt = {" ".join([*chance.choice(real)[:-1], chance.choice(real)[-1]]) for _ in real}
    return [*people, *(FormalName(name, name) for name in sorted(dealt - {person.name for person in people}))]


def incorporated(names: list[FormalName]) -> list[FormalName]:
    """Some get a legal form, since the real acronyms are all of institutions that have none."""
    return [
        FormalName(name.id, " ".join(add_legal_form([name.name], ()))) if chance.random() < 0.2 else name
        for name in names
    ]


def reversed_pairs(names: list[FormalName], rows: Rows, dev: Rows) -> tuple[list[FormalName], Rows, Rows]:
    """Each alias takes its name's place in the list, and the name becomes the query."""
    aliases = {identifier: alias for alias, identifier in rows}
    listed = [FormalName(name.id, aliases.get(name.id, name.name)) for name in names]
    return listed, [(name.name, name.id) for name in names if name.id in aliases], dev[:100]


def sources(without: str | None) -> list[tuple[list[FormalName], Rows, Rows]]:
    """Lists, each with aliases to learn from and to stop by."""
    orgs, found = names_of("orgs"), []
    organisations = sorted({without_qualifier(name.name) for name in orgs})
    # Many firms are called by letters alone.
    organisations += sorted({"".join(filter(str.isupper, name))[:5] or name for name in organisations[::8]})
    if without != "orgs":
        found.append((incorporated(orgs), rows_of("orgs", "train"), rows_of("orgs", "dev")[:2000]))
        found.append(reversed_pairs(orgs, rows_of("orgs", "train")[::3], found[-1][2]))
    if without != "wiki":
        found.append((names_of("wiki"), rows_of("wiki", "train"), rows_of("wiki", "dev")))
        found.append(reversed_pairs(*found[-1]))
    people, redirects = people_with_aliases(chance)
    people = crowded(people)
    for names, rows in (
        in_house_style(*variants(organisations, ORGANISATION_RULES, 20_000)),
        variants([person.name for person in people], PERSON_RULES, 20_000),
        (people, redirects),
    ):
        found.append((names, rows[1000:], rows[:1000]))
    return found


def fit(without: str | None) -> Ranker:
    train, dev = [], []
    for names, train_rows, dev_rows in sources(without):
        train += [windows(names, train_rows, to_learn_from=True), *short_lists(names, train_rows, 200)]
        dev.append(windows(names, dev_rows, to_learn_from=False))
    with progress_bars() as progress:
        schedule = Schedule(
            epochs=10, patience=4, random=np.random.default_rng(0), progress=progress, decay=0.8
        )
        joined = Windows.joined(train)
        return fit_ranker(joined, Windows.joined(dev), None, recurring_swaps(joined), schedule)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--without", choices=["orgs", "wiki"], help="leave out this set's aliases")
    arguments = parser.parse_args()
    ranker = fit(arguments.without)
    if arguments.out:
        write_arrays(arguments.out, ranker)
    if unseen := arguments.without:
        test = windows(names_of(unseen), rows_of(unseen, "test")[:TEST_QUERIES], to_learn_from=False)
        figure = test.figure(log_odds(ranker, test.features.astype(np.float32), test.differences)[0])
        print(json.dumps({"set": unseen, "system": "untrained, set unseen", "map": round(figure, 1)}))


if __name__ == "__main__":
    main()
