"""`linkwalk train-matcher`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Sampling(StrEnum):
    """The ways in which false names are drawn."""

    hard = "hard"
    random = "random"


class Similarity(StrEnum):
    """The ways in which two names' vectors are compared."""

    gesd = "gesd"
    cosine = "cosine"


def train_matcher(
    names: Annotated[Path, typer.Option(help="File of formal names: id and name.")],
    train: Annotated[Path, typer.Option(help="File of examples to learn from: alias and id.")],
    dev: Annotated[Path, typer.Option(help="Other examples, which decide when to stop.")],
    out: Annotated[Path, typer.Option(help="Folder to save the model in.")],
    column: Annotated[str | None, typer.Option(help="The examples' column that holds the aliases.")] = None,
    negatives: Annotated[int, typer.Option(help="False names for each true one.")] = 2,
    sampling: Annotated[
        Sampling, typer.Option(help="Draw false names from the tf-idf window, or from all names.")
    ] = Sampling.hard,
    score: Annotated[bool, typer.Option(help="Weigh the hinge loss by the tf-idf cosines.")] = True,
    similarity: Annotated[Similarity, typer.Option(help="How two vectors are compared.")] = Similarity.gesd,
    paper: Annotated[
        bool, typer.Option("--paper", help="The paper's system alone: the BiLSTM ranks a tf-idf window.")
    ] = False,
    window: Annotated[int, typer.Option(help="With --paper, the names in the window; 0 is all.")] = 20,
    epochs: Annotated[int, typer.Option(help="The most passes over the examples.")] = 30,
    patience: Annotated[int, typer.Option(help="Stop after this many passes with no gain on dev.")] = 3,
    seed: Annotated[int, typer.Option(help="Seed of every random choice.")] = 0,
) -> None:
    """Train a matcher on examples of aliases, for `match --model`."""
    from linkwalk.files.name_lists import read_names
    from linkwalk.matching import training
    from linkwalk.matching.example_files import read_examples
    from linkwalk.matching.model import MODEL_LAYOUT
    from linkwalk.runtime.terminal import notices, printable, progress_bars

    options = training.TrainingOptions(
        negatives=negatives,
        sampling=sampling.value,
        weigh_by_score=score,
        comparison=similarity.value,
        paper=paper,
        window=window,
        epochs=epochs,
        patience=patience,
        seed=seed,
    )
    MODEL_LAYOUT.check_replaceable(out)
    with progress_bars() as progress:
        examples, dev_examples = (
            read_examples(path, column, lambda note: notices.print(printable(note))) for path in (train, dev)
        )
        model = training.train(read_names(names), examples, dev_examples, options, progress)
    model.save(out)
    notices.print(f"Saved the model in {printable(str(out))}")
