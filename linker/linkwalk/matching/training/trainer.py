"""Trains a matcher: the encoder, then the ranker, then how much each is trusted."""

from collections.abc import Iterable
from random import Random

import numpy as np
import torch
from rich.progress import Progress

from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.encoder import compare
from linkwalk.matching.index import build_index
from linkwalk.matching.model import MatcherModel
from linkwalk.matching.ranker import default_ranker, log_odds
from linkwalk.matching.training.contradictions import near_misses
from linkwalk.matching.training.encoder_fitting import fit_encoder
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples
from linkwalk.matching.training.options import TrainingOptions
from linkwalk.matching.training.ranker_fitting import Windows, blend, fit_ranker, recurring_differences
from linkwalk.tables import FormalName
from linkwalk.types.errors import InvalidInput

NEAR_MISSES = 0.05  # for each example


def train(
    names: Iterable[FormalName],
    train_rows: Iterable[tuple[str, str]],
    dev_rows: Iterable[tuple[str, str]],
    options: TrainingOptions | None = None,
    progress: Progress | None = None,
) -> MatcherModel:
    """Learn from (alias, id) rows, where an empty id is no answer. On one machine's CPU, one seed gives one model."""
    options = options or TrainingOptions()
    catalogue = Catalogue.of(names)
    if len(catalogue.ids) < 2:
        raise InvalidInput("training tells names apart, so it needs at least two; add more names")
    train_rows = list(train_rows)
    examples, dev = Examples.of(train_rows, catalogue, "training"), Examples.of(dev_rows, catalogue, "dev")
    index = build_index(catalogue.spellings())
    torch.manual_seed(options.seed)
    random = np.random.default_rng(options.seed)
    schedule = Schedule(options.epochs, options.patience, random, progress or Progress(disable=True))

    encoder = fit_encoder(index, examples, dev, options, schedule)
    if options.paper:
        return MatcherModel(encoder, options.comparison, window=options.window)

    misses = near_misses(catalogue.names, int(len(examples) * NEAR_MISSES), Random(options.seed))
    windows = Windows.of(index, Examples.of([*train_rows, *misses], catalogue, "training"))
    dev_windows = Windows.of(index, dev)
    ranker = fit_ranker(
        windows, dev_windows, default_ranker(), recurring_differences(index, windows), schedule
    )

    aliases, listed = (encoder.encode_list(side.normalised) for side in (dev.spellings, index.spellings))
    likeness = compare(
        options.comparison, aliases, dev_windows.pairs.query_rows, listed, dev_windows.pairs.rows
    )
    odds = log_odds(ranker, dev_windows.features.astype(np.float32), dev_windows.differences)
    ranker_weight, encoder_weight, bias = blend(dev_windows, odds, likeness)
    last = ranker.last * ranker_weight
    last[-1] += bias
    ranker = ranker._replace(last=last, difference_weights=ranker.difference_weights * ranker_weight)
    return MatcherModel(encoder, options.comparison, ranker, encoder_weight)
