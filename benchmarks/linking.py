"""The processor time of linking plain text in one process, beside peers in the same run.

python -m benchmarks.linking [release|dictionary|gilda]...   the default is all

`gilda` needs `pip install gilda` and the knowledge base `chemicals`.
"""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import timing
from benchmarks.release import release_environment, release_programs
from linkwalk import Linker
from workshop.data import KB, domain_gold, gold_sets

ROUNDS = 5  # after one to warm up
LONGEST_NAME = 6  # words


def texts():
    """News articles, and tweets."""
    sets = gold_sets("plain/report")
    return {
        "articles": [gold.document.text for name in ("msnbc", "news-fair") for gold in sets[name]],
        "tweets": [gold.document.text for gold in sets["derczynski"]],
    }


def release():
    with TemporaryDirectory() as folder, ExitStack() as stack:
        path = Path(folder, "texts.json")
        path.write_text(json.dumps(texts()), encoding="utf-8")
        sides = [
            stack.enter_context(
                subprocess.Popen(
                    [python, "-P", timing.__file__, KB, path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                    env=os.environ | environment,
                )
            )
            for python, environment in (
                (release_programs() / "python", release_environment()),
                (sys.executable, {}),
            )
        ]

        def milliseconds(side, work):
            print(work, file=side.stdin, flush=True)
            return float(side.stdout.readline())

        for work in ("link_many articles", "link_many tweets", "link articles", "link tweets"):
            rounds = [[milliseconds(side, work) for side in sides] for _ in range(ROUNDS + 1)]
            before, now = map(median, zip(*rounds[1:], strict=True))
            print(
                f"{work:20} release {before:5.2f} ms, now {now:5.2f} ms: {before / now:.1f} times as fast",
                flush=True,
            )


def beside(peer, tag, linker, documents, title):
    """Print the medians of a peer's function of one text, and of `link_many`."""

    def milliseconds(results):
        started = time.process_time()
        list(results)
        return 1000 * (time.process_time() - started) / len(documents)

    rounds = [
        [milliseconds(map(tag, documents)), milliseconds(linker.link_many(documents))]
        for _ in range(ROUNDS + 1)
    ]
    theirs, ours = map(median, zip(*rounds[1:], strict=True))
    print(
        f"{title:20} {peer} {theirs:.2f} ms, linkwalk {ours:.2f} ms: {theirs / ours:.2f} times as fast",
        flush=True,
    )


def dictionary():
    """The peer looks up the longest name at each word, and tells no namesakes apart."""

    def tagged(text):
        words, found, start = re.findall(r"\w+", text), [], 0
        while start < len(words):
            phrases = ((end, " ".join(words[start:end])) for end in range(start + LONGEST_NAME, start, -1))
            start, name = next(
                ((end, phrase) for end, phrase in phrases if phrase in uris), (start + 1, None)
            )
            if name:
                found.append(uris[name])
        return found

    with Linker(KB, cache_mb=0, threads=1) as linker:
        with linker.request() as request:
            uris = {
                name: entry.id for entry in request.kb.formal_names() for name in (entry.name, *entry.aliases)
            }
        for title, documents in texts().items():
            beside("a dictionary", tagged, linker, documents, title)


def gilda():
    from gilda import Grounder, Term, ner, process
    from nltk.tokenize import PunktSentenceTokenizer

    with Linker("chemicals", cache_mb=0, threads=1) as linker:
        with linker.request() as request:
            terms = [
                Term(
                    process.normalize(name),
                    name,
                    "MESH",
                    entry.id,
                    entry.name,
                    "synonym" if place else "name",
                    "mesh",
                )
                for entry in request.kb.formal_names()
                for place, name in enumerate((entry.name, *entry.aliases))
            ]
        grounder, split = Grounder(terms), PunktSentenceTokenizer().span_tokenize
        grounder.gilda_disambiguators = {}  # it would download models for other vocabularies
        abstracts = [gold.document.text for gold in domain_gold("chemicals", "report")][:200]
        beside(
            "gilda",
            lambda text: ner.annotate(text, grounder=grounder, sent_split_fun=split),
            linker,
            abstracts,
            "chemicals",
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("release", "dictionary", "gilda"):
        globals()[name]()
