"""Reads the public data in the folder that LINKWALK_DATA names. docs/development.md describes it."""

import csv
import gzip
import os
from pathlib import Path

from linkwalk.files.gold import Gold, read_gold
from linkwalk.files.name_lists import FormalName, read_names
from linkwalk.matching.example_files import read_examples
from linkwalk_client.errors import SetupError

KB, FULL, SIMPLE = "wiki", "full", "simple"  # wikigraph, fullwiki and Simple English, once they are imported
LISTS = ("namesakes", "characters", "russian")  # those below lists/ that have tune data
ENCODER = "Xenova/all-MiniLM-L6-v2"  # the text encoder of the knowledge bases that have one
ALIAS_SETS = ("companies", "orgs", "people", "wiki")


def data_folder() -> Path:
    folder = os.environ.get("LINKWALK_DATA")
    if not folder or not Path(folder).is_dir():
        raise SetupError("set LINKWALK_DATA to the data folder that docs/development.md describes")
    return Path(folder)


def gold_sets(split: str) -> dict[str, list[Gold]]:
    """Read each set in a folder below gold/, by its name."""
    paths = sorted((data_folder() / "gold" / split).glob("*.jsonl"))
    if not paths:
        raise SetupError(f"{data_folder() / 'gold' / split} holds no gold")
    return {path.stem: read_gold(path, str) for path in paths}


def domain_gold(name: str, split: str) -> list[Gold]:
    return read_gold(data_folder() / "domains" / name / f"{split}.jsonl", str)


def list_gold(name: str, split: str) -> list[Gold]:
    """Read the gold of a folder below lists/."""
    return read_gold(data_folder() / "lists" / name / f"{split}.jsonl", str)


def query_gold(split: str) -> list[Gold]:
    """Read the search queries, which are linked against fullwiki."""
    return read_gold(data_folder() / "gold" / "queries" / f"{split}.jsonl", str)


def names_of(name: str) -> list[FormalName]:
    return list(read_names(data_folder() / "aliases" / name / "names.tsv"))


def rows_of(name: str, split: str) -> list[tuple[str, str]]:
    return list(read_examples(data_folder() / "aliases" / name / f"{split}.tsv"))


def duplicates_table(name: str, part: str) -> list[dict[str, str]]:
    """Read the `names`, `edges`, `tune` or `report` of a set below duplicates/."""
    with gzip.open(data_folder() / "duplicates" / name / f"{part}.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))
