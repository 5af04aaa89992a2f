"""Turns the ranker's outputs into the probability that each name is the answer, by one small fitted network."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from linkwalk.matching import features as described
from linkwalk.matching.affiliations import Asked
from linkwalk.matching.contrasts import Contrasts
from linkwalk.matching.index import NameIndex, Pairs
from linkwalk.matching.sounds import sounds_of
from linkwalk.matching.spellings import AFTER_COMMA, KEY, TRAITS, Spellings
from linkwalk.matching.texts import are_equal
from linkwalk.models.network import Inputs, Network, inputs_of
from linkwalk.runtime.arrays import Doubles, Flags, Floats, Ints, ShortInts
from linkwalk.runtime.ragged import Ragged, maxima

FILE = "calibration.json"
_CARRIED = {
    "substituted": described.SUBSTITUTED,
    "slip_of_two_words": described.SLIP_BOTH_ENGLISH,
    "cut_to_a_word": described.CUT_ENGLISH,
    "swaps": described.SWAPS,
    "rival_forms": described.RIVAL_FORMS,
    "rival_numbers": described.RIVAL_NUMBERS,
    "rival_weight": described.RIVAL_WEIGHT,
}


@cache
def shipped_calibration() -> Network:
    """Return the network that `workshop.calibration` fits. Its output adds to the ranker's log odds."""
    return Network.from_stored(json.loads((files("linkwalk.matching") / FILE).read_bytes()), 1)


def calibration_inputs(
    index: NameIndex,
    contrasts: Contrasts,
    asked: Asked,
    spellings: Spellings,
    pairs: Pairs,
    description: tuple[Floats, ShortInts],
    outputs: Floats,
) -> tuple[Inputs, Floats]:
    """Return what the network sees of each pair, and the log odds that it adds to.

    The ranker has never learned from equal names, so its `outputs` say nothing of those.
    """
    texts, rows = pairs
    features, differences = description
    equal = are_equal(spellings.normalised, texts, index.spellings.normalised, rows)
    respelt = are_equal(spellings.spaced, texts, index.spellings.spaced, rows) & ~equal
    odds, agreement = outputs * ~equal
    of_query, of_name = contrasts.of(differences)
    words = Ragged(spellings.word_offsets, index.rarities(spellings.words[:, KEY]))
    rarest = maxima(words.owners, words.values, len(words))
    heard = sounds_of(spellings, texts)
    listed = sounds_of(index.spellings, rows)
    sound_alike = (heard.keys == listed.keys) & ~equal & ~respelt
    same_words = np.minimum(*features[:, described.EXACT_SHARES].T) > 0.999
    has_comma = _have_comma(spellings, texts) != _have_comma(index.spellings, rows)
    is_part = asked.places > 0
    of_texts = {
        "part": is_part,
        "part_place": asked.places,
        "part_rarest": is_part * rarest,
        "part_words": is_part * np.log1p(words.sizes),
        "part_share": is_part
        * words.sizes
        / np.maximum(words.sizes[asked.queries.searchsorted(asked.queries)], 1),
        "parts": np.log(np.bincount(asked.queries)[asked.queries]),
    }
    columns = {
        "one": 1.0,
        "odds": odds.clip(-12, 12) / 4,
        "agreement": agreement.clip(-6, 6) / 2,
        "equal": 3 * equal,
        "respelt": 3 * respelt,
        "same_words": 2 * same_words * ~equal,
        "turned": 3 * same_words * has_comma * (features[:, described.SWAPS] > 0),
        "query_contrast": 2 * of_query,
        "name_contrast": 2 * of_name,
        "both_contrast": 2 * np.minimum(of_query, of_name),
        "sound_alike": 2 * sound_alike,
        "sounds": sound_alike * np.log1p(heard.counts),
        "sound_alike_odds": sound_alike * odds.clip(-24, 0) / 4,
        "but_for_a_title": 3 * sound_alike * (heard.titled != listed.titled),
        "two_titles": 3 * sound_alike * (heard.titled & listed.titled),
        "other_sex": 3 * (heard.sexes * listed.sexes < 0),
        "short_list": 1 / np.log(index.size + 2),
        **{name: np.minimum(features[:, place], 2) for name, place in _CARRIED.items()},
        **{name: values[texts] for name, values in of_texts.items()},
    }
    return inputs_of(columns, len(rows)), odds


def _have_comma(names: Spellings, rows: Ints) -> Flags:
    """Return whether each name has a word after a comma."""
    words = Ragged(names.word_offsets, names.words).take(rows)
    return np.asarray(words.totals(words.values[:, TRAITS] & AFTER_COMMA) > 0)


def chances(queries: Ints, owners: Ints, odds: Doubles) -> Doubles:
    """Return each pair's share of a softmax over its query's names and "no name", whose log odds are 0.

    A name counts by its best alias. Namesakes, which score just the same, count as one, and make a tie.
    """
    raised = np.exp(odds.clip(-30, 30))
    keys, names = np.unique(queries << 32 | owners, return_inverse=True)
    best = maxima(names, raised, len(keys))
    distinct = np.unique(keys >> 32 << 32 | best.view(np.int32))
    totals = np.bincount(distinct >> 32, distinct.astype(np.int32).view(np.float32))
    return np.asarray(np.minimum(raised / (1 + totals[queries]), 1))


def in_rankers_order(queries: Ints, inputs: Inputs, odds: Doubles, calibrated: Doubles) -> Doubles:
    """Return what sorts each query's names. The ranker sorts better, where it has a say.

    It has none on equal names, nor between a query and its parts. So the names that it judged move as one, until the
    best of them stands where the calibration puts the best.
    """
    judged = ~inputs.values[:, [inputs.names.index(name) for name in ("part", "equal")]].any(axis=1)
    best = np.full((2, queries.max(initial=0) + 1), -1e9)
    for outputs, values in zip(best, (odds, calibrated), strict=True):
        np.maximum.at(outputs, queries[judged], values[judged])
    return np.where(judged, odds + (best[1] - best[0])[queries], calibrated)
