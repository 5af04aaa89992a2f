"""How likely a slot's winner is to be right, given that the right entity may be in no candidate list."""

from collections.abc import Mapping

import numpy as np

from linkwalk.mentions.features import ENTITY_MARKS
from linkwalk.mentions.network import Inputs, inputs_of, log_odds, probability
from linkwalk.ranking.coreference import WAYS
from linkwalk.ranking.model import Model
from linkwalk.ranking.scored import Outcome
from linkwalk.ranking.view import Features
from linkwalk.text import english
from linkwalk.types.arrays import Array, Floats

LONG_NAME = 10  # letters; two such names are seldom one letter apart by chance
# Set by hand: the least for a term in another form or word order, times its share of the slot.
INFLECTED = 0.7
_SET_BY_HAND = {"slip": 0.5}  # where a ranking file has no weight; edited text has too few typos to fit on
_AS_THEY_ARE = """
    topic pagerank anchored anchor_share not_a_firm typo clipped common_noun shared_neighbour closest_mention
    abstract_in_text nearby_meaning mention_meaning described_nearby_meaning name_meaning has_abstract same_words
    """.split()


def evidence(outcome: Outcome) -> Features:
    """For each slot that has a winner. A lone candidate has the whole of its slot, and still needs the rest."""
    rows, won = outcome.solution.choice, outcome.won
    slots = [won.context.slots[number] for number in won.candidates.slots.tolist()]
    inherited, named = np.max([won[way] for way in WAYS], axis=0), won.candidates.named
    unnamed = ~named * (1 - inherited)
    odds = np.minimum(outcome.shares()[rows], won.trust()).clip(0.02, 0.995)  # a loose match leads easily
    personal = np.array(
        [slot.text.istitle() and english.may_be_personal(slot.name) for slot in slots], np.bool_
    )
    return {name: won[name] for name in _AS_THEY_ARE} | {
        "bias": np.ones(len(rows)),
        "log_odds": log_odds(odds) / 3,
        "coherence": np.minimum(outcome.solution.gains[rows], 2),
        "stranger": won["stranger"] * (1 - inherited),
        "inherited": inherited,
        "not_a_name": np.array([slot.lower_case or not slot.text[:1].isalpha() for slot in slots], np.bool_),
        "unseen_words": (won["extra_words"] > 0) * (1 - won["title_in_text"]),
        "own_name": np.maximum(won["title"], won["redirect"]),
        "several_words": named & (won.context.telling.sizes[won.candidates.slots] > 1),
        "qualified": won["qualified_title"],
        "slip": won["typo"] * np.array([len(slot.name) >= LONG_NAME for slot in slots]),
        "unnamed": unnamed,
        "unnamed_similarity": unnamed * won.candidates.similarity**2,
        "unnamed_share": unnamed * outcome.shares()[rows],
        "missing_words": unnamed * won["missing_words"],
        "unnamed_person": unnamed * personal,
    }


def circumstances(outcome: Outcome, features: Features) -> Inputs:
    """The evidence, the winner's own features, and how the other mentions fared: known names come together."""
    won, context = outcome.won, outcome.view.context
    slots, heard = won.candidates.slots, context.voices * ~context.column("bystander")

    def of_others(values: Array, usual: float) -> Array:
        own = heard[slots] * values
        return np.asarray((own.sum() - own + 2 * usual) / (heard.sum() - heard[slots] + 2))

    more = {
        "score": won.scores / 10,
        "repeats": np.log([len(context.slots[slot].places) for slot in slots.tolist()]) / 2,
        "rivals": np.log(np.diff(outcome.scored.problem.starts)) / 2,
        "others_named": 2 * of_others(1 - features["unnamed"], 0.8),
        "others_clear": 2 * of_others(probability(3 * features["log_odds"]), 0.7),
    }
    shown, own = inputs_of({**features, **more}, len(won)), won.inputs()
    return Inputs(
        (*shown.names, *(f"won.{name}" for name in own.names)), np.hstack([shown.values, own.values])
    )


def linear_odds(features: Inputs, calibration: Mapping[str, float]) -> Array:
    weights = [calibration.get(name, _SET_BY_HAND.get(name, 0.0)) for name in features.names]
    return np.asarray(features.values @ np.array(weights))


def confidences(outcome: Outcome, features: Features, model: Model) -> Floats:
    """For each slot: 0 with no candidate, and 1 with a fixed one."""
    odds = linear_odds(inputs_of(features, len(outcome.won)), model.calibration)
    if model.recalibration:
        odds += model.recalibration(circumstances(outcome, features))[:, 0]
    sure, won = probability(odds), outcome.won
    if won.extract.holds == "terms":
        inflected = (won["stemmed"] + won["singular"] > 0) & ~won.slot("capitals")
        sure = np.maximum(sure, INFLECTED * inflected * outcome.shares()[outcome.solution.choice])
    return by_slot(outcome, sure, fixed=1)


def by_slot(outcome: Outcome, values: Array, fixed: float | None = None) -> Floats:
    """Spreads the winners' values over all slots."""
    spread = np.zeros(len(outcome.winners), np.float32)
    spread[outcome.winners >= 0] = values
    if fixed is not None:
        spread[outcome.view.context.column("fixed") & (outcome.winners >= 0)] = fixed
    return spread


def of_links(outcome: Outcome, features: Features, sure: Floats) -> Features:
    """What detection is told of each slot's winner."""
    won = outcome.won
    shown = (
        "same_spelling",
        "work",
        "homeland",
        "singular",
        "bare",
        "same_person",
        "extra_words",
        "popularity",
        "stemmed",
    )
    known = {
        **{name: values for name, values in features.items() if name != "bias"},
        **{name: won[name] for name in shown},
        **{name: won.has(mark) for name, mark in ENTITY_MARKS.items()},
        "found": np.ones(len(won)),
        "score": won.scores / 10,
    }
    return {name: by_slot(outcome, values) for name, values in known.items()} | {
        "confidence": sure,
        "confidence_odds": log_odds(sure) / 3,
    }
