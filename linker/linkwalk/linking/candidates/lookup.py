"""Finds the pages whose names are like a group's, by ever looser means."""

import re
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import UNLINKED_PAGERANK, Entities, Pages
from linkwalk.linking.candidates.candidates import NAMED, ROUTES, own_pages
from linkwalk.linking.candidates.queries import Queries
from linkwalk.linking.candidates.regions import towns_in_regions
from linkwalk.linking.candidates.short_names import BEST_KNOWN, longer_names
from linkwalk.linking.candidates.words import WordQuery
from linkwalk.linking.near_names import near_names
from linkwalk.linking.settings import Lookup
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.text import english
from linkwalk.text.names import normalise
from linkwalk.text.word_vectors import as_directions
from linkwalk.text.writing import SIGNS, in_latin_letters

NAMESAKES = 100  # pages with exactly the name are all worth a look, however small K is
FORM_PAGES = 10
CLOSEST_PAGES = 15
MOST_TYPO_LETTERS = 70
CLOSE = 0.75  # of the words on both sides; a page that is closer makes a loose search needless
_CLIPPED = re.compile(r"([A-Z]\.)?[A-Z][a-z]{1,4}\.")
ANCHORED, OTHER_FORM = 1 << 30, 1 << 29  # in the routes of an anchor text, until it is propagated
_BY_KIND = np.array([ROUTES[name] for name in ("title", "redirect", "related", "listed")])
_LISTABLE = ROUTES["bare"] | ROUTES["singular"] | ROUTES["demonym"]
_LETTERED, _RESPACED = ROUTES["lettered"], ROUTES["respaced"]
_WITH_QUALIFIER, _FORM_LISTED = ROUTES["with_qualifier"], ROUTES["form_listed"]


class Matches(NamedTuple):
    """Groups, and pages that they match."""

    groups: Ints
    pages: Ints
    routes: Ints


_NO_MATCHES = Matches(*np.zeros((3, 0), np.int64))


def look_up(
    kb: KnowledgeBase, queries: Queries, words: WordQuery, meanings: Floats | None, limit: int
) -> Matches:
    """Find the pages for each query, as hard as its level asks. A page may come more than once."""
    levels = queries.lookups
    exact = _by_name(kb, queries, max(limit, NAMESAKES))
    known, established = _standing(kb, exact, len(levels))
    typos = _one_letter_off(kb, queries, (levels >= Lookup.NEAR) & ~established)
    any_word = (levels >= Lookup.NEAR) & (~known | kb.about.holds.has_terms)
    worded = words.search(any_word, (levels >= Lookup.WORDS) & ~queries.is_short, limit)
    short = queries.is_short.nonzero()[0]
    which, longer = longer_names(kb, queries.bare[short].tolist(), min(BEST_KNOWN, limit))
    found = [
        exact,
        typos,
        routed(*worded, 0),
        routed(short[which], own_pages(kb, longer), ROUTES["longer"]),
        routed(*towns_in_regions(kb, queries), ROUTES["in_region"]),
        _clipped(kb, queries, levels >= Lookup.NEAR),
    ]
    far = (levels >= Lookup.LOOSE) & ~known & words.has_unseen
    far[typos.groups] = far[exact.groups[exact.routes & NAMED > 0]] = False
    if far.any():
        far[worded[0][np.minimum(*words.coverage(*worded)) > CLOSE]] = False
        asked = far.nonzero()[0]
        halves = kb.sharing_half(queries.names[asked].tolist(), limit)
        found.append(routed(asked[halves.owners], halves.values, 0))
    if meanings is not None:
        found.append(_by_meaning(kb, meanings, levels * ~known, limit))
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _by_meaning(kb: KnowledgeBase, meanings: Floats, levels: Ints, limit: int) -> Matches:
    """Find names that may share no word with a query. Word vectors have no index, so only given mentions ask."""
    is_encoded = kb.about.encoded_names
    asked = ((levels >= (Lookup.WORDS if is_encoded else Lookup.LOOSE)) & meanings.any(axis=1)).nonzero()[0]
    if not len(asked):
        return _NO_MATCHES
    if is_encoded:
        nearest = kb.nearest(meanings[asked], limit)
    else:
        nearest = kb.pages.closest(as_directions(meanings[asked]), min(limit, CLOSEST_PAGES))
    return routed(asked[nearest.owners], nearest.values, 0)


def _by_name(kb: KnowledgeBase, queries: Queries, limit: int) -> Matches:
    forms_of = partial(_forms, kb.about.language.is_english, kb.about.holds.has_terms)
    listed = list(
        map(forms_of, queries.texts, queries.names, queries.bare, queries.written, queries.qualifiers)
    )
    owners = np.arange(len(listed)).repeat(list(map(len, listed)))
    forms = np.fromiter(chain.from_iterable(map(dict.values, listed)), np.int64)
    spelled = kb.about.language.read(list(chain.from_iterable(listed)))
    which, pages = kb.pages.by_key(spelled.name_keys, np.where(forms & ~ROUTES["bare"], FORM_PAGES, limit))
    same_spacing = kb.pages.spacing(pages) == spelled.spacings[which]
    routes = _routes_of(forms[which], kb.pages.kind(pages), same_spacing)
    kept = routes.nonzero()[0]
    found = [Matches(owners[which[kept]], pages[kept], routes[kept])]

    plain = (forms == 0).nonzero()[0]
    bags = spelled.bags(spelled.roots if kb.about.holds.has_terms else spelled.stems)[plain]
    more, others = kb.pages.by_bag(bags, FORM_PAGES * (bags != 0))
    is_new = kb.pages.key(others) != spelled.name_keys[plain[more]]
    found.append(routed(more[is_new], others[is_new], ROUTES["stemmed"]))
    if len(kb.about.heads):
        headed, longer = kb.pages.by_bag((bags[:, None] + kb.about.heads).ravel(), FORM_PAGES)
        found.append(routed(headed // len(kb.about.heads), longer, ROUTES["headless"]))
    groups, pages, routes = map(np.concatenate, zip(*found, strict=True))
    # A page with another sign, as "(-)-limonene" has for "(+)-limonene", is only a loose match.
    agree = kb.pages.written(pages) & SIGNS == queries.signs[groups]
    return Matches(groups, pages, routes * (agree | (routes & ANCHORED > 0)))


@kernel
def _routes_of(forms: Ints, kinds: Array, same_spacing: Flags) -> Ints:
    """Return the route of each page that has the letters of some form of a name, or 0 if it is no match."""
    routes = np.zeros(len(forms), np.int64)
    for match, form in enumerate(forms):
        if not same_spacing[match]:
            if kinds[match] != schema.ANCHOR and form in (0, _LETTERED):
                routes[match] = form if form else _RESPACED
        elif kinds[match] == schema.ANCHOR:
            routes[match] = (ANCHORED | OTHER_FORM * (form & _LISTABLE != 0)) * (form != _WITH_QUALIFIER)
        elif kinds[match] == schema.LISTING and form & _LISTABLE:
            routes[match] = _FORM_LISTED
        else:
            routes[match] = form if form else _BY_KIND[kinds[match]]
    return routes


def _forms(
    is_english: bool, has_terms: bool, text: str, name: str, bare: str, written: str, qualifier: str
) -> dict[str, int]:
    """Return the spellings that a query is looked up by, each with its route. The name itself has none."""
    forms = {}
    if written != text:
        forms[normalise(written)] = ROUTES["short_form"]
    if qualifier:
        forms[f"{name} {normalise(qualifier)}"] = ROUTES["with_qualifier"]
    if has_terms and (lettered := in_latin_letters(text)) != text:
        forms[normalise(lettered)] = ROUTES["lettered"]
    if is_english:
        for spelling in english.demonym_roots(bare):
            forms[spelling] = ROUTES["demonym"]
        for spelling in english.singulars(bare):
            forms[spelling] = ROUTES["singular"]
        forms[bare] = ROUTES["bare"]
    forms[name] = 0
    return forms


def _standing(kb: KnowledgeBase, exact: Matches, count: int) -> tuple[Flags, Flags]:
    """Return whether a page has each name, and whether it is in use. A lone page with no links does not show that."""
    known, established = np.zeros((2, count), np.bool_)
    title = exact.routes == ROUTES["title"]
    pointing = exact.routes & (ROUTES["redirect"] | ROUTES["related"] | ROUTES["listed"]) > 0
    known[exact.groups[title | pointing]] = True
    linked = kb.pages.rank(exact.pages) > UNLINKED_PAGERANK * 1.001
    established[exact.groups[pointing | (title & linked)]] = True
    return known, established


def _one_letter_off(kb: KnowledgeBase, queries: Queries, is_asked: Flags) -> Matches:
    asked = is_asked.nonzero()[0]
    asked = asked[np.fromiter(map(len, queries.names[asked]), np.int64) < MOST_TYPO_LETTERS]
    if not len(asked):
        return _NO_MATCHES
    names = kb.about.language.read(queries.names[asked].tolist())
    is_doubted = np.ones(len(names), np.bool_)
    near = near_names(kb, names, names.firsts[:-1], names.firsts[1:], is_doubted)
    return routed(asked[near.phrases], near.pages, ROUTES["typo"])


def _clipped(kb: KnowledgeBase, queries: Queries, is_asked: Flags) -> Matches:
    """Find the pages that an abbreviated word may stand for.

    Only a well-known name is ever cut short, as in "Calif.", "Fla." and "W.Va.", so those are read through.
    """
    asked = [query for query in is_asked.nonzero()[0].tolist() if _CLIPPED.fullmatch(queries.texts[query])]
    if not asked:
        return _NO_MATCHES
    pages, names = _best_known(kb.pages, kb.entities)
    found = []
    for query in asked:
        parts = queries.texts[query].lower().split(".")[:-1]
        pattern = " ".join("[^ \\n]*?".join(part) + "[^ \\n]*" for part in parts)
        hits = re.finditer(f"^{pattern}$", names, re.MULTILINE)
        found += [(query, pages[names.count("\n", 0, hit.start())]) for hit in islice(hits, FORM_PAGES)]
    owners, clipped = np.array(found, np.int64).reshape(-1, 2).T
    return routed(owners, clipped, ROUTES["clipped"])


def _best_known(pages: Pages, entities: Entities) -> tuple[list[int], str]:
    """Return the pages of the best-known entities, and their names with one on each line."""
    rows = pages.rows_of(entities.id(entities.best_known()))
    return rows.tolist(), "\n".join(pages.name(rows))


def routed(groups: Ints, pages: Ints, route: int) -> Matches:
    """Return matches that were all found in one way."""
    return Matches(groups, pages, np.full(len(pages), route))
