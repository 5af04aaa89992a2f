"""How likely a slot's winner is to be right, given that the right entity may be in no candidate list."""

from collections.abc import Mapping
from math import exp, log

from linkwalk import english
from linkwalk.candidates.slots import Slot
from linkwalk.ranking.contest import Entrant, Features, weigh

COREFERENCE = ("same", "last_words", "first_words", "acronym")


def evidence(slot: Slot, winner: Entrant, share: float, coherence: float) -> Features:
    """`share` is the winner's part of the softmax. A lone candidate has all of it, and still needs the rest."""
    found, features = winner.found, winner.features
    inherited = max(features.get(how, 0.0) for how in COREFERENCE)
    named = bool(found.routes or found.anchor_count)
    odds = min(max(share, 0.02), 0.995)
    result: Features = {
        "bias": 1,
        "log_odds": log(odds / (1 - odds)) / 3,
        "coherence": min(coherence, 2.0),
        "inherited": inherited,
        "pagerank": features.get("pagerank", 0.0),
        "anchored": float(found.anchor_count > 0),
        "type_clashes": features.get("type_clashes", 0.0),
    }
    if named:
        result["exact"] = features.get("exact", 0.0)
        result["own_name"] = max(features.get(route, 0.0) for route in ("title", "redirect"))
        result["several_words"] = float(" " in english.bare(slot.name))
        result["qualified"] = features.get("qualified_title", 0.0)
    else:
        result["unnamed"] = 1 - inherited
        result["unnamed_similarity"] = (1 - inherited) * found.similarity
        result["missing_words"] = (1 - inherited) * features.get("missing_words", 0.0)
    result["unseen_words"] = (1 - features["title_in_text"]) if "title_in_text" in features else 0.0
    return result


def confidence(features: Features, calibration: Mapping[str, float]) -> float:
    return 1 / (1 + exp(-min(max(weigh(features, calibration), -30), 30)))
