"""The table of tokens: the words of several texts, what stands between them, and what their capitals mean."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from linkwalk.runtime.arrays import Array, Flags, Floats, Ints
from linkwalk.runtime.compiled import kernel
from linkwalk.runtime.ragged import paired
from linkwalk.text.language import FIRM, FUNCTION, HONORIFIC, Language, marked
from linkwalk.text.tokens import LOWER, MIXED, TITLE, UPPER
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
_ADDRESS_SIGN, _SPACE = re.compile(r"[/\\@.](?:(?<!\.)|(?<=[Ww]{3}.))"), re.compile(r"[\s\0]")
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


class Passage:
    """The words of some `texts`, end to end. Text `i` has those from `firsts[i]` up to `stops[i]`.

    A *boundary* word stands before and after each text. It belongs to no name, so whatever looks at a word's
    neighbours never sees another text. `contexts` has for each text how many of its first characters are context.
    """

    def __init__(self, language: Language, texts: Sequence[str], contexts: Sequence[int] = ()) -> None:
        self._contexts = contexts
        self.texts = texts
        self.words = language.read([_BOUNDARY, *(part for text in texts for part in (text, _BOUNDARY))])
        self.text = self.words.text
        self.offsets: Ints = self.words.offsets[1:-1:2]  # where each text begins in `text`
        self.firsts: Ints = self.words.firsts[1:-1:2]
        self.stops: Ints = self.words.firsts[2::2]
        self.boundaries: Ints = self.words.firsts[::2]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def text_of(self) -> Ints:
        """The number of each word's text."""
        return np.append(0, np.arange(len(self.texts)).repeat(np.diff(self.boundaries)))

    @cached_property
    def own_codes(self) -> Ints:
        """A key for each word, which only the same word in the same text shares. Boundaries have the key 0."""
        keys = paired(self.text_of, self.words.codes)
        keys[self.boundaries] = 0
        return keys

    def count(self, flags: Flags) -> Array:
        """Count for each text the words that have a flag. Its context, which may be in another style, is left out."""
        if any(self._contexts):
            flags = flags & (self.words.tokens.starts >= (self.offsets + self._contexts)[self.text_of])
        return np.bincount(self.text_of, flags, len(self.texts))

    @cached_property
    def gaps(self) -> Ints:
        """The signs before each word, and after the last. A short line's end, and a bullet, are a STOP."""
        signs = _GAPS.take(self.words.points, mode="clip")
        for text, offset in zip(self.texts, self.offsets.tolist(), strict=True):
            for start, end in _stops_in(text):
                signs[offset + start : offset + end] = STOP | LINE * (text[start] in "\n\u2028")
        return _joined_between(signs, self.words.tokens.starts, self.words.tokens.ends)

    @cached_property
    def high(self) -> Flags:
        """Whether each word has a capital."""
        shapes = self.words.tokens.shapes
        return np.asarray((shapes == TITLE) | (shapes == UPPER) | (shapes == MIXED))

    @cached_property
    def after_abbreviation(self) -> Flags:
        """Whether each word follows one that a full stop may shorten."""
        tokens, codes = self.words.tokens, self.words.codes
        short = (tokens.ends - tokens.starts <= np.where(tokens.shapes == TITLE, ABBREVIATION, 1)) | marked(
            codes, HONORIFIC | FIRM
        )
        return np.append(False, short)[:-1]

    @cached_property
    def opens(self) -> Flags:
        """Whether each word may owe a capital to its place."""
        gaps = self.gaps[:-1]
        ended = (
            (gaps & DOT > 0)
            & (gaps != DOT)
            & ~(self.after_abbreviation & ~marked(self.words.codes, FUNCTION))
        )
        return np.asarray(ended | (gaps & (STOP | COLON) > 0) | (gaps & (QUOTE | SPACE) == QUOTE | SPACE))

    @cached_property
    def is_outside(self) -> Flags:
        """Whether each word is outside the prose: a boundary, or part of a URL, an e-mail address or a file's path."""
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
    def joins(self) -> Flags:
        """Whether each word could go on with a name that the word before is part of."""
        gaps = self.gaps[:-1]
        apart = (gaps & (STOP | QUOTE | HASH | AT | OTHER) > 0) | self.is_outside
        apart |= (gaps & BRACKET > 0) & (gaps & (SPACE | LINE) > 0)  # "poly(ADP-ribose)" is one word
        apart |= (gaps & DOT > 0) & (gaps != DOT) & ~self.after_abbreviation
        apart[1:] |= self.is_outside[:-1]
        return np.asarray(~apart)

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

    def around(self, values: Flags, counted: Flags) -> Floats:
        """Return for each word, the share of its sentence's `counted` words that are among `values`."""
        sentences = self.opens.cumsum()
        some, every = (np.bincount(sentences, flags) for flags in (values & counted, counted))
        return np.asarray((some / (every + 0.5))[sentences], np.float32)

    @cached_property
    def content(self) -> Flags:
        """Whether each word is made of cased letters, and is no function word."""
        return np.asarray(
            (self.high | (self.words.tokens.shapes == LOWER)) & ~marked(self.words.codes, FUNCTION)
        )

    @cached_property
    def capital_share(self) -> Floats:
        """Of the content words in each word's sentence, its first left out."""
        return self.around(self.high, self.content & ~self.opens)

    @cached_property
    def cased(self) -> Flags:
        """Whether each text has both capitals and small letters."""
        shapes = self.words.tokens.shapes
        return np.asarray(
            (self.count(self.high) > 0) & (self.count((shapes == LOWER) | (shapes == TITLE)) > 0)
        )

    @cached_property
    def in_cased(self) -> Flags:
        """Whether each word's text is `cased`."""
        return self.cased[self.text_of]

    @cached_property
    def tells_case(self) -> Flags:
        """Whether each word stands where a capital, or its lack, means something."""
        return np.asarray((self.capital_share < HEADLINE_SHARE) & self.in_cased)
