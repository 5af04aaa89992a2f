"""What the document's other names say of a slot: it may be short for one, and is seldom a second name for one."""

import numpy as np

from linkwalk.candidates.candidates import ROUTES, Candidates, joined, plain_candidates
from linkwalk.ranking.context import Context
from linkwalk.ranking.coreference import SURNAME, WAYS
from linkwalk.ranking.view import Features, View
from linkwalk.store.extract.tables import Extract
from linkwalk.types.arrays import Ints
from linkwalk.types.ragged import Ragged, among, maxima, ranked

INHERITED = 4  # candidates that a short name takes from each longer one
DOUBT = 4  # the power of a loose match's trust; a name that is only alike hands little down. Set by hand.


def with_inherited(extract: Extract, context: Context, found: Candidates) -> Candidates:
    """Adds to each short name the likeliest candidates of those that it may stand for."""
    if not len(context.antecedents.short):
        return found
    rows, pairs = _of_antecedents(context, found)
    fame = np.log(extract.entities.column("pagerank", found.entities[rows])) / 20
    order, places = ranked(pairs, found.named[rows] + found.similarity[rows] + found.share[rows] + fame)
    rows, pairs = rows[order[places < INHERITED]], pairs[order[places < INHERITED]]
    keys, firsts = np.unique(context.antecedents.short[pairs] << 32 | found.entities[rows], return_index=True)
    new = ~among(keys, np.sort(found.slots << 32 | found.entities))
    rows = rows[firsts[new]]
    return joined(
        [
            found,
            plain_candidates(keys[new] >> 32, found.entities[rows], found.pages[rows], ROUTES["inherited"]),
        ]
    )


def references(view: View) -> Features:
    found, context = view.candidates, view.context
    short, long, ways = context.antecedents
    handed = np.zeros((len(WAYS), len(view)), np.float32)
    stranger = np.zeros(len(context.slots), np.bool_)
    if len(short):
        rows, pairs = _of_antecedents(context, found)
        keys = found.slots << 32 | found.entities
        order = np.argsort(keys)
        wanted = short[pairs] << 32 | found.entities[rows]
        heirs = order.take(keys.searchsorted(wanted, sorter=order), mode="clip")
        trust = np.where(context.column("fixed")[found.slots], 1, view.trust())
        values = (view.shares() * trust**DOUBT)[rows] * (keys[heirs] == wanted)
        np.maximum.at(handed, (ways[pairs], heirs), values)
        known = (
            maxima(found.slots, found.named, len(stranger))
            + context.column("fixed")
            + context.column("bystander")
        )
        stranger[short[(ways == SURNAME) & (known[long] == 0)]] = True
    return dict(zip(WAYS, handed, strict=True)) | {
        "only_inherited": found.by("inherited") * handed.max(axis=0),
        "not_its_name": found.by("inherited") * (1 - handed.max(axis=0)),
        "stranger": stranger[found.slots],  # the same for all of a slot, so it lowers only the confidence
    }


def rivals(view: View) -> Features:
    """`taken`: another slot has the entity under its own name, as "United States" has beside "Washington"."""
    found = view.candidates
    own = (
        found.by("title")
        | found.by("redirect")
        | (view["initials"] + view["same_bare"] + view["ends_title"] > 0)
    )
    _, entities = np.unique(found.entities, return_inverse=True)
    claims = maxima(entities, view.shares() * own * view.context.voices[found.slots], len(view))
    related = (
        own
        | (np.max([view[way] for way in WAYS], axis=0) > 0)
        | (view["starts_title"] + view["homeland"] > 0)
    )
    return {"taken": claims[entities] * ~related, "claimed": claims[entities] * (related & ~own)}


def _of_antecedents(context: Context, found: Candidates) -> tuple[Ints, Ints]:
    """The candidates of each pair's longer name, and the pair."""
    rows = Ragged.grouped(found.slots, np.arange(len(found.slots)), len(context.slots)).take(
        context.antecedents.long
    )
    return rows.values, rows.owners
