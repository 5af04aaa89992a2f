"""With half of the answers off the list: how many are found, how many queries are refused, and how safe `safe` is.

python -m benchmarks.matching_refusals [dev|test]

The peer is RapidFuzz's token-sort ratio, at the threshold at which it finds as many answers as the matcher does, or
all that it can.
"""

import json
import sys
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from benchmarks.matching_data import QUERIES, TOP, reciprocal_ranks
from linkwalk.matching import DEFAULT_MIN_SCORE, Match, Matcher
from workshop.data import ALIAS_SETS, data_folder, names_of, rows_of


def by_rapidfuzz(names, queries):
    def in_order(name):
        return " ".join(sorted(default_process(name).split()))

    choices = [in_order(name.name) for name in names]
    found = (process.extractOne(in_order(query), choices, scorer=fuzz.ratio) for query in queries)
    return [Match(names[place].id, names[place].name, score) for _, score, place in found]


def calibration_error(scores, right):
    """Return the mean gap between score and accuracy, over ten bins."""
    return np.abs(np.bincount(np.minimum(scores * 10, 9).astype(int), scores - right)).sum() / len(scores)


def measure(name, split):
    names, rows = names_of(name), rows_of(name, split)[:QUERIES]
    removed, queries = set(sorted({wanted for _, wanted in rows})[::2]), [alias for alias, _ in rows]
    kept, gone = (
        [name for name in names if name.id not in removed],
        np.array([wanted in removed for _, wanted in rows]),
    )
    ours = [
        matches[0] if matches else Match("", "", 0) for matches in Matcher(kept).match(queries, min_score=0)
    ]
    figures, found = {"set": name}, None
    for system, best in (("linkwalk", ours), ("rapidfuzz", by_rapidfuzz(kept, queries))):
        scores = np.array([match.score for match in best])
        hits = np.array([match.id == wanted for match, (_, wanted) in zip(best, rows, strict=True)])
        if system == "linkwalk":
            threshold, right = DEFAULT_MIN_SCORE, hits
            found = int((hits & (scores >= threshold)).sum())
        else:
            threshold = np.sort(scores[hits])[::-1][:found][-1]
        figures[system] = {
            "found": (hits & (scores >= threshold))[~gone].mean(),
            "refused": (scores < threshold)[gone].mean(),
        }
    safe = np.array([match.verdict == "safe" for match in ours])
    figures["safe"] = {"share_of_answers": (safe & right)[~gone].mean(), "right": right[safe].mean()}
    figures["calibration"] = {"error": calibration_error(np.array([match.score for match in ours]), right)}
    if split == "dev":
        for place in np.flatnonzero(safe & ~right):
            print(f"  safe and wrong: {queries[place]!r} as {ours[place].name!r}", file=sys.stderr)
    figures["map"] = {"names": np.mean(reciprocal_ranks(Matcher(names).match(queries, TOP, 0), rows))}
    if (countries := data_folder() / "aliases" / name / "countries.tsv").exists():
        country = dict(line.split("\t") for line in countries.read_text(encoding="utf-8").splitlines())
        matcher = Matcher(replace(name, columns=(("country", country[name.id]),)) for name in names)
        found = matcher.match(queries, TOP, 0, on=[{"country": country[wanted]} for _, wanted in rows])
        figures["map"]["with_country"] = np.mean(reciprocal_ranks(found, rows))
    return {
        part: {key: round(100 * value, 1) for key, value in values.items()}
        if isinstance(values, dict)
        else values
        for part, values in figures.items()
    }


if __name__ == "__main__":
    for name in ALIAS_SETS:
        print(json.dumps(measure(name, sys.argv[1] if sys.argv[1:] else "test")), flush=True)
