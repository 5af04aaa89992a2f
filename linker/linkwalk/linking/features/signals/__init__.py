"""The signals of the local score. To add one, write its file, list it here and refit."""

from enum import Enum
from typing import NamedTuple

from linkwalk.linking.features.signals import (
    cells,
    descriptions,
    edges,
    forms,
    kinds,
    meaning,
    names,
    neighbours,
    persons,
    prior,
    profiles,
    references,
    routes,
    titles,
    topics,
    wording,
)  # fmt: skip
from linkwalk.linking.features.table import Signal

NAME, PRIOR, TEXT, OTHERS = (
    "The name matches", "How well known it is", "The words around it", "The other names in the text",
)  # fmt: skip


class Stage(Enum):
    """When a signal runs: on every candidate, on those again once they are related, or on the shortlist alone."""

    NAMES, GRAPH, SHORTLIST = range(3)


class Listed(NamedTuple):
    """A signal, with the words that an explanation puts it in."""

    signal: Signal
    reason: str
    stage: Stage = Stage.NAMES


# In the order that they run. A signal may read the features and scores of those before it.
SIGNALS = {
    "routes": Listed(routes.routes, NAME),
    "names": Listed(names.names, NAME),
    "wording": Listed(wording.wording, NAME),
    "prior": Listed(prior.prior, PRIOR),
    "titles": Listed(titles.titles, TEXT),
    "cells": Listed(cells.cells, TEXT),
    "references": Listed(references.references, OTHERS),
    "looseness": Listed(routes.looseness, NAME),
    "first_messages": Listed(edges.first_messages, OTHERS, Stage.GRAPH),
    "forms": Listed(forms.forms, NAME, Stage.SHORTLIST),
    "persons": Listed(persons.persons, TEXT, Stage.SHORTLIST),
    "descriptions": Listed(descriptions.descriptions, TEXT, Stage.SHORTLIST),
    "profiles": Listed(profiles.profiles, TEXT, Stage.SHORTLIST),
    "kinds": Listed(kinds.kinds, TEXT, Stage.SHORTLIST),
    "meaning": Listed(meaning.meaning, TEXT, Stage.SHORTLIST),
    "second_messages": Listed(edges.second_messages, OTHERS, Stage.SHORTLIST),
    "topics": Listed(topics.topics, OTHERS, Stage.SHORTLIST),
    "neighbours": Listed(neighbours.neighbours, OTHERS, Stage.SHORTLIST),
    "shared_words": Listed(neighbours.shared_words, OTHERS, Stage.SHORTLIST),
}
