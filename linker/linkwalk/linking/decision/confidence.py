"""How likely a group's winner is to be right.

No link competes with the candidates: a model gives the chance that any of them is right, and the winner has its share
of that. So two namesakes that nothing tells apart get at most a half each.
"""

import numpy as np

from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.signals.references import inherited
from linkwalk.linking.spans.features import MOST_REPEATS
from linkwalk.models.network import Inputs, feature_kernel, probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.ragged import numbered, paired

LONG_NAME = 10  # letters; two such names are seldom one letter apart by chance
USUALLY_NAMED, USUAL_LEAD = 0.8, 0.7  # what two imagined other mentions add to each mean
_OF_THE_WINNER = tuple(
    """
    joint near_joint best_joint best_link best_shared closest_mention anchor_share pagerank other_names large_list
    small_list linkless few_names similarity same_spelling same_words loose_covering narrower broader
    part_of_mention starts_title longer initials other_number in_region term concept rare_name stands_alone
    person_cue not_a_firm other_sex other_generation title_in_text abstract_has_name rare_words_nearby stated_nearby
    contradicted has_profile nearby_fit text_fit own_topic_fit off_topic topic_clash beside_clash nearby_meaning
    place_cue person typed ends_title one_word nearby_fit_lag
    """.split()
)


def evidence(outcome: Outcome) -> Inputs:
    """Describe how far each group's winner can be believed. Its share is not enough: a lone one has it all."""
    won, batch, names = outcome.won, outcome.batch, outcome.batch.names
    is_personal = names.is_personal & names.are(str.istitle)
    opens_with_letter = names.are(lambda text: text[:1].isalpha())
    of_names = is_personal[won.names], opens_with_letter[won.names], names.letters[won.names]
    groups, sizes = batch.groups, batch.distinctive.sizes
    of_groups = groups.pieces, groups.sizes, groups.lower_case, groups.weights * ~groups.is_context, sizes
    of_winners = won.groups, won.named, won.trust, won.scores, won.candidates.similarity, ceilings(outcome)
    rivals = outcome.table.starts, _namesakes(outcome)
    described = _described(len(won), won.inputs.records(), of_winners, of_names, of_groups, rivals)
    return described.beside(won.inputs.columns(_OF_THE_WINNER))


@feature_kernel
def _described(
    features: Array,
    winners: Array,
    of_winners: tuple[Array, ...],
    of_names: tuple[Array, ...],
    of_groups: tuple[Array, ...],
    rivals: tuple[Ints, Ints],
) -> None:
    groups, named, trust, scores, similarity, shares = of_winners
    is_personal, opens_with_letter, letters = of_names
    pieces, repeats, is_lower_case, weights, words = of_groups
    starts, namesakes = rivals
    leads = np.zeros(len(groups))
    totals = np.zeros((pieces[-1] + 1, 3))
    for group, piece in enumerate(pieces):
        totals[piece, 0] += weights[group]
    for row, own in enumerate(features):
        group, winner = groups[row], winners[row]
        leads[row] = min(max(min(shares[row], trust[row]), 0.02), 0.995)  # a loose match leads easily
        own.bias = 1
        own.log_odds = np.log(leads[row] / (1 - leads[row])) / 3
        own.score = scores[row] / 10
        own.repeats = np.log(min(repeats[group], MOST_REPEATS)) / 2
        own.rivals = np.log(starts[group + 1] - starts[group]) / 2
        own.namesakes = np.log1p(namesakes[row])
        own.stranger = winner.stranger * (1 - inherited(winner))
        own.not_a_name = is_lower_case[group] or not opens_with_letter[row]
        own.unseen_words = (winner.extra_words > 0) * (1 - winner.title_in_text)
        own.several_words = named[row] and words[group] > 1
        own.slip = winner.typo * (letters[row] >= LONG_NAME)
        own.same_meaning = winner.name_meaning + winner.name_vector
        own.unnamed = (not named[row]) * (1 - inherited(winner))
        own.unnamed_similarity = own.unnamed * similarity[row] ** 2
        own.unnamed_share = own.unnamed * shares[row]
        own.unnamed_person = own.unnamed * is_personal[row]
        own.missing_words = own.unnamed * winner.missing_words
        totals[pieces[group], 1] += weights[group] * (1 - own.unnamed)
        totals[pieces[group], 2] += weights[group] * leads[row]
    # Known names come together, so each gets the mean of its piece's others.
    for row, own in enumerate(features):
        weight = weights[groups[row]]
        all_weight, all_named, all_leads = totals[pieces[groups[row]]]
        others = all_weight - weight + 2
        own.others_named = 2 * (all_named - weight * (1 - own.unnamed) + 2 * USUALLY_NAMED) / others
        own.others_clear = 2 * (all_leads - weight * leads[row] + 2 * USUAL_LEAD) / others


def _namesakes(outcome: Outcome) -> Ints:
    """Count for each winner the rivals that have its very label, and as many links. Only the text can part them."""
    table = outcome.table
    numbers = numbered(paired(paired(table.groups, table.keys[:, 2]), table.links))[1]
    return np.bincount(numbers)[numbers[outcome.choice]] - 1


def confidences(outcome: Outcome, features: Inputs, model: Model) -> Floats:
    """Return each group's confidence, which is 0 with no candidate and 1 with a fixed one."""
    odds = model.linear_odds(features)[:, 0]
    if model.recalibration:
        odds += model.recalibration(features)[:, 0]
    return by_group(
        outcome,
        np.where(outcome.batch.groups.fixed[outcome.won.groups], 1, probability(odds) * ceilings(outcome)),
    )


def ceilings(outcome: Outcome) -> Floats:
    """Return each winner's probability of being right, given that one of its group's candidates is."""
    return outcome.shares[outcome.choice]


def by_group(outcome: Outcome, values: Array) -> Floats:
    """Spread the winners' values over all groups, with 0 for those that have none."""
    spread = np.zeros((len(outcome.winners), *values.shape[1:]), np.float32)
    spread[outcome.won.groups] = values
    return spread
