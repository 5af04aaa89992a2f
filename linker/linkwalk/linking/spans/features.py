"""Describes proposed spans, before anything is linked: their pages, their overlaps and their text."""

from math import log

import numpy as np

from linkwalk.kb import schema
from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import UNLINKED_PAGERANK
from linkwalk.linking.spans.naming import WAYS
from linkwalk.linking.spans.runs import NAME_LIKE, Runs
from linkwalk.linking.spans.spans import Spans, is_shouted
from linkwalk.linking.spans.usage import Usage, usage
from linkwalk.linking.spans.word_features import AND, word_features
from linkwalk.models.network import Inputs, bits_of, feature_kernel
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.ragged import numbered, paired, run_starts
from linkwalk.text import casing, writing
from linkwalk.text.passage import COMMA, LINE, WordTable
from linkwalk.text.tokens import CASELESS, MIXED

WORDS_A_LINK = 25  # about how much running text lies behind each use of an anchor
MOST_REPEATS = 8  # more say nothing new, and would lie outside all that a model was fitted on
NEARLY_ALWAYS = 0.89999  # a word that is capitalised nine times in ten is surely a name
_SHOWN_WAYS = {name: bit for name, bit in WAYS.items() if name not in ("signed", "derived", "lettered")}


def span_features(kb: KnowledgeBase, spans: Spans, used: Usage, runs: Runs) -> Inputs:
    """Describe each span, given how its words are `used`."""
    count, words, firsts, stops = len(spans), spans.passage.table, spans.firsts, spans.stops
    as_phrases = usage(kb, spans.keys, used.total[firsts] > 0)
    of_pages, of_entities = _pages_and_entities(kb, spans, as_phrases)
    phrases = numbered(paired(spans.pieces, spans.keys))[1]
    return of_pages.beside(
        of_entities,
        bits_of(spans.ways, _SHOWN_WAYS),
        _of_phrases(count, words, firsts, stops, used, as_phrases, phrases, spans.by("misspelt")),
        _of_overlaps(count, words, firsts, stops, spans.pages.sizes, runs.goes_on),
        _of_texts(spans, used),
        _of_knowledge_base(kb, count),
        word_features(spans, used, of_entities.records()["capitalised_page"] > 0),
    )


def _pages_and_entities(kb: KnowledgeBase, spans: Spans, as_phrases: Usage) -> tuple[Inputs, Inputs]:
    """Describe all the pages of each span, and the entity of the first page that is a title."""
    table, pages, owners = kb.pages, spans.pages.values, spans.pages.owners
    kinds = table.kind(pages)
    written = table.written(pages)
    behind = table.entities(pages)
    columns = kinds, written, table.rank(pages), table.uses(pages), table.seen(pages), behind.sizes
    # Where the source does not say how often a link's text occurs, its descriptions give an estimate.
    estimates = as_phrases.own_total * (WORDS_A_LINK * kb.about.anchor_uses / max(kb.about.casing.words, 1))
    stretches = spans.passage.table, spans.firsts, spans.stops
    of_pages = _of_pages(
        len(spans), *stretches, spans.pages.starts, columns, estimates, kb.about.anchor_uses > 0
    )

    titles = (kinds < schema.LISTING).nonzero()[0]
    best = titles[run_starts(owners[titles])]
    best = best[behind.sizes[best] > 0]
    rows = kb.entities.rows_of(behind.values[behind.starts[best]])
    best, rows = best[rows >= 0], rows[rows >= 0]
    entities = kb.entities
    names = entities.keys(rows), entities.name_size(rows), entities.is_term(rows), written[best]
    facts = entities.marks(rows), entities.redirects(rows)
    return of_pages, _of_entities(
        len(spans), owners[best], spans.keys, spans.stops - spans.firsts, names, facts
    )


@feature_kernel
def _of_pages(
    features: Array,
    words: WordTable,
    firsts: Ints,
    stops: Ints,
    starts: Ints,
    columns: tuple[Array, ...],
    estimates: Floats,
    has_anchors: bool,
) -> None:
    kinds, written, ranks, all_uses, all_seen, all_senses = columns
    for span, own in enumerate(features):
        rank, uses, seen, senses, symbols = UNLINKED_PAGERANK, 0.0, 0.0, 0, 0
        for page in range(starts[span], starts[span + 1]):
            own.known = True
            own.entity = own.entity > 0 or kinds[page] == schema.ENTITY
            rank = max(rank, ranks[page])
            uses = max(uses, all_uses[page])
            seen = max(seen, all_seen[page])
            senses += all_senses[page]
            symbols += written[page] & writing.SYMBOL != 0
        is_symbol = False
        for word in range(firsts[span], stops[span]):
            is_symbol |= words.shapes[word] == MIXED or is_shouted(words, word)
        own.symbol_lost = not is_symbol and 0 < symbols == starts[span + 1] - starts[span]
        own.pagerank = np.log(rank / UNLINKED_PAGERANK) / 4
        own.senses = np.log1p(senses) / 2
        own.link_uses = np.log1p(min(uses, 200)) / 3
        seen = seen if seen > 0 else estimates[span]
        own.link_rate = np.log((uses + 0.2) / (max(seen, uses) + 1)) / 3 * has_anchors


@feature_kernel
def _of_entities(
    features: Array, spans: Ints, keys: Ints, sizes: Ints, names: tuple[Array, ...], facts: tuple[Array, ...]
) -> None:
    entity_keys, name_sizes, is_term, written = names
    marks, redirects = facts
    for entity, span in enumerate(spans):
        own = features[span]
        own.organisation = marks[entity] & schema.ORGANISATION != 0
        own.described = marks[entity] & schema.DESCRIBED != 0
        own.lower_case = marks[entity] & schema.LOWER_CASE != 0
        own.term = is_term[entity]
        own.as_titled = entity_keys[entity, 0] == keys[span] and name_sizes[entity] == sizes[span]
        own.capitalised_page = written[entity] & writing.CAPITALISED != 0
        own.page_in_capitals = written[entity] & writing.IN_CAPITALS != 0
        own.other_names = np.log1p(np.float32(redirects[entity])) / 3


@feature_kernel
def _of_phrases(
    features: Array,
    words: WordTable,
    firsts: Ints,
    stops: Ints,
    used: Usage,
    as_phrases: Usage,
    phrases: Ints,
    is_misspelt: Flags,
) -> None:
    """`phrases` has one number for the spans of a text that have the same letters."""
    repeats = np.zeros(len(phrases), np.int64)
    for phrase in phrases:
        repeats[phrase] += 1
    for span, own in enumerate(features):
        size, letters, counts = stops[span] - firsts[span], 0, as_phrases.counts[span]
        for word in range(firsts[span], stops[span]):
            letters += words.ends[word] - words.starts[word]
            own.rarest_word = max(own.rarest_word, 1 / np.sqrt(1 + used.total[word]))
        own.words_1 = size == 1
        own.words_2 = size == 2
        if words.shapes[firsts[span]] != CASELESS:  # in many such scripts a letter is a whole syllable
            own.letters = np.log(letters) - 2
        own.misspelt_letters = own.letters * is_misspelt[span]
        own.repeats = np.log(min(repeats[phrases[span]], MOST_REPEATS)) / 2
        own.phrase_lower = np.log1p(counts[casing.IN_LOWER]) / 4
        own.phrase_whole = np.log1p(counts[casing.WHOLE] + counts[casing.ACRONYM]) / 4
        own.phrase_part = np.log1p(counts[casing.PART]) / 4


@feature_kernel
def _of_overlaps(
    features: Array, words: WordTable, firsts: Ints, stops: Ints, pages: Ints, goes_on: Flags
) -> None:
    """Describe whether a span's ends cut through a run or a known name, and whether it consists of known names."""
    # The size of the longest known name that opens at each word, that closes before it, and that has it and the last.
    sizes = np.zeros((4, len(words.codes)), np.int64)
    opening, closing, bridged, longest = sizes[0], sizes[1], sizes[2], sizes[3]
    for span, first in enumerate(firsts):
        stop, text = stops[span], words.text_of[first]
        size = (stop - first) * (pages[span] > 0)
        opening[first], closing[stop] = max(opening[first], size), max(closing[stop], size)
        longest[text] = max(longest[text], size)
        for word in range(first + 1, stop):
            bridged[word] = max(bridged[word], size)
    for span, own in enumerate(features):
        first, stop = firsts[span], stops[span]
        own.longest_name = pages[span] > 0 and stop - first >= longest[words.text_of[first]]
        own.cuts_run_before, own.cuts_run_after = goes_on[first], goes_on[stop]
        own.cuts_name_before = np.log1p(bridged[first])
        own.cuts_name_after = np.log1p(bridged[stop])
        own.opens_with_name = min(opening[first] / (stop - first), 2)
        own.closes_with_name = min(closing[stop] / (stop - first), 2)
        for word in range(first + 1, stop):
            own.unbridged = min(own.unbridged + (bridged[word] == 0) / 2, 1.5)
        own.after_known = np.log1p(closing[first])
        after_and = words.hashes[first - 1] == AND
        before_and = words.hashes[stop] == AND
        if after_and or words.gaps[first] & (COMMA | LINE):
            own.after_listed = np.log1p(closing[first - after_and])
        if before_and or words.gaps[stop] & (COMMA | LINE):
            own.before_listed = np.log1p(opening[stop + before_and])


def _of_texts(spans: Spans, used: Usage) -> Inputs:
    passage = spans.passage
    sizes = passage.stops - passage.firsts
    return _of_capitals(
        len(spans), passage.table, spans.firsts, used, passage.capital_share, passage.text_starts, sizes
    )


@feature_kernel
def _of_capitals(
    features: Array,
    words: WordTable,
    firsts: Ints,
    used: Usage,
    shares: Floats,
    text_starts: Ints,
    sizes: Ints,
) -> None:
    """Describe how a span's sentence and its whole text use capitals.

    A capital says less where ordinary words have one too, and its lack says less where names lack one.
    """
    # Each text's words, without a capital and with one.
    ordinary = np.zeros((len(sizes), 2), np.int64)
    names = np.zeros((len(sizes), 2), np.int64)
    for word, text in enumerate(words.text_of):
        if words.content[word] and not words.opens[word] and words.starts[word] >= text_starts[text]:
            ordinary[text, int(words.high[word])] += used.name_share[word] < NAME_LIKE
            names[text, int(words.high[word])] += (
                used.name_share[word] > NEARLY_ALWAYS and used.total[word] > 0
            )
    for span, own in enumerate(features):
        text = words.text_of[firsts[span]]
        own.sentence_capitals = shares[firsts[span]]
        own.cased = words.in_cased[firsts[span]]
        own.needless_capitals = ordinary[text, 1] / (ordinary[text, 0] + ordinary[text, 1] + 1)
        own.missing_capitals = names[text, 0] / (names[text, 0] + names[text, 1] + 1)
        own.short_text = 1 / np.sqrt(sizes[text])


def _of_knowledge_base(kb: KnowledgeBase, count: int) -> Inputs:
    about = kb.about
    features = {
        # The more names there are, the more phrases are names by chance.
        "pages": log(min(max(kb.pages.size, 10**4), 10**6) / 10**4) / log(100),
        "few_pages": smallness(kb),
        "links": about.has_links,
        "names_in_capitals": about.in_capitals,
        "names_too": about.holds.has_names,
        "foreign": not about.language.is_english,
        "declining": about.language.declines_names,
    }
    return Inputs(tuple(features), np.array([list(features.values())], np.float32).repeat(count, axis=0))


def smallness(kb: KnowledgeBase) -> float:
    """Return 1 for a list of ten names or fewer, falling to 0 for one of ten thousand."""
    size = min(max(kb.pages.size, 10), 10**4)
    return 1 - log(size / 10) / log(1000)
