"""What a training run may vary. The defaults are the paper's best, CW-2N-ordered, under a ranker."""

from dataclasses import dataclass
from typing import Literal

from linkwalk.matching.encoder import Comparison
from linkwalk_client.errors import InvalidInput

PAPER_WINDOW = 20


@dataclass(frozen=True)
class TrainingOptions:
    """The settings of `linkwalk train-matcher`."""

    negatives: int = 2
    sampling: Literal["hard", "random"] = "hard"
    weigh_by_score: bool = True
    comparison: Comparison = "gesd"
    paper: bool = False  # the paper's system alone, with no ranker
    window: int = PAPER_WINDOW  # 0 is no window
    units: int = 128
    epochs: int = 30
    patience: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "negatives": (1, PAPER_WINDOW),
            "window": (0, 1000),
            "units": (4, 512),
            "epochs": (1, 1000),
            "patience": (1, 1000),
            "seed": (0, 2**32 - 1),
        }
        for option, (least, most) in limits.items():
            if not least <= (value := getattr(self, option)) <= most:
                raise InvalidInput(f"{option} is {value}; give a number from {least} to {most:,}")
        if self.window != PAPER_WINDOW and not self.paper:
            raise InvalidInput("the window is the paper's, and the ranker picks its own; add --paper")
