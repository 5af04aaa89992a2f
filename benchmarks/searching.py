"""How often search has the right member of Congress in its top ten, and its time on fullwiki beside the release.

python -m benchmarks.searching [recall|speed]...    the default is both

It needs the knowledge bases `legislators`, `full` and `wiki`. The release has no search, so it links one sentence. It
does so on the smaller graph, which favours it, since it takes many minutes to read the extract of the larger.
"""

import csv
import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks import timing
from benchmarks.release import release_environment, release_programs
from linkwalk import Linker
from workshop.data import FULL, KB, data_folder, gold_sets, query_gold
from workshop.questions import with_a_typo

ASKED = 1000


def recall():
    with gzip.open(data_folder() / "lists/legislators/names.csv.gz", "rt", encoding="utf-8") as file:
        random = Random(0)
        members = random.sample(list(csv.DictReader(file)), ASKED)
    ways = {
        "surname and state": lambda row: f"{row['name'].partition(',')[0].split()[-1]} {row['state']}",
        "a name with a typo": lambda row: with_a_typo(row["name"], random),
    }
    with Linker("legislators") as linker:
        for way, query_of in ways.items():
            found = [
                row["id"] in [hit.uri for hit in linker.search(query_of(row).lower())] for row in members
            ]
            print(f"By {way}: {100 * fmean(found):.1f}% in the top ten")


def speed():
    """The queries are the names in real ones, whole and less their last two letters."""
    names = [mention.text for gold in query_gold("tune") for mention in gold.mentions]
    tweets = [gold.document.text for gold in gold_sets("plain/tune")["tweeki"]]
    with Linker(FULL, cache_mb=0, threads=1) as linker:
        for _ in range(2):
            times = [_milliseconds(linker.search, query) for name in names for query in (name, name[:-2])]
    with TemporaryDirectory() as folder:
        Path(folder, "texts.json").write_text(json.dumps({"tweets": tweets}), encoding="utf-8")
        command = [release_programs() / "python", "-P", timing.__file__, KB, Path(folder, "texts.json")]
        environment = os.environ | release_environment()
        printed = subprocess.check_output(command, input="link tweets\n" * 2, text=True, env=environment)
    sentence = float(printed.split()[-1])
    print(f"A search takes {median(times):.1f} ms, and the release's link {sentence:.1f} ms of processor")


def _milliseconds(work, query):
    started = time.process_time()
    work(query)
    return 1000 * (time.process_time() - started)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("recall", "speed"):
        globals()[name]()
