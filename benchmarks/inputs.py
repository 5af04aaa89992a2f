"""What the benchmarks read: the public data that LINKWALK_DATA names, and wikigraph imported as `wiki`."""

import os
import sys
from pathlib import Path

from linkwalk.formats.gold import read_gold
from linkwalk.store.connection import Database
from linkwalk.store.generation import live_generation
from linkwalk.store.queries import PLACEHOLDER, label_of

KB = "wiki"


def data_folder():
    folder = os.environ.get("LINKWALK_DATA")
    if not folder or not Path(folder).is_dir():
        print("skipped: set LINKWALK_DATA to the data folder that docs/development.md describes")
        sys.exit(0)
    return Path(folder)


def gold_sets(split):
    paths = sorted((data_folder() / "gold" / split).glob("*.jsonl"))
    return {path.stem: read_gold(path, lambda why: None) for path in paths}


def domain_gold(name, split):
    return read_gold(data_folder() / "domains" / name / f"{split}.jsonl", lambda why: None)


def run_cypher(query, kb, **parameters):
    """Run a query of a benchmark's own on the live generation."""
    with Database() as database:
        with database.transaction() as transaction:
            label = label_of(live_generation(transaction, kb).id)
        with database._session("WRITE") as session:
            return session.run(query.replace(PLACEHOLDER, label), parameters).values()
