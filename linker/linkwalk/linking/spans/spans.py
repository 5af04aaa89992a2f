"""Proposes, generously, the spans of a text that may be mentions. They overlap, and most are not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.kb.corrections import Corrections
from linkwalk.linking.spans.coordination import conjuncts
from linkwalk.linking.spans.naming import WAYS, named
from linkwalk.linking.spans.runs import Runs
from linkwalk.linking.spans.usage import Usage
from linkwalk.models.network import Inputs
from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel, non_allocating
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import Ragged, found_in, sums
from linkwalk.text.language import DIGITS, FUNCTION, marked
from linkwalk.text.passage import APOSTROPHE, BRACKET, DOT, HYPHEN, LINE, SPACE, Passage, WordTable
from linkwalk.text.tokens import UPPER
from linkwalk.text.writing import SIGN

MOST_WORDS = 10
MOST_UNKNOWN_WORDS = 6
MOST_CHARACTERS = 150
ORDINARY, ORDINARY_USES = 0.04, 30  # a word that is capitalised so seldom, in so many uses, is no name alone
TERM_REACH = ((-1, 0), (-2, 0), (0, 1))  # a term is often part of a longer one that the vocabulary lacks
_SIGN_BEFORE, _LONGEST_SIGN = re.compile(r"\([-−+±/]+\).?$"), 6


@dataclass(frozen=True)
class Spans:
    """The stretches of a passage that may be mentions.

    Span `i` has the words from `firsts[i]` up to `stops[i]`, and `pages[i]` are those that have its name. `ways` says
    how they were matched. `in_full` is for a span that shares words with the one beside it: its whole name, and
    otherwise None. Detection fills in the `features`, and the `chances` of being a mention.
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
        return (self.ways & WAYS[way]).astype(np.bool_)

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
        return _rivals(self.firsts, self.stops, values, len(self.passage))

    @cached_property
    def pieces(self) -> Ints:
        """The number of each span's text."""
        return self.passage.text_of[self.firsts]

    @cached_property
    def offsets(self) -> Ints:
        """Start and end in its own text. "U.S." keeps its last full stop, and "(+)-limonene" its sign."""
        passage, words = self.passage, self.passage.words
        offsets, is_bracketed = _offsets(passage.table, words.points, self.firsts, self.stops)
        is_signed = self.by("signed")
        for span in (is_signed | is_bracketed).nonzero()[0].tolist():
            offsets[span] = _widened(words.text, *offsets[span], is_signed=is_signed[span])
        return offsets - passage.offsets[self.pieces, None]


@kernel
def _offsets(words: WordTable, points: Array, firsts: Ints, stops: Ints) -> tuple[Ints, Flags]:
    """Return each span's start and end in the passage, and whether it has a bracket inside."""
    offsets = np.empty((len(firsts), 2), np.int64)
    is_bracketed = np.zeros(len(firsts), np.bool_)
    for span, first in enumerate(firsts):
        last = stops[span] - 1
        end = words.ends[last]
        letters = end - words.starts[last]
        is_initial = last > first and words.gaps[last] == DOT and letters == 1
        second = points[end + 1]
        third = points[min(end + 2, len(points) - 1)]
        goes_on = second == ord(",") or (second == ord(" ") and ord("a") <= third <= ord("z"))  # "Calif. and"
        is_clipped = goes_on and words.high[last] and words.in_cased[last] and letters < 6
        offsets[span, 0] = words.starts[first]
        offsets[span, 1] = end + ((is_initial or is_clipped) and points[end] == ord("."))
        for word in range(first + 1, last + 1):
            is_bracketed[span] |= words.gaps[word] & BRACKET != 0
    return offsets, is_bracketed


@kernel
def _rivals(firsts: Ints, stops: Ints, values: Floats, words: int) -> Floats:
    best, second = np.zeros(words, np.float32), np.zeros(words, np.float32)
    for span, value in enumerate(values):
        for word in range(firsts[span], stops[span]):
            if value != best[word]:
                second[word] = max(second[word], min(value, best[word]))
                best[word] = max(best[word], value)
    rivals = np.zeros(len(values), np.float32)
    for span, value in enumerate(values):
        for word in range(firsts[span], stops[span]):
            rivals[span] = max(rivals[span], second[word] if value >= best[word] else best[word])
    return rivals


@kernel
def _not_overlapping(order: Ints, firsts: Ints, stops: Ints, words: int) -> Flags:
    is_taken = np.zeros(words, np.bool_)
    is_chosen = np.zeros(len(firsts), np.bool_)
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
    is_open = text.count("(", start, end) > text.count(")", start, end)
    return start, end + (is_open and text.startswith(")", end))


def propose(
    kb: KnowledgeBase,
    passage: Passage,
    used: Usage,
    runs: Runs,
    defined: Sequence[Mapping[str, str]],
    corrections: Corrections,
) -> Spans:
    """Return phrases that a page is named by or that a correction pins, and runs of words that look like a name.

    `defined` has each text's abbreviations.
    """
    words, holds = passage.words, kb.about.holds
    firsts, stops, possible, in_runs = _stretches(
        passage.table, used, runs, holds.has_terms, kb.about.language.capitalises_nouns
    )
    pinned = corrections.pins(words, firsts, stops)
    rows = (pinned | possible).nonzero()[0]
    firsts, stops, pinned, kept = firsts[rows], stops[rows], pinned[rows], in_runs[rows]
    keys = words.keys(firsts, stops)
    which, pages, ways = named(kb, passage, firsts, stops, keys, defined, used.total)
    kept |= (ways > 0) | pinned
    in_full = np.full(len(firsts), None)
    if holds.has_terms and kb.about.language.is_english:
        known = np.unique(which[ways[which] & WAYS["misspelt"] == 0])
        shared_words, names, more_pages = conjuncts(kb, passage, firsts[known], stops[known])
        which = np.append(which, len(firsts) + np.arange(len(names)))
        pages = np.append(pages, more_pages)
        firsts = np.append(firsts, shared_words)
        stops = np.append(stops, shared_words + 1)
        keys = np.append(keys, kb.pages.key(more_pages))
        ways = np.append(ways, np.full(len(names), WAYS["elliptical"]))
        pinned = np.append(pinned, np.zeros(len(names), np.bool_))
        kept = np.append(kept, np.ones(len(names), np.bool_))
        in_full = np.append(in_full, np.array(names, object))

    kept[which] = True
    if holds.has_terms:
        kept |= _beside(passage, firsts, stops, which[ways[which] & WAYS["misspelt"] == 0])
    rows = kept.nonzero()[0]
    rows = rows[np.lexsort((stops[rows], firsts[rows]))]
    count = len(firsts)
    named_pages = Ragged.grouped(which, pages, count)
    every = Spans(
        passage,
        firsts,
        stops,
        keys,
        named_pages,
        ways,
        pinned,
        in_full,
        Inputs.zeros((), count),
        np.zeros(count, np.float32),
    )
    return every.take(rows)


@kernel
def _stretches(
    words: WordTable, used: Usage, runs: Runs, has_terms: bool, capitalises_nouns: bool
) -> tuple[Ints, Ints, Flags, Flags]:
    """Return the first word and the stop of every stretch of words that no punctuation breaks.

    Also return whether each is worth looking up, and whether it lies in a run of name-like words.
    """
    most = MOST_WORDS * len(words.codes)
    ends = np.empty((2, most), np.int64)
    flags = np.empty((2, most), np.bool_)
    count = 0
    for first in range(len(words.codes)):
        is_lower = not words.high[first]
        is_ordinary = is_lower and used.name_share[first] < ORDINARY and used.total[first] > ORDINARY_USES
        may_open = has_terms or not (words.codes[first] & FUNCTION and is_lower and words.tells_case[first])
        says_something, in_run = False, runs.parts[first]
        has_capital = not (capitalises_nouns and words.in_cased[first])
        for last in range(first, first + MOST_WORDS * (not words.is_outside[first])):
            characters = words.ends[last] - words.starts[first]
            if (last > first and not words.joins[last]) or characters > MOST_CHARACTERS:
                break
            code, high = words.codes[last], words.high[last]
            says_something |= not code & (FUNCTION | DIGITS) or is_shouted(words, last)
            says_something |= words.capital_inside[last]
            has_capital |= high
            in_run &= last == first or runs.goes_on_with_numbers[last]
            may_close = not code & FUNCTION or high or words.gaps[last] == APOSTROPHE
            is_plain_word = last == first and is_ordinary and not has_terms
            ends[0, count], ends[1, count] = first, last + 1
            flags[0, count] = may_open and may_close and says_something and has_capital and not is_plain_word
            flags[1, count] = in_run and runs.may_close[last] and last - first < MOST_UNKNOWN_WORDS
            count += 1
    return ends[0, :count], ends[1, :count], flags[0, :count], flags[1, :count]


@non_allocating
def is_shouted(words: WordTable, word: int) -> bool:
    """Return whether a word is in capitals. "US" and "WHO" may be names, though "us" and "who" are not."""
    return bool(words.shapes[word] == UPPER and words.ends[word] - words.starts[word] > 1)


def _beside(passage: Passage, firsts: Ints, stops: Ints, known: Ints) -> Flags:
    width = len(passage) + 3
    wider = [(firsts[known] + left) * width + stops[known] + right for left, right in TERM_REACH]
    is_punctuated = passage.table.gaps & ~(SPACE | HYPHEN | LINE | APOSTROPHE) > 0
    plain = sums(is_punctuated, firsts + 1, stops) == 0
    content = ~marked(passage.words.codes, FUNCTION)
    is_wider = found_in(firsts * width + stops, np.concatenate(wider))
    return np.asarray(is_wider & plain & content[firsts])
