"""How likely a group's winner is to be right: its share of the group, times the chance that any candidate is right.

So two namesakes that nothing tells apart get at most a half each, however surely the name is one of theirs.
"""

from collections.abc import Mapping

import numpy as np

from linkwalk.linking.features.scored import Outcome
from linkwalk.linking.features.table import Features
from linkwalk.linking.spans.coreference import WAYS
from linkwalk.linking.spans.features import ENTITY_MARKS
from linkwalk.models.network import Inputs, inputs_of, log_odds, probability
from linkwalk.models.ranking import Model
from linkwalk.runtime.arrays import Array, Floats
from linkwalk.runtime.ragged import paired
from linkwalk.text import english

LONG_NAME = 10  # letters; two such names are seldom one letter apart by chance
_AS_THEY_ARE = """
    topic pagerank anchored anchor_share not_a_firm typo clipped common_noun shared_neighbour closest_mention
    abstract_in_text nearby_meaning mention_meaning described_nearby_meaning name_meaning has_abstract same_words
    joint near_joint best_joint best_link near_link bearer in_region other_sex other_generation anchor_odds links_lag
    inflected derived reordered symbol_lost other_sign other_number headless name_in_lower_case small_list
    """.split()


def evidence(outcome: Outcome) -> Features:
    """Describe how far each group's winner can be believed.

    Its share is not enough, since a lone candidate has it all.
    """
    rows, won = outcome.solution.choice, outcome.won
    groups = [won.mentions.groups[number] for number in won.candidates.groups.tolist()]
    inherited, named = np.max([won[way] for way in WAYS], axis=0), won.candidates.named
    unnamed = ~named * (1 - inherited)
    odds = np.minimum(outcome.shares()[rows], won.trust()).clip(0.02, 0.995)  # a loose match leads easily
    personal = np.array(
        [group.text.istitle() and english.may_be_personal(group.name) for group in groups], np.bool_
    )
    return {name: won[name] for name in _AS_THEY_ARE} | {
        "bias": np.ones(len(rows)),
        "log_odds": log_odds(odds) / 3,
        "coherence": np.minimum(outcome.solution.gains[rows], 2),
        "stranger": won["stranger"] * (1 - inherited),
        "inherited": inherited,
        "not_a_name": np.array(
            [group.lower_case or not group.text[:1].isalpha() for group in groups], np.bool_
        ),
        "unseen_words": (won["extra_words"] > 0) * (1 - won["title_in_text"]),
        "own_name": np.maximum(won["title"], won["redirect"]),
        "several_words": named & (won.mentions.telling.sizes[won.candidates.groups] > 1),
        "qualified": won["qualified_title"],
        "slip": won["typo"] * np.array([len(group.name) >= LONG_NAME for group in groups]),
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
    _, back, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(counts[back[outcome.solution.choice]] - 1, np.float32)


def circumstances(outcome: Outcome, features: Features) -> Inputs:
    """Return the evidence, the winner's own features, and how the other mentions fared: known names come together."""
    won, mentions = outcome.won, outcome.table.mentions
    groups, heard = won.candidates.groups, mentions.weights * ~mentions.is_context

    def of_others(values: Array, usual: float) -> Array:
        own = heard[groups] * values
        return np.asarray((own.sum() - own + 2 * usual) / (heard.sum() - heard[groups] + 2))

    more = {
        "score": won.scores / 10,
        "repeats": np.log([len(mentions.groups[group].places) for group in groups.tolist()]) / 2,
        "rivals": np.log(np.diff(outcome.scored.problem.starts)) / 2,
        "others_named": 2 * of_others(1 - features["unnamed"], 0.8),
        "others_clear": 2 * of_others(probability(3 * features["log_odds"]), 0.7),
    }
    shown, own = inputs_of({**features, **more}, len(won)), won.inputs()
    return Inputs(
        (*shown.names, *(f"won.{name}" for name in own.names)), np.hstack([shown.values, own.values])
    )


def linear_odds(features: Inputs, calibration: Mapping[str, float]) -> Array:
    weights = [calibration[name] for name in features.names]
    return np.asarray(features.values @ np.array(weights))


def confidences(outcome: Outcome, features: Features, model: Model) -> Floats:
    """Return each group's confidence, which is 0 with no candidate and 1 with a fixed one."""
    odds = linear_odds(inputs_of(features, len(outcome.won)), model.calibration)
    if model.recalibration:
        odds += model.recalibration(circumstances(outcome, features))[:, 0]
    return by_group(outcome, probability(odds) * ceilings(outcome, model), fixed=1)


def ceilings(outcome: Outcome, model: Model) -> Floats:
    """Return each winner's probability of being right, given that one of its group's candidates is."""
    return (
        outcome.shares()[outcome.solution.choice]
        if model.shared_out
        else np.ones(len(outcome.won), np.float32)
    )


def by_group(outcome: Outcome, values: Array, fixed: float | None = None) -> Floats:
    """Spread the winners' values over all groups, with 0 for those that have none."""
    spread = np.zeros(len(outcome.winners), np.float32)
    spread[outcome.winners >= 0] = values
    if fixed is not None:
        spread[outcome.table.mentions.fixed & (outcome.winners >= 0)] = fixed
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
