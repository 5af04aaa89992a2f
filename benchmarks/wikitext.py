"""Megabytes a second of a Wikipedia dump on one core, beside the full parser, and how far their facts agree.

python -m benchmarks.wikitext [EVERY]   reads one chunk in EVERY of the dumps in `wikis`; the default is all
"""

import sys
import time
from collections import Counter
from itertools import islice
from unittest.mock import patch

from linkwalk.training.shipped.data import data_folder
from linkwalk_loader.report import Report
from linkwalk_loader.sources import wikitext
from linkwalk_loader.sources.files import unpack
from linkwalk_loader.sources.reading import Reading, Work
from linkwalk_loader.sources.wikipedia import read_wikipedia
from tests.support import wikitext_twin


def facts_of(work):
    """Return the seconds that a chunk takes, and its facts. Running text counts as the words that it has."""
    started = time.process_time()
    table = work.parse(Report())
    seconds, facts = time.process_time() - started, Counter()
    for role, subject, value, _ in zip(*table.to_pydict().values(), strict=True):
        facts.update((role, subject, part) for part in (value.split() if role == "text" else [value]))
    return seconds, facts


def compare(path, every):
    size = own_seconds = twin_seconds = 0
    shared, either = Counter(), Counter()
    with unpack(path) as content:
        for work in islice(read_wikipedia(content, Reading(Report(), path.parent)), 0, None, every):
            assert isinstance(work, Work)
            seconds, own = facts_of(work)
            with patch.object(wikitext, "read_markup", wikitext_twin.read_markup):
                slower, twin = facts_of(work)
            size += len(work.parse.args[1]) / 1e6
            own_seconds += seconds
            twin_seconds += slower
            for tally, facts in ((shared, own & twin), (either, own | twin)):
                tally.update(role for role, _, _ in facts.elements())
    print(
        f"{path.name}: {size / own_seconds:.1f} MB/s, the full parser {size / twin_seconds:.1f} "
        f"({twin_seconds / own_seconds:.1f}x). Of the facts that either finds, both find:"
    )
    print(", ".join(f"{role} {shared[role] / count:.2%}" for role, count in either.most_common()))


if __name__ == "__main__":
    for dump in sorted((data_folder() / "wikis").glob("*.xml.*")):
        compare(dump, int(sys.argv[1]) if sys.argv[1:] else 1)
