"""Takes inputs out of the shipped networks of detection and confidence, with no refit.

    python -m workshop.folding --spans first.upper words --confidence place

Run it while the code still has those inputs, and then delete them there. Each is predicted from the remaining ones by
least squares, and its weights are added to theirs in those proportions. So an input that only repeats others goes
with almost no change to any answer. How far the probabilities move is printed.
"""

import argparse
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from linkwalk.models.network import Inputs, Network, probability
from linkwalk.models.ranking import Model, shipped_model
from linkwalk.runtime.arrays import Array, Floats
from linkwalk.training.detection import span_rows
from linkwalk.training.ranking import solved, stacked
from workshop.mixture import Mixture
from workshop.parallel import examples_in
from workshop.ranking import MIXTURES, SHIPPED, mixture_of, opener

EVERY = 3  # one document in so many is used
SURE_ROW_WEIGHT = 0.02  # close calls count for more, and rows that are beyond doubt still count for this
RIDGE = 1e-4  # keeps the solution small where inputs repeat each other


def substitution(inputs: Inputs, kept: tuple[str, ...], chances: Floats) -> Floats:
    """Return the matrix that predicts all inputs from the `kept` ones. Its last row and column are for the bias."""
    weights = chances * (1 - chances) + SURE_ROW_WEIGHT
    values = np.column_stack([inputs.values, np.ones(len(weights))])
    products = (values.T * weights) @ values / weights.sum() + RIDGE * np.eye(values.shape[1])
    places = [*map(inputs.names.index, kept), len(inputs.names)]
    return np.linalg.solve(products[np.ix_(places, places)], products[places]).astype(np.float32)


def folded(network: Network, names: tuple[str, ...], kept: tuple[str, ...], matrix: Floats) -> Network:
    """Return the network that reads only the `kept` inputs, given their `substitution` for all the `names`."""
    return Network(kept, (matrix @ network.first_layer(names), *network.layers[1:]))


def _without_span_inputs(model: Model, mixture: Mixture, dropped: Collection[str]) -> Model:
    inputs = stacked([rows.inputs for rows in examples_in(mixture.detection)(span_rows)])
    kept = _remaining(inputs, dropped)
    before = probability(model.spans(inputs)[:, 0])
    spans = folded(model.spans, inputs.names, kept, substitution(inputs, kept, before))
    _print_change("spans", before, probability(spans(inputs)[:, 0]))
    return replace(model, spans=spans)


def _without_confidence_inputs(model: Model, mixture: Mixture, dropped: Collection[str]) -> Model:
    assert model.recalibration
    found = examples_in([*mixture.ranking, *mixture.confidence])(partial(solved, model=model))
    inputs = stacked([batch.evidence for batch in found])
    kept = _remaining(inputs, dropped)
    before = probability((model.linear_odds(inputs) + model.recalibration(inputs))[:, 0])
    matrix = substitution(inputs, kept, before)
    recalibration = folded(model.recalibration, inputs.names, kept, matrix)
    calibration = _as_weights(folded(model.linear_odds, inputs.names, kept, matrix))
    after = probability((Network.linear(calibration)(inputs) + recalibration(inputs))[:, 0])
    _print_change("confidence", before, after)
    return replace(model, calibration=calibration, recalibration=recalibration)


def _as_weights(linear: Network) -> Mapping[str, float]:
    """Return a linear network's weights by name. Its bias goes to the input `bias`, which is always 1."""
    *values, bias = linear.layers[0][:, 0].tolist()
    weights = dict(zip(linear.names, values, strict=True))
    weights["bias"] += bias
    return weights


def _remaining(inputs: Inputs, dropped: Collection[str]) -> tuple[str, ...]:
    if unknown := set(dropped).difference(inputs.names):
        raise SystemExit(f"there is no input {unknown.pop()!r}")
    return tuple(name for name in inputs.names if name not in dropped)


def _print_change(step: str, before: Array, after: Array) -> None:
    changes = abs(after - before)
    print(
        f"{step}: moved by {changes.mean():.4f} on average, and by over 0.1 in {(changes > 0.1).mean():.2%}"
    )


def main() -> None:
    """Replace the shipped models by ones without the inputs that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--spans", nargs="+", metavar="INPUT")
    parser.add_argument("--confidence", nargs="+", metavar="INPUT")
    arguments = parser.parse_args()
    with opener() as opened:
        for name in MIXTURES:
            print(name)
            model = shipped_model(name)
            mixture = mixture_of(name, opened, is_trial=True).thinned(EVERY).built()
            if arguments.spans:
                model = _without_span_inputs(model, mixture, arguments.spans)
            if arguments.confidence:
                model = _without_confidence_inputs(model, mixture, arguments.confidence)
            model.save(SHIPPED / f"{name}.json")


if __name__ == "__main__":
    main()
