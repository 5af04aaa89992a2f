"""The alias sets that the matching benchmarks read, from the folder that LINKWALK_DATA names."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from linkwalk.matching import FormalName, Match
from linkwalk.matching.example_files import read_examples
from linkwalk.tables import read_names

SETS = ("companies", "orgs", "people", "wiki")
TOP = 20
QUERIES = 2000  # figures are of a split's first rows


def data_folder() -> Path:
    folder = Path(os.environ.get("LINKWALK_DATA", ""))
    if "LINKWALK_DATA" not in os.environ or not (folder / "aliases").is_dir():
        print("skipped: LINKWALK_DATA does not name a folder that holds aliases/", file=sys.stderr)
        sys.exit(0)
    return folder


def names_of(name: str) -> list[FormalName]:
    return list(read_names(data_folder() / "aliases" / name / "names.tsv"))


def rows_of(name: str, split: str) -> list[tuple[str, str]]:
    return list(read_examples(data_folder() / "aliases" / name / f"{split}.tsv"))


def reciprocal_ranks(answers: Sequence[Sequence[Match]], rows: Sequence[tuple[str, str]]) -> list[float]:
    return [
        next((1 / rank for rank, match in enumerate(matches, start=1) if match.id == wanted), 0.0)
        for matches, (_, wanted) in zip(answers, rows, strict=True)
    ]
