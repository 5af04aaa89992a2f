"""The public data that the benchmarks read, from the folder that LINKWALK_DATA names."""

import os
import sys
from pathlib import Path


def data_folder():
    folder = os.environ.get("LINKWALK_DATA")
    if not folder or not Path(folder).is_dir():
        print("skipped: set LINKWALK_DATA to the data folder that docs/development.md describes")
        sys.exit(0)
    return Path(folder)


def gold_sets(split):
    from linkwalk.formats.reading import read_gold

    return {path.stem: read_gold(path, lambda why: None) for path in sorted((data_folder() / "gold" / split).glob("*.jsonl"))}
