"""Finds the pages that stretches of a text may name, and says how each was matched."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.schema import ANCHOR
from linkwalk.linking.near_names import near_names
from linkwalk.runtime.arrays import Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import paired, ranges, rows_with, sums
from linkwalk.text import writing
from linkwalk.text.language import FILLER, FIRM, FUNCTION, marked
from linkwalk.text.likeness import add_endings, likeness
from linkwalk.text.names import normalise
from linkwalk.text.passage import APOSTROPHE, BRACKET, COLON, COMMA, DOT, HYPHEN, Passage, WordTable
from linkwalk.text.tokens import CASELESS, mixed

PAGES = 6  # of one name, that are looked at
SYMBOL_WORDS = 4
RARE_USES = 3  # a word that is used less often may be a misspelling
# In a knowledge base with more pages, most phrases are one letter off a name, so only a word that it lacks is doubted.
DOUBTING_PAGES = 200_000
# The ways in which a page can have a span's name, as bits. A `firm` lacks its page's legal form, and `with_form` adds
# one. A `misspelt` span is one letter off, and a `mistaken` one has another common word for that. An `extended` one is
# the name with an ending.
# Those from `stemmed` on are for terms, and for languages that decline names.
_WAYS = """exact defined firm with_form signed misspelt mistaken extended
    stemmed inflected derived reordered rephrased headless lettered elliptical"""
WAYS = {name: 1 << bit for bit, name in enumerate(_WAYS.split())}


class Keys(NamedTuple):
    """What spans are looked up by. A bag is 0 for a span that is only looked up by its letters."""

    letters: Ints
    spacings: Ints
    bags: Ints


class Named(NamedTuple):
    """Pairs of a span and a page, sorted by span, and the `WAYS` of each span."""

    spans: Ints
    pages: Ints
    ways: Ints


def named(
    kb: KnowledgeBase,
    passage: Passage,
    firsts: Ints,
    stops: Ints,
    letters: Ints,
    defined: Sequence[Mapping[str, str]],
    uses: Floats,
) -> Named:
    """Look spans up by the keys of their `letters`, then by their roots, and last with a letter changed.

    `uses` says how often each word is used elsewhere.
    """
    keys = Keys(
        letters, sums(mixed(passage.words.tokens.hashes), firsts, stops), _bags(kb, passage, firsts, stops)
    )
    ways = np.zeros(len(firsts), np.int64)
    if any(defined):
        keys, is_defined = _spelled_out(kb, passage, firsts, stops, keys, defined)
        ways[is_defined] = WAYS["defined"]
    ways[kb.entities.by_firm(keys.letters, 1)[0]] |= WAYS["firm"]
    found = _by_letters(kb, passage, firsts, stops, keys)
    if keys.bags.any():
        bags = keys.bags.copy()
        bags[found.spans[kb.pages.kind(found.pages) != ANCHOR]] = 0
        more = _by_roots(kb, passage, firsts, stops, bags, ways > 0)
        bags[more.spans] = 0
        others = _without_heads(kb, bags), _with_latin_letters(kb, passage, firsts, stops, bags != 0)
        found = Named(*map(np.concatenate, zip(found, more, *others, strict=True)))
    is_open = ways == 0
    is_open[found.spans] = False
    near = (
        _misspelt(kb, passage, firsts, stops, is_open, uses),
        _with_legal_forms(kb, passage, firsts, stops, is_open),
    )
    found = Named(*map(np.concatenate, zip(found, *near, strict=True)))
    found = _with_endings(kb, passage, firsts, stops, found)
    found = _with_their_signs(kb, passage, firsts, stops, found)
    np.bitwise_or.at(ways, found.spans, found.ways)
    order = np.argsort(found.spans, kind="stable")
    return Named(found.spans[order], found.pages[order], ways)


def _bags(kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints) -> Ints:
    """Return each span's bag. That of "a vitamin deficiency" is 0, since its "a" is no letter of a name."""
    if not (kb.about.holds.has_terms or kb.about.language.declines_names):
        return np.zeros(len(firsts), np.int64)
    roots = passage.words.roots
    filler = marked(roots, FILLER)
    is_article = marked(passage.words.codes, FUNCTION) & (passage.words.tokens.hashes == ord("a"))
    is_article &= ~passage.table.high | passage.table.opens
    return np.asarray(
        sums(roots * ~filler, firsts, stops) * ~((filler | is_article)[firsts] | filler[stops - 1])
    )


def _spelled_out(
    kb: KnowledgeBase,
    passage: Passage,
    firsts: Ints,
    stops: Ints,
    keys: Keys,
    defined: Sequence[Mapping[str, str]],
) -> tuple[Keys, Flags]:
    """Give each abbreviation that its text defines the keys of its long form, and say which spans those are."""
    has_terms, tokens = kb.about.holds.has_terms, passage.words.tokens
    texts = np.arange(len(defined)).repeat(list(map(len, defined)))
    short_forms = [short for of_text in defined for short in of_text]
    long = kb.about.language.read([long for of_text in defined for long in of_text.values()])
    bags = long.bags(long.roots) if has_terms else np.zeros(len(texts), np.int64)
    is_used = np.full(len(texts), not has_terms)  # a vocabulary often has the short form alone
    is_used[kb.pages.by_key(long.name_keys, 1)[0]] = True
    is_used[kb.pages.by_bag(bags, 1 * (bags != 0))[0]] = True
    alike = rows_with(
        paired(texts, kb.about.language.read(short_forms).name_keys),
        paired(passage.text_of[firsts], keys.letters),
    )
    spans, numbers = alike.owners, alike.values
    written = map(slice, tokens.starts[firsts[spans]].tolist(), tokens.ends[stops[spans] - 1].tolist())
    is_exact = (
        np.array(list(map(passage.text.__getitem__, written)), object)
        == np.array(short_forms, object)[numbers]
    )
    spans, numbers = spans[is_exact], numbers[is_exact]
    changed = np.stack(keys)
    replacements = np.stack([long.name_keys, long.spacings, bags])
    changed[:, spans[is_used[numbers]]] = replacements[:, numbers[is_used[numbers]]]
    return Keys(*changed), np.bincount(spans, minlength=len(firsts)) > 0


def _by_letters(kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, keys: Keys) -> Named:
    """Return pairs, each with its way. Words that only spaces part are not run together: "a part" is not "apart"."""
    which, pages = kb.pages.by_key(keys.letters, PAGES)
    same = kb.pages.spacing(pages) == keys.spacings[which]
    fits = same | _may_be_one_word(passage.table, firsts[which], stops[which], kb.about.holds.has_terms)
    return Named(which[fits], pages[fits], same[fits] * WAYS["exact"])


@kernel
def _may_be_one_word(words: WordTable, firsts: Ints, stops: Ints, has_terms: bool) -> Flags:
    found = np.zeros(len(firsts), np.bool_)
    for span, first in enumerate(firsts):
        found[span] = stops[span] - first == 1
        for word in range(first + 1, stops[span]):
            gap = words.gaps[word]
            found[span] |= gap == 0 or gap & (DOT | HYPHEN | APOSTROPHE | BRACKET) != 0
            is_short = words.ends[word] - words.starts[word] <= 2 and not words.codes[word] & FUNCTION
            found[span] |= has_terms and is_short  # "IL 6" is "IL6"
    return found


def _by_roots(
    kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, bags: Ints, is_other: Flags
) -> Named:
    """Return pairs, each with its ways. Only the pages that are most like a span are kept.

    A span crosses a comma only where the page has one. `is_other` marks those whose bags are not of their own words.
    """
    asked = bags.nonzero()[0]
    which, pages = kb.pages.by_bag(bags[asked], 2 * PAGES)
    which = asked[which]
    phrases = ranges(firsts[which], (stops - firsts)[which])
    like = likeness(passage.words, phrases, kb.about.language.read(kb.pages.name(pages)))
    inflected = like.inflected | is_other[which]
    reordered = like.reordered & ~is_other[which]
    rephrased = reordered & (like.rephrased | (kb.pages.written(pages) & writing.COMMA > 0))
    ways = WAYS["stemmed"] | WAYS["inflected"] * inflected | WAYS["derived"] * like.derived
    ways |= WAYS["reordered"] * reordered | WAYS["rephrased"] * rephrased
    closeness = 1 + 4 * inflected + 2 * like.derived + 2 * ~reordered + rephrased
    has_comma = sums(passage.table.gaps & (COMMA | COLON) > 0, firsts[which] + 1, stops[which]) > 0
    closeness *= ~has_comma | (~reordered & (kb.pages.written(pages) & writing.COMMA > 0))
    best = np.ones(len(bags), np.int64)
    np.maximum.at(best, which, closeness)
    kept = closeness == best[which]
    return Named(which[kept], pages[kept], ways[kept])


def _without_heads(kb: KnowledgeBase, bags: Ints) -> Named:
    """Return the pages that have a span's words and one of the vocabulary's usual last words, such as "cell"."""
    asked = bags.nonzero()[0]
    which, pages = kb.pages.by_bag((bags[asked, None] + kb.about.heads).ravel(), 2)
    return Named(asked[which // max(len(kb.about.heads), 1)], pages, np.full(len(pages), WAYS["headless"]))


def _with_latin_letters(
    kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, unknown: Flags
) -> Named:
    """Return the pages that have a Latin letter for a span's Greek one, as "TGFB3" has for "TGF-beta3"."""
    tokens = passage.words.tokens
    places = [found.start() for found in writing.GREEK.finditer(passage.text)]
    is_greek = np.bincount(tokens.ends.searchsorted(places, "right"), minlength=len(passage) + 1) > 0
    asked = (unknown & (sums(is_greek, firsts, stops) > 0) & (stops - firsts <= SYMBOL_WORDS)).nonzero()[0]
    ends = zip(tokens.starts[firsts[asked]].tolist(), tokens.ends[stops[asked] - 1].tolist(), strict=True)
    spelt = kb.about.language.read([writing.in_latin_letters(passage.text[start:end]) for start, end in ends])
    which, pages = kb.pages.by_key(spelt.name_keys, PAGES)
    kept = (kb.pages.written(pages) & writing.SYMBOL > 0) & (np.diff(kb.pages.packed_name(pages).starts) > 3)
    return Named(asked[which[kept]], pages[kept], np.full(kept.sum(), WAYS["lettered"]))


def _misspelt(
    kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, is_open: Flags, uses: Floats
) -> Named:
    """Return the pages that are one letter off the open spans. A common word is doubted only within a longer name."""
    tokens = passage.words.tokens
    may_be_name = passage.table.high | ~passage.table.tells_case
    is_rare = (uses < RARE_USES) & (may_be_name | kb.about.language.is_english)
    if kb.pages.size <= DOUBTING_PAGES:
        is_doubted = is_rare | may_be_name
    else:
        is_doubted = is_rare.copy()
        is_doubted[is_rare] = ~kb.pages.lexicon.has(tokens.hashes[is_rare])
    is_doubted &= (tokens.shapes != CASELESS) | (tokens.ends - tokens.starts > 1)
    asked = (is_open & ((stops - firsts > 1) | is_rare[firsts])).nonzero()[0]
    near = near_names(kb, passage.words, firsts[asked], stops[asked], is_doubted)
    if not len(near.pages):
        return Named(*near)
    spans = asked[near.phrases]
    ways = WAYS["misspelt"] | WAYS["mistaken"] * ~is_rare[near.words]
    is_spaced_alike = kb.pages.stems(near.pages).sizes == (stops - firsts)[spans]
    return Named(spans[is_spaced_alike], near.pages[is_spaced_alike], ways[is_spaced_alike])


def _with_legal_forms(
    kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, is_open: Flags
) -> Named:
    """Return the pages that the open spans name with a word such as "Company" after them."""
    is_form = marked(passage.words.codes, FIRM) & passage.table.high
    if not is_form.any():
        return Named(firsts[:0], firsts[:0], firsts[:0])
    asked = (is_open & is_form[stops - 1] & (stops - firsts > 1)).nonzero()[0]
    which, pages = kb.pages.by_key(passage.words.keys(firsts[asked], stops[asked] - 1), PAGES)
    is_name = kb.pages.kind(pages) != ANCHOR
    return Named(asked[which[is_name]], pages[is_name], np.full(is_name.sum(), WAYS["with_form"]))


def _with_endings(kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, found: Named) -> Named:
    """Mark the misspelt or declined spans that add an ending to their page's name."""
    inexact = WAYS["misspelt"] | WAYS["stemmed"] * kb.about.language.declines_names
    rows = (found.ways & inexact).nonzero()[0]
    if not len(rows):
        return found
    starts, ends = passage.words.tokens.starts[firsts[found.spans[rows]]], passage.words.tokens.ends
    stretches = map(slice, starts.tolist(), ends[stops[found.spans[rows]] - 1].tolist())
    written = [normalise(passage.text[stretch]) for stretch in stretches]
    ways = found.ways.copy()
    ways[rows] |= WAYS["extended"] * add_endings(written, kb.pages.name(found.pages[rows]))
    return found._replace(ways=ways)


def _with_their_signs(kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints, found: Named) -> Named:
    """Keep the pairs whose signs agree. A sign at a span's edge belongs to it only if the page has that sign."""
    wanted = kb.pages.written(found.pages) & writing.SIGNS
    before, after = passage.signs
    if not (wanted.any() or before.any() or after.any()):
        return found
    first, last = firsts[found.spans], stops[found.spans] - 1
    inner = np.zeros(len(first), np.int64)
    for sign in (writing.PLUS, writing.MINUS):
        inner |= sign * (sums(before & sign, first + 1, last + 1) + sums(after & sign, first, last) > 0)
    is_signed = (wanted != inner) & (wanted == inner | before[first] | after[last])
    kept = (wanted == inner) | is_signed
    return Named(found.spans[kept], found.pages[kept], (found.ways | WAYS["signed"] * is_signed)[kept])
