"""How a page with the very name, or a form of it, leads to the entity."""

from linkwalk.kb import schema
from linkwalk.linking.candidates.candidates import NAMED, ROUTES
from linkwalk.linking.features.table import Features, FeatureTable
from linkwalk.text.writing import IN_CAPITALS

STEEPNESS = 4  # a name that is half alike is hardly alike; set by hand


def routes(table: FeatureTable) -> Features:
    """Describe the ways in which the entity was reached, and whether a rival has a better one."""
    found = table.candidates
    by = {name: found.by(name) for name in ROUTES if name != "inherited"}
    qualified = table.has(schema.QUALIFIED)
    lower_case = table.batch.groups.lower_case[table.groups]
    capitals = table.batch.groups.capitals[table.groups]
    page_in_capitals = table.kb.pages.written(found.pages) & IN_CAPITALS > 0
    exact = by["title"] | by["redirect"]
    in_region = by["in_region"] | by["with_qualifier"]
    return {
        **by,
        "outnamed": ~exact & (table.best(exact) > 0),
        "other_region": ~in_region & (table.best(in_region) > 0),
        "longer": by["longer"] & (found.routes & NAMED == 0),
        "similarity": found.similarity**STEEPNESS,
        "title": by["title"] & ~qualified,
        "qualified_title": by["title"] & qualified,
        "listed": by["listed"] & ~by["redirect"],
        "stemmed": by["stemmed"] & (found.routes & ~(ROUTES["stemmed"] | ROUTES["typo"]) == 0),
        "same_spelling": table.kb.entities.spelling(table.entities)
        == table.batch.names.spellings[table.names],
        "lower_case_named": lower_case & ~table.has(schema.LOWER_CASE),
        "capitals_differ": capitals & by["title"] & ~page_in_capitals,
    }


def looseness(table: FeatureTable) -> Features:
    """Fame says little about an entity that the name only resembles."""
    loose = table.trust() < 1
    return {
        "loose_similarity": loose * table.candidates.similarity,
        "loose_pagerank": loose * table["pagerank"],
    }
