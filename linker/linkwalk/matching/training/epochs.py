"""The loop that the encoder and the ranker train in: shuffled batches, a progress bar, and early stopping on dev."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
from rich.progress import Progress

from linkwalk.runtime.arrays import Ints

_FEWEST_STEPS = 20

State = TypeVar("State", covariant=True)


class Learner(Protocol[State]):
    """A model in training."""

    def learn(self, batch: Ints, pace: float) -> None:
        """Take one step on some examples. `pace` scales the step size."""

    def figure(self) -> float:
        """Return how well it does on dev."""

    def snapshot(self) -> State:
        """Return a copy of its weights."""


@dataclass(frozen=True)
class Schedule:
    """Training ends after so many `epochs`, or after `patience` of them in a row that do not help."""

    epochs: int
    patience: int
    random: np.random.Generator
    progress: Progress
    decay: float = 1.0  # of the step size, after an epoch that helps

    def run(self, label: str, learner: Learner[State], examples: int, batch_size: int) -> State:
        """Return the weights with which dev was best. An epoch that does not help halves the step size."""
        batch_size = min(batch_size, max(examples // _FEWEST_STEPS, 8))
        best = learner.figure()
        best_state = learner.snapshot()
        waited = 0
        pace = 1.0
        task = self.progress.add_task(label)
        for epoch in range(1, self.epochs + 1):
            self.progress.reset(task, total=examples, start=True)
            self.progress.update(task, description=f"{label}, epoch {epoch}, best dev MAP {best:.1f}")
            for batch in np.split(self.random.permutation(examples), range(batch_size, examples, batch_size)):
                learner.learn(batch, pace)
                self.progress.advance(task, len(batch))
            figure = learner.figure()
            waited = 0 if figure > best else waited + 1
            if figure >= best:
                best, best_state = figure, learner.snapshot()
            if waited == self.patience:
                break
            pace *= 0.5 if waited else self.decay
        self.progress.update(task, description=f"{label}, {epoch} epochs, best dev MAP {best:.1f}")
        return best_state
