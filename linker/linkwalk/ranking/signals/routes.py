"""How a page with the very name, or a form of it, leads to the entity."""

import numpy as np

from linkwalk.candidates.candidates import ROUTES
from linkwalk.ranking.view import Features, View
from linkwalk.store.extract import tables

STEEPNESS = 4  # a name that is half alike is hardly alike; set by hand


def routes(view: View) -> Features:
    found = view.candidates
    by = {name: found.by(name) for name in ROUTES if name != "inherited"}
    qualified, lower_case, capitals = (
        view.has(tables.QUALIFIED),
        view.slot("lower_case"),
        view.slot("capitals"),
    )
    spellings = np.array([tables.spelling_key(slot.text) for slot in view.context.slots])
    page_in_capitals = view.extract.pages.column("written", found.pages) == tables.IN_CAPITALS
    exact = by["title"] | by["redirect"]
    return by | {
        "outnamed": ~exact & (np.bincount(found.slots, exact)[found.slots] > 0),
        "similarity": found.similarity**STEEPNESS,
        "title": by["title"] & ~qualified,
        "qualified_title": by["title"] & qualified,
        "listed": by["listed"] & ~by["redirect"],
        "stemmed": by["stemmed"] & (found.routes & ~(ROUTES["stemmed"] | ROUTES["typo"]) == 0),
        "same_spelling": view.entity("spelling") == spellings[found.slots],
        "lower_case_named": lower_case & ~view.has(tables.LOWER_CASE),
        "lower_case_title": lower_case & by["title"] & ~qualified,
        "capitals_differ": capitals & by["title"] & ~page_in_capitals,
    }


def looseness(view: View) -> Features:
    """Fame says little about an entity that the name only resembles."""
    loose = view.trust() < 1
    return {
        "loose_similarity": loose * view.candidates.similarity,
        "loose_pagerank": loose * view["pagerank"],
        "loose_popularity": loose * view["popularity"],
    }
