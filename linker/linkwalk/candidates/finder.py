"""Turns slots into candidates: look up, keep the best K, and propagate by equation 2."""

from collections.abc import Sequence

import numpy as np

from linkwalk.candidates.candidates import ROUTES, Candidates, joined, plain_candidates
from linkwalk.candidates.lookup import ANCHORED, Matches, look_up
from linkwalk.candidates.similarity import Similarity, compare
from linkwalk.candidates.slots import Slot
from linkwalk.candidates.words import WordQuery
from linkwalk.runtime.clock import Clock
from linkwalk.store.extract import tables
from linkwalk.store.extract.tables import Extract
from linkwalk.store.snapshot import Snapshot
from linkwalk.text.encoder import encoder_of, unit
from linkwalk.types.arrays import Flags, Floats, Ints
from linkwalk.types.options import Lookup
from linkwalk.types.ragged import ranked, run_starts

BATCH_PAGES = 10_000  # slots × K. The deadline is looked at between batches.
LISTED = 300  # entities that are kept of one slot, however long its disambiguation pages


def find_candidates(
    snapshot: Snapshot, slots: Sequence[Slot], limit: int, similarity: Similarity, clock: Clock
) -> Candidates:
    """`limit` is K. A fixed slot has its entity alone."""
    with clock.stage("extract"):
        extract = snapshot.extract
    fixed = np.array([(n, slot.entity) for n, slot in enumerate(slots) if slot.fixed], np.int64).reshape(
        -1, 2
    )
    parts = [plain_candidates(fixed[:, 0], fixed[:, 1], extract.own_pages(fixed[:, 1]), similarity=1)]
    asked = np.array([n for n, slot in enumerate(slots) if slot.name and not slot.fixed], np.int64)
    size = BATCH_PAGES // max(limit, 50)
    for start in range(0, len(asked), size):
        numbers = asked[start : start + size]
        found = _find(snapshot, [slots[n] for n in numbers.tolist()], limit, similarity, clock)
        parts.append(found._replace(slots=numbers[found.slots]))
    return joined(parts)


def of_slots_types(extract: Extract, slots: Sequence[Slot], candidates: Candidates) -> Flags:
    """Whether each candidate has the type that its slot asks for, if it asks for one."""
    kept = np.ones(len(candidates.slots), np.bool_)
    for name in {slot.type for slot in slots if slot.type}:
        rows = np.array([slot.type == name for slot in slots])[candidates.slots].nonzero()[0]
        kept[rows] = extract.of_type(candidates.entities[rows], [name])
    return kept


def _find(
    snapshot: Snapshot, slots: Sequence[Slot], limit: int, similarity: Similarity, clock: Clock
) -> Candidates:
    extract, names, as_published = (
        snapshot.extract,
        [slot.name for slot in slots],
        slots[0].lookup == Lookup.GRAMS,
    )
    with clock.stage("lookup"):
        words, meanings = WordQuery(extract, list(map(extract.language.bare, names))), None
        if snapshot.generation.encoded_names and not as_published:
            meanings = encoder_of(snapshot.generation.encoder).encode(names)
        matches = _distinct(look_up(snapshot, slots, words, meanings, limit))
        pages = _compared(extract, matches, names, words, meanings, similarity)
    with clock.stage("propagation"):
        found = _propagated(extract, pages, pages.similarity if as_published else _closeness(pages), limit)
        # Equation 2: an entity is as similar as the best of its own name and the pages that lead to it.
        rows = (
            (found.similarity < 1) & (extract.pages.column("kind", found.pages) != tables.ENTITY)
        ).nonzero()[0]
        own = extract.pages.lists("name", extract.own_pages(found.entities[rows]))
        found.similarity[rows] = np.maximum(
            found.similarity[rows], compare(similarity, names, found.slots[rows], own)
        )
        if as_published or len(found.slots) <= LISTED:
            return found
        fame = np.log(extract.entities.column("pagerank", found.entities))
        order, places = ranked(found.slots, 100 * (found.similarity + found.share) + fame)
        return found.take(np.sort(order[places < max(LISTED, limit)]))


def _distinct(matches: Matches) -> Matches:
    keys = matches.slots << 32 | matches.pages
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    routes = np.bitwise_or.reduceat(matches.routes[order], starts)
    return Matches(matches.slots[order[starts]], matches.pages[order[starts]], routes)


def _compared(
    extract: Extract,
    matches: Matches,
    names: Sequence[str],
    words: WordQuery,
    meanings: Floats | None,
    similarity: Similarity,
) -> Candidates:
    """Pages, in the columns of candidates. An anchor's text says nothing of how like its entity's name is."""
    slots, pages, routes = matches
    named, zeros = routes != ANCHORED, np.zeros(len(pages), np.float32)
    scores = compare(similarity, names, slots, extract.pages.lists("name", pages)) * named
    covered, covering = (
        np.maximum(part * named, routes & ROUTES["typo"] > 0) for part in words.coverage(slots, pages)
    )
    meaning = zeros
    if meanings is not None:
        meaning = np.einsum("ij,ij->i", unit(extract.pages.column("meaning", pages)), meanings[slots]) * named
    return Candidates(slots, pages, pages, routes, scores, covered, covering, meaning, zeros, zeros)


def _closeness(pages: Candidates) -> Floats:
    return np.asarray(pages.similarity + pages.covered * pages.covering + pages.meaning)


def _propagated(extract: Extract, pages: Candidates, closeness: Floats, limit: int) -> Candidates:
    """Each entity takes the routes of all the pages that lead to it, and the scores of the closest."""
    behind = extract.pages.lists("entities", pages.pages)
    sources: Ints = behind.owners
    entities, uses = extract.entities.rows_of(behind.values), np.zeros(len(sources), np.float32)
    anchored = (pages.routes[sources] & ANCHORED > 0).nonzero()[0]
    uses[anchored] = extract.pages.lists("counts", pages.pages[pages.routes & ANCHORED > 0]).values
    order, places = ranked(sources[anchored], uses[anchored])
    entities[anchored[order[places >= limit]]] = -1
    routes = pages.routes[sources] & ~ANCHORED
    # A redirect to a list of several entities lists them too, and a list of one is as good as a redirect.
    pointing = routes & (ROUTES["redirect"] | ROUTES["listed"]) > 0
    routes[pointing] &= ~(ROUTES["redirect"] | ROUTES["listed"])
    routes[pointing] |= np.where(behind.sizes[sources[pointing]] > 1, ROUTES["listed"], ROUTES["redirect"])

    keys = pages.slots[sources] << 32 | entities
    order = np.lexsort((-closeness[sources] - (routes & ROUTES["title"]), keys))
    order = order[entities[order] >= 0]
    starts = run_starts(keys[order])
    found = pages.take(sources[order[starts]])
    totals = np.maximum(extract.pages.column("uses", pages.pages), 1)[sources]
    return found._replace(
        entities=entities[order[starts]],
        pages=np.where(found.routes == ANCHORED, extract.own_pages(entities[order[starts]]), found.pages),
        routes=np.bitwise_or.reduceat(routes[order], starts),
        similarity=np.maximum.reduceat(pages.similarity[sources[order]], starts),
        meaning=np.maximum.reduceat(pages.meaning[sources[order]], starts),
        uses=np.maximum.reduceat(uses[order], starts),
        share=np.maximum.reduceat((uses / totals)[order], starts).astype(np.float32),
    )
