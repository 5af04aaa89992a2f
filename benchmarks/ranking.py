"""Fits the shipped ranking on gold/tune, and measures what each group of signals is worth.

python -m benchmarks.ranking fit       writes linker/linkwalk/ranking/weights.json
python -m benchmarks.ranking ablation  leaves each group out, refits, and cross-validates on gold/tune
python -m benchmarks.ranking errors    counts the errors on gold/tune by class
python -m benchmarks.ranking bare      accuracy on gold/report with no anchors, abstracts or types
"""

import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from benchmarks.inputs import KB, gold_sets
from linkwalk import Linker, Options
from linkwalk.learning import fitting
from linkwalk.learning.evaluation import evaluate, wanted_entities
from linkwalk.linking.engine import Engine
from linkwalk.ranking import model
from linkwalk.ranking.contest import weigh
from linkwalk.ranking.coreference import WAYS
from linkwalk.store.snapshot import Snapshot

FOLDS = 3
# Where fitting starts, and what it is pulled towards. Web pages and encyclopedia entries seldom shorten a name,
# so the tuning sets say little about rules that other prose follows closely.
PRIOR = dict.fromkeys(("same", "surname", "acronym"), 3.0) | {
    "same_person": 5.0,
    "same_bare": 2.0,
    "similarity": 2.0,
    "not_a_firm": -3.0,
}
CALIBRATION_PRIOR = {"not_a_firm": -4.0, "stranger": -4.0}
GROUPS = {
    "embeddings: topic votes and coherence": (
        "topic",
        "topic_of_extra_words",
        "closest_mention",
        "coherence",
    ),
    "topic votes": ("topic", "topic_of_extra_words", "closest_mention"),
    "words shared by titles": ("shared_words", "loose_shared_words"),
    "the optimiser's coherence": ("coherence",),
    "PageRank": ("pagerank", "pagerank_named", "pagerank_listed", "pagerank_redirect", "loose_pagerank"),
    "number of other names": ("other_names",),
    "anchor texts": ("anchored", "anchor_count"),
    "coreference and acronyms": (*WAYS, "only_inherited", "same_person", "initials"),
    "word forms": (
        "bare",
        "singular",
        "homeland",
        "homeland_listed",
        "singular_listed",
        "bare_listed",
        "same_bare",
    ),
    "overlap of names": (
        "missing_words",
        "loose_similarity",
        "mention_head",
        "part_of_mention",
        "whole_label",
        "title_head",
        "ends_title",
        "starts_title",
    ),
    "title against the text": (
        "extra_words",
        "title_in_text",
        "title_nearby",
        "qualifier_in_text",
        "title_spelled_out",
        "unseen_number",
        "work",
    ),
    "abstract against the text": ("has_abstract", "abstract_in_text", "abstract_nearby", "abstract_has_name"),
    "types and letter case": (
        "typed",
        "type_fits",
        "not_a_firm",
        "lower_case_named",
        "lower_case_title",
        "same_spelling",
    ),
}


@contextmanager
def bare_graph():
    """The knowledge base as if its anchors, abstracts and types had not been imported."""
    stored = Snapshot.details

    def details(self, entities):
        return {key: one._replace(types=None, abstract=None) for key, one in stored(self, entities).items()}

    with (
        patch.object(Snapshot, "details", details),
        patch.object(Snapshot, "anchored", lambda self, names, limit: [[] for _ in names]),
    ):
        yield


def tuning_documents():
    return [gold for golds in gold_sets("tune").values() for gold in golds]


def fit():
    """Every fourth document is also seen on the bare graph, so that the weights suit users' graphs too."""
    golds = tuning_documents()
    with Engine(KB, cache_mb=2000, threads=1) as full, Engine(KB, cache_mb=2000, threads=1) as bare:

        def examples(current, width):
            found = list(fitting.examples(full, golds, current, width))
            with bare_graph():
                return found + list(fitting.examples(bare, golds[::4], current, width))

        fitting.fit(examples, full.model, model.Model(PRIOR, CALIBRATION_PRIOR)).save(
            Path(model.__file__).with_name("weights.json")
        )


def ablation():
    """Shortlists and neighbours are the full model's, so a group's worth is if anything understated."""
    golds = tuning_documents()
    with Engine(KB, cache_mb=2000, threads=1) as engine, Linker(KB) as linker:
        total = sum(bool(uri) for gold in golds for uri in wanted_entities(linker, gold).values())
        folds = [
            list(fitting.examples(engine, golds[n::FOLDS], engine.model, fitting.WIDE_SHORTLIST))
            for n in range(FOLDS)
        ]
    folds = [[one for one in fold if one.right is not None] for fold in folds]
    full = None
    for name, without in {"nothing": (), **GROUPS}.items():
        right = 0
        for held_out in folds:
            weights = fitting.fit_ranking(
                [one for fold in folds if fold is not held_out for one in fold], PRIOR, without
            )
            for one in held_out:
                scores = [weigh(row, weights) for row in one.rows]
                right += one.mentions * (scores.index(max(scores)) == one.right)
        full = full or right
        print(f"without {name:40} {100 * right / total:.1f} {100 * (right - full) / total:+.1f}", flush=True)


def errors():
    classes, options = Counter(), Options(min_confidence=0, alternatives=11)
    with Linker(KB, cache_mb=2000) as linker:
        for gold in tuning_documents():
            links = linker.link(gold.document, options).mentions
            for place, wanted in wanted_entities(linker, gold).items():
                link = links[place]
                if wanted and link.uri != wanted:
                    found = {one.uri: one.similarity for one in linker.candidates(link.text)}
                    kind = "name" if link.text != link.text.lower() else "lower case or number"
                    how = (
                        "not a candidate"
                        if wanted not in found
                        else "a namesake won"
                        if found[wanted] == 1
                        else "its name differs"
                    )
                    classes[kind, how] += 1
    for (kind, how), count in classes.most_common():
        print(f"{100 * count / classes.total():5.1f}%  {kind}: {how}")


def bare():
    with bare_graph(), Linker(KB) as linker:
        found = {
            name: evaluate(linker, golds, Options(min_confidence=0)).micro_accuracy
            for name, golds in gold_sets("report").items()
        }
    print(
        ", ".join(f"{name} {value:.1f}" for name, value in (found | {"mean": fmean(found.values())}).items())
    )


if __name__ == "__main__":
    {"fit": fit, "ablation": ablation, "errors": errors, "bare": bare}[sys.argv[1]]()
