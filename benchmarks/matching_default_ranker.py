"""Fits the ranker that ships with linkwalk.

    python -m benchmarks.matching_default_ranker linker/linkwalk/matching/default_ranker.npz

It reads only the train and dev splits of orgs (ROR, CC0) and wiki (AutoFuzzyJoin, MIT), whose licences
allow the weights to be shipped. Those sets have few typos, initials or legal forms, so it adds
variants of their names made by the rules below.
"""

import random
import re
import string
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from rich.progress import Progress

from benchmarks.matching_data import names_of, rows_of
from linkwalk.matching import FormalName
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.index import build_index
from linkwalk.matching.storage import write_arrays
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples
from linkwalk.matching.training.ranker_fitting import Windows, fit_ranker
from linkwalk.names import without_qualifier

Rows = list[tuple[str, str]]
Rule = Callable[[list[str], Sequence[str]], list[str]]  # words, and other names to borrow words from

LEGAL_FORMS = ["Inc", "Inc.", "LLC", "L.L.C.", "Corp", "Corporation", "Co", "Company", "Ltd", "GmbH", "S.A."]
TWO_PLAIN_WORDS = re.compile(r"[A-Z][a-zà-ž]+ [A-Z][a-zà-ž]+")
chance = random.Random(0)


def misspell(words: list[str], _: Sequence[str]) -> list[str]:
    place = chance.choices(range(len(words)), [len(word) ** 2 for word in words])[0]
    word, letter = words[place], chance.choice(string.ascii_lowercase)
    at = chance.randrange(len(word))
    head, here, tail = word[:at], word[at], word[at + 1 :]
    typos = head + tail, head + letter + tail, head + here + letter + tail, head + tail[:1] + here + tail[1:]
    return [*words[:place], chance.choice(typos) or word, *words[place + 1 :]]


def abbreviate(words: list[str], _: Sequence[str]) -> list[str]:
    def shorten(word: str) -> str:
        consonants = word[0] + re.sub("[aeiou]", "", word[1:-1])
        return chance.choice([word[: chance.randint(3, 5)], consonants[: chance.randint(2, 3)] + word[-1]])

    return [
        shorten(word) if len(word) > 7 and len(words) > 1 and chance.random() < 0.5 else word
        for word in words
    ]


def join_two(words: list[str], _: Sequence[str]) -> list[str]:
    at = chance.randrange(len(words))
    return [*words[:at], "".join(words[at : at + 2]), *words[at + 2 :]]


def invert(words: list[str], _: Sequence[str]) -> list[str]:
    at = chance.choice([1, len(words) - 1])
    return [*words[at:-1], words[-1] + ",", *words[:at]] if len(words) > 1 else words


def add_legal_form(words: list[str], _: Sequence[str]) -> list[str]:
    return [*words, chance.choice(LEGAL_FORMS)]


def add_last_word(words: list[str], others: Sequence[str]) -> list[str]:
    return [*words, chance.choice(others).split()[-1]]


def add_middle_name(words: list[str], others: Sequence[str]) -> list[str]:
    return [words[0], chance.choice(chance.choice(others).split()), *words[1:]]


def add_initial(words: list[str], others: Sequence[str]) -> list[str]:
    at = chance.choice([0, 1, 1, 1, 1])
    return [*words[:at], chance.choice(others)[0] + ".", *words[at:]]


def to_initials(words: list[str], _: Sequence[str]) -> list[str]:
    given = [
        word[0] + "." if chance.random() < (0.8 if at else 0.3) else word
        for at, word in enumerate(words[:-1])
    ]
    return [*given, words[-1]]


def shorten_first(words: list[str], _: Sequence[str]) -> list[str]:
    return [words[0][: chance.randint(3, 5)], *words[1:]]


def split_first(words: list[str], _: Sequence[str]) -> list[str]:
    half = len(words[0]) // 2
    return [f"{words[0][:half]}-{words[0][half:]}", *words[1:]] if half > 1 else words


ORGANISATION_RULES: dict[Rule, int] = {
    misspell: 3, abbreviate: 3, join_two: 1, invert: 1, add_legal_form: 6, add_last_word: 3,
}  # fmt: skip
PERSON_RULES: dict[Rule, int] = {
    misspell: 2, invert: 2, add_last_word: 3, add_middle_name: 3, add_initial: 4, to_initials: 3,
    shorten_first: 2, split_first: 1,
}  # fmt: skip


def variants(originals: Sequence[str], rules: dict[Rule, int], count: int) -> tuple[list[FormalName], Rows]:
    """A list and `count` aliases for it. Both sides are varied, since either may be the fuller one."""

    def vary(name: str, changes: int) -> str:
        words = name.split()
        for rule in chance.choices(list(rules), list(rules.values()), k=changes):
            words = rule(words, originals)
        return " ".join(words)

    names, rows = [], []
    for number, original in enumerate(originals):
        shared = vary(original, chance.choice([0, 0, 1]))
        name_changes, alias_changes = chance.choice([(0, 1), (0, 1), (1, 0), (1, 0), (1, 1), (0, 2)])
        names.append(FormalName(str(number), vary(shared, name_changes)))
        rows.append((vary(shared, alias_changes), str(number)))
    return names, chance.sample(rows, min(count, len(rows)))


def windows(names: list[FormalName], *splits: Rows) -> list[Windows]:
    catalogue = Catalogue.of(names)
    index = build_index(catalogue.spellings())
    return [Windows.of(index, Examples.of(rows, catalogue, "training")) for rows in splits]


def short_lists(names: list[FormalName], rows: Rows, count: int) -> list[Windows]:
    """Lists of a few dozen names, where the idf says little."""
    by_id = {name.id: name for name in names}
    samples = [chance.sample(rows, chance.choice([5, 20, 60])) for _ in range(count)]
    return [windows([by_id[identifier] for _, identifier in sample], sample)[0] for sample in samples]


def main(out: Path) -> None:
    orgs, wiki = names_of("orgs"), names_of("wiki")
    organisations = sorted({without_qualifier(name.name) for name in orgs})
    people = sorted(set(filter(TWO_PLAIN_WORDS.fullmatch, (without_qualifier(name.name) for name in wiki))))
    sources = [
        (orgs, chance.sample(rows_of("orgs", "train"), 25_000), rows_of("orgs", "dev")[:2000]),
        (wiki, rows_of("wiki", "train"), rows_of("wiki", "dev")),
    ]
    for originals, rules in (organisations, ORGANISATION_RULES), (people, PERSON_RULES):
        names, rows = variants(originals, rules, 13_000)
        sources.append((names, rows[1000:], rows[:1000]))
    train, dev = [], []
    for names, train_rows, dev_rows in sources:
        train_windows, dev_windows = windows(names, train_rows, dev_rows)
        train += [train_windows, *short_lists(names, train_rows, 40)]
        dev.append(dev_windows)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with Progress() as progress:
        schedule = Schedule(epochs=15, patience=3, random=np.random.default_rng(0), progress=progress)
        ranker = fit_ranker(Windows.joined(train), Windows.joined(dev), None, np.empty(0, np.int32), schedule)
    write_arrays(out, ranker)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
