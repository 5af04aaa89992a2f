"""Documents a second through gRPC on MSNBC, beside the release in the same run.

python -m benchmarks.serving [release|workers|command|growth|floor|load]...   the default is all

The release is installed beside the checkout, and serves the same knowledge base. Servers take turns in each round.
"""

import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from benchmarks.release import release_environment, release_programs
from linkwalk import Client, Document, Linker, Mention, Options
from tests.support.processes import program, running_server
from workshop.data import KB, gold_sets

WARM_ROUNDS, ROUNDS = 2, 5
CLIENTS = 8
LONGEST_NAME = 6  # words


def rate(client, documents, preset, clients):
    options, started = Options(preset=preset), time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(lambda document: client.link(document, options), documents))
    return len(documents) / (time.perf_counter() - started)


def in_turn(servers, documents, preset, clients):
    """Each server's median rate."""
    rounds = [
        [rate(client, documents, preset, clients) for client in servers] for _ in range(WARM_ROUNDS + ROUNDS)
    ]
    return [median(rates) for rates in zip(*rounds[WARM_ROUNDS:], strict=True)]


def connect(stack, *flags, **settings):
    return stack.enter_context(
        Client(stack.enter_context(running_server("--kb", KB, *flags, **settings)).grpc)
    )


def release(documents):
    with ExitStack() as stack:
        old = connect(
            stack, "--cache-mb", 0, programs=release_programs(), env=release_environment(), workers=None
        )
        servers = [
            old,
            connect(stack, "--cache-mb", 0, workers=1),
            connect(stack, "--cache-mb", 0, workers=None),
        ]
        for kind, asked in (("given mentions", documents), ("plain text", [one.text for one in documents])):
            for preset, clients in (("accurate", 1), ("accurate", CLIENTS), ("fast", 1), ("fast", CLIENTS)):
                before, single, default = in_turn(servers, asked * (1 + clients // 4), preset, clients)
                print(
                    f"{kind:15} {preset:9} {clients} clients: release {before:5.1f}, one worker {single:5.1f} "
                    f"({single / before:.1f}x), a worker a core {default:5.1f} ({default / before:.1f}x)",
                    flush=True,
                )


def workers(documents):
    with ExitStack() as stack:
        servers = [connect(stack, workers=count) for count in (1, 2)]
        for kind, asked in (("given mentions", documents), ("plain text", [one.text for one in documents])):
            one, two = in_turn(servers, asked * 5, "accurate", CLIENTS)
            print(f"{kind:15} warm cache: one worker {one:.1f}, two {two:.1f} ({two / one:.2f}x)", flush=True)


def command(_):
    def seconds(path, env):
        started, text = time.perf_counter(), b"Page played with Plant."
        subprocess.run(
            [path, "link", "--kb", KB], input=text, check=True, capture_output=True, env=os.environ | env
        )
        return time.perf_counter() - started

    rounds = [
        [seconds(release_programs() / "linkwalk", release_environment()), seconds(program("linkwalk"), {})]
        for _ in range(ROUNDS)
    ]
    before, now = map(median, zip(*rounds[1:], strict=True))
    print(
        f"one sentence through `linkwalk link`: release {before:.2f} s, now {now:.2f} s ({now / before:.2f} of it)"
    )


def growth(documents):
    """The documents one by one, beside the one that they make up."""
    text, mentions = "", []
    for document in documents:
        mentions += [
            Mention(start=one.start + len(text), end=one.end + len(text)) for one in document.mentions
        ]
        text += f"{document.text}\n"
    with ExitStack() as stack:
        servers = [connect(stack, "--cache-mb", 0, workers=1)]
        for preset in ("accurate", "fast", "paper"):
            (apart,), (whole,) = (
                in_turn(servers, asked, preset, 1) for asked in (documents, [Document(text, mentions)])
            )
            print(
                f"{preset:9} {len(documents) / apart:.2f} s apart, {1 / whole:.2f} s as {len(mentions)} mentions in one"
            )


def floor(documents):
    """Print the processor time of linking plain text in process, beside a tagger that looks up the longest name."""

    def tagged(text):
        words, found, start = re.findall(r"\w+", text), [], 0
        while start < len(words):
            phrases = ((end, " ".join(words[start:end])) for end in range(start + LONGEST_NAME, start, -1))
            start, name = next((one for one in phrases if one[1] in uris), (start + 1, None))
            found += [uris[name]] if name else []
        return found

    with Linker(KB, cache_mb=0, threads=1) as linker:
        with linker.request() as request:
            uris = {name: one.id for one in request.kb.formal_names() for name in (one.name, *one.aliases)}
        for title, link in (("a dictionary", tagged), ("linkwalk", linker.link)):
            rounds = []
            for _ in range(ROUNDS):
                started = time.process_time()
                for document in documents:
                    link(document.text)
                rounds.append(time.process_time() - started)
            print(f"{title}: {1000 * median(rounds) / len(documents):.1f} ms a document", flush=True)


def load(documents):
    """Print the latency and the rate on the knowledge base that LINKWALK_KB names, such as a very large one."""
    kb = os.environ.get("LINKWALK_KB", KB)
    with running_server("--kb", kb, "--cache-mb", 0, workers=None) as server, Client(server.grpc) as client:
        for kind, asked in (("given mentions", documents), ("plain text", [one.text for one in documents])):
            first, warm = (
                sorted(1000 / rate(client, [one], "accurate", 1) for one in asked) for _ in range(2)
            )
            (together,) = in_turn([client], asked * 3, "accurate", CLIENTS)
            print(
                f"{kind:15} at first {median(first):.0f} ms, then {median(warm):.0f} ms and at most {warm[-1]:.0f} ms; "
                f"{together:.1f} documents a second",
                flush=True,
            )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("release", "workers", "command", "growth", "floor", "load"):
        globals()[name]([gold.document for gold in gold_sets("report")["msnbc"]])
