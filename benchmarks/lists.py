"""The table of docs/accuracy.md on users' own lists, with default settings.

python -m benchmarks.lists tune|report

Each folder of lists/ is imported under its own name, and `russian` with `--language ru`.
"""

import sys

from benchmarks.accuracy import row
from linkwalk import Linker, Options
from linkwalk.training.evaluation import end_to_end
from workshop.data import LISTS, list_gold
from workshop.scores import with_strangers

GIVEN, PLAIN = ("legislators", "namesakes", "characters"), ("films", "russian")


def main(split):
    print(
        "given mentions: F1, strangers linked, sure links that are right, links that are sure; plain text: F1"
    )
    for name in (*GIVEN, *PLAIN):
        if split == "report" or name in LISTS:
            golds = list_gold(name, split)
            with Linker(name) as linker:
                if name in PLAIN:
                    row(name, [end_to_end(linker, golds, Options())["f1"]], mean=False)
                    continue
                results = linker.link_many([gold.document for gold in golds])
                judged = [
                    pair
                    for gold, result in zip(golds, results, strict=True)
                    for pair in zip(result.mentions, gold.uris, strict=True)
                ]
                row(name, with_strangers(judged), mean=False)


if __name__ == "__main__":
    main(sys.argv[1])
