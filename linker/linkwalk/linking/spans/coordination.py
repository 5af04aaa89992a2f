"""Finds the terms that share words with the one beside them: "breast and ovarian cancer", "hepatitis B and C"."""

from collections.abc import Iterator

import numpy as np

from linkwalk.kb.base import KnowledgeBase
from linkwalk.runtime.arrays import Ints
from linkwalk.text.language import DIGITS, FUNCTION
from linkwalk.text.passage import COMMA, HYPHEN, SLASH, SPACE, Passage
from linkwalk.text.tokens import code_points, tokens_of

MOST_CONJUNCTS = 4
LABEL_LETTERS = 3  # of what ends a name and is coordinated alone: "C", "2", "III"
_CONJUNCTIONS = tokens_of(code_points("and or")).hashes.tolist()


def conjuncts(kb: KnowledgeBase, passage: Passage, firsts: Ints, stops: Ints) -> tuple[Ints, list[str], Ints]:
    """Return the words beside some spans that make a known name with a part of one, the names, and their pages."""
    tokens, text = passage.words.tokens, passage.text
    asked: dict[tuple[int, str], None] = {}
    is_conjunction = np.append(np.isin(tokens.hashes, _CONJUNCTIONS), False)
    is_listed = passage.table.gaps & (SLASH | COMMA) > 0
    is_joined = is_conjunction[firsts - 1] | is_listed[firsts] | is_conjunction[stops] | is_listed[stops]
    beside = is_joined & (stops - firsts > 1)
    for first, stop in zip(firsts[beside].tolist(), stops[beside].tolist(), strict=True):
        head = text[tokens.starts[first + 1] : tokens.ends[stop - 1]]
        for word in _coordinated(passage, first, -1):
            asked[word, f"{text[tokens.starts[word] : tokens.ends[word]]} {head}"] = None
        if _is_label(passage, stop - 1):
            opening = text[tokens.starts[first] : tokens.starts[stop - 1]]
            for word in _coordinated(passage, stop - 1, 1):
                if _is_label(passage, word):
                    asked[word, opening + text[tokens.starts[word] : tokens.ends[word]]] = None
    pairs = sorted(asked, key=lambda pair: len(pair[1]))
    names = kb.about.language.read([name for _, name in pairs])
    which, pages = kb.pages.by_bag(names.bags(names.roots), 1)
    longest = {pairs[number][0]: place for place, number in enumerate(which.tolist())}
    places = np.array(list(longest.values()), np.int64)
    return np.array(list(longest), np.int64), [pairs[number][1] for number in which[places]], pages[places]


def _coordinated(passage: Passage, word: int, step: int) -> Iterator[int]:
    """Yield the words that commas, slashes and a conjunction join to a word, in one direction.

    Commas alone make a list of whole names, so they count only where there is a conjunction too.
    """
    hashes, waiting, is_joined = passage.words.tokens.hashes, [], False
    for _ in range(MOST_CONJUNCTS):
        gap, start = passage.table.gaps[word + (step > 0)], word
        word += step
        while 0 <= word < len(passage) and hashes[word] in _CONJUNCTIONS and abs(word - start) < 3:
            gap |= passage.table.gaps[word + (step > 0)]
            word += step
        has_conjunction = abs(word - start) > 1
        if not 0 <= word < len(passage) or gap & ~(SPACE | COMMA | SLASH | HYPHEN):
            return
        if not (has_conjunction or gap & (COMMA | SLASH)) or (
            passage.words.codes[word] & FUNCTION and not passage.table.high[word]
        ):
            return
        waiting.append(word)
        is_joined = is_joined or has_conjunction or bool(gap & SLASH)
        if is_joined:
            yield from waiting
            waiting = []
        elif step < 0:
            return


def _is_label(passage: Passage, word: int) -> bool:
    tokens = passage.words.tokens
    is_short = tokens.ends[word] - tokens.starts[word] <= LABEL_LETTERS
    return bool(is_short and (passage.table.high[word] or passage.words.codes[word] & DIGITS))
