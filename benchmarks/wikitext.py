"""Megabytes a second of a Wikipedia dump on one core beside the release, and its facts beside a full parser's.

python -m benchmarks.wikitext [EVERY]   reads one chunk in EVERY of the dumps in `wikis`; the default is all
"""

import pickle
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from unittest.mock import patch

from benchmarks.release import release_programs
from linkwalk_loader.report import Report
from linkwalk_loader.sources import wikitext
from linkwalk_loader.sources.files import unpack
from linkwalk_loader.sources.reading import Reading
from linkwalk_loader.sources.wikipedia import read_wikipedia
from tests.support import wikitext_twin
from workshop.data import data_folder

# Reads chunks from its input, and answers each with the seconds that it took.
RELEASE = """
import pickle, sys, time
from linkwalk_loader.sources.wikipedia import Wiki, _parse
while sys.stdin.buffer.peek(1):
    about, chunk = pickle.load(sys.stdin.buffer)
    started = time.process_time()
    _parse(Wiki(*about), chunk)
    print(time.process_time() - started, flush=True)
"""


def release_seconds(release, wiki, chunk):
    pickle.dump(((wiki.language, wiki.namespaces), chunk), release.stdin)
    release.stdin.flush()
    return float(release.stdout.readline())


def facts_of(work):
    """Return the seconds that a chunk takes, and its facts. Running text counts as the words that it has."""
    started = time.process_time()
    table = work.parse(Report())
    seconds, facts = time.process_time() - started, Counter()
    for role, subject, value, _ in zip(*table.to_pydict().values(), strict=True):
        facts.update((role, subject, part) for part in (value.split() if role == "text" else [value]))
    return seconds, facts


def compare(release, path, every):
    timed, shared, either = [], Counter(), Counter()
    with unpack(path) as content:
        for work in islice(read_wikipedia(content, Reading(Report(), path.parent)), 0, None, every):
            wiki, chunk, _ = work.parse.args
            seconds, own = facts_of(work)
            timed.append((len(chunk) / 1e6, seconds, release_seconds(release, wiki, chunk)))
            with patch.object(wikitext, "read_markup", wikitext_twin.read_markup):
                twin = facts_of(work)[1]
            for tally, facts in ((shared, own & twin), (either, own | twin)):
                tally.update(role for role, _, _ in facts.elements())
    size, now, before = map(sum, zip(*timed[1:], strict=True))  # the first chunk also loads libraries
    print(f"{path.name}: {size / now:.1f} MB/s, the release {size / before:.1f} ({before / now:.1f}x)")
    print("Of the facts that it or the full parser finds, both find:")
    print(", ".join(f"{role} {shared[role] / count:.2%}" for role, count in either.most_common()))


if __name__ == "__main__":
    command = [release_programs() / "python", "-c", RELEASE]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for dump in sorted((data_folder() / "wikis").glob("*.xml.*")):
            compare(process, dump, int(sys.argv[1]) if sys.argv[1:] else 1)
