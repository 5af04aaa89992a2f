"""`linkwalk evaluate`"""

import json
from dataclasses import asdict
from statistics import fmean
from typing import Annotated, Any

import typer

from linkwalk.runtime.terminal import progress_bars, skipped, warn
from linkwalk_cli.commands import flags
from linkwalk_cli.commands.printing import columns

_TITLES = {"micro_accuracy": "micro", "macro_accuracy": "macro", "candidate_recall": "candidates", "f1": "F1"}


def evaluate(
    gold: flags.GoldFiles,
    kb: flags.Kb = None,
    preset: flags.PresetFlag = flags.Preset.ACCURATE,
    min_confidence: flags.MinConfidence = None,
    plain_text: Annotated[
        bool, typer.Option("--plain-text", help="Find the mentions too, and score spans and links together.")
    ] = False,
    output: flags.ListingFlag = flags.Listing.TABLE,
    settings: flags.Set = None,
    ranking: flags.Ranking = None,
    matcher: flags.MatcherFolder = None,
) -> None:
    """Measure accuracy and time on gold documents."""
    from linkwalk.files.gold import read_gold
    from linkwalk.linker.linker import Linker
    from linkwalk.training import evaluation

    options = flags.options_of(preset, settings, min_confidence=min_confidence)
    sets = [(path.stem, read_gold(path, skipped)) for path in gold]
    rows: list[dict[str, Any]] = []
    with Linker(kb, ranking=ranking, matcher=matcher, cache_mb=0) as linker, progress_bars() as bars:
        linker.link(sets[0][1][0].document, options)  # compiling and query planning are not timed
        for name, golds in sets:
            uris = list({uri for gold in golds for uris in gold.uris for uri in uris})
            if not any(linker.entities(uris)):
                warn(f"{name}: none of its entities is in the knowledge base; check --kb")
            tracked = bars.track(golds, description=name)
            if plain_text:
                rows.append({"set": name} | evaluation.end_to_end(linker, tracked, options))
            else:
                rows.append({"set": name} | asdict(evaluation.evaluate(linker, tracked, options)))
    if output is flags.Listing.JSONL:
        print("\n".join(map(json.dumps, rows)))
        return
    times = [{"set": row["set"]} | row.pop("milliseconds") for row in rows if "milliseconds" in row]
    print(_table(rows, "per cent"))
    if times:
        print(f"\n{_table(times, 'ms a document')}")


def _table(rows: list[dict[str, Any]], corner: str) -> str:
    names = sorted(
        {name: None for row in rows for name in row if name != "set"}, key=lambda name: name == "total"
    )
    if len(rows) > 1:
        shares = {name: [row[name] for row in rows if isinstance(row.get(name), float)] for name in names}
        rows = [*rows, {"set": "mean"} | {name: fmean(values) for name, values in shares.items() if values}]
    body = [[row["set"], *(_cell(row.get(name)) for name in names)] for row in rows]
    return "\n".join(columns([[corner, *(_TITLES.get(name, name) for name in names)], *body]))


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)
