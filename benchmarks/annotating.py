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

WARM_UP = 10  # texts, so that neither is timed while it compiles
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
            release = release_programs() / "linkwalk", release_environment()
            now = program("linkwalk"), {}
            # The release goes first, since it refuses a graph that a later version has annotated.
            annotated(database, "Release", WARM_UP, *release)
            before = annotated(database, "Release", sizes[0], *release)
            annotated(database, "Now", WARM_UP, *now)
            for size in sizes:
                print(f"{annotated(database, 'Now', size, *now) / before:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000, 100_000])
