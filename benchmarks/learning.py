"""Accuracy on diseases after `loader import --examples` and `linkwalk fit` on ever more of its tune documents.

python -m benchmarks.learning tune|report [ENCODER]

With `tune`, every fourth tune document is kept back and scored, and only the largest size is run.
"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy import row, scores
from benchmarks.inputs import data_folder, domain_gold
from linkwalk import Linker
from linkwalk.learning.fitting import fit
from linkwalk.linking.engine import Engine
from linkwalk.store.connection import Database
from linkwalk_loader.importing import ImportSettings, import_sources

KB = "diseases-learned"


def main(split, encoder=""):
    golds, sources = (
        domain_gold("diseases", "tune"),
        sorted((data_folder() / "domains/diseases").glob("*.gz")),
    )
    scored = golds[::4] if split == "tune" else domain_gold("diseases", "report")
    golds = [gold for number, gold in enumerate(golds) if number % 4 or split != "tune"]
    random.Random(0).shuffle(golds)
    print("documents: given and always linked, given by default, plain-text F1")
    for size in [len(golds)] if split == "tune" or encoder else [10, 100, len(golds)]:
        with Database() as database:
            import_sources(database, sources, ImportSettings(KB, examples=golds[:size], encoder=encoder))
        with tempfile.TemporaryDirectory() as folder, Engine(KB) as engine:
            fit(engine, golds[:size]).save(ranking := Path(folder, "ranking.json"))
            with Linker(KB, ranking=ranking) as linker:
                row(size, scores(linker, scored), mean=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
