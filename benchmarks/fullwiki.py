"""The README's table: linkwalk on fullwiki, beside other systems' stored answers and each name's commonest meaning.

python -m benchmarks.fullwiki tune|report [--kb NAME] [--ranking FILE] [--hold-out] [plain|given|simple]...

Gold entities that the graph lacks count as misses. `simple` scores the ambiguous links of Simple English Wikipedia.
`--hold-out` keeps to every fourth document, which a trial of the workshop has not seen.
"""

import argparse
import json
from dataclasses import replace
from functools import cache, partial
from statistics import fmean
from urllib.parse import unquote

import numpy as np

from benchmarks.accuracy import row
from linkwalk import Link, Linker, Options
from linkwalk.training.evaluation import PlainTextTally
from workshop.data import FULL, SIMPLE, data_folder, gold_sets
from workshop.ranking import HELD_OUT_EVERY
from workshop.wiki_text import simple_gold

ALWAYS = Options(min_confidence=0)


def commonest(request, name):
    """Return the URI that links with this text most often lead to, or else the best-known entity with the name."""
    found = request.found(name, Options())
    found = found.take(found.named)
    best = np.lexsort((-request.kb.entities.pagerank(found.entities), ~found.by("title"), -found.uses))[:1]
    return next(iter(request.kb.entities.uri(found.entities[best])), None)


def f1(golds, answers, *, in_lower_case=False):
    tally = PlainTextTally()
    for gold, links in zip(golds, answers, strict=True):
        wanted = {place: frozenset(map(unquote, uris)) for place, uris in enumerate(gold.uris)}
        tally.add(gold, wanted, [replace(link, uri=unquote(link.uri)) for link in links if link.uri])
    return tally.figures(in_lower_case)["f1"]


def stored_answers(path, golds):
    lines = map(json.loads, filter(None, path.read_text(encoding="utf-8").split("\n")))
    links = {
        str(line["id"]): [Link("", m["start"], m["end"], m["uri"]) for m in line["mentions"]]
        for line in lines
    }
    return [links.get(gold.document.id, []) for gold in golds]


def plain(linker, split, every):
    sets = {name: golds[::every] for name, golds in gold_sets(f"full/plain/{split}").items()}
    print(f"F1 on plain text: {', '.join(sets)}, mean")
    with linker.request() as request:
        ours = {
            name: [linked.mentions for linked in linker.link_many(gold.document.text for gold in sets[name])]
            for name in sets
        }
        row("linkwalk", [f1(sets[name], ours[name]) for name in sets])
        meaning = cache(partial(commonest, request))
        baseline = {
            name: [[replace(link, uri=meaning(link.text)) for link in links] for links in ours[name]]
            for name in sets
        }
        row("The commonest meaning of linkwalk's spans", [f1(sets[name], baseline[name]) for name in sets])
    for peer in sorted((data_folder() / "gold/plain" / split / "peers").iterdir()):
        if all((peer / f"{name}.jsonl").exists() for name in sets):
            row(
                peer.name,
                [f1(golds, stored_answers(peer / f"{name}.jsonl", golds)) for name, golds in sets.items()],
            )


def accuracies(request, golds, is_counted=lambda name: True):
    """Return the accuracy of linkwalk when it always links, with its default threshold, and of the baseline."""
    meaning, hits = cache(partial(commonest, request)), []
    threshold = request.method(Options()).settings.min_confidence
    for gold in golds:
        for link, uris in zip(request.link(gold.document, ALWAYS).mentions, gold.uris, strict=True):
            if uris and is_counted(link.text):
                wanted = set(map(unquote, uris))
                right = unquote(link.uri or "") in wanted
                hits.append(
                    (
                        right,
                        right and link.confidence >= threshold,
                        unquote(meaning(link.text) or "") in wanted,
                    )
                )
    return [100 * fmean(column) for column in zip(*hits, strict=True)]


def print_accuracies(columns, *, mean):
    titles = "linkwalk, always linking", "linkwalk", "The commonest meaning"
    for title, values in zip(titles, zip(*columns, strict=True), strict=True):
        row(title, values, mean=mean)


def given(linker, split, every):
    sets = gold_sets(f"full/given/{split}")
    print(f"Accuracy on given mentions: {', '.join(sets)}, mean")
    with linker.request() as request:
        print_accuracies([accuracies(request, golds[::every]) for golds in sets.values()], mean=True)


def simple(linker, split, every):
    print("Accuracy on Simple English Wikipedia's links whose text has several targets")
    with linker.request(SIMPLE) as request:

        def resolved(gold):
            entities = request.entities([uris[0] for uris in gold.uris])
            return replace(gold, uris=[[entity.uri] if entity else [] for entity in entities])

        @cache
        def is_ambiguous(name):
            return np.count_nonzero(request.found(name, Options()).uses) > 1

        golds = list(map(resolved, simple_gold(split)[::every]))
        print_accuracies([accuracies(request, golds, is_ambiguous)], mean=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("split", choices=["tune", "report"])
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--kb", default=FULL)
    parser.add_argument("--ranking")
    parser.add_argument("--hold-out", action="store_true")
    arguments = parser.parse_intermixed_args()
    for table in arguments.tables or ("plain", "given", "simple"):
        with Linker(SIMPLE if table == "simple" else arguments.kb, ranking=arguments.ranking) as linker:
            globals()[table](linker, arguments.split, HELD_OUT_EVERY if arguments.hold_out else 1)


if __name__ == "__main__":
    main()
