"""Fits a shipped model on tune data alone, from no earlier weights, and writes it to linkwalk/models/shipped/.

    python -m workshop.ranking names
    python -m workshop.ranking names --without simple --out FILE   ranks with a graph left out
    python -m workshop.ranking terms --without cells --out FILE    leaves a vocabulary out
    python -m workshop.ranking terms --hold-out --out FILE         leaves every fourth document out

The same knowledge bases and data always give the same file. docs/development.md says which each model needs.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from linkwalk.files.gold import Gold
from linkwalk.kb.base import KnowledgeBase
from linkwalk.linker.linker import Linker
from linkwalk.models import ranking as models
from linkwalk.models.network import Inputs, Network
from linkwalk.models.ranking import Model, shipped_model
from linkwalk.training.detection import fit_detection
from linkwalk.training.ranking import WIDE_SHORTLIST, fit_confidence, fit_scores, fit_weights, solved, stacked
from workshop.data import FULL, KB, SIMPLE
from workshop.mixture import Mixture, Part
from workshop.names_mixture import encoder_parts, names_mixture
from workshop.parallel import examples_in
from workshop.terms_mixture import VOCABULARIES, places_mixture, terms_mixture

SHIPPED = Path(models.__file__).with_name("shipped")
HELD_OUT_EVERY = 4
SPAN_UNITS, LINK_UNITS = (64, 1), (48, 2)
# Where fitting starts, and what it is pulled towards. They only matter where the data says little: no tune graph
# has popularity or related synonyms, for example.
PRIOR_WEIGHTS = {
    "same": 3.0, "surname": 3.0, "acronym": 3.0, "same_person": 5.0, "same_bare": 2.0, "similarity": 2.0,
    "not_a_firm": -3.0, "popularity": 5.0, "related": 0.5, "other_sign": -2.0,
}  # fmt: skip
PRIOR_CALIBRATION = {"not_a_firm": -4.0, "stranger": -4.0}


def fit(mixture: Mixture) -> Model:
    unfitted = Network((), ())  # given mentions are ranked without detection
    prior = Model(unfitted, defaultdict(float, PRIOR_WEIGHTS), None, PRIOR_CALIBRATION, None, unfitted)
    model = prior
    for every in (16, 5):  # the first rounds only find weights to link with, so a sample is enough
        found = examples_in(mixture.ranking, every)(partial(solved, model=model, width=WIDE_SHORTLIST))
        model = replace(model, weights=fit_weights(found, PRIOR_WEIGHTS))
    model = fit_scores(examples_in(mixture.ranking), model, prior, rounds=1)
    model = fit_confidence(examples_in([*mixture.ranking, *mixture.confidence], 2), model, prior)
    if mixture.detection:
        model = fit_detection(examples_in(mixture.detection), model, SPAN_UNITS, LINK_UNITS)
    else:
        model = replace(model, spans=shipped_model().spans, links=shipped_model().links)
    return replace(model, fitted_on=tuple(mixture.described()))


def with_encoder(model: Model, parts: Sequence[Part]) -> Model:
    """Add weights for the text encoder's features, which are 0 without it. One small graph is enough for those."""
    assert model.refinement
    names = tuple(name for name in model.weights if name.endswith("meaning"))
    found = []
    for one in examples_in(parts)(partial(solved, model=model, width=WIDE_SHORTLIST)):
        every, values = one.features.names, one.features.values.astype(np.float32)
        scores = values @ np.array([model.weights[name] for name in every], np.float32)
        scores += model.refinement(stacked([Inputs(every, values)], ["coherence"]))[:, 0]
        own = np.column_stack([scores, values[:, list(map(every.index, names))]])
        found.append(replace(one, features=Inputs(("score", *names), own), stages={}))
    weights = fit_weights(found, {"score": 1})
    added = {name: weights[name] / weights["score"] for name in names}
    fitted_on = (*model.fitted_on, *Mixture(list(parts)).described())
    return replace(model, weights={**model.weights, **added}, fitted_on=fitted_on)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", choices=["names", "terms", "places"])
    parser.add_argument("--without", choices=[KB, FULL, SIMPLE, *VOCABULARIES])
    parser.add_argument("--hold-out", action="store_true")
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    if (arguments.without or arguments.hold_out) and not arguments.out:
        parser.error("a model that leaves data out is not for shipping; give --out")

    def keep(golds: Sequence[Gold]) -> list[Gold]:
        return [
            gold for number, gold in enumerate(golds) if number % HELD_OUT_EVERY or not arguments.hold_out
        ]

    with Linker(cache_mb=1000, threads=1) as linker, ExitStack() as stack:

        def opened(name: str) -> KnowledgeBase:
            return stack.enter_context(linker.request(name)).kb

        if arguments.model == "places":
            model = fit(places_mixture(opened, keep))
        elif arguments.model == "terms":
            model = fit(
                terms_mixture(opened, keep, [one for one in VOCABULARIES if one != arguments.without])
            )
        elif arguments.without:  # for given mentions alone, so detection is not fitted
            graphs = [one for one in (KB, FULL, SIMPLE) if one != arguments.without]
            model = fit(Mixture(names_mixture(opened, keep, graphs).ranking))
        else:
            model = with_encoder(fit(names_mixture(opened, keep)), encoder_parts(opened, keep))
        model.save(arguments.out or SHIPPED / f"{arguments.model}.json")


if __name__ == "__main__":
    main()
