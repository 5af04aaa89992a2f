"""`linkwalk fit`"""

from pathlib import Path
from typing import Annotated

import typer

from linkwalk.runtime.terminal import notices, progress_bars, skipped
from linkwalk_cli.commands import flags
from linkwalk_cli.commands.printing import columns
from linkwalk_client.errors import InvalidInput
from linkwalk_client.options import Options

_TITLES = {
    "accuracy": "Given mentions: accuracy",
    "confidence_score": "Given mentions: confidence score",
    "precision": "Plain text: precision",
    "recall": "Plain text: recall",
    "f1": "Plain text: F1",
}


def fit(
    gold: flags.GoldFiles,
    out: Annotated[
        Path | None, typer.Option(help="The JSON file to write, for --ranking.", dir_okay=False)
    ] = None,
    store: Annotated[
        bool,
        typer.Option(
            "--store", help="Keep the result with the knowledge base, for every server and refresh."
        ),
    ] = False,
    kb: flags.Kb = None,
    ranking: flags.Ranking = None,
    detection: Annotated[
        bool | None,
        typer.Option(
            help="Whether the gold marks every mention. Default: refit detection if it finds no fewer."
        ),
    ] = None,
) -> None:
    """Refit ranking, confidence and detection on your gold. A part that gets worse keeps its old weights."""
    from linkwalk.files.gold import read_gold
    from linkwalk.kb.neo4j.stored_model import store_model
    from linkwalk.linker.linker import Linker
    from linkwalk.models.ranking import load_model, shipped_model
    from linkwalk.training import fitting

    if not (out or store):
        raise InvalidInput(
            "say where the result goes: --store keeps it with the knowledge base, and --out in a file"
        )
    if out and (not out.parent.is_dir() or any(out.exists() and out.samefile(path) for path in gold)):
        raise InvalidInput(f"--out: {out} must be in a folder that exists, and not be one of the gold files")
    if out and out.exists() and out.stat().st_size:
        load_model(out)  # only an earlier ranking file may be replaced
    golds = [document for path in gold for document in read_gold(path, skipped)]
    with Linker(kb, ranking=ranking) as linker, linker.request() as request, progress_bars() as bars:
        fitted = fitting.fit(
            request.kb,
            # A stored model may have seen the documents that are held out, so fitting does not go on from it.
            request.method(Options()).model if ranking else shipped_model(request.kb.about.holds.model),
            golds,
            detection=detection,
            track=lambda examples, count: bars.track(examples, count, description="Linking"),
        )
        if store:
            store_model(linker.catalog.database, request.kb.about.name, fitted.model)
    if out:
        fitted.model.save(out)
    rows = [
        [title, *(f"{getattr(figures, name) or 0:.1f}" for figures in (fitted.before, fitted.after))]
        for name, title in _TITLES.items()
        if getattr(fitted.before, name) is not None
    ]
    print("\n".join(columns([[f"On {fitted.held_out:,} held-out documents", "before", "after"], *rows])))
    for part, cause in fitted.refused.items():
        print(f"Kept the old weights for {part}: {cause}")
    print(f"Refitted on all {len(golds):,} documents: {', '.join(fitted.refitted) or 'nothing'}")
    (name,) = fitted.model.knowledge_bases
    if store:
        notices.print(
            f"Stored with {name!r}. `loader drop --kb {name} --ranking` goes back to the shipped model."
        )
    if out:
        notices.print(f"Saved. Use it with --kb {name} --ranking {out}")
