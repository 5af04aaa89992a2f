"""Turns groups into candidates: look up, keep the best K, and propagate by equation 2."""

from collections.abc import Callable, Sequence

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.linking.candidates.candidates import ROUTES, Candidates, joined, own_pages, plain_candidates
from linkwalk.linking.candidates.lookup import ANCHORED, OTHER_FORM, Matches, look_up, routed
from linkwalk.linking.candidates.queries import Queries, queries_of
from linkwalk.linking.candidates.similarity import Similarity, compare
from linkwalk.linking.candidates.words import WordQuery
from linkwalk.linking.mentions.tables import IGNORED, Batch
from linkwalk.runtime.arrays import Array, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Ragged, best_of, ranked, run_starts
from linkwalk.text.encoder import encoder_of, unit

BATCH_PAGES = 25_000  # queries × K. The deadline is looked at between so many.
LISTED = 300  # entities that are kept of one group, however long its disambiguation pages
_TITLE, _REDIRECT, _LISTED = ROUTES["title"], ROUTES["redirect"], ROUTES["listed"]

# Finds the candidates of some queries, with the K pages and the similarity that it is given.
Finder = Callable[[KnowledgeBase, Queries, int, Similarity], Candidates]


def find_candidates(
    kb: KnowledgeBase,
    batch: Batch,
    find: Finder,
    limit: int,
    similarity: Similarity,
    checkpoint: Callable[[], object],
) -> Candidates:
    """Find every group's candidates, calling `checkpoint` now and then. A fixed group has its entity alone."""
    groups = batch.groups
    fixed = groups.fixed.nonzero()[0]
    entities = groups.entities[fixed]
    settled = plain_candidates(fixed, entities, own_pages(kb, entities), similarity=1)
    has_name = batch.names.letters[groups.names] > 0
    asking = (has_name & ~groups.fixed & (groups.rules != IGNORED)).nonzero()[0]
    if not len(asking):
        return settled
    queries, query_of = queries_of(kb, batch, asking)
    size = BATCH_PAGES // max(limit, 50)
    parts = []
    for start in range(0, len(queries.names), size):
        checkpoint()
        found = find(kb, queries.take(slice(start, start + size)), limit, similarity)
        parts.append(found._replace(groups=found.groups + start))
    found = joined(parts)
    rows = Ragged.grouped(found.groups, np.arange(len(found.groups)), len(queries.names)).take(query_of)
    return joined([settled, found.take(rows.values)._replace(groups=asking[rows.owners])])


def by_grams(kb: KnowledgeBase, queries: Queries, limit: int, similarity: Similarity) -> Candidates:
    """Find candidates as the paper does, from the pages that share the most 2- and 3-grams with each name."""
    names = queries.names.tolist()
    hits = kb.sharing_grams(names, limit)
    matches = _distinct(routed(hits.owners, hits.values, 0))
    pages = _compared(kb, matches, names, WordQuery(kb, queries.bare.tolist()), None, similarity)
    return _with_own_names(kb, _propagated(kb, pages, pages.similarity, limit), names, similarity)


def by_names(kb: KnowledgeBase, queries: Queries, limit: int, similarity: Similarity) -> Candidates:
    """Find candidates by each name, its other forms, its words and its anchors."""
    names = queries.names.tolist()
    words = WordQuery(kb, queries.bare.tolist())
    meanings = _meanings(kb, names)
    matches = _distinct(look_up(kb, queries, words, meanings, limit))
    pages = _compared(kb, matches, names, words, meanings, similarity)
    found = _with_own_names(kb, _propagated(kb, pages, _closeness(pages), limit), names, similarity)
    if np.bincount(found.groups).max(initial=0) <= max(LISTED, limit):
        return found
    prior = np.log(kb.entities.pagerank(found.entities))
    best = best_of(found.groups, 100 * (found.similarity + found.share) + prior, max(LISTED, limit))
    return found.take(np.sort(best))


def as_candidates(
    kb: KnowledgeBase, batch: Batch, groups: Ints, entities: Ints, similarity: Similarity
) -> Candidates:
    """Return some more entities as candidates of their groups, each compared by its own name."""
    asking, owners = np.unique(groups, return_inverse=True)
    rows = batch.groups.names[asking]
    names = batch.names.normalised[rows].tolist()
    words = WordQuery(kb, batch.names.bare[rows].tolist())
    matches = routed(owners, own_pages(kb, entities), 0)
    found = _compared(kb, matches, names, words, _meanings(kb, names), similarity)
    return found._replace(groups=groups, entities=entities)


def _meanings(kb: KnowledgeBase, names: Sequence[str]) -> Floats | None:
    """Return a unit vector for each name where there are terms: the text encoder's, or else that of its words."""
    about = kb.about
    if about.encoder and about.encoded_names:
        return encoder_of(about.encoder).encode(names)
    if about.word_vectors and about.holds.has_terms:
        return unit(about.word_vectors.of_texts(about.language.read(names)))
    return None


def _with_own_names(
    kb: KnowledgeBase, found: Candidates, names: Sequence[str], similarity: Similarity
) -> Candidates:
    """Apply equation 2: an entity is as similar as the best of its own name and the pages that lead to it."""
    rows = ((found.similarity < 1) & (kb.pages.kind(found.pages) != schema.ENTITY)).nonzero()[0]
    own = kb.pages.packed_name(own_pages(kb, found.entities[rows]))
    best = found.similarity.copy()
    best[rows] = np.maximum(best[rows], compare(similarity, names, found.groups[rows], own))
    return found._replace(similarity=best)


def _distinct(matches: Matches) -> Matches:
    keys = matches.groups << 32 | matches.pages
    order = np.argsort(keys)
    starts = run_starts(keys[order])
    routes = np.bitwise_or.reduceat(matches.routes[order], starts)
    return Matches(matches.groups[order[starts]], matches.pages[order[starts]], routes)


def _compared(
    kb: KnowledgeBase,
    matches: Matches,
    names: Sequence[str],
    words: WordQuery,
    meanings: Floats | None,
    similarity: Similarity,
) -> Candidates:
    """Pages, in the columns of candidates. An anchor's text says nothing of how like its entity's name is."""
    groups, pages, routes = matches
    named = routes & ANCHORED == 0
    zeros = np.zeros(len(pages), np.float32)
    scores = compare(similarity, names, groups, kb.pages.packed_name(pages)) * named
    covered, covering = (
        np.maximum(part * named, routes & ROUTES["typo"] > 0) for part in words.coverage(groups, pages)
    )
    meaning = zeros
    if meanings is not None:
        stored = kb.pages.meaning if kb.about.encoded_names else kb.pages.name_vector
        meaning = np.einsum("ij,ij->i", unit(stored(pages)), meanings[groups]) * named
    return Candidates(groups, pages, pages, routes, scores, covered, covering, meaning, zeros, zeros, zeros)


def _closeness(pages: Candidates) -> Floats:
    return np.asarray(pages.similarity + pages.covered * pages.covering + pages.meaning)


def _propagated(kb: KnowledgeBase, pages: Candidates, closeness: Floats, limit: int) -> Candidates:
    """Turn pages into the entities that they lead to.

    Each entity takes the routes of all the pages that lead to it, and the scores of the closest.
    """
    behind = kb.pages.entities(pages.pages)
    is_anchor = pages.routes & ANCHORED > 0
    entities = kb.entities.rows_of(behind.values)
    uses = np.zeros(len(entities), np.float32)
    if is_anchor.any():
        anchored = is_anchor[behind.owners].nonzero()[0]
        uses[anchored] = kb.pages.counts(pages.pages[is_anchor]).values
        order, places = ranked(behind.owners[anchored], uses[anchored])
        entities[anchored[order[places >= limit]]] = -1
    keys = pages.groups[behind.owners] << 32 | entities
    order = np.argsort(keys, kind="stable")
    numbers, scores = _merged(
        pages, closeness, behind.starts, behind.owners, order, keys, uses, kb.pages.uses(pages.pages)
    )
    found = Candidates(*numbers, *scores)
    unnamed = (found.pages < 0).nonzero()[0]
    found.pages[unnamed] = own_pages(kb, found.entities[unnamed])
    return found


@kernel
def _merged(
    pages: Candidates,
    closeness: Floats,
    starts: Ints,
    sources: Ints,
    order: Ints,
    keys: Ints,
    uses: Floats,
    all_uses: Array,
) -> tuple[Ints, Floats]:
    """Return the columns of a candidate for each key of a group and an entity. An anchor gives the page -1."""
    count, last = 0, -1
    for way in order:
        count += keys[way] != last and keys[way] >= 0
        last = keys[way]
    numbers, scores = np.zeros((4, count), np.int64), np.zeros((7, count), np.float32)
    groups, entities, closest, routes = numbers[0], numbers[1], numbers[2], numbers[3]
    similarity, covered, covering, meaning = scores[0], scores[1], scores[2], scores[3]
    own_uses, share, other_form_share = scores[4], scores[5], scores[6]
    row, last, best = -1, -1, np.float32(0)
    for way in order:
        if keys[way] < 0:
            continue
        source, is_first = sources[way], keys[way] != last
        row, last = row + is_first, keys[way]
        route = pages.routes[source] & ~(ANCHORED | OTHER_FORM)
        # A redirect to a list lists its entities, and a list of one redirects.
        if route & (_REDIRECT | _LISTED):
            is_list = starts[source + 1] - starts[source] > 1
            route = route & ~(_REDIRECT | _LISTED) | (_LISTED if is_list else _REDIRECT)
        groups[row], entities[row] = last >> 32, last & 0xFFFFFFFF
        routes[row] |= route
        similarity[row] = max(similarity[row], pages.similarity[source])
        meaning[row] = pages.meaning[source] if is_first else max(meaning[row], pages.meaning[source])
        if is_first or closeness[source] + (route & _TITLE) > best:
            best = closeness[source] + (route & _TITLE)
            closest[row] = -1 if pages.routes[source] & ANCHORED else pages.pages[source]
            covered[row], covering[row] = pages.covered[source], pages.covering[source]
        if pages.routes[source] & OTHER_FORM:
            other_form_share[row] = max(other_form_share[row], uses[way] / max(all_uses[source], 1))
        else:
            own_uses[row] = max(own_uses[row], uses[way])
            share[row] = max(share[row], uses[way] / max(all_uses[source], 1))
    return numbers, scores
