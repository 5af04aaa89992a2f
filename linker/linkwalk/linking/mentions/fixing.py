"""Applies what is settled before linking: the entities and types that the caller gave, and the user's corrections."""

from dataclasses import replace
from functools import partial

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.corrections import Corrections
from linkwalk.kb.type_names import type_named
from linkwalk.linking.mentions.tables import IGNORED, NONE, PINNED, UNRULED, Batch, Groups
from linkwalk.runtime.ragged import distinct, numbered, paired
from linkwalk.text.names import normalise
from linkwalk_client.errors import InvalidInput


def with_fixed_entities(kb: KnowledgeBase, batch: Batch) -> Batch:
    """Return the batch with its groups' types, entities and rules in the knowledge base's own terms."""
    groups = _resolved(kb, batch)
    if kb.corrections.pinned or kb.corrections.ignored:
        groups = _corrected(kb, batch, groups)
    return replace(batch, groups=groups)


def _resolved(kb: KnowledgeBase, batch: Batch) -> Groups:
    groups = batch.groups
    uris = batch.mentions.uris[groups.firsts]
    entities, types = groups.entities.copy(), groups.types.copy()
    if len(fixed := uris.nonzero()[0]):
        asked, places = distinct(uris[fixed].tolist())
        entities[fixed] = kb.entities_at(asked)[places]
        types[fixed] = None
        for group in fixed[(entities[fixed] == NONE) & ~groups.is_context[fixed]]:
            raise InvalidInput(
                f"{_field(batch, group)}.entity: {uris[group][:200]!r} is no entity of {kb.about.name!r}"
            )
    if len(typed := types.nonzero()[0]):
        asked, places = distinct(types[typed].tolist())
        fields = [f"{_field(batch, group)}.type" for group in typed[numbered(places)[0]]]
        types[typed] = np.array(list(map(type_named, asked, [kb] * len(asked), fields)), object)[places]
    return groups._replace(entities=entities, types=types)


def _field(batch: Batch, group: int) -> str:
    """Return where in its request a group's first mention is."""
    piece = batch.pieces[batch.groups.pieces[group]]
    return f"mentions[{piece.places[batch.mentions.sources[batch.groups.firsts[group]]]}]"


def _corrected(kb: KnowledgeBase, batch: Batch, groups: Groups) -> Groups:
    """Look each distinct name up among the rules."""
    names = batch.names
    firsts, numbers = numbered(paired(paired(groups.names, groups.written), groups.lower_case))
    rows = groups.names[firsts]
    ruled_names = kb.corrections.ruled_names(names.normalised[rows].tolist(), kb.pages)
    columns = names.texts[groups.written[firsts]], names.texts[rows], names.normalised[rows], ruled_names
    found = list(map(partial(_rule_for, kb.corrections), *columns, groups.lower_case[firsts]))
    rules, entities = np.array(found, np.int64).reshape(-1, 2)[numbers].T
    rules = np.where(groups.fixed, UNRULED, rules)
    types = groups.types.copy()
    types[rules == PINNED] = None
    return groups._replace(
        rules=rules, entities=np.where(groups.fixed, groups.entities, entities), types=types
    )


def _rule_for(
    corrections: Corrections, written: str, text: str, name: str, ruled: str, lower_case: bool
) -> tuple[int, int]:
    """Return the kind and the entity of a name's own rule, or else of that for `ruled`, of which it is a form."""
    for forms in ([normalise(written), normalise(text), name], [ruled]):
        if not corrections.ignored.isdisjoint(filter(None, forms)):
            return IGNORED, NONE
        pinned = [corrections.pinned[form] for form in forms if form in corrections.pinned]
        if pinned and corrections.covers(text, lower_case):
            return PINNED, pinned[0]
    return UNRULED, NONE
