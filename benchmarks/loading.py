"""The loader beside Neo4j alone, with the embedding left out of both.

    python -m benchmarks.loading compare SOURCE   import, then replay the very same queries with nothing to prepare
    python -m benchmarks.loading import SOURCE    import alone, for a dump too large to hold for a replay

The stand-in embedder returns constant vectors of the usual size, so that Neo4j's writes stay the same.
"""

import pickle
import resource
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np

from linkwalk.store.connection import Database
from linkwalk_loader.generations import locked
from linkwalk_loader.importing import ImportSettings, import_sources
from linkwalk_loader.writer import Writer

KB = "loading"


def constant(graph, settings, advance):
    return np.broadcast_to(np.float32(1), (len(graph.pages), settings.dimensions))


def replay(database, calls):
    """Seconds that Neo4j takes for the calls, over one connection. Node ids are translated outside the clock."""
    seconds, new_ids = 0.0, {}
    for query, packed in calls:
        parameters, old = pickle.loads(packed)
        for name in parameters.keys() & {"ids", "sources", "targets"}:
            parameters[name] = [new_ids[one] for one in parameters[name]]
        started = time.perf_counter()
        rows = database.rows(query, "replay", **parameters)
        seconds += time.perf_counter() - started
        if "rows" in parameters:
            new_ids.update(zip(old, rows[0][0], strict=True))
    return seconds


def main(mode, source):
    calls, plain_rows = [], Writer._rows

    def recorded(writer, query, **parameters):
        rows = plain_rows(writer, query, **parameters)
        calls.append((query, pickle.dumps((parameters, rows[0][0] if "rows" in parameters else None))))
        return rows

    with Database() as database:
        with patch.object(Writer, "_rows", recorded) if mode == "compare" else nullcontext():
            started = time.perf_counter()
            generation, _ = import_sources(
                database, [Path(source)], ImportSettings(KB, embedder=f"{__name__}:constant")
            )
            seconds = time.perf_counter() - started
        peak, table = (
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
            generation.entities * 640 / 1e9,
        )
        print(f"{generation.entities:,} entities, {generation.links:,} links")
        print(
            f"loader {seconds:.0f} s; peak memory {peak:.2f} GB, with an embedding table of {table:.2f} GB",
            flush=True,
        )
        if mode == "compare":
            with locked(database, KB) as generations:
                generations.save(type(generation)(KB, "replay"))  # so that `loader drop` finds it
            alone = replay(database, calls)
            print(f"Neo4j alone {alone:.0f} s; the loader takes {seconds / alone:.2f} times that")
    print(f"Clean up with: loader drop --kb {KB}")


if __name__ == "__main__":
    main(*sys.argv[1:])
