"""Takes inputs out of the shipped networks of detection and confidence, and keeps their answers as far as it can.

    python -m workshop.folding --spans first.upper words --confidence place

Run it while the code still has those inputs, and then delete them there. Each is predicted from the remaining ones by
least squares, and its weights are added to theirs in those proportions. The smaller network is then trained to give
the earlier one's probabilities, which is called distillation. How far the probabilities move is printed.
"""

import argparse
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from linkwalk.linking.decision.confidence import evidence
from linkwalk.models.descent import Descent
from linkwalk.models.network import Inputs, Network, probability
from linkwalk.models.ranking import Model, shipped_model
from linkwalk.runtime.arrays import Array, Floats
from linkwalk.training.detection import solved_spans, span_rows
from linkwalk.training.examples import Example
from linkwalk.training.ranking import solved, stacked
from workshop.mixture import Mixture
from workshop.parallel import examples_in
from workshop.ranking import MIXTURES, SHIPPED, mixture_of, opener

SURE_ROW_WEIGHT = 0.02  # close calls count for more, and rows that are beyond doubt still count for this
RIDGE = 1e-4  # keeps the solution small where inputs repeat each other
SOLVED_ROWS = 500_000  # about as many are enough for least squares
STEPS, BATCH, RATE = 30_000, 512, 1e-3
PENALTY = 1e-6  # holds the weights near the folded ones where no row says otherwise


def substitution(inputs: Inputs, kept: tuple[str, ...], chances: Floats) -> Floats:
    """Return the matrix that predicts all inputs from the `kept` ones. Its last row and column are for the bias."""
    every = 1 + len(chances) // SOLVED_ROWS
    weights = (chances * (1 - chances))[::every] + SURE_ROW_WEIGHT
    values = np.column_stack([inputs.values[::every], np.ones(len(weights))])
    products = (values.T * weights) @ values / weights.sum() + RIDGE * np.eye(values.shape[1])
    places = [*map(inputs.names.index, kept), len(inputs.names)]
    return np.linalg.solve(products[np.ix_(places, places)], products[places]).astype(np.float32)


def folded(network: Network, names: tuple[str, ...], kept: tuple[str, ...], matrix: Floats) -> Network:
    """Return the network that reads only the `kept` inputs, given their `substitution` for all the `names`."""
    return Network(kept, (matrix @ network.first_layer(names), *network.layers[1:]))


def distilled(start: Network, inputs: Inputs, chances: Floats, offsets: Floats) -> Network:
    """Train a network so that its outputs, added to the `offsets`, are the log odds of the `chances`."""
    values = inputs.columns(start.names).values
    descent = Descent(start, PENALTY, dropped=0)
    random = np.random.default_rng(0)
    for rate in np.linspace(RATE, 0, STEPS).tolist():
        rows = random.integers(len(values), size=BATCH)
        descent.step(values[rows], partial(_errors, offsets[rows], chances[rows]), rate, random)
    return descent.network()


def _errors(offsets: Floats, chances: Floats, outputs: Floats) -> Array:
    return np.asarray((probability(outputs + offsets) - chances) / len(chances))


def _without_span_inputs(model: Model, mixture: Mixture, dropped: Collection[str]) -> Model:
    inputs = stacked([rows.inputs for rows in examples_in(mixture.detection)(span_rows)])
    kept = _remaining(inputs, dropped)
    before = probability(model.spans(inputs))
    start = folded(model.spans, inputs.names, kept, substitution(inputs, kept, before[:, 0]))
    spans = distilled(start, inputs, before, np.zeros_like(before))
    _print_change("spans", before, probability(spans(inputs)))
    return replace(model, spans=spans)


def _without_confidence_inputs(model: Model, mixture: Mixture, dropped: Collection[str]) -> Model:
    assert model.recalibration
    given = examples_in([*mixture.ranking, *mixture.confidence])(partial(_given_evidence, model=model))
    detected = examples_in(mixture.detection)(partial(_detected_evidence, model=model))
    inputs = stacked([*given, *detected])
    kept = _remaining(inputs, dropped)
    before = probability(model.linear_odds(inputs) + model.recalibration(inputs))
    matrix = substitution(inputs, kept, before[:, 0])
    calibration = _as_weights(folded(model.linear_odds, inputs.names, kept, matrix))
    linear_odds = Network.linear(calibration)(inputs)
    start = folded(model.recalibration, inputs.names, kept, matrix)
    recalibration = distilled(start, inputs, before, linear_odds)
    _print_change("confidence", before, probability(linear_odds + recalibration(inputs)))
    return replace(model, calibration=calibration, recalibration=recalibration)


def _given_evidence(examples: Iterable[Example], model: Model) -> Iterator[Inputs]:
    return (batch.evidence for batch in solved(examples, model))


def _detected_evidence(examples: Iterable[Example], model: Model) -> Iterator[Inputs]:
    """Return the inputs of confidence for the spans of plain text, many of which are no mentions."""
    return (evidence(outcome) for _, outcome in solved_spans(examples, model))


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
            mixture = mixture_of(name, opened, is_trial=True).built()
            if arguments.spans:
                model = _without_span_inputs(model, mixture, arguments.spans)
            if arguments.confidence:
                model = _without_confidence_inputs(model, mixture, arguments.confidence)
            model.save(SHIPPED / f"{name}.json")


if __name__ == "__main__":
    main()
