"""Pairwise F1 of `linkwalk duplicates`, and how its time and memory grow, beside string-grouper and Splink.

python -m benchmarks.duplicates accuracy [tune|report]
python -m benchmarks.duplicates growth [ROWS...]    the default is 50000 500000

`accuracy` also scores each set thinned, so that most rows have no duplicate, as in most real tables.
`growth` copies duplicates/people with its letters and digits swapped, so that no two copies share a person. Each system
runs in a process of its own. The peers conflict with constraints.txt, so install `string-grouper "splink<5"` in another
environment, and name its `python` in LINKWALK_PEERS.
"""

import csv
import os
import string
import subprocess
import sys
import time
from collections import Counter, defaultdict
from itertools import chain, count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.support.processes import program
from workshop.data import data_folder, duplicates_table

THINNED = 10, 100
PEERS = os.environ.get("LINKWALK_PEERS", sys.executable)
STRING_GROUPER = """
import sys, pandas, string_grouper
string_grouper.group_similar_strings(pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)["name"])
"""
SPLINK = """
import sys, pandas, splink.comparison_library as cl
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
rows = pandas.read_csv(sys.argv[1], dtype=str)
settings = SettingsCreator(
    "dedupe_only",
    [cl.NameComparison("name"), *map(cl.DamerauLevenshteinAtThresholds, ["dob", "postcode_fake"]),
     *map(cl.ExactMatch, ["birth_place", "gender", "occupation"])],
    [block_on("name"), block_on("postcode_fake"), block_on("dob", "birth_place")],
    unique_id_column_name="id",
)
linker = Linker(rows, settings, DuckDBAPI())
linker.training.estimate_probability_two_random_records_match([block_on("name", "dob")], recall=0.3)
linker.training.estimate_u_using_random_sampling(1e6)
for rule in (block_on("name"), block_on("dob", "postcode_fake")):
    linker.training.estimate_parameters_using_expectation_maximisation(rule)
linker.clustering.cluster_pairwise_predictions_at_threshold(linker.inference.predict(0.5), 0.9)
"""


def pairwise(gold, answers):
    """Return precision, recall and F1 over the pairs of the gold's ids."""
    tallies = (
        Counter((gold[key], answers[key]) for key in gold),
        Counter(map(answers.get, gold)),
        Counter(gold.values()),
    )
    right, given, wanted = (sum(size * (size - 1) for size in counts.values()) for counts in tallies)
    return 100 * right / max(given, 1), 100 * right / wanted, 200 * right / (given + wanted)


def accuracy(split="tune"):
    for name in ("phrases", "people"):
        inputs = sorted((data_folder() / "duplicates" / name).glob("[ne][ad]*.csv.gz"), reverse=True)
        gold = {row["id"]: row["cluster"] for row in duplicates_table(name, split)}
        score(name, inputs, gold)
        for every in THINNED:
            with TemporaryDirectory() as folder:
                kept = thinned(gold, every)
                path = Path(folder, "names.csv")
                write(path, (row for row in duplicates_table(name, "names") if row["id"] in kept))
                score(f"{name}, with the duplicates of one in {every}", [path], kept)


def thinned(gold, every):
    """Return the gold with all the rows of one entity in `every`, and one row of each other, drawn at random."""
    members, random = defaultdict(list), Random(0)
    for key, cluster in gold.items():
        members[cluster].append(key)
    drawn = (
        keys if number % every == 0 else [random.choice(keys)] for number, keys in enumerate(members.values())
    )
    return {key: gold[key] for keys in drawn for key in keys}


def write(path, rows):
    first = next(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(first))
        writer.writeheader()
        writer.writerows(chain([first], rows))


def score(title, inputs, gold):
    command = [program("linkwalk"), "duplicates", *inputs, "--format", "csv"]
    answer = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    rows = list(csv.DictReader(answer.splitlines()))
    groups = {row["id"]: row["cluster"] for row in rows}
    print("{}: precision {:.1f}, recall {:.1f}, F1 {:.1f}".format(title, *pairwise(gold, groups)))
    sizes, true_sizes = Counter(groups.values()), Counter(gold.values())
    judged = [row for row in rows if row["id"] in gold]
    joined = [
        (row, gold.get(row["cluster"]) == gold[row["id"]]) for row in judged if row["cluster"] != row["id"]
    ]
    alone = [(row, true_sizes[gold[row["id"]]] == 1) for row in judged if sizes[row["cluster"]] == 1]
    for kind, verdicts in (("joined to a best row", joined), ("alone", alone)):
        safe = [is_right for row, is_right in verdicts if row["verdict"] == "safe"]
        print(
            f"  of {len(verdicts):,} rows {kind}, {len(safe):,} are safe, and {sum(safe):,} of those right",
            flush=True,
        )


def copies():
    rows, random = duplicates_table("people", "names"), Random(0)
    alphabets = "aeiou", "bcdfghjklmnpqrstvwxyz", string.digits
    for copy in count():
        swapped = "".join(
            "".join(random.sample(counts, len(counts)) if copy else counts) for counts in alphabets
        )
        key = str.maketrans("".join(alphabets), swapped)
        for row in rows:
            own = {
                title: row[title].translate(key) for title in ("name", "dob", "birth_place", "postcode_fake")
            }
            yield row | own | {"id": f"{copy}-{row['id']}"}


def growth(*sizes):
    for size in map(int, sizes or (50_000, 500_000)):
        with TemporaryDirectory() as folder:
            path = Path(folder) / "names.csv"
            write(path, islice(copies(), size))
            for system, command in {
                "linkwalk": [program("linkwalk"), "duplicates", path, "--format", "csv"],
                "Splink": [PEERS, "-c", SPLINK, path],
                "string-grouper": [PEERS, "-c", STRING_GROUPER, path],
            }.items():
                started = time.perf_counter()
                process = subprocess.Popen(
                    command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=folder
                )
                _, status, usage = os.wait4(process.pid, 0)
                figures = (
                    f"{time.perf_counter() - started:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
                )
                outcome = "failed" if status else f"{figures}, {usage.ru_maxrss / 1e6:.1f} GB"
                print(f"{size:,} rows, {system}: {outcome}", flush=True)


if __name__ == "__main__":
    {"accuracy": accuracy, "growth": growth}[sys.argv[1]](*sys.argv[2:])
