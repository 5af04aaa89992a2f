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
from linkwalk.runtime.arrays import Flags, Floats, Ints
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


class Matches(NamedTuple):
    """Groups, and pages that they match."""

    groups: Ints
    pages: Ints
    routes: Ints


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
        return routed(asked, asked, 0)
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
    kinds, form = kb.pages.kind(pages), forms[which]
    same = kb.pages.spacing(pages) == spelled.spacings[which]
    own = np.array([ROUTES[name] for name in ("title", "redirect", "related", "listed")] + [ANCHORED])[kinds]
    listable = form & (ROUTES["bare"] | ROUTES["singular"] | ROUTES["demonym"]) > 0
    routes = np.where(form > 0, form, np.where(same, own, ROUTES["respaced"]))
    routes[listable & (kinds == schema.LISTING)] = ROUTES["form_listed"]
    is_anchor = kinds == schema.ANCHOR
    routes[is_anchor] = ANCHORED | OTHER_FORM * listable[is_anchor]
    kept = np.where(
        is_anchor, same & (form != ROUTES["with_qualifier"]), same | (form & ~ROUTES["lettered"] == 0)
    )

    plain = (forms == 0).nonzero()[0]
    bags = spelled.bags(spelled.roots if kb.about.holds.has_terms else spelled.stems)[plain]
    more, others = kb.pages.by_bag(bags, FORM_PAGES * (bags != 0))
    new = kb.pages.key(others) != spelled.name_keys[plain[more]]
    stemmed = routed(more[new], others[new], ROUTES["stemmed"])
    headed, longer = kb.pages.by_bag((bags[:, None] + kb.about.heads).ravel(), FORM_PAGES)
    headless = routed(headed // max(len(kb.about.heads), 1), longer, ROUTES["headless"])
    named = Matches(owners[which[kept]], pages[kept], routes[kept])
    found = Matches(*map(np.concatenate, zip(named, stemmed, headless, strict=True)))
    # A page with another sign, as "(-)-limonene" has for "(+)-limonene", is only a loose match.
    agree = kb.pages.written(found.pages) & SIGNS == queries.signs[found.groups]
    return found._replace(routes=found.routes * (agree | (found.routes & ANCHORED > 0)))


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
    names = kb.about.language.read(queries.names[asked].tolist())
    is_doubted = np.ones(len(names), np.bool_)
    near = near_names(kb, names, names.firsts[:-1], names.firsts[1:], is_doubted)
    return routed(asked[near.phrases], near.pages, ROUTES["typo"])


def _clipped(kb: KnowledgeBase, queries: Queries, is_asked: Flags) -> Matches:
    """Find the pages that an abbreviated word may stand for.

    Only a well-known name is ever cut short, as in "Calif.", "Fla." and "W.Va.", so those are read through.
    """
    asked = is_asked.nonzero()[0]
    asked = asked[np.fromiter(map(_CLIPPED.fullmatch, queries.texts[asked]), np.bool_, len(asked))]
    pages, names = _best_known(kb.pages, kb.entities) if len(asked) else ([], "")
    found = []
    for query in asked.tolist():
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
