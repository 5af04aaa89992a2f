"""How likely a group's winner is to be right.

No link competes with the candidates: a model gives the chance that any of them is right, and the winner has its share
of that. So two namesakes that nothing tells apart get at most a half each.
"""

from collections.abc import Mapping

import numpy as np

from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.signals.references import inherited
from linkwalk.linking.features.table import Features
from linkwalk.linking.spans.features import MOST_REPEATS
from linkwalk.models.network import Inputs, forward, inputs_of, log_odds, probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Floats
from linkwalk.runtime.ragged import numbered, paired

LONG_NAME = 10  # letters; two such names are seldom one letter apart by chance
_OF_THE_WINNER = tuple(
    """
    joint near_joint best_joint best_link best_shared closest_mention anchor_share pagerank other_names large_list
    small_list linkless few_names typo similarity loose_similarity same_spelling same_words loose_covering narrower
    broader part_of_mention starts_title longer initials inflected other_number in_region term concept ordinary_word
    rare_name stands_alone usual_place_as_person person_at_place_cue person_cue not_a_firm other_sex other_generation
    title_in_text abstract_has_name rare_words rare_words_nearby stated_nearby contradicted has_profile nearby_fit
    text_fit own_topic_fit topical off_topic topic_clash beside_fit beside_clash
    nearby_meaning declined extended
    """.split()
)


def evidence(outcome: Outcome) -> Inputs:
    """Describe how far each group's winner can be believed. Its share is not enough: a lone one has it all."""
    won, batch, names = outcome.won, outcome.batch, outcome.batch.names
    inherits, shares = inherited(won), ceilings(outcome)
    unnamed = ~won.named * (1 - inherits)
    lead = np.minimum(shares, won.trust()).clip(0.02, 0.995)  # a loose match leads easily
    is_personal = (names.is_personal & names.are(str.istitle))[won.names]
    opens_with_letter = names.are(lambda text: text[:1].isalpha())[won.names]
    features: Features = {
        "bias": 1,
        "log_odds": log_odds(lead) / 3,
        "score": won.scores / 10,
        "repeats": np.log(batch.groups.sizes[won.groups].clip(max=MOST_REPEATS)) / 2,
        "rivals": np.log(np.bincount(outcome.table.groups)[won.groups]) / 2,
        "namesakes": np.log1p(_namesakes(outcome)),
        "stranger": won["stranger"] * (1 - inherits),
        "inherited": inherits,
        "not_a_name": batch.groups.lower_case[won.groups] | ~opens_with_letter,
        "unseen_words": (won["extra_words"] > 0) * (1 - won["title_in_text"]),
        "own_name": np.maximum(won["title"], won["redirect"]),
        "several_words": won.named & (batch.distinctive.sizes[won.groups] > 1),
        "slip": won["typo"] * (names.letters[won.names] >= LONG_NAME),
        "same_meaning": won["name_meaning"] + won["name_vector"],
        "unnamed": unnamed,
        "unnamed_similarity": unnamed * won.candidates.similarity**2,
        "unnamed_share": unnamed * shares,
        "unnamed_person": unnamed * is_personal,
        "missing_words": unnamed * won["missing_words"],
        "others_named": 2 * _of_others(outcome, 1 - unnamed, usual=0.8),
        "others_clear": 2 * _of_others(outcome, lead, usual=0.7),
    }
    return inputs_of(features, len(won)).beside(won.inputs().columns(_OF_THE_WINNER))


def _namesakes(outcome: Outcome) -> Floats:
    """Count for each winner the rivals that have its very label, and as many links. Only the text can part them."""
    table = outcome.table
    numbers = numbered(paired(paired(table.groups, table.keys[:, 2]), table.links))[1]
    return np.asarray(np.bincount(numbers)[numbers[outcome.choice]] - 1, np.float32)


def _of_others(outcome: Outcome, values: Array, usual: float) -> Array:
    """Return for each winner the mean value of its piece's other mentions, since known names come together."""
    won, groups = outcome.won, outcome.batch.groups
    weights = groups.weights * ~groups.is_context
    own = weights[won.groups]
    others = np.bincount(groups.pieces, weights)[won.pieces] - own
    totals = np.bincount(won.pieces, own * values)[won.pieces] - own * values
    return np.asarray((totals + 2 * usual) / (others + 2))


def linear_odds(features: Inputs, calibration: Mapping[str, float]) -> Array:
    """Return the linear part of each winner's log odds."""
    layer = np.array([*(calibration.get(name, 0) for name in features.names), 0], np.float32)[:, None]
    return forward([layer], features.values)[:, 0]


def confidences(outcome: Outcome, features: Inputs, model: Model) -> Floats:
    """Return each group's confidence, which is 0 with no candidate and 1 with a fixed one."""
    odds = linear_odds(features, model.calibration)
    if model.recalibration:
        odds += model.recalibration(features)[:, 0]
    return by_group(outcome, np.where(outcome.won.fixed, 1, probability(odds) * ceilings(outcome)))


def ceilings(outcome: Outcome) -> Floats:
    """Return each winner's probability of being right, given that one of its group's candidates is."""
    return outcome.shares[outcome.choice]


def by_group(outcome: Outcome, values: Array) -> Floats:
    """Spread the winners' values over all groups, with 0 for those that have none."""
    spread = np.zeros((len(outcome.winners), *values.shape[1:]), np.float32)
    spread[outcome.won.groups] = values
    return spread
