"""Fits the BiLSTM as the paper does: a true name against false ones, under the weighted hinge loss."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
import torch

from linkwalk.matching.encoder import Encoder, symbols
from linkwalk.matching.index import NameIndex, Pairs
from linkwalk.matching.texts import Texts
from linkwalk.matching.training.bilstm import BiLstm, drop_out, hinge_loss, likeness, to_onnx
from linkwalk.matching.training.epochs import Schedule
from linkwalk.matching.training.examples import Examples, mean_reciprocal_rank
from linkwalk.matching.training.options import PAPER_WINDOW, TrainingOptions
from linkwalk.runtime.arrays import Ints

MARGIN = 0.5
_LEARNING_RATE = 0.003
_BATCH = 256
_DEV_QUERIES = 2000


def fit_encoder(
    index: NameIndex, train: Examples, dev: Examples, options: TrainingOptions, schedule: Schedule
) -> Encoder:
    """Train the BiLSTM, and return it in the form that runs without PyTorch."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = BiLstm(options.units).to(device)
    names, everything = index.spellings.normalised, np.ones(index.size, np.bool_)
    false_names = FalseNames(index, train, options.sampling == "hard", schedule.random)

    def loss_of(batch: Ints) -> torch.Tensor:
        aliases = train.answers.query_rows[batch]
        rows = np.column_stack([train.answers.rows[batch], false_names.draw(aliases, options.negatives)])
        pairs = Pairs(np.repeat(aliases, rows.shape[1]), rows.ravel())
        scores = index.cosines(train.spellings, pairs) if options.weigh_by_score else np.ones(rows.size)
        asked = _encode(network, train.spellings.normalised, aliases)
        offered = _encode(network, names, pairs.rows).view(*rows.shape, -1)
        vectors = drop_out(torch.cat([asked[:, None], offered], dim=1))
        weights = torch.tensor(scores.reshape(rows.shape), dtype=torch.float32, device=device)
        return hinge_loss(likeness(options.comparison, vectors[:, :1], vectors[:, 1:]), weights, MARGIN)

    window = index.paper_window(dev.spellings, everything, PAPER_WINDOW)
    asked = np.sort(schedule.random.permutation(len(dev))[:_DEV_QUERIES])
    window = Pairs(*(column[np.isin(window.query_rows, asked)] for column in window))
    right = dev.are_right(window)

    def dev_figure() -> float:
        if not right.any():
            return 0.0
        aliases = _encode(network, dev.spellings.normalised, window.query_rows)
        scores = likeness(options.comparison, aliases, _encode(network, names, window.rows)).cpu().numpy()
        return mean_reciprocal_rank(np.searchsorted(asked, window.query_rows), right, scores, len(asked))

    learner = _EncoderLearner(network, loss_of, dev_figure)
    network.load_state_dict(
        schedule.run(f"Encoder ({device.type})", learner, len(train.answers.rows), _BATCH)
    )
    return Encoder(to_onnx(network))


class _EncoderLearner:
    def __init__(
        self, network: BiLstm, loss_of: Callable[[Ints], torch.Tensor], dev_figure: Callable[[], float]
    ) -> None:
        self._network, self._loss_of, self._dev_figure = network, loss_of, dev_figure
        self._optimiser = torch.optim.Adam(network.parameters(), _LEARNING_RATE)

    def learn(self, batch: Ints, pace: float) -> None:
        self._network.train()
        self._optimiser.param_groups[0]["lr"] = pace * _LEARNING_RATE
        self._optimiser.zero_grad()
        torch.autograd.backward(self._loss_of(batch))
        self._optimiser.step()

    def figure(self) -> float:
        self._network.eval()
        with torch.no_grad():
            return self._dev_figure()

    def snapshot(self) -> dict[str, Any]:
        return deepcopy(self._network.state_dict())


class FalseNames:
    """Draws wrong answers: hard ones from an alias's tf-idf window, or any from the list."""

    def __init__(self, index: NameIndex, examples: Examples, hard: bool, random: np.random.Generator) -> None:
        self._size, self._examples, self._random = index.size, examples, random
        self._hard = np.full((len(examples), PAPER_WINDOW), -1)
        if hard:
            window = index.paper_window(examples.spellings, np.ones(index.size, np.bool_), PAPER_WINDOW)
            aliases, rows = (column[~examples.are_right(window)] for column in window)
            self._hard[aliases, np.arange(len(rows)) - np.searchsorted(aliases, aliases)] = rows

    def draw(self, aliases: Ints, count: int) -> Ints:
        """Draw so many false names for each alias."""
        windows = self._hard[aliases]
        shuffled = np.argsort(self._random.random(windows.shape) + (windows < 0), axis=1)
        rows = np.take_along_axis(windows, shuffled[:, :count], axis=1).ravel()
        for _ in range(100):  # bounded, since every name in a tiny list may be a right answer
            missing = np.flatnonzero(rows < 0)
            if not len(missing):
                break
            drawn = self._random.integers(self._size, size=len(missing))
            is_right = self._examples.are_right(Pairs(aliases[missing // count], drawn))
            rows[missing] = np.where(is_right, -1, drawn)
        return np.where(rows < 0, 0, rows).reshape(-1, count)


def _encode(network: BiLstm, texts: Texts, rows: Ints) -> torch.Tensor:
    distinct, places = np.unique(rows, return_inverse=True)
    vectors: torch.Tensor = network(*map(torch.from_numpy, symbols(texts, distinct)))
    return vectors.index_select(0, torch.from_numpy(places).to(vectors.device))
