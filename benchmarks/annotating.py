"""Peak memory and time of `linkwalk annotate`, on generated one-line texts in an empty private Neo4j.

python -m benchmarks.annotating [TEXTS...]    the default is 10000 100000
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.loading import empty_home, environment
from linkwalk.kb.neo4j.connection import Database
from tests.support.graphs import query
from tests.support.processes import program

PEOPLE = "CREATE (:Person {id: 1, name: 'Ada Quill'})-[:KNOWS]->(:Person {id: 2, name: 'Boris Marlock'})"
TEXTS = "UNWIND range($first, $last) AS n CREATE (:Note {text: 'Ada Quill met Boris Marlock on day ' + n})"


def main(sizes):
    with empty_home(Path(program("linkwalk")).parent) as folder:
        os.environ.update(environment(folder))
        with Database() as database:
            query(database, PEOPLE)
            subprocess.run([program("loader"), "import", "--from-graph"], check=True, capture_output=True)
            for before, size in zip([0, *sizes], sizes, strict=False):
                query(database, TEXTS, first=before + 1, last=size)
                started = time.perf_counter()
                process = subprocess.Popen([program("linkwalk"), "annotate", "--label", "Note"])
                _, status, usage = os.wait4(process.pid, 0)
                figures = (
                    f"{time.perf_counter() - started:.0f} s, {usage.ru_maxrss / 1e3:.0f} MB in one process"
                )
                print(f"{size:,} texts, {size - before:,} new: {'failed' if status else figures}", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000, 100_000])
