"""Documents a second through gRPC on MSNBC, beside the release in the same run.

python -m benchmarks.serving [release|workers|command|growth|load]...   the default is all

The release is installed beside the checkout, and serves the same knowledge base. Servers take turns in each round.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from benchmarks.release import release_environment, release_programs
from linkwalk import Client, Document, Mention, Options
from tests.support.processes import program, running_server
from workshop.data import KB, gold_sets

WARM_ROUNDS, ROUNDS = 2, 5
CLIENTS = 16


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
        servers = [old, connect(stack, "--cache-mb", 0, workers=None)]
        for kind, asked in (
            ("plain text", [document.text for document in documents]),
            ("given mentions", documents),
        ):
            for clients in (CLIENTS, 1):
                before, now = in_turn(servers, asked * (1 + clients // 2), "accurate", clients)
                print(
                    f"{kind:15} {clients:2} clients: release {before:5.1f}, now {now:5.1f} ({now / before:.1f}x)",
                    flush=True,
                )


def workers(documents):
    with ExitStack() as stack:
        servers = [connect(stack, workers=count) for count in (1, 2)]
        for kind, asked in (
            ("given mentions", documents),
            ("plain text", [document.text for document in documents]),
        ):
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
            Mention(start=mention.start + len(text), end=mention.end + len(text))
            for mention in document.mentions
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


def load(documents):
    """Print the latency and the rate on the knowledge base that LINKWALK_KB names, such as a very large one."""
    kb = os.environ.get("LINKWALK_KB", KB)
    with running_server("--kb", kb, "--cache-mb", 0, workers=None) as server, Client(server.grpc) as client:
        for kind, asked in (
            ("given mentions", documents),
            ("plain text", [document.text for document in documents]),
        ):
            first, warm = (
                sorted(1000 / rate(client, [request_document], "accurate", 1) for request_document in asked)
                for _ in range(2)
            )
            (together,) = in_turn([client], asked * 3, "accurate", CLIENTS)
            print(
                f"{kind:15} at first {median(first):.0f} ms, then {median(warm):.0f} ms and at most {warm[-1]:.0f} ms; "
                f"{together:.1f} documents a second",
                flush=True,
            )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("release", "workers", "command", "growth", "load"):
        globals()[name]([gold.document for gold in gold_sets("report")["msnbc"]])
