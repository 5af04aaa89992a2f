"""Ten minutes of 8 clients, with three refreshes and one restart of the private Neo4j.

    python -m benchmarks.soak SOURCE [LOADER FLAG...]

SOURCE is imported as `soak` before the clock starts, and again for each refresh.
"""

import sys
import threading
import time
from collections import Counter
from itertools import cycle

import numpy as np
import psutil

from linkwalk import Client, LinkwalkError
from tests.support.processes import run, running_server, wait_until
from workshop.data import gold_sets

SECONDS, CLIENTS = 600, 8


def main(importing):
    documents = [gold.document for golds in gold_sets("report").values() for gold in golds]
    calls, done = [], threading.Event()

    def call(client, first):
        for document in cycle(documents[first:] + documents[:first]):
            if done.is_set():
                return
            started = time.monotonic()
            try:
                outcome = client.link(document).generation
            except LinkwalkError as error:
                outcome = error
            calls.append((started, time.monotonic(), outcome))
            if isinstance(outcome, LinkwalkError):
                time.sleep(0.2)

    def refresh():
        run("loader", "import", *importing, "--kb", "soak")

    def at(share):
        time.sleep(max(began + share * SECONDS - time.monotonic(), 0))

    refresh()
    with running_server("--kb", "soak") as server, Client(server.grpc, timeout=30) as client:
        process, began = psutil.Process(server.process.pid), time.monotonic()
        threads = [threading.Thread(target=call, args=(client, 90 * n), daemon=True) for n in range(CLIENTS)]
        for thread in threads:
            thread.start()
        memory = {"start": process.memory_info().rss}
        at(0.1)
        memory["minute 1"] = process.memory_info().rss
        refresh()
        at(0.35)
        refresh()
        at(0.55)
        memory["before the restart"] = process.memory_info().rss
        stopped = time.monotonic()
        run("linkwalk", "db", "stop")
        run("linkwalk", "db", "start")
        restarted = time.monotonic()
        wait_until(lambda: isinstance(calls[-1][2], str))
        at(0.75)
        refresh()
        at(1)
        memory["end"] = process.memory_info().rss
        done.set()
        for thread in threads:
            thread.join()
    during = [call for call in calls if call[1] >= stopped and call[0] <= restarted]
    outside = [call for call in calls if call[1] < stopped or call[0] > restarted]
    print(
        f"{len(calls):,} requests in {time.monotonic() - began:.0f} s; the restart took {restarted - stopped:.0f} s"
    )
    print(f"generations seen: {len({outcome for *_, outcome in calls if isinstance(outcome, str)})}")
    for name, part in (("outside the restart", outside), ("during it", during)):
        print(
            f"failures {name}:",
            dict(Counter(repr(item) for *_, item in part if not isinstance(item, str))) or 0,
        )
    middle, slow = 1000 * np.percentile([end - start for start, end, _ in outside], [50, 99])
    print(
        f"p50 {middle:.0f} ms, p99 {slow:.0f} ms; memory in MB:", {k: v // 10**6 for k, v in memory.items()}
    )


if __name__ == "__main__":
    main(sys.argv[1:])
