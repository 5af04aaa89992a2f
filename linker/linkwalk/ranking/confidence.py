"""How likely a slot's winner is to be right, given that the right entity may be in no candidate list."""

from collections.abc import Mapping
from math import exp, log

from linkwalk.candidates.slots import Slot
from linkwalk.ranking.contest import Entrant, Features, weigh
from linkwalk.ranking.coreference import WAYS
from linkwalk.text import english


def evidence(slot: Slot, winner: Entrant, share: float, coherence: float) -> Features:
    """`share` is the winner's part of the softmax. A lone candidate has all of it, and still needs the rest."""
    found, features = winner.found, winner.features
    inherited = max(features.get(how, 0.0) for how in WAYS)
    odds = min(max(min(share, winner.trust), 0.02), 0.995)  # a loose match leads easily in a small graph
    result: Features = {
        "bias": 1,
        "log_odds": log(odds / (1 - odds)) / 3,
        "coherence": min(coherence, 2.0),
        "topic": features.get("topic", 0.0),
        "pagerank": features.get("pagerank", 0.0),
        "anchored": features.get("anchored", 0.0),
        "stranger": features.get("stranger", 0.0) * (1 - inherited),
        "inherited": inherited,
        "not_a_firm": features.get("not_a_firm", 0.0),
        "not_a_name": float(slot.mention.text.islower() or not slot.mention.text[0].isalpha()),
        "unseen_words": 1 - features.get("title_in_text", 1.0),
    }
    if found.routes or found.anchor_count:
        result["own_name"] = max(features.get(route, 0.0) for route in ("title", "redirect"))
        result["several_words"] = float(" " in english.bare(slot.name))
        result["qualified"] = features.get("qualified_title", 0.0)
    else:
        result["unnamed"] = 1 - inherited
        result["unnamed_similarity"] = (1 - inherited) * found.similarity**2
        result["missing_words"] = (1 - inherited) * features.get("missing_words", 0.0)
        result["unnamed_person"] = (1 - inherited) * (
            english.may_be_personal(slot.name) and slot.mention.text.istitle()
        )
    return result


def confidence(features: Features, calibration: Mapping[str, float]) -> float:
    return 1 / (1 + exp(-min(max(weigh(features, calibration), -30), 30)))
