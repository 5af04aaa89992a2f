"""Fits the ranker that ships with linkwalk.

    python -m benchmarks.matching_default_ranker --out linker/linkwalk/matching/default_ranker.npz
    python -m benchmarks.matching_default_ranker --without orgs   # how it does on a set it has not seen

It reads only the train and dev splits of orgs (ROR, CC0) and wiki (AutoFuzzyJoin, MIT), whose licences
allow the weights to be shipped. Those sets have few typos, initials or legal forms, so it adds
model-written variants of their names.
"""

import argparse
import json
import re
from pathlib import Path

import numpy as np
import torch

from benchmarks.matching_data import QUERIES, names_of, rows_of
from benchmarks.matching_variants import ORGANISATION_RULES, PERSON_RULES, Rows, chance, variants
from linkwalk.matching import FormalName
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.index import build_index
from linkwalk.matching.ranker import Ranker, log_odds
from linkwalk.matching.storage import write_arrays
from linkwalk.matching.training.contradictions import near_misses
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples
from linkwalk.matching.training.ranker_fitting import Windows, fit_ranker
from linkwalk.runtime.terminal import progress_bars
from linkwalk.text.names import without_qualifier

NEAR_MISSES = 1200  # of each list; with more, true aliases that swap a word are refused too
TWO_PLAIN_WORDS = re.compile(r"[A-Z][a-zà-ž]+ [A-Z][a-zà-ž]+")


def windows(names: list[FormalName], *splits: Rows) -> list[Windows]:
    catalogue = Catalogue.of(names)
    index = build_index(catalogue.spellings())
    return [Windows.of(index, Examples.of(rows, catalogue, "training")) for rows in splits]


def short_lists(names: list[FormalName], rows: Rows, count: int) -> list[Windows]:
    """Lists of a few dozen names, where the idf says little."""
    by_id = {name.id: name for name in names}
    samples = [chance.sample(rows, chance.choice([5, 20, 60])) for _ in range(count)]
    lists = [[by_id[identifier] for _, identifier in sample] for sample in samples]
    changed = [
        [(" ".join(swap_word(one.name.split(), names)), "") for one in its[::5] if " " in one.name]
        for its in lists
    ]
    return [
        windows(its, [*sample, *misses])[0]
        for its, sample, misses in zip(lists, samples, changed, strict=True)
    ]


def swap_word(words: list[str], names: list[FormalName]) -> list[str]:
    place = max(chance.sample(range(len(words)), 2), key=lambda place: len(words[place]))
    return [*words[:place], max(chance.choice(names).name.split(), key=len), *words[place + 1 :]]


def reversed_pairs(names: list[FormalName], rows: Rows, dev: Rows) -> tuple[list[FormalName], Rows, Rows]:
    """Each alias takes its name's place in the list, and the name becomes the query."""
    aliases = {identifier: alias for alias, identifier in rows}
    listed = [FormalName(name.id, aliases.get(name.id, name.name)) for name in names]
    return listed, [(name.name, name.id) for name in names if name.id in aliases], dev[:100]


def fit(without: str | None) -> Ranker:
    orgs, wiki = names_of("orgs"), names_of("wiki")
    organisations = sorted({without_qualifier(name.name) for name in orgs})
    people = sorted(set(filter(TWO_PLAIN_WORDS.fullmatch, (without_qualifier(name.name) for name in wiki))))
    given, family = zip(*map(str.split, people), strict=True)
    # A real list of people is dense: many share each given name, and many each family name.
    people = sorted(
        {*people, *(f"{chance.choice(given)} {chance.choice(family[::4])}" for _ in range(60_000))}
    )
    sources = []
    if without != "orgs":
        sources.append((orgs, rows_of("orgs", "train"), rows_of("orgs", "dev")[:2000]))
    if without != "wiki":
        sources.append((wiki, rows_of("wiki", "train"), rows_of("wiki", "dev")))
        sources.append(reversed_pairs(*sources[-1]))
    for originals, rules in (organisations, ORGANISATION_RULES), (people, PERSON_RULES):
        names, rows = variants(originals, rules, 20_000)
        sources.append((names, rows[1000:], rows[:1000]))
    train, dev = [], []
    for names, train_rows, dev_rows in sources:
        misses = near_misses([name.name for name in names], NEAR_MISSES, chance)
        train_windows, dev_windows = windows(names, [*train_rows, *misses], dev_rows)
        train += [train_windows, *short_lists(names, train_rows, 60)]
        dev.append(dev_windows)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with progress_bars() as progress:
        schedule = Schedule(epochs=12, patience=4, random=np.random.default_rng(0), progress=progress)
        return fit_ranker(Windows.joined(train), Windows.joined(dev), None, np.empty(0, np.int32), schedule)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--out", type=Path)
    parser.add_argument("--without", choices=["orgs", "wiki"], help="leave out this set's aliases")
    arguments = parser.parse_args()
    ranker = fit(arguments.without)
    if arguments.out:
        write_arrays(arguments.out, ranker)
    if unseen := arguments.without:
        [test] = windows(names_of(unseen), rows_of(unseen, "test")[:QUERIES])
        figure = test.figure(log_odds(ranker, test.features.astype(np.float32), test.differences))
        print(json.dumps({"set": unseen, "system": "untrained, set unseen", "map": round(figure, 1)}))


if __name__ == "__main__":
    main()
