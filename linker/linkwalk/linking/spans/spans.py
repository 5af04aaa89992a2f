"""Proposes, generously, the spans of a text that may be mentions. They overlap, and most are not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.corrections import Corrections
from linkwalk.linking.spans.coordination import conjuncts
from linkwalk.linking.spans.naming import WAYS, named
from linkwalk.linking.spans.runs import continues
from linkwalk.linking.spans.usage import name_share, total
from linkwalk.models.network import Inputs
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import Ragged, found_in, maxima, ranges, sums
from linkwalk.text.language import DIGITS, FUNCTION, marked
from linkwalk.text.passage import APOSTROPHE, BRACKET, DOT, HYPHEN, LINE, SPACE, Passage
from linkwalk.text.tokens import CASELESS, UPPER
from linkwalk.text.writing import SIGN

MOST_WORDS = 10
MOST_UNKNOWN_WORDS = 6
MOST_CHARACTERS = 150
NAME_LIKE = 0.3  # a word that is capitalised this often may be part of a name in any case
ORDINARY, ORDINARY_USES = 0.04, 30  # a word that is capitalised so seldom, in so many uses, is no name alone
TERM_REACH = ((-1, 0), (-2, 0), (0, 1))  # a term is often part of a longer one that the vocabulary lacks
_SIGN_BEFORE, _LONGEST_SIGN = re.compile(r"\([-−+±/]+\).?$"), 6


@dataclass(frozen=True)
class Spans:
    """Span `i` has the words from `firsts[i]` up to `stops[i]`, and `pages[i]` are those that have its name.

    `ways` says how they were matched. `in_full` is for a span that shares words with the one beside it: its whole
    name, and otherwise None. Detection fills in the `features`, and the `chances` of being a mention.
    """

    passage: Passage
    firsts: Ints
    stops: Ints
    keys: Ints
    pages: Ragged
    ways: Ints
    pinned: Flags
    in_full: Array
    features: Inputs
    chances: Floats

    def __len__(self) -> int:
        return len(self.firsts)

    def by(self, way: str) -> Flags:
        """Return whether a page has each span's name in one of the `WAYS`."""
        return np.asarray(self.ways & WAYS[way] > 0)

    def take(self, rows: Ints) -> "Spans":
        """Return some of the spans."""
        return Spans(
            self.passage,
            self.firsts[rows],
            self.stops[rows],
            self.keys[rows],
            self.pages.take(rows),
            self.ways[rows],
            self.pinned[rows],
            self.in_full[rows],
            self.features.take(rows),
            self.chances[rows],
        )

    def apart(self, worth: Array) -> Ints:
        """Return those that overlap none of more worth, in the order of the text. A worth of 0 leaves one out."""
        order = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)]
        return _not_overlapping(order, self.firsts, self.stops, len(self.passage)).nonzero()[0]

    def rivals(self, values: Floats) -> Floats:
        """Return for each span the highest value of another that overlaps it."""
        words, owners = self.covered.values, self.covered.owners
        best = maxima(words, values[owners], len(self.passage))
        leads = values[owners] >= best[words]
        second = maxima(words, values[owners] * ~leads, len(self.passage))
        return maxima(owners, np.where(leads, second[words], best[words]), len(self))

    @cached_property
    def pieces(self) -> Ints:
        """The number of each span's text."""
        return self.passage.text_of[self.firsts]

    @cached_property
    def covered(self) -> Ragged:
        """The words of each span."""
        return ranges(self.firsts, self.stops - self.firsts)

    @cached_property
    def offsets(self) -> Ints:
        """Start and end in its own text. "U.S." keeps its last full stop, and "(+)-limonene" its sign."""
        passage, words, lasts = self.passage, self.passage.words, self.stops - 1
        ends = words.tokens.ends[lasts]
        letters = ends - words.tokens.starts[lasts]
        is_initial = (lasts > self.firsts) & (passage.gaps[lasts] == DOT) & (letters == 1)
        second, third = words.points[ends + 1], words.points.take(ends + 2, mode="clip")
        goes_on = (second == ord(",")) | ((second == ord(" ")) & (third - ord("a") < 26))  # "Calif. and"
        is_clipped = goes_on & passage.high[lasts] & passage.in_cased[lasts] & (letters < 6)
        is_dotted = (is_initial | is_clipped) & (words.points[ends] == ord("."))
        offsets = np.stack([words.tokens.starts[self.firsts], ends + is_dotted], axis=1)
        is_bracketed = sums(passage.gaps & BRACKET > 0, self.firsts + 1, self.stops) > 0
        is_signed = self.by("signed")
        for span in (is_signed | is_bracketed).nonzero()[0].tolist():
            offsets[span] = _widened(words.text, *offsets[span], is_signed=is_signed[span])
        return offsets - passage.offsets[self.pieces, None]


@kernel
def _not_overlapping(order: Ints, firsts: Ints, stops: Ints, words: int) -> Flags:
    is_taken, is_chosen = np.zeros(words, np.bool_), np.zeros(len(firsts), np.bool_)
    for span in order:
        is_chosen[span] = True
        for word in range(firsts[span], stops[span]):
            is_chosen[span] &= not is_taken[word]
        for word in range(firsts[span], stops[span]):
            is_taken[word] |= is_chosen[span]
    return is_chosen


def _widened(text: str, start: int, end: int, *, is_signed: bool) -> tuple[int, int]:
    """Return a span with the signs at its edges, and with the bracket that closes one inside it."""
    if is_signed and (sign := _SIGN_BEFORE.search(text, max(start - _LONGEST_SIGN, 0), start)):
        start = sign.start()
    if is_signed and (sign := SIGN.match(text, end)):
        end = sign.end()
    return start, end + (
        text.count("(", start, end) > text.count(")", start, end) and text.startswith(")", end)
    )


def name_parts(passage: Passage, counts: Floats) -> Flags:
    """Return which words look like parts of a name: by their capitals, or else by how they are usually written."""
    codes, shapes = passage.words.codes, passage.words.tokens.shapes
    is_name_like = (name_share(counts) > NAME_LIKE) & ~marked(codes, FUNCTION | DIGITS) & (shapes != CASELESS)
    is_capitalised = passage.high & ~(marked(codes, FUNCTION) & passage.opens)
    return np.asarray(np.where(passage.tells_case, is_capitalised, is_name_like) & ~passage.is_outside)


def propose(
    kb: KnowledgeBase,
    passage: Passage,
    counts: Floats,
    defined: Sequence[Mapping[str, str]],
    corrections: Corrections,
) -> Spans:
    """Return phrases that a page is named by or that a correction pins, and runs of words that look like a name.

    `counts` is the `usage` of each word, and `defined` has each text's abbreviations.
    """
    words, holds = passage.words, kb.about.holds
    parts = name_parts(passage, counts)
    firsts, stops = _spans(passage)
    pinned = corrections.pins(words, firsts, stops)
    possible = pinned | _may_be_names(kb, passage, counts, firsts, stops)
    firsts, stops, pinned = firsts[possible], stops[possible], pinned[possible]
    keys = words.keys(firsts, stops)
    which, pages, ways = named(kb, passage, firsts, stops, keys, defined, total(counts))

    in_full = np.full(len(firsts), None)
    if holds.has_terms and kb.about.language.is_english:
        known = np.unique(which[ways[which] & WAYS["misspelt"] == 0])
        shared_words, names, more_pages = conjuncts(kb, passage, firsts[known], stops[known])
        which = np.append(which, len(firsts) + np.arange(len(names)))
        pages = np.append(pages, more_pages)
        firsts, stops = np.append(firsts, shared_words), np.append(stops, shared_words + 1)
        keys = np.append(keys, kb.pages.key(more_pages))
        ways = np.append(ways, np.full(len(names), WAYS["elliptical"]))
        pinned = np.append(pinned, np.zeros(len(names), np.bool_))
        in_full = np.append(in_full, np.array(names, object))

    kept = (ways > 0) | pinned | _in_runs(passage, parts, firsts, stops)
    kept[which] = True
    if holds.has_terms:
        kept |= _beside(passage, firsts, stops, which[ways[which] & WAYS["misspelt"] == 0])
    rows = kept.nonzero()[0]
    rows = rows[np.lexsort((stops[rows], firsts[rows]))]
    count = len(firsts)
    named_pages = Ragged.grouped(which, pages, count)
    no_features = Inputs((), np.zeros((count, 0), np.float32))
    every = Spans(
        passage,
        firsts,
        stops,
        keys,
        named_pages,
        ways,
        pinned,
        in_full,
        no_features,
        np.zeros(count, np.float32),
    )
    return every.take(rows)


def _may_be_names(kb: KnowledgeBase, passage: Passage, counts: Floats, firsts: Ints, stops: Ints) -> Flags:
    """Return which stretches are worth looking up: not those of function words alone, nor those that end in one."""
    function, digits = marked(passage.words.codes, FUNCTION), marked(passage.words.codes, DIGITS)
    lasts = stops - 1
    distinctive = (
        ~function & ~digits | (passage.high & ~passage.opens & passage.tells_case) | shouted(passage)
    )
    possible = sums(distinctive, firsts, stops) > 0
    possible &= ~function[lasts] | passage.high[lasts] | (passage.gaps[lasts] == APOSTROPHE)
    if not kb.about.holds.has_terms:
        ordinary = (name_share(counts) < ORDINARY) & (total(counts) > ORDINARY_USES) & ~passage.high
        possible &= ~((stops - firsts == 1) & ordinary[firsts])
        possible &= (~function | passage.high | ~passage.tells_case)[firsts]
    if kb.about.language.capitalises_nouns:
        possible &= (sums(passage.high, firsts, stops) > 0) | ~passage.in_cased[firsts]
    return np.asarray(possible)


def _spans(passage: Passage) -> tuple[Ints, Ints]:
    """Return the first word and the stop of every stretch of words that no punctuation breaks."""
    places, tokens = np.arange(len(passage)), passage.words.tokens
    breaks = np.append((~passage.joins).nonzero()[0], len(passage))
    reach = np.minimum(
        breaks[breaks.searchsorted(places, "right")],
        tokens.ends.searchsorted(tokens.starts + MOST_CHARACTERS, "right"),
    )
    spans = ranges(places + 1, (reach - places).clip(0, MOST_WORDS) * ~passage.is_outside)
    return spans.owners, spans.values


def shouted(passage: Passage) -> Flags:
    """Return whether each word is in capitals. "US" and "WHO" may be names, though "us" and "who" are not."""
    tokens = passage.words.tokens
    return np.asarray((tokens.shapes == UPPER) & (tokens.ends - tokens.starts > 1))


def _in_runs(passage: Passage, parts: Flags, firsts: Ints, stops: Ints) -> Flags:
    """Return whether each span lies in a run of name-like words. A number may close it, as in "Apollo 20"."""
    closing = marked(passage.words.codes, DIGITS) & np.append(False, parts[:-1])[: len(parts)]
    closing &= passage.gaps[:-1] & ~(SPACE | HYPHEN) == 0
    broken = sums(~continues(passage, parts | closing), firsts + 1, stops)
    whole = (broken == 0) & parts[firsts] & (parts | closing)[stops - 1]
    return np.asarray(whole & (stops - firsts <= MOST_UNKNOWN_WORDS))


def _beside(passage: Passage, firsts: Ints, stops: Ints, known: Ints) -> Flags:
    width = len(passage) + 3
    wider = [(firsts[known] + left) * width + stops[known] + right for left, right in TERM_REACH]
    plain = sums(passage.gaps & ~(SPACE | HYPHEN | LINE | APOSTROPHE) > 0, firsts + 1, stops) == 0
    content = ~marked(passage.words.codes, FUNCTION)
    return np.asarray(found_in(firsts * width + stops, np.concatenate(wider)) & plain & content[firsts])
