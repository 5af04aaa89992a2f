"""The tables of docs/accuracy.md, with the shipped weights.

python -m benchmarks.accuracy tune|report [plain|given|vocabularies]...

A knowledge base that has not been imported stops the run.
"""

import sys
from statistics import fmean

from linkwalk import Linker, Options
from linkwalk.training.evaluation import end_to_end, evaluate
from workshop.data import KB, domain_gold, gold_sets
from workshop.recasing import CASES

VOCABULARIES = "chemicals anatomy genes cells diseases diseases-encoder phenotypes places".split()


def row(title, values, *, mean=True):
    cells = [*values, *[fmean(values)] * mean]
    print(f"| {title} | {' | '.join(f'{value:.1f}' for value in cells)} |", flush=True)


def plain(split):
    sets = gold_sets(f"plain/{split}")
    print(f"plain text: {', '.join(sets)}, mean")
    runs = [(KB, "accurate", case) for case in CASES]
    runs += [(KB, "fast", "as written")]
    for kb, preset, case in runs:
        with Linker(kb) as linker:
            found = [
                end_to_end(linker, golds, Options(preset=preset), CASES[case]) for golds in sets.values()
            ]
            for figure in found[0] if (kb, preset, case) == runs[0] else ["f1"]:
                row(f"{kb}, {preset}, {case}: {figure}", [item[figure] for item in found])


def given(split):
    sets = gold_sets(split)
    print(f"given mentions: {', '.join(sets)}, mean")
    always = ["micro_accuracy", "macro_accuracy", "f1", "candidate_recall"]
    by_default = ["micro_accuracy", "accuracy_nil", "calibration"]
    for kb, preset in ((KB, "accurate"), (KB, "fast"), (KB, "paper")):
        for least, figures in ((0, always), (None, by_default))[: 2 if preset == "accurate" else 1]:
            with Linker(kb) as linker:
                options = Options(preset=preset, min_confidence=least)
                found = [vars(evaluate(linker, golds, options)) for golds in sets.values()]
                for figure in figures:
                    row(f"{kb}, {preset}, at least {least}: {figure}", [item[figure] for item in found])


def vocabularies(split):
    print("vocabularies: given and always linked, given by default, plain-text F1")
    for kb in VOCABULARIES:
        with Linker(kb) as linker:
            row(kb, scores(linker, domain_gold(kb.removesuffix("-encoder"), split)), mean=False)


def scores(linker, golds):
    accuracies = [
        evaluate(linker, golds, Options(min_confidence=least)).micro_accuracy for least in (0, None)
    ]
    return [*accuracies, end_to_end(linker, golds, Options())["f1"]]


if __name__ == "__main__":
    for name in sys.argv[2:] or ("plain", "given", "vocabularies"):
        globals()[name](sys.argv[1])
