"""Prints what each input of each network is worth, the least first.

    python -m workshop.ranking
    python -m workshop.ablation [names|terms|places]...

An input's worth is how much the loss rises, in thousandths, when its mean takes its place. That is measured with the
trial's models, on documents that they were not fitted on and on the knowledge bases that they left out. Inputs that say
the same hide each other's worth, so check a deletion with a new trial.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from linkwalk.models.network import Inputs, Network, probability
from linkwalk.models.ranking import Model, load_model
from linkwalk.runtime.arrays import Array
from linkwalk.runtime.home import home
from linkwalk.runtime.ragged import shares
from linkwalk.training.detection import link_rows, span_rows
from linkwalk.training.ranking import solved, stacked
from workshop.mixture import Mixture
from workshop.parallel import examples_in
from workshop.ranking import MIXTURES, mixture_of, opener

# One document in so many is used, from the second on. A trial with an even `--every` is fitted on none of those.
EVERY = 12
MOST_ROWS = 60_000


def _worth(
    network: Network, inputs: Inputs, linear: Array, loss: Callable[[Array], float]
) -> dict[str, float]:
    """`linear` has each input's weight beside the network, and `loss` takes the outputs of both together."""
    first, *later = network.with_inputs(inputs.names).layers
    values = inputs.values.astype(np.float32)
    hidden, offsets = values @ first[:-1] + first[-1], values @ linear

    def outputs(units: Array) -> Array:
        for layer in later:
            units = np.maximum(units, 0) @ layer[:-1] + layer[-1]
        return units

    whole, worth = loss(outputs(hidden) + offsets[:, None]), {}
    for place, name in enumerate(inputs.names):
        change = (values[:, place].mean() - values[:, place])[:, None]
        changed = outputs(hidden + change * first[place]) + offsets[:, None] + change * linear[place]
        worth[name] = 1000 * (loss(changed) / whole - 1)
    return worth


def _cross_entropy(targets: Array, weights: Array, offsets: Array, ceilings: Array, odds: Array) -> float:
    chances = probability(offsets + odds) * ceilings
    return float(-(weights * np.log(np.where(targets, chances, 1 - chances) + 1e-6)).sum())


def _of_model(model: Model, mixture: Mixture) -> Iterator[tuple[str, dict[str, float]]]:
    for part, work in (("spans", span_rows), ("links", partial(link_rows, model=model))):
        inputs, *columns = zip(*examples_in(mixture.detection)(work), strict=True)
        joined = stacked(inputs)
        rows = np.arange(0, len(joined.values), len(joined.values) // MOST_ROWS + 1)
        loss: Callable[[Array], float] = partial(
            _cross_entropy, *(np.concatenate(column)[rows] for column in columns)
        )
        yield (
            part,
            _worth(getattr(model, part), joined.take(rows), np.zeros(len(joined.names), np.float32), loss),
        )
    found = examples_in([*mixture.ranking, *mixture.confidence])(partial(solved, model=model))
    right, sizes, weights, won, ceilings = (
        np.concatenate([getattr(batch, name) for batch in found])
        for name in ("right", "sizes", "weights", "won", "ceilings")
    )
    groups = np.arange(len(sizes)).repeat(sizes)
    has_right = np.bincount(groups, right) > 0

    def ranking_loss(scores: Array) -> float:
        of_right = np.bincount(groups, shares(groups, scores[:, 0], len(sizes)) * right)
        return float(-(weights * np.log(of_right + 1e-6))[has_right].sum())

    for part, network, linear, inputs, loss in (
        ("refinement", model.refinement, model.weights, stacked([batch.features for batch in found]), ranking_loss),
        (
            "recalibration", model.recalibration, model.calibration, stacked([batch.evidence for batch in found]),
            partial(_cross_entropy, won[:, None], weights[:, None], np.zeros(1), ceilings[:, None]),
        ),
    ):  # fmt: skip
        assert network
        yield (
            part,
            _worth(
                network, inputs, np.array([linear.get(name, 0) for name in inputs.names], np.float32), loss
            ),
        )


def main(names: list[str]) -> None:
    """Print each input with its worth to each of the models."""
    found: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with opener() as opened:
        for name in names:
            model = load_model(home() / "workshop" / f"{name}.json")
            for part, worth in _of_model(
                model, mixture_of(name, opened, is_trial=True).thinned(EVERY, 1).built()
            ):
                for feature, value in worth.items():
                    found[part][feature].append(value)
    for part, features in found.items():
        print(f"\n{part}: {', '.join(names)}")
        for feature in sorted(features, key=lambda feature: max(features[feature])):
            print(feature, *(f"{value:.1f}" for value in features[feature]))


if __name__ == "__main__":
    main(sys.argv[1:] or list(MIXTURES))
