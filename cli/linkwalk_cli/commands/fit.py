"""`linkwalk fit`"""

from pathlib import Path
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices, progress_bars, skipped
from linkwalk.types.errors import InvalidInput
from linkwalk_cli.commands import flags


def fit(
    gold: flags.GoldFiles,
    out: Annotated[Path, typer.Option(help="The JSON file to write, for --ranking.", dir_okay=False)],
    kb: flags.Kb = None,
    ranking: flags.Ranking = None,
    detection: Annotated[
        bool, typer.Option(help="Refit detection too. That needs gold which marks every mention.")
    ] = True,
) -> None:
    """Refit ranking, calibration and detection on your gold, starting from the shipped weights or --ranking."""
    from linkwalk.formats.gold import read_gold
    from linkwalk.learning import fitting
    from linkwalk.linking.engine import Engine

    if not out.parent.is_dir() or any(out.exists() and out.samefile(path) for path in gold):
        raise InvalidInput(f"--out: {out} must be in a folder that exists, and not be one of the gold files")
    golds = [one for path in gold for one in read_gold(path, skipped)]
    with Engine(kb, ranking=ranking) as engine, progress_bars() as bars:
        model = fitting.fit(
            engine,
            golds,
            detection=detection,
            track=lambda lessons: bars.track(lessons, len(golds), description="Linking"),
        )
    model.save(out)
    notices.print(f"Saved. Use it with --ranking {out}")
