"""Fits the models of linking on tune data, and prints them beside the shipped ones.

    python -m workshop.ranking                        a trial of every model, with data left out
    python -m workshop.ranking names --every 1        a slower trial of one, on all the documents
    python -m workshop.ranking terms --without genes  leaves out another vocabulary, graph or list
    python -m workshop.ranking --from spans           keeps the shipped weights of the steps before that one
    python -m workshop.ranking --ship                 fits on all the tune data, and replaces the shipped files

A trial of `names` is fitted on a sixth of the mixture. Each is scored on what it left out: some knowledge bases, and
every fourth document of the others. The shipped weights have seen all of that, so compare one trial with another.
docs/development.md lists the knowledge bases.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.linker.linker import Linker
from linkwalk.models import ranking as models
from linkwalk.models.network import Inputs
from linkwalk.models.ranking import Model, shipped_model
from linkwalk.runtime.home import home
from linkwalk.training.detection import fit_selection, fit_spans
from linkwalk.training.ranking import WIDE_SHORTLIST, fit_confidence, fit_scores, fit_weights, solved
from workshop.caching import cached
from workshop.data import SIMPLE
from workshop.mixture import Mixture, Open, Part
from workshop.names_mixture import names_mixture
from workshop.parallel import examples_in
from workshop.scores import print_table
from workshop.terms_mixture import places_mixture, terms_mixture

SHIPPED = Path(models.__file__).with_name("shipped")
HELD_OUT_EVERY = 4
LEFT_OUT = [SIMPLE, "namesakes", "cells"]
MIXTURES = {"names": names_mixture, "terms": terms_mixture, "places": places_mixture}
# The fields of `Mixture` that each step adds to those of the earlier ones.
PARTS_OF_STEPS = {
    "ranking": ["ranking", "encoder"],
    "confidence": ["confidence"],
    "spans": ["detection"],
    "selection": ["detection"],
}
STEPS = tuple(PARTS_OF_STEPS)
SPAN_UNITS, LINK_UNITS = (64, 1), (48, 2)
# How many networks are averaged, for ranking and detection. Places have the least varied data.
MEMBERS = {"names": 3, "terms": 3, "places": 1}
CONFIDENCE_MEMBERS = 5  # it runs once for each name, so they cost little
TRIAL_EVERY = {"names": 6, "terms": 2, "places": 2}  # so that each takes a few minutes
# Where fitting starts, and what it is pulled towards. They only matter where the data says little: no tune graph
# has popularity or related synonyms, for example.
PRIOR_WEIGHTS = {
    "same": 3.0, "surname": 3.0, "acronym": 3.0, "same_person": 5.0, "same_bare": 2.0, "similarity": 2.0,
    "not_a_firm": -3.0, "popularity": 5.0, "related": 0.5, "other_sign": -2.0,
}  # fmt: skip
PRIOR_CALIBRATION = {"not_a_firm": -4.0, "stranger": -4.0}


def fit(mixture: Mixture, members: int, model: Model, steps: Sequence[str]) -> Model:
    """Fit some of a model's steps anew. Each starts from no earlier weights."""
    prior = replace(
        model,
        weights=defaultdict(float, PRIOR_WEIGHTS),
        refinement=None,
        calibration=PRIOR_CALIBRATION,
        recalibration=None,
    )
    if "ranking" in steps:
        model = _fit_ranking(mixture, members, prior)
    if "confidence" in steps:
        examples = examples_in([*mixture.ranking, *mixture.confidence], 2)
        model = fit_confidence(examples, model, prior, CONFIDENCE_MEMBERS)
    if "spans" in steps:
        model = fit_spans(examples_in(mixture.detection), model, SPAN_UNITS, members)
    model = fit_selection(examples_in(mixture.detection), model, LINK_UNITS, members)
    refitted = tuple(f"{part}:" for step in steps for part in PARTS_OF_STEPS[step])
    kept = [line for line in model.fitted_on if not line.startswith(refitted)]
    return replace(
        model, fitted_on=(*kept, *(line for line in mixture.described() if line.startswith(refitted)))
    )


def _fit_ranking(mixture: Mixture, members: int, prior: Model) -> Model:
    model = prior
    for sparseness in (24, 8):  # the first rounds only find weights to link with, so a sample is enough
        found = examples_in(mixture.ranking, sparseness)(partial(solved, model=model, width=WIDE_SHORTLIST))
        model = replace(model, weights=fit_weights(found, PRIOR_WEIGHTS))
    model = fit_scores(examples_in(mixture.ranking), model, prior, rounds=1, members=members)
    return with_encoder(model, mixture.encoder) if mixture.encoder else model


def with_encoder(model: Model, parts: Sequence[Part]) -> Model:
    """Add weights for the text encoder's features, which are 0 without it. One small graph is enough for those."""
    assert model.refinement
    names = tuple(name for name in model.weights if name.endswith("meaning"))
    found = []
    for batch in examples_in(parts)(partial(solved, model=model, width=WIDE_SHORTLIST)):
        every, values = batch.features.names, batch.features.values.astype(np.float32)
        scores = values @ np.array([model.weights[name] for name in every], np.float32)
        scores += model.refinement(Inputs(every, values))[:, 0]
        own = np.column_stack([scores, values[:, list(map(every.index, names))]])
        found.append(replace(batch, features=Inputs(("score", *names), own), stages={}))
    weights = fit_weights(found, {"score": 1})
    added = {name: weights[name] / weights["score"] for name in names}
    return replace(model, weights={**model.weights, **added})


def main() -> None:
    """Fit the models that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="*", metavar="|".join(MIXTURES))
    parser.add_argument("--without", nargs="*", default=LEFT_OUT, metavar="KB")
    parser.add_argument("--every", type=int, metavar="N")
    parser.add_argument("--from", dest="first", choices=STEPS, default=STEPS[0])
    parser.add_argument("--ship", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.models).difference(MIXTURES):
        parser.error(f"there is no model {unknown.pop()!r}")
    without = [] if arguments.ship else arguments.without
    steps = STEPS[STEPS.index(arguments.first) :]
    with opener() as opened:
        for name in arguments.models or MIXTURES:
            shipped = shipped_model(name)
            every = 1 if arguments.ship else arguments.every or TRIAL_EVERY[name]
            mixture = mixture_of(name, opened, is_trial=not arguments.ship).without(without)
            model = fit(mixture.thinned(every).built(), MEMBERS[name], shipped, steps)
            path = (SHIPPED if arguments.ship else home() / "workshop") / f"{name}.json"
            model.save(path)
            print_table(name, {"shipped": shipped, "new": model}, opened, HELD_OUT_EVERY, without)
            print(f"The new model is in {path}")


@contextmanager
def opener() -> Iterator[Open]:
    """Yield a function that opens a knowledge base by its name."""
    with Linker(cache_mb=1000, threads=1) as linker, ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(linker.request(name)).kb)


def mixture_of(name: str, opened: Open, *, is_trial: bool) -> Mixture:
    """Return what a model is fitted on. A trial leaves out every fourth document."""

    def keep(golds: Sequence[Gold]) -> list[Gold]:
        return [gold for number, gold in enumerate(golds) if number % HELD_OUT_EVERY or not is_trial]

    return cached(f"trial_{name}" if is_trial else name, partial(MIXTURES[name], opened, keep), opened)


if __name__ == "__main__":
    main()
