"""Accuracy on diseases after `loader import --examples` and `linkwalk fit` on ever more of its tune documents.

python -m benchmarks.learning tune|report [ENCODER]

With `tune`, every fourth tune document is kept back and scored, and only the largest size is run.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy import row, scores
from linkwalk import Linker
from linkwalk.kb.neo4j.connection import Database
from linkwalk.training.fitting import fit
from linkwalk_client.options import Options
from linkwalk_loader.importing import import_sources
from workshop.data import data_folder, domain_gold

KB = "diseases-learned"


def main(split, encoder=""):
    golds, sources = (
        domain_gold("diseases", "tune"),
        sorted((data_folder() / "domains/diseases").glob("*.gz")),
    )
    scored = golds[::4] if split == "tune" else domain_gold("diseases", "report")
    golds = [gold for number, gold in enumerate(golds) if number % 4 or split != "tune"]
    with (data_folder() / "domains/diseases/tune.jsonl").open(encoding="utf-8") as file:
        lines = {str(json.loads(line)["id"]): line for line in file}
    random.Random(0).shuffle(golds)
    print("documents: given and always linked, given by default, plain-text F1")
    for size in [len(golds)] if split == "tune" or encoder else [10, 100, len(golds)]:
        with tempfile.TemporaryDirectory() as folder, Database() as database:
            examples = Path(folder, "examples.jsonl")
            examples.write_text("".join(lines[gold.document.id] for gold in golds[:size]), encoding="utf-8")
            import_sources(database, KB, {"sources": sources, "examples": [examples], "encoder": encoder})
            with Linker(KB) as linker, linker.request() as request:
                fitted = fit(request.kb, request.method(Options()).model, golds[:size])
            fitted.model.save(ranking := Path(folder, "ranking.json"))
            with Linker(KB, ranking=ranking) as linker:
                row(size, scores(linker, scored), mean=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
