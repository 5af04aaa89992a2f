"""The table of docs/accuracy.md on users' own lists, with default settings.

python -m benchmarks.lists tune|report

Each folder of lists/ is imported under its own name, and `russian` with `--language ru`. The queries need `full`.
"""

import sys

from benchmarks.accuracy import row
from benchmarks.fullwiki import f1
from linkwalk import Linker
from workshop.data import FULL, LISTS, list_gold, query_gold
from workshop.scores import with_strangers

GIVEN, PLAIN = ("legislators", "namesakes", "characters"), ("films", "russian")


def lower_case_f1(linker, golds):
    """Return the F1 on plain text, in which mentions with no capital count too."""
    return f1(
        golds,
        [linked.mentions for linked in linker.link_many(gold.document.text for gold in golds)],
        in_lower_case=True,
    )


def main(split):
    print(
        "given mentions: F1, strangers linked, sure links that are right, links that are sure; plain text: F1"
    )
    for name in (*GIVEN, *PLAIN):
        if split == "report" or name in LISTS:
            golds = list_gold(name, split)
            with Linker(name) as linker:
                if name in PLAIN:
                    row(name, [lower_case_f1(linker, golds)], mean=False)
                    continue
                results = linker.link_many([gold.document for gold in golds])
                judged = [
                    pair
                    for gold, result in zip(golds, results, strict=True)
                    for pair in zip(result.mentions, gold.uris, strict=True)
                ]
                row(name, with_strangers(judged), mean=False)
    with Linker(FULL) as linker:
        row("queries", [lower_case_f1(linker, query_gold(split))], mean=False)


if __name__ == "__main__":
    main(sys.argv[1])
