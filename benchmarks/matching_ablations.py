"""Table 2 of the paper: trains one of its configurations on one alias set, and prints its MAP at 20.

    python -m benchmarks.matching_ablations companies CW-2N-ordered

CW-2N-ordered also prints CW-2N-full-target, which is the same model with no window.
"""

import argparse
import json
from dataclasses import replace

from benchmarks.matching import accuracy
from benchmarks.matching_data import QUERIES, TOP
from linkwalk.matching import Matcher
from linkwalk.matching.training import TrainingOptions, train
from workshop.data import ALIAS_SETS, names_of, rows_of

PAPER = TrainingOptions(paper=True)
CONFIGURATIONS = {
    "CW-1N-ordered": replace(PAPER, negatives=1),
    "CW-2N-ordered": PAPER,
    "CW-5N-ordered": replace(PAPER, negatives=5),
    "CW-2N-random": replace(PAPER, sampling="random"),
    "CW-2N-no-score": replace(PAPER, weigh_by_score=False),
    "CW-2N-cosine": replace(PAPER, comparison="cosine"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=ALIAS_SETS)
    parser.add_argument("configuration", choices=CONFIGURATIONS)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--examples", type=int, help="train on the first N rows only")
    parser.add_argument("--epochs", type=int, default=PAPER.epochs)
    parser.add_argument("--seed", type=int, default=PAPER.seed)
    arguments = parser.parse_args()
    names, rows = names_of(arguments.set), rows_of(arguments.set, arguments.split)[:QUERIES]
    examples, dev = rows_of(arguments.set, "train")[: arguments.examples], rows_of(arguments.set, "dev")
    options = replace(CONFIGURATIONS[arguments.configuration], epochs=arguments.epochs, seed=arguments.seed)
    model = train(names, examples, dev, options)
    models = {arguments.configuration: model}
    if arguments.configuration == "CW-2N-ordered":
        models["CW-2N-full-target"] = replace(model, window=0)
    for system, model in models.items():
        answers = Matcher(names, model).match([alias for alias, _ in rows], top=TOP, min_score=0)
        print(json.dumps({"set": arguments.set, "system": system, **accuracy(answers, rows)}), flush=True)


if __name__ == "__main__":
    main()
