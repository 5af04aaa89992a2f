"""Peak memory, build time and speed with a million formal names.

    python -m benchmarks.matching_memory [--model DIR]

The list is all four alias sets' names, filled up with DBpedia titles.
"""

import argparse
import json
import lzma
import resource
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.matching import accuracy
from benchmarks.matching_data import QUERIES, TOP
from linkwalk.matching import FormalName, Matcher, MatcherModel
from workshop.data import ALIAS_SETS, data_folder, names_of, rows_of

NAMES = 1_000_000


def all_names() -> Iterator[FormalName]:
    for name in ALIAS_SETS:
        yield from (FormalName(f"{name}/{formal.id}", formal.name) for formal in names_of(name))
    with lzma.open(data_folder() / "names-at-scale" / "titles.txt.xz", "rt", encoding="utf-8") as titles:
        for title in islice(titles, 0, None, 8):
            yield FormalName(f"http://dbpedia.org/resource/{title.strip()}", title.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    model = MatcherModel.load(arguments.model) if arguments.model else None
    rows = [
        (alias, f"companies/{identifier}") for alias, identifier in rows_of("companies", "test")[:QUERIES]
    ]
    Matcher([FormalName("1", "load the kernels")], model).match(["kernels"])

    started = time.process_time()
    matcher = Matcher(islice(all_names(), NAMES), model)
    built = time.process_time()
    answers = matcher.match([alias for alias, _ in rows], top=TOP, min_score=0)
    figures = {
        "names": len(matcher),
        "build_cpu_seconds": round(built - started),
        "queries_a_second": round(len(rows) / (time.process_time() - built)),
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6,
        "companies_map": accuracy(answers, rows)["map"],
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
