"""The table of tokens: the words of several texts, what stands between them, and what their capitals mean."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.properties import cached_property
from linkwalk.runtime.ragged import paired
from linkwalk.text.language import FIRM, FUNCTION, HONORIFIC, Language
from linkwalk.text.tokens import LOWER, MIXED, TITLE, UPPER, Tokens
from linkwalk.text.writing import MINUS, SIGN, signs_of

# What the gap before a word holds.
SPACE, LINE, HYPHEN, DOT, COMMA, COLON, APOSTROPHE, QUOTE, BRACKET, SLASH, HASH, AT, STOP, OTHER = (
    1 << bit for bit in range(14)
)
_SIGNS = {
    0: "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff®™",
    SPACE: " \xa0\u1680\u202f\u205f\u3000\r" + "".join(map(chr, range(0x2000, 0x200B))),
    LINE: "\n\u2028",
    HYPHEN: "-‐‑–−",
    DOT: ".·・",
    COMMA: ",",
    COLON: ":",
    APOSTROPHE: "'’‘`´ʼ′″",
    QUOTE: '"“”„«»',
    BRACKET: "()[]{}",
    SLASH: "/",
    HASH: "#",
    AT: "@",
    STOP: "!?…。！？\u2029\f\0",
}
_GAPS = np.full(0x10000, OTHER, np.int16)
for _bit, _signs in _SIGNS.items():
    _GAPS[list(map(ord, _signs))] = _bit

_BOUNDARY = "0"
_LINE_END = re.compile("[\n\u2028]")
WRAPPED_LINE = 40  # characters; a shorter line was ended on purpose, as in a list or an address
# Unless it has a word in small letters, and its sentence ends within a few more short lines: a narrow column.
_NARROW_PROSE = re.compile(
    r"(?m)(?=.*(?<!\S)[a-z]{3}).*\w *\r?\n(?=\w)(?:.{2,50}\n){0,8}?(?=.{0,50}$).*[.!?](?!\w)"
)
ABBREVIATION = 2  # letters; a full stop after a longer word ends a sentence, but for a title or a firm
HEADLINE_SHARE = 0.75
_BULLET = re.compile(r"(?m)^[ \t]{0,20}(?:[-–—*+•◦·▪●‣]|\(?\d{1,3}[.)]|\(?[a-z]\))[ \t\xa0]+")
_ADDRESS_SIGN = re.compile(r"[/\\@.](?:(?<!\.)|(?<=[Ww]{3}.))")
_SPACE = re.compile(r"[\s\0]")
_BEFORE_SIGN = 110  # characters, the most that an address has before its first such sign
_ADDRESS = re.compile(
    r"""(?<![\w.+-])(?:
        (?: \w{2,9}:// | www\. | [A-Za-z]:\\ | \\\\\w | ~?(?<![^\s(~])/[\w.-]{1,99}/ | [\w.-]{1,99}\.[a-z]{2,6}/ )
        [!\#-;=?-~\u00c0-\u052f]*  # in a script with no spaces, the text goes straight on after an address
      | (?<![/\\]) (?:[\w.-]{1,99}[/\\]){1,20} [\w-]{1,99} \. (?-i:[a-z][a-z0-9]{1,3}) \b
      | [\w.+-]{1,64} @ [\w-]{1,63} \. [\w.-]+
    )""",
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)


def _stops_in(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each bullet, and of each line end that was put there on purpose."""
    start = 0
    has_lines = "\n" in text or "\u2028" in text
    for line_end in _LINE_END.finditer(text) if has_lines else ():
        end = line_end.start()
        if end + 1 - start < WRAPPED_LINE and not _NARROW_PROSE.match(text, start, end + 500):
            yield line_end.span()
        start = end + 1
    for bullet in _BULLET.finditer(text) if has_lines else filter(None, [_BULLET.match(text)]):
        yield bullet.span()


@kernel
def _joined_between(signs: Array, starts: Ints, ends: Ints) -> Ints:
    gaps = np.zeros(len(starts) + 1, np.int64)
    gaps[0] = gaps[-1] = STOP
    for word in range(1, len(starts)):
        for place in range(ends[word - 1], starts[word]):
            gaps[word] |= signs[place]
    return gaps


@kernel
def _read(
    tokens: Tokens, codes: Ints, gaps: Ints, is_outside: Flags, text_of: Ints, text_starts: Ints
) -> tuple[Flags, Flags, Floats]:
    """Return the flags of the words, whether each text is cased, and each word's `capital_share`."""
    flags = np.zeros((7, len(codes)), np.bool_)
    high, content, opens, joins = flags[0], flags[1], flags[2], flags[3]
    in_cased, tells_case, capital_inside = flags[4], flags[5], flags[6]
    has_capital = np.zeros(len(text_starts), np.bool_)
    has_small = np.zeros(len(text_starts), np.bool_)
    sentences = np.zeros(len(codes), np.int64)
    counts = np.zeros((len(codes) + 1, 2), np.int64)
    sentence, after_abbreviation = 0, False
    for word, gap in enumerate(gaps[:-1]):
        shape, is_function = tokens.shapes[word], codes[word] & FUNCTION != 0
        high[word] = shape in (TITLE, UPPER, MIXED)
        content[word] = (high[word] or shape == LOWER) and not is_function

        has_full_stop = gap & DOT != 0 and gap != DOT
        is_ended = has_full_stop and (is_function or not after_abbreviation)
        opens[word] = is_ended or gap & (STOP | COLON) != 0 or gap & (QUOTE | SPACE) == QUOTE | SPACE
        is_apart = gap & (STOP | QUOTE | HASH | AT | OTHER) != 0 or is_outside[word] or is_outside[word - 1]
        is_apart |= gap & BRACKET != 0 and gap & (SPACE | LINE) != 0  # "poly(ADP-ribose)" is one word
        joins[word] = not is_apart and (after_abbreviation or not has_full_stop)
        is_short = tokens.ends[word] - tokens.starts[word] <= (ABBREVIATION if shape == TITLE else 1)
        after_abbreviation = is_short or codes[word] & (HONORIFIC | FIRM) != 0

        sentence += opens[word]
        sentences[word] = sentence
        if content[word] and not opens[word]:
            counts[sentence, 0] += high[word]
            counts[sentence, 1] += 1
        if tokens.starts[word] >= text_starts[text_of[word]]:
            has_capital[text_of[word]] |= high[word]
            has_small[text_of[word]] |= shape in (LOWER, TITLE)

    for text in range(len(text_starts)):
        has_capital[text] &= has_small[text]
    capital_share = np.zeros(len(codes), np.float32)
    for word in range(len(codes)):
        capital_share[word] = counts[sentences[word], 0] / (counts[sentences[word], 1] + 0.5)
        in_cased[word] = has_capital[text_of[word]]
        tells_case[word] = in_cased[word] and capital_share[word] < HEADLINE_SHARE
        capital_inside[word] = high[word] and tells_case[word] and not opens[word]
    return flags, has_capital, capital_share


class WordTable(NamedTuple):
    """A row for each word of a passage, as kernels read it. `gaps` has one more, for the end."""

    starts: Ints
    ends: Ints
    hashes: Ints
    shapes: Ints
    codes: Ints
    gaps: Ints  # the signs before it. A short line's end, and a bullet, are a STOP.
    is_outside: Flags  # a boundary, or part of a URL, an e-mail address or a file's path
    text_of: Ints
    high: Flags  # it has a capital
    content: Flags  # it is made of cased letters, and is no function word
    opens: Flags  # it may owe a capital to its place
    joins: Flags  # it could go on with a name that the word before is part of
    in_cased: Flags  # its text has both capitals and small letters
    tells_case: Flags  # it stands where a capital, or its lack, means something
    capital_inside: Flags  # it has a capital there, and does not open a sentence


class Passage:
    """The words of some `texts`, end to end. Text `i` has those from `firsts[i]` up to `stops[i]`.

    A *boundary* word stands before and after each text. It belongs to no name, so whatever looks at a word's
    neighbours never sees another text. `contexts` has for each text how many of its first characters are context.
    """

    def __init__(self, language: Language, texts: Sequence[str], contexts: Sequence[int]) -> None:
        self.texts = texts
        self.words = words = language.read(
            [_BOUNDARY, *(part for text in texts for part in (text, _BOUNDARY))]
        )
        self.text = words.text
        self.offsets: Ints = words.offsets[1:-1:2].copy()  # where each text begins in `text`
        self.lengths: Ints = words.offsets[2::2] - self.offsets - 1
        self.text_starts: Ints = self.offsets + contexts  # and where its context, in whatever style, ends
        self.firsts: Ints = words.firsts[1:-1:2].copy()
        self.stops: Ints = words.firsts[2::2].copy()
        self.boundaries: Ints = words.firsts[::2]
        self.text_of: Ints = self.firsts[1:].searchsorted(np.arange(len(words)), "right")
        tokens, columns = words.tokens, (words.codes, self._gaps(), self._outside(), self.text_of)
        # `capital_share` is of the content words in each word's sentence, its first left out.
        flags, self.cased, self.capital_share = _read(tokens, *columns, self.text_starts)
        self.table = WordTable(tokens.starts, tokens.ends, tokens.hashes, tokens.shapes, *columns, *flags)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def own_codes(self) -> Ints:
        """A key for each word, which only the same word in the same text shares. Boundaries have the key 0."""
        keys: Ints = paired(self.text_of, self.words.codes)
        keys[self.boundaries] = 0
        return keys

    def _gaps(self) -> Ints:
        signs = _GAPS.take(self.words.points, mode="clip")
        for text, offset in zip(self.texts, self.offsets.tolist(), strict=True):
            for start, end in _stops_in(text):
                signs[offset + start : offset + end] = STOP | LINE * (text[start] in "\n\u2028")
        return _joined_between(signs, self.words.tokens.starts, self.words.tokens.ends)

    def _outside(self) -> Flags:
        outside = np.zeros(len(self), np.bool_)
        outside[self.boundaries] = True
        done = 0
        while sign := _ADDRESS_SIGN.search(self.text, done):  # most of a text need not be tried
            start = max(sign.start() - _BEFORE_SIGN, done, self.text.rfind("\0", done, sign.start()) + 1)
            space = _SPACE.search(self.text, sign.end())
            done = space.end() if space else len(self.text)
            for found in _ADDRESS.finditer(self.text, start, done):
                outside[slice(*self.words.tokens.starts.searchsorted(found.span()))] = True
        return outside

    @cached_property
    def signs(self) -> tuple[Ints, Ints]:
        """The sign that stands before each word, as in "(+)-limonene", and the minus after it, as in "CD4- cell"."""
        before, after = np.zeros((2, len(self)), np.int64)
        starts, ends = self.words.tokens[:2]
        for found in SIGN.finditer(self.text) if len(self) else ():
            following = starts.searchsorted(found.end())
            if found[1] and following < len(self) and starts[following] <= found.end() + 1:
                before[following] = signs_of(found[0])
            elif following and ends[following - 1] == found.start():
                after[following - 1] = signs_of(found[0]) if found[1] else MINUS
        return before, after
