"""Time and peak memory of `linkwalk annotate`, on generated one-line texts in an empty private Neo4j.

python -m benchmarks.annotating [TEXTS...]    the default is 10000 100000

The release annotates as many texts of its own as the first size, which takes minutes.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.loading import empty_home, environment
from benchmarks.release import release_environment, release_programs
from linkwalk.kb.neo4j.connection import Database
from tests.support.graphs import query
from tests.support.processes import program

PEOPLE = "CREATE (:Person {id: 1, name: 'Ada Quill'})-[:KNOWS]->(:Person {id: 2, name: 'Boris Marlock'})"
TEXTS = "UNWIND range(1, $count) AS n CREATE (:%s {text: 'Ada Quill met Boris Marlock on day ' + n})"


def annotated(database, title, count, command, settings):
    """Return the texts a second of one run."""
    label = f"{title}{count}"
    query(database, TEXTS % label, count=count)
    started = time.perf_counter()
    process = subprocess.Popen([command, "annotate", "--label", label], env=os.environ | settings)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    seconds = time.perf_counter() - started
    print(
        f"{title}: {count:,} texts in {seconds:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB in one process",
        flush=True,
    )
    return count / seconds


def main(sizes):
    with empty_home(Path(program("linkwalk")).parent) as folder:
        os.environ.update(environment(folder))
        with Database() as database:
            query(database, PEOPLE)
            importing = [release_programs() / "loader", "import", "--from-graph"]  # so that both can open it
            subprocess.run(importing, check=True, capture_output=True, env=os.environ | release_environment())
            sides = (
                ("Release", release_programs() / "linkwalk", release_environment()),
                ("Now", program("linkwalk"), {}),
            )
            for title, *side in sides:
                annotated(database, title, 10, *side)  # so that neither is timed while it compiles
            before = annotated(database, sides[0][0], sizes[0], *sides[0][1:])
            for size in sizes:
                print(f"{annotated(database, sides[1][0], size, *sides[1][1:]) / before:.1f} times as fast")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000, 100_000])
