"""Measures `loader import`: its time, its processor time, its peak memory and its disk, with Neo4j's counted in.

    python -m benchmarks.loading release SOURCE...   beside the release's, each into an empty private Neo4j
    python -m benchmarks.loading alone SOURCE...     into LINKWALK_HOME as `grown`, where it stays to be served

Each side first runs the demo elsewhere, so that neither is timed while it downloads or compiles.
"""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.release import release_programs
from linkwalk.runtime.home import downloads, home
from tests.support.processes import program


def measured(command, its_home):
    """Run a command. Memory leaves out mapped files, which the system takes back when it needs to."""
    started, before, processor, memory, disk = time.perf_counter(), size_of(its_home), {}, 0, 0
    running = psutil.Popen(command, env=environment(its_home), stdout=subprocess.DEVNULL)
    while running.poll() is None:
        own = 0
        for process in psutil.process_iter(["ppid", "cmdline"]):
            is_neo4j = any(str(its_home / "neo4j") in word for word in process.info["cmdline"] or ())
            with suppress(psutil.Error):
                if is_neo4j or running.pid in (process.pid, process.info["ppid"]):
                    processor[process.pid], held = sum(process.cpu_times()[:2]), process.memory_info()
                    own += held.rss - held.shared
        memory, disk = max(memory, own), max(disk, size_of(its_home) - before)
        time.sleep(1)
    if running.returncode:
        sys.exit(f"{command[0]} failed")
    seconds = time.perf_counter() - started
    print(
        f"{command[0]}: {seconds:.0f} s, {sum(processor.values()):.0f} s of processor, "
        f"peaks of {memory / 1e9:.1f} GB of memory and {disk / 1e9:.1f} GB of disk",
        flush=True,
    )
    return seconds, sum(processor.values())


def size_of(folder):
    return 1024 * int(subprocess.run(["du", "-sk", folder], capture_output=True).stdout.split()[0])


def environment(its_home):
    return os.environ | {"LINKWALK_HOME": str(its_home), "LINKWALK_DOWNLOADS": str(downloads())}


@contextmanager
def empty_home(programs):
    with TemporaryDirectory(dir=home().parent) as folder:
        try:
            yield Path(folder)
        finally:
            subprocess.run(
                [programs / "linkwalk", "db", "stop"], env=environment(folder), capture_output=True
            )


def beside_release(sources):
    figures = []
    for programs in (release_programs(), Path(program("loader")).parent):
        with empty_home(programs) as folder:
            subprocess.run(
                [programs / "linkwalk", "demo"], env=environment(folder), capture_output=True, check=True
            )
        with empty_home(programs) as folder:
            figures.append(measured([programs / "loader", "import", *sources], folder))
    (before, its_processor), (now, processor) = figures
    print(
        f"{before / now:.2f} times the release's speed, with {processor / its_processor:.2f} of its processor"
    )


def alone(sources):
    home().mkdir(parents=True, exist_ok=True)
    measured([program("loader"), "import", *sources, "--kb", "grown"], home())


if __name__ == "__main__":
    {"release": beside_release, "alone": alone}[sys.argv[1]](sys.argv[2:])
