"""Ranks entities for the few words of a search box: beginnings of a name's words, typos, and words of a profile."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.cells import BETWEEN_CELLS, public_cells
from linkwalk.kb.schema import ANCHOR, UNLINKED_PAGERANK, Entities
from linkwalk.linking.candidates.candidates import own_pages
from linkwalk.linking.candidates.filters import wanted
from linkwalk.linking.near_names import FEWEST_LETTERS, near_names
from linkwalk.linking.settings import Settings
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.ragged import among, maxima, numbered
from linkwalk.text.language import Words
from linkwalk.text.names import normalise
from linkwalk_client.results import Hit

COMPLETIONS = 200  # of one word
POSTINGS, LEAST_POSTINGS = 1000, 10  # pages that are read for a word, and for each other reading of it
PROFILES, SCANNED_PROFILES = 1000, 20_000  # that are read: of the likeliest entities, and of the best known
PROFILE_CHARACTERS = 300
# A hit's score is the mean worth of the query's words, plus the other parts. All are set by hand.
IN_NAME, BEGUN, MISSPELT, IN_PROFILE = 1.0, 0.7, 0.65, 0.6  # a word that is nearly typed out nears `IN_NAME`
WHOLE_NAME = 0.15  # for the share of a name's words that the query has
EXACT_NAME = 0.05
FAME = 0.03  # for each factor of e in PageRank, popularity and uses
PAGE_KINDS = np.array([0, -0.04, -0.1, -0.2, -0.1])  # by `schema`'s kinds of page
PINNED = 10.0

_best_known_profiles: WeakKeyDictionary[Entities, tuple[Ints, list[str]]] = WeakKeyDictionary()


class _Readings(NamedTuple):
    """The stems that one word of a query may stand for, in rising order, each with its worth."""

    stems: Ints
    worths: Floats


class _Found(NamedTuple):
    """Entities, each with one of its pages, the worth of each of the query's words, and the rest of its score."""

    entities: Ints
    pages: Ints
    worths: Floats
    extras: Floats

    def best_first(self) -> "_Found":
        """Keep each entity's best page. Those with more of the words come first, and then the higher scores."""
        order = np.lexsort((-self.scores, -self.matched))
        order = order[numbered(self.entities[order])[0]]
        return _Found(self.entities[order], self.pages[order], self.worths[order], self.extras[order])

    @property
    def matched(self) -> Ints:
        """How many of the query's words each has."""
        return np.asarray((self.worths > 0).sum(axis=1))

    @property
    def scores(self) -> Floats:
        """The score of each."""
        return np.asarray(self.worths.sum(axis=1) / max(self.worths.shape[1], 1) + self.extras)


def search(kb: KnowledgeBase, query: str, settings: Settings, top: int) -> list[Hit]:
    """Return the best entities among those that have the most of the query's words, and at least half."""
    name = normalise(query)
    if not name:
        return []
    words = kb.about.language.read([name])
    spellings = words.written(np.arange(len(words)))
    readings = _readings(kb, words, spellings)
    pages = _pages(kb, words, readings)
    found = _scored(kb, words, readings, pages, settings)
    if np.count_nonzero(found.matched == len(words)) < top:
        found = _with_profiles(kb, found, spellings)
    if not (found.matched == len(words)).any():
        more = own_pages(kb, _described_by(kb.entities, spellings))
        found = _with_profiles(
            kb, _scored(kb, words, readings, np.append(found.pages[:top], more), settings), spellings
        )
    needed = max(found.matched.max(initial=0), len(words) / 2)
    best = (found.matched >= needed).nonzero()[0][:top]
    rows = list(
        zip(found.entities[best], found.scores[best].tolist(), kb.pages.name(found.pages[best]), strict=True)
    )
    if name in kb.corrections.pinned and _are_shown(kb, settings, pinned := kb.corrections.pinned[name]):
        rows = [(pinned, PINNED, name), *(row for row in rows if row[0] != pinned)][:top]
    entities = kb.entities.described(np.array([row[0] for row in rows], np.int64))
    return [
        Hit(entity.uri, entity.label, score, matched_name, entity.types, entity.abstract)
        for entity, (_, score, matched_name) in zip(entities, rows, strict=True)
    ]


def _readings(kb: KnowledgeBase, words: Words, spellings: Sequence[str]) -> list[_Readings]:
    lexicon, language = kb.pages.lexicon, kb.about.language
    long_enough = [
        word if len(word) >= FEWEST_LETTERS - 1 else "" for word in words.plain(np.arange(len(words)))
    ]
    respelt = lexicon.one_letter_off(language, long_enough)
    readings = []
    for number, word in enumerate(spellings):
        worths = dict.fromkeys(lexicon.spelling(respelt[number]), MISSPELT)
        for longer in lexicon.spelling(lexicon.beginning_with(word, COMPLETIONS)):
            worths[longer] = BEGUN + (IN_NAME - BEGUN) * (len(word) / len(longer)) ** 2 * 0.8
        worths[word] = IN_NAME
        others = language.split(list(worths))
        stems, numbers = np.unique(others.stems[others.firsts[:-1]], return_inverse=True)
        best_worths = maxima(numbers, np.array(list(worths.values())), len(stems))
        readings.append(_Readings(stems, best_worths))
    return readings


def _pages(kb: KnowledgeBase, words: Words, readings: Sequence[_Readings]) -> Ints:
    """Return the pages that have the whole query as their name, or nearly, and the best known with each word."""
    whole = words.firsts[:-1], words.firsts[1:]
    found = [
        kb.pages.by_key(words.name_keys, POSTINGS)[1],
        near_names(kb, words, *whole, np.ones(len(words), np.bool_)).pages,
        kb.pages.by_bag(words.bags(words.roots if kb.about.holds.has_terms else words.stems), POSTINGS)[1],
    ]
    for stems, worths in readings:
        depths = np.where(worths == IN_NAME, POSTINGS, max(POSTINGS // len(stems), LEAST_POSTINGS))
        found.append(kb.pages.by_stem(stems, depths)[1])
    pages = np.concatenate(found)
    return pages[numbered(pages)[0]]


def _scored(
    kb: KnowledgeBase, words: Words, readings: Sequence[_Readings], pages: Ints, settings: Settings
) -> _Found:
    """Score the entities behind some pages by those pages' names, and by how well they are known."""
    if not kb.about.holds.has_terms:
        pages = pages[kb.pages.kind(pages) != ANCHOR]
    stems = kb.pages.stems(pages)
    worths = np.zeros((len(pages), len(words)), np.float32)
    is_asked = np.zeros(len(stems.values), np.bool_)
    for number, own in enumerate(readings):
        places = own.stems.searchsorted(stems.values).clip(max=len(own.stems) - 1)
        has_word = own.stems[places] == stems.values
        worths[:, number] = maxima(stems.owners, own.worths[places] * has_word, len(pages))
        is_asked |= has_word
    is_exact = kb.pages.key(pages) == words.name_keys[0]
    worths[is_exact] = IN_NAME
    share = np.maximum(stems.totals(is_asked) / stems.sizes.clip(1), is_exact)
    extras = WHOLE_NAME * share + EXACT_NAME * is_exact + PAGE_KINDS[kb.pages.kind(pages)]

    behind = kb.pages.entities(pages)
    entities = kb.entities.rows_of(behind.values)
    rows = (entities >= 0).nonzero()[0]
    rows = rows[_are_shown(kb, settings, entities[rows])]
    entities, sources = entities[rows], behind.owners[rows]
    with_fame = extras[sources] + FAME * _fame(kb.entities, entities)
    return _Found(entities, pages[sources], worths[sources], with_fame).best_first()


def _are_shown(kb: KnowledgeBase, settings: Settings, entities: Ints | int) -> Flags:
    rows = np.atleast_1d(entities)
    return np.asarray(wanted(kb, settings, rows) & ~among(rows, kb.corrections.blocked))


def _fame(entities: Entities, rows: Ints) -> Floats:
    counts = np.log1p(entities.popularity(rows)) + np.log1p(entities.uses(rows))
    return np.asarray(np.log(entities.pagerank(rows) / UNLINKED_PAGERANK) + counts / 2, np.float32)


def _with_profiles(kb: KnowledgeBase, found: _Found, spellings: Sequence[str]) -> _Found:
    """Look in the likeliest entities' profiles for the words that their names lack."""
    worths = found.worths.copy()
    profiles = _public_profiles(kb.entities, found.entities[:PROFILES])
    for number, word in enumerate(spellings):
        rows = _having(profiles, word)
        worths[rows, number] = worths[rows, number].clip(IN_PROFILE)
    return found._replace(worths=worths).best_first()


def _described_by(entities: Entities, spellings: Sequence[str]) -> Ints:
    """Return the best-known entities whose profiles have the most of some words."""
    if entities not in _best_known_profiles:
        rows = entities.all_rows()
        rows = rows[entities.shown(rows) >= 0]
        rows = rows[np.argsort(-entities.pagerank(rows), kind="stable")[:SCANNED_PROFILES]]
        _best_known_profiles[entities] = rows, _public_profiles(entities, rows)
    rows, profiles = _best_known_profiles[entities]
    counts = np.zeros(len(rows), np.int64)
    for word in spellings:
        counts[_having(profiles, word)] += 1
    return np.asarray(rows[np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), PROFILES)]])


def _public_profiles(entities: Entities, rows: Ints) -> list[str]:
    """Return each entity's label, types, description and cells as one text. A private cell is left out."""
    texts = []
    columns = entities.label(rows), entities.types(rows), entities.abstract(rows), entities.attributes(rows)
    for label, types, abstract, attributes in zip(*columns, strict=True):
        cells = [cell.value for cell in public_cells(attributes.split(BETWEEN_CELLS))] if attributes else []
        text = " ".join([label, types, abstract[:PROFILE_CHARACTERS], *cells])
        texts.append(text.lower().replace("'", "") if text.isascii() else normalise(text))
    return texts


def _having(profiles: Sequence[str], word: str) -> list[int]:
    """Return which profiles have a word that begins so."""
    begins = re.compile(rf"(?<![a-z0-9]){re.escape(word)}").search
    return [number for number, profile in enumerate(profiles) if word in profile and begins(profile)]
