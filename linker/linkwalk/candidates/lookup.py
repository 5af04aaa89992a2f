"""Finds the pages whose names are like a slot's, by ever looser means."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from linkwalk.candidates import lucene
from linkwalk.candidates.candidates import NAMED, ROUTES
from linkwalk.candidates.slots import Slot
from linkwalk.candidates.words import WordQuery
from linkwalk.store.extract import tables
from linkwalk.store.extract.tables import Extract
from linkwalk.store.generation import UNLINKED_PAGERANK
from linkwalk.store.snapshot import Snapshot
from linkwalk.text import english
from linkwalk.text.names import normalise
from linkwalk.text.tokens import code_points, one_edit_keys
from linkwalk.types.arrays import Flags, Floats, Ints
from linkwalk.types.options import Lookup

NAMESAKES = 100  # pages with exactly the name are all worth a look, however small K is
FORM_PAGES = 10
TYPO_LETTERS = range(4, 60)
ALPHABET = 32  # code points; the small letters of most scripts lie in one such block
ALPHABETS = 3
CLOSE = 0.75  # of the words on both sides; a page that is closer makes a loose search needless
_CLIPPED = re.compile(r"([A-Z]\.)?[A-Z][a-z]{1,4}\.")
ANCHORED = 1 << 30  # in a hit's routes, until it is propagated


class Matches(NamedTuple):
    """Slots, and pages that they match."""

    slots: Ints
    pages: Ints
    routes: Ints


def look_up(
    snapshot: Snapshot, slots: Sequence[Slot], words: WordQuery, meanings: Floats | None, limit: int
) -> Matches:
    """A page may come more than once."""
    extract, levels = snapshot.extract, np.array([slot.lookup for slot in slots])
    if (levels == Lookup.GRAMS).all():
        return _searched(
            snapshot, np.arange(len(slots)), [lucene.any_gram(slot.name) for slot in slots], limit
        )
    exact = _by_name(extract, slots, max(limit, NAMESAKES))
    known, established = _standing(extract, exact, len(slots))
    typos = _one_letter_off(extract, slots, (levels >= Lookup.NEAR) & ~established)
    any_word = (levels >= Lookup.NEAR) & (~known | (extract.holds == "terms"))
    worded = words.search(any_word, levels >= Lookup.WORDS, limit)
    found = [exact, typos, _routed(*worded, 0), _clipped(extract, slots, levels >= Lookup.NEAR)]

    far = (levels >= Lookup.LOOSE) & ~known & words.has_unseen
    far[typos.slots] = far[exact.slots[exact.routes & NAMED > 0]] = False
    if far.any():
        far[worded[0][np.minimum(*words.coverage(*worded)) > CLOSE]] = False
        asked = far.nonzero()[0]
        found.append(
            _searched(snapshot, asked, [lucene.either_half(slots[n].name) for n in asked.tolist()], limit)
        )
    if meanings is not None:
        asked = ((levels >= Lookup.WORDS) & ~known).nonzero()[0]
        nearest = snapshot.nearest(meanings[asked], limit)
        found.append(_routed(asked[nearest.owners], nearest.values, 0))
    return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _by_name(extract: Extract, slots: Sequence[Slot], limit: int) -> Matches:
    rows = [
        (number, spelling, ROUTES.get(form, 0))
        for number, slot in enumerate(slots)
        for spelling, form in dict(_forms(slot, extract.language.is_english)).items()
    ]
    owners, forms = (np.array([row[column] for row in rows], np.int64) for column in (0, 2))
    spelled = extract.language.read([row[1] for row in rows])
    which, pages = extract.pages.find(
        "key", spelled.name_keys, np.where(forms & ~ROUTES["bare"], FORM_PAGES, limit)
    )
    kinds, form = extract.pages.column("kind", pages), forms[which]
    same = extract.pages.column("spacing", pages) == spelled.spacings[which]
    own = np.array([ROUTES[name] for name in ("title", "redirect", "related", "listed")] + [ANCHORED])[kinds]
    listable = form & (ROUTES["bare"] | ROUTES["singular"] | ROUTES["homeland"]) > 0
    routes = np.where(
        form > 0, form << (listable & (kinds == tables.LISTING)), np.where(same, own, ROUTES["respaced"])
    )
    is_anchor = kinds == tables.ANCHOR
    routes[is_anchor] = ANCHORED
    kept = np.where(is_anchor, same & (form & ~ROUTES["short_form"] == 0), same | (form == 0))

    plain = (forms == 0).nonzero()[0]
    more, others = extract.pages.find("bag", spelled.bags[plain], FORM_PAGES * (spelled.bags[plain] != 0))
    new = extract.pages.column("key", others) != spelled.name_keys[plain[more]]
    stemmed = _routed(more[new], others[new], ROUTES["stemmed"])
    return Matches(*map(np.append, (owners[which[kept]], pages[kept], routes[kept]), stemmed))


def _forms(slot: Slot, is_english: bool) -> Iterator[tuple[str, str]]:
    """Spellings, each with its route. Of two that are the same, the later holds."""
    if slot.short_form:
        yield slot.short_form, "short_form"
    if slot.qualifier:
        yield f"{slot.name} {normalise(slot.qualifier)}", "with_qualifier"
    if is_english:
        bare = english.bare(slot.name)
        yield from ((spelling, "homeland") for spelling in english.homelands(bare))
        yield from ((spelling, "singular") for spelling in english.singulars(bare))
        yield bare, "bare"
    yield slot.name, ""


def _standing(extract: Extract, exact: Matches, count: int) -> tuple[Flags, Flags]:
    """Whether a page has each name, and whether it is in use. A lone page with no links does not show that."""
    known, established = np.zeros((2, count), np.bool_)
    title = exact.routes == ROUTES["title"]
    pointing = exact.routes & (ROUTES["redirect"] | ROUTES["related"] | ROUTES["listed"]) > 0
    known[exact.slots[title | pointing]] = True
    linked = extract.pages.column("rank", exact.pages) > UNLINKED_PAGERANK * 1.001
    established[exact.slots[pointing | (title & linked)]] = True
    return known, established


def _one_letter_off(extract: Extract, slots: Sequence[Slot], asked: Flags) -> Matches:
    owners, keys = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for number in asked.nonzero()[0].tolist():
        letters = slots[number].name.replace(" ", "")
        blocks = frozenset(ord(letter) // ALPHABET for letter in set(letters) if letter.isalpha())
        if len(letters) in TYPO_LETTERS and 0 < len(blocks) <= ALPHABETS:
            keys.append(one_edit_keys(code_points(letters).astype(np.int64), _alphabet(blocks)))
            owners.append(np.full(len(keys[-1]), number))
    which, pages = extract.pages.find("key", np.concatenate(keys), FORM_PAGES)
    found = np.concatenate(owners)[which]
    own = extract.language.read([slots[number].name for number in found.tolist()]).name_keys
    kept = (extract.pages.column("kind", pages) != tables.ANCHOR) & (
        extract.pages.column("key", pages) != own
    )
    return _routed(found[kept], pages[kept], ROUTES["typo"])


@lru_cache(256)
def _alphabet(blocks: frozenset[int]) -> Ints:
    return np.concatenate([np.arange(block * ALPHABET, (block + 1) * ALPHABET) for block in sorted(blocks)])


def _clipped(extract: Extract, slots: Sequence[Slot], asked: Flags) -> Matches:
    """Only a well-known name is ever cut short, as in "Calif.", "Fla." and "W.Va.", so those are read through."""
    found = [(0, 0)]
    for number in asked.nonzero()[0].tolist():
        if _CLIPPED.fullmatch(slots[number].text):
            pages, names = extract.famous
            pattern = " ".join(
                "[^ \\n]*?".join(part) + "[^ \\n]*" for part in slots[number].text.lower().split(".")[:-1]
            )
            hits = re.finditer(f"^{pattern}$", names, re.MULTILINE)
            found += [(number, pages[names.count("\n", 0, hit.start())]) for hit in islice(hits, FORM_PAGES)]
    owners, clipped = np.array(found)[1:].T
    return _routed(owners, clipped, ROUTES["clipped"])


def _searched(snapshot: Snapshot, slots: Ints, queries: Sequence[str], limit: int) -> Matches:
    found = snapshot.search(queries, limit)
    return _routed(slots[found.owners], found.values, 0)


def _routed(slots: Ints, pages: Ints, route: int) -> Matches:
    return Matches(slots, pages, np.full(len(pages), route))
