"""How likely a group's winner is to be right: its share of the group, times the chance that any candidate is right.

So two namesakes that nothing tells apart get at most a half each, however surely the name is one of theirs.
"""

from collections.abc import Mapping

import numpy as np

from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.signals.references import inherited
from linkwalk.linking.features.table import Features
from linkwalk.linking.spans.features import ENTITY_MARKS
from linkwalk.models.network import Inputs, forward, inputs_of, log_odds, probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Floats
from linkwalk.runtime.ragged import numbered, paired

LONG_NAME = 10  # letters; two such names are seldom one letter apart by chance
_AS_THEY_ARE = """
    topic pagerank anchored anchor_share not_a_firm typo clipped common_noun shared_neighbour closest_mention
    abstract_in_text nearby_meaning mention_meaning described_nearby_meaning name_meaning has_abstract same_words
    joint near_joint best_joint best_link near_link longer in_region other_sex other_generation anchor_odds links_lag
    inflected derived reordered symbol_lost other_sign other_number headless name_in_lower_case small_list
    """.split()


def evidence(outcome: Outcome) -> Features:
    """Describe how far each group's winner can be believed.

    Its share is not enough, since a lone candidate has it all.
    """
    rows, won, names = outcome.choice, outcome.won, outcome.batch.names
    inherits, named = inherited(won), won.named
    unnamed = ~named * (1 - inherits)
    odds = np.minimum(outcome.shares()[rows], won.trust()).clip(0.02, 0.995)  # a loose match leads easily
    personal = (names.is_personal & names.are(str.istitle))[won.names]
    opens_with_letter = names.are(lambda text: text[:1].isalpha())[won.names]
    return {name: won[name] for name in _AS_THEY_ARE} | {
        "bias": np.ones(len(rows)),
        "log_odds": log_odds(odds) / 3,
        "coherence": np.minimum(outcome.gains[rows], 2),
        "stranger": won["stranger"] * (1 - inherits),
        "inherited": inherits,
        "not_a_name": won.batch.groups.lower_case[won.groups] | ~opens_with_letter,
        "unseen_words": (won["extra_words"] > 0) * (1 - won["title_in_text"]),
        "own_name": np.maximum(won["title"], won["redirect"]),
        "several_words": named & (won.batch.distinctive.sizes[won.groups] > 1),
        "qualified": won["qualified_title"],
        "slip": won["typo"] * (names.letters[won.names] >= LONG_NAME),
        "unnamed": unnamed,
        "unnamed_similarity": unnamed * won.candidates.similarity**2,
        "unnamed_share": unnamed * outcome.shares()[rows],
        "missing_words": unnamed * won["missing_words"],
        "unnamed_person": unnamed * personal,
        "namesakes": np.log1p(_namesakes(outcome)),
    }


def _namesakes(outcome: Outcome) -> Floats:
    """Count for each winner the rivals that have its very label, and as many links. Only the text can part them."""
    table, entities = outcome.table, outcome.table.kb.entities
    keys = paired(paired(table.groups, entities.keys(table.entities)[:, 2]), entities.links(table.entities))
    numbers = numbered(keys)[1]
    return np.asarray(np.bincount(numbers)[numbers[outcome.choice]] - 1, np.float32)


def circumstances(outcome: Outcome, features: Features) -> Inputs:
    """Return the evidence, the winner's own features, and how the other mentions fared: known names come together."""
    won, batch = outcome.won, outcome.batch
    groups, heard = won.groups, batch.groups.weights * ~batch.groups.is_context
    others_heard = np.bincount(batch.groups.pieces, heard)[won.pieces] - heard[groups]

    def of_others(values: Array, usual: float) -> Array:
        own = heard[groups] * values
        return np.asarray((np.bincount(won.pieces, own)[won.pieces] - own + 2 * usual) / (others_heard + 2))

    more = {
        "score": won.scores / 10,
        "repeats": np.log(batch.groups.sizes[groups]) / 2,
        "rivals": np.log(np.bincount(outcome.table.groups)[groups]) / 2,
        "others_named": 2 * of_others(1 - features["unnamed"], 0.8),
        "others_clear": 2 * of_others(probability(3 * features["log_odds"]), 0.7),
    }
    shown, own = inputs_of({**features, **more}, len(won)), won.inputs()
    return Inputs(
        (*shown.names, *(f"won.{name}" for name in own.names)), np.hstack([shown.values, own.values])
    )


def linear_odds(features: Inputs, calibration: Mapping[str, float]) -> Array:
    """Return the linear part of each winner's log odds."""
    layer = np.array([*map(calibration.__getitem__, features.names), 0], np.float32)[:, None]
    return forward([layer], features.values)[:, 0]


def confidences(outcome: Outcome, features: Features, model: Model) -> Floats:
    """Return each group's confidence, which is 0 with no candidate and 1 with a fixed one."""
    odds = linear_odds(inputs_of(features, len(outcome.won)), model.calibration)
    if model.recalibration:
        odds += model.recalibration(circumstances(outcome, features))[:, 0]
    return by_group(outcome, probability(odds) * ceilings(outcome, model), fixed=1)


def ceilings(outcome: Outcome, model: Model) -> Floats:
    """Return each winner's probability of being right, given that one of its group's candidates is."""
    return outcome.shares()[outcome.choice] if model.shared_out else np.ones(len(outcome.won), np.float32)


def by_group(outcome: Outcome, values: Array, fixed: float | None = None) -> Floats:
    """Spread the winners' values over all groups, with 0 for those that have none."""
    spread = np.zeros(len(outcome.winners), np.float32)
    spread[outcome.winners >= 0] = values
    if fixed is not None:
        spread[outcome.batch.groups.fixed & (outcome.winners >= 0)] = fixed
    return spread


def of_links(outcome: Outcome, features: Features, sure: Floats) -> Inputs:
    """Return what detection is told of each group's winner."""
    won = outcome.won
    shown = (
        "same_spelling",
        "work",
        "demonym",
        "singular",
        "bare",
        "same_person",
        "extra_words",
        "popularity",
        "stemmed",
        "symbol_kept",
        "related",
        "short_form",
    )
    known = {
        **{name: values for name, values in features.items() if name != "bias"},
        **{name: won[name] for name in shown},
        **{name: won.has(mark) for name, mark in ENTITY_MARKS.items()},
        "found": np.ones(len(won)),
        "score": won.scores / 10,
    }
    columns = inputs_of(known, len(won))
    spread = np.zeros((len(sure), len(columns.names) + 2), np.float32)
    spread[outcome.winners >= 0, :-2] = columns.values
    spread[:, -2], spread[:, -1] = sure, log_odds(sure) / 3
    return Inputs((*columns.names, "confidence", "confidence_odds"), spread)
