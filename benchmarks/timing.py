"""Times a linker on the texts in a JSON file, once for each line of standard input. `benchmarks.linking` runs it.

It uses only the public interface, so that the release can run it too.
"""

import json
import sys
import time
from pathlib import Path

from linkwalk import Linker


def main(kb, path):
    sets = json.loads(Path(path).read_text(encoding="utf-8"))
    with Linker(kb, cache_mb=0, threads=1) as linker:
        for line in sys.stdin:
            way, name = line.split()
            started = time.process_time()
            list(linker.link_many(sets[name]) if way == "link_many" else map(linker.link, sets[name]))
            print(1000 * (time.process_time() - started) / len(sets[name]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
