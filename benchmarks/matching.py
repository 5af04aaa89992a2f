"""Accuracy and speed of the matcher on one alias set, as one JSON line for each system.

    python -m benchmarks.matching orgs                    # the untrained default, beside tf-idf
    python -m benchmarks.matching orgs --model DIR        # and a trained model
    python -m benchmarks.matching orgs --edit-distances   # and Levenshtein and Jaro-Winkler

Every system ranks all names. Speed is in CPU time on one thread, the best of three rounds taken in turn.
The peers are handed normalised queries; the matcher's time includes normalising them.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.matching_data import QUERIES, TOP, reciprocal_ranks
from linkwalk.matching import DEFAULT_MIN_SCORE, FormalName, Match, Matcher, MatcherModel
from linkwalk.text.names import normalise
from workshop.data import ALIAS_SETS, names_of, rows_of

Search = Callable[[Sequence[str]], Any]
THRESHOLDS = (0.1, DEFAULT_MIN_SCORE, 0.5, 0.7, 0.9)


def tfidf_peer(names: list[FormalName], analyzer: str) -> Search:
    from sklearn.feature_extraction.text import TfidfVectorizer  # type: ignore[import-untyped]
    from sparse_dot_topn import sp_matmul_topn  # type: ignore[import-untyped]

    vectorizer = TfidfVectorizer(analyzer=analyzer, ngram_range=(2, 4), dtype=np.float32)
    by_gram = vectorizer.fit_transform([normalise(name.name) for name in names]).T.tocsr()

    def search(queries: Sequence[str]) -> list[Any]:
        best = sp_matmul_topn(vectorizer.transform(queries), by_gram, top_n=TOP, sort=True)
        return np.split(best.indices, best.indptr[1:-1])

    return search


def edit_peer(names: list[FormalName], scorer: Any) -> Search:
    from rapidfuzz import process

    choices = [normalise(name.name) for name in names]
    return lambda queries: [
        [place for _, _, place in process.extract(query, choices, scorer=scorer, limit=TOP)]
        for query in queries
    ]


def accuracy(answers: Sequence[Sequence[Match]], rows: list[tuple[str, str]]) -> dict[str, float]:
    ranks = np.array(reciprocal_ranks(answers, rows))
    figures = {
        "map": ranks.mean(),
        "map_error": ranks.std() / len(ranks) ** 0.5,
        "first_is_right": (ranks == 1).mean(),
        "recall_at_20": (ranks > 0).mean(),
    }
    return {key: round(100 * float(value), 1) for key, value in figures.items()}


def no_match(
    names: list[FormalName], rows: list[tuple[str, str]], model: MatcherModel | None
) -> dict[float, Any]:
    """With half of the answers off the list: percent of the rest found, and of those rightly refused."""
    removed = set(sorted({identifier for _, identifier in rows})[::2])
    matcher = Matcher((name for name in names if name.id not in removed), model)
    answers = matcher.match([alias for alias, _ in rows], min_score=0)
    best = [matches[0] if matches else Match("", "", 0) for matches in answers]
    scores = np.array([match.score for match in best])
    right = np.array([match.id == wanted for match, (_, wanted) in zip(best, rows, strict=True)])
    gone = np.array([wanted in removed for _, wanted in rows])
    return {
        threshold: {
            "found": round(100 * (right & (scores >= threshold))[~gone].mean(), 1),
            "refused": round(100 * (scores < threshold)[gone].mean(), 1),
        }
        for threshold in THRESHOLDS
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", choices=ALIAS_SETS)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--queries", type=int, default=QUERIES, help="use the first N rows")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--edit-distances", action="store_true")
    parser.add_argument("--no-match", action="store_true", help="also measure the threshold")
    arguments = parser.parse_args()
    names, rows = names_of(arguments.set), rows_of(arguments.set, arguments.split)[: arguments.queries]
    queries = [alias for alias, _ in rows]
    normalised = list(map(normalise, queries))

    models: dict[str, MatcherModel | None] = {"untrained": None}
    if arguments.model:
        models["trained"] = MatcherModel.load(arguments.model)
    systems = {f"tfidf_{analyzer}": tfidf_peer(names, analyzer) for analyzer in ("char", "char_wb")}
    systems |= {
        key: partial(Matcher(names, model).match, top=TOP, min_score=0) for key, model in models.items()
    }
    timed = list(systems)
    if arguments.edit_distances:
        from rapidfuzz.distance import JaroWinkler, Levenshtein

        systems["levenshtein"] = edit_peer(names, Levenshtein.normalized_similarity)
        systems["jaro_winkler"] = edit_peer(names, JaroWinkler.normalized_similarity)

    seconds, answers = dict.fromkeys(systems, np.inf), {}
    for system in [*systems, *timed, *timed]:
        started = time.process_time()
        answers[system] = systems[system](queries if system in models else normalised)
        seconds[system] = min(seconds[system], time.process_time() - started)

    for system, found in answers.items():
        if system not in models:
            found = [[Match(names[place].id, "", 0) for place in places] for places in found]
        line: dict[str, Any] = {"set": arguments.set, "system": system, **accuracy(found, rows)}
        line["queries_a_second"] = round(len(rows) / seconds[system])
        line["times_tfidf"] = round(min(seconds["tfidf_char"], seconds["tfidf_char_wb"]) / seconds[system], 1)
        if arguments.no_match and system in models:
            line["thresholds"] = no_match(names, rows, models[system])
        print(json.dumps(line), flush=True)


if __name__ == "__main__":
    main()
