"""Trains a matcher: the encoder, then the ranker, then how much each is trusted."""

from collections.abc import Iterable
from random import Random

import numpy as np
import torch
from rich.progress import Progress

from linkwalk.files.name_lists import FormalName
from linkwalk.matching.catalogue import Catalogue
from linkwalk.matching.encoder import Comparison, Encoder, compare
from linkwalk.matching.index import NameIndex, build_index
from linkwalk.matching.model import MatcherModel
from linkwalk.matching.ranker import Ranker, default_ranker, log_odds
from linkwalk.matching.training.encoder_fitting import fit_encoder
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples
from linkwalk.matching.training.options import TrainingOptions
from linkwalk.matching.training.ranker_fitting import (
    Windows,
    blend,
    fit_ranker,
    recurring_differences,
    training_windows,
)
from linkwalk_client.errors import InvalidInput

NEAR_MISSES = 0.5  # for each example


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
    examples = Examples.of(train_rows, catalogue, "training")
    dev = Examples.of(dev_rows, catalogue, "dev")
    index = build_index(catalogue.spellings())
    torch.manual_seed(options.seed)
    random = np.random.default_rng(options.seed)
    schedule = Schedule(options.epochs, options.patience, random, progress or Progress(disable=True))

    encoder = fit_encoder(index, examples, dev, options, schedule)
    if options.paper:
        return MatcherModel(encoder, options.comparison, window=options.window)
    ranker = refitted_ranker(index, catalogue, examples, dev, schedule, options.seed)
    return blended(encoder, options.comparison, ranker, index, dev)


def refitted_ranker(
    index: NameIndex, catalogue: Catalogue, examples: Examples, dev: Examples, schedule: Schedule, seed: int
) -> Ranker:
    """Fit on from the shipped ranker, with the examples and with near misses of the list's own names."""
    windows = training_windows(index, catalogue, examples, int(len(examples) * NEAR_MISSES), Random(seed))
    differences = recurring_differences(index, windows)
    return fit_ranker(windows, Windows.of(index, dev), default_ranker(), differences, schedule)


def blended(
    encoder: Encoder, comparison: Comparison, ranker: Ranker, index: NameIndex, dev: Examples
) -> MatcherModel:
    """Return a model that trusts the encoder and the ranker as far as the dev examples bear each out."""
    aliases, listed = (encoder.encode_list(side.normalised) for side in (dev.spellings, index.spellings))
    parts = Windows.of(index, dev), Windows.without_answers(index, dev)
    likeness = [
        compare(comparison, aliases, part.pairs.query_rows, listed, part.pairs.rows) for part in parts
    ]
    both = Windows.joined(parts)
    odds = log_odds(ranker, both.features.astype(np.float32), both.differences)[0]
    ranker_weight, encoder_weight, bias = blend(both, odds, np.concatenate(likeness))
    last = ranker.last * np.array([ranker_weight, 1], np.float32)
    last[-1, 0] += bias
    ranker = ranker._replace(last=last, difference_weights=ranker.difference_weights * ranker_weight)
    return MatcherModel(encoder, comparison, ranker, encoder_weight)
