"""Documents a second and latency through gRPC on MSNBC, and how time grows with a document's mentions."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice, product
from statistics import median

import numpy as np

from benchmarks.inputs import KB, gold_sets
from linkwalk import Client, Document, Mention, Options
from tests.support.processes import running_server

PRESETS = ("paper", "accurate", "fast")
ROUNDS = {"paper": 2, "accurate": 5, "fast": 10}


def timed(client, document, options):
    started = time.perf_counter()
    client.link(document, options)
    return time.perf_counter() - started


def load(client, documents, preset, clients):
    work, options = list(islice(cycle(documents), ROUNDS[preset] * len(documents))), Options(preset=preset)
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        seconds = list(pool.map(lambda document: timed(client, document, options), work))
    return len(work) / (time.perf_counter() - started), 1000 * np.percentile(seconds, [50, 99, 100])


def joined(documents, size):
    """Real documents end to end, up to that many mentions."""
    text, mentions = "", []
    for document in documents:
        mentions += [
            Mention(start=one.start + len(text), end=one.end + len(text)) for one in document.mentions
        ]
        text += f"{document.text}\n"
    return Document(text[: mentions[size - 1].end], mentions[:size])


def growth(client, documents):
    """Ten documents of 100 mentions beside the one document that they make up."""
    whole, parts = joined(documents, 1000), []
    for first in range(0, 1000, 100):
        own = whole.mentions[first : first + 100]
        start, end = min(one.start for one in own), max(one.end for one in own)
        parts.append(
            Document(whole.text[start:end], [Mention(start=m.start - start, end=m.end - start) for m in own])
        )
    for preset in PRESETS:
        options = Options(preset=preset)
        small = median(sum(timed(client, part, options) for part in parts) / 10 for _ in range(3))
        large = median(timed(client, whole, options) for _ in range(3))
        print(f"{preset:9} 100 mentions {small:.3f} s, 1,000 mentions {large:.3f} s: {large / small:.1f}x")


def main():
    sets = gold_sets("report")
    documents = [gold.document for gold in sets["msnbc"]]
    for mode, cache in (("throughput", 0), ("latency", 0), ("throughput", 256)):
        flags = "--kb", KB, "--mode", mode, "--cache-mb", cache
        with running_server(*flags) as server, Client(server.grpc) as client:
            for preset in PRESETS:  # warms the database, and fills the cache if there is one
                load(client, documents, preset, 2)
            for clients, preset in product((1, 8), PRESETS):
                rate, (middle, slow, slowest) = load(client, documents, preset, clients)
                print(
                    f"{mode:10} cache {cache:3} MB  {clients} clients  {preset:9} {rate:6.1f} a second  "
                    f"p50 {middle:5.0f}  p99 {slow:5.0f}  slowest {slowest:5.0f} ms",
                    flush=True,
                )
            if (mode, cache) == ("throughput", 0):
                growth(client, documents + [gold.document for gold in sets["aquaint"]])


if __name__ == "__main__":
    main()
