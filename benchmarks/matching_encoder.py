"""What the paper's encoder is worth once it has converged: alone, and beside the shipped and a refitted ranker.

    python -m benchmarks.matching_encoder companies FOLDER

It trains on the whole train split until dev stops improving, and keeps the encoder in FOLDER for later runs.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import Progress

from benchmarks.matching import accuracy, tfidf_peer
from benchmarks.matching_data import TOP
from linkwalk.matching import Match, Matcher, MatcherModel
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.index import build_index
from linkwalk.matching.ranker import default_ranker
from linkwalk.matching.training import TrainingOptions, train
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples
from linkwalk.matching.training.trainer import blended, refitted_ranker
from linkwalk.text.names import normalise
from workshop.data import ALIAS_SETS, names_of, rows_of

OPTIONS = TrainingOptions(paper=True, epochs=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=ALIAS_SETS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    arguments = parser.parse_args()
    names = names_of(arguments.set)
    train_rows, dev_rows, rows = (
        rows_of(arguments.set, split) for split in ("train", "dev", arguments.split)
    )
    if not arguments.folder.exists():
        with Progress() as progress:
            train(names, train_rows, dev_rows, OPTIONS, progress).save(arguments.folder)
    paper = MatcherModel.load(arguments.folder)

    catalogue = Catalogue.of(names)
    index = build_index(catalogue.spellings())
    examples, dev = Examples.of(train_rows, catalogue, "training"), Examples.of(dev_rows, catalogue, "dev")
    schedule = Schedule(OPTIONS.epochs, OPTIONS.patience, np.random.default_rng(0), Progress(disable=True))
    refitted = refitted_ranker(index, catalogue, examples, dev, schedule, seed=0)
    models = {
        "encoder": paper,
        "shipped ranker": None,
        "shipped ranker and encoder": blended(paper.encoder, paper.comparison, default_ranker(), index, dev),
        "refitted ranker": replace(paper, ranker=refitted),
        "refitted ranker and encoder": blended(paper.encoder, paper.comparison, refitted, index, dev),
    }
    queries = [alias for alias, _ in rows]
    closest = tfidf_peer(names, "char_wb")(list(map(normalise, queries)))
    answers = [[Match(names[place].id, "", 0) for place in places] for places in closest]
    print(json.dumps({"system": "tf-idf", **accuracy(answers, rows)}), flush=True)
    for system, model in models.items():
        answers = Matcher(names, model).match(queries, top=TOP, min_score=0)
        print(json.dumps({"system": system, **accuracy(answers, rows)}), flush=True)


if __name__ == "__main__":
    main()
